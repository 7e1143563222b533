//! The pieces on every cell, in four bytes a cell.

use rustc_hash::FxHashMap;

use super::piece::Piece;
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::tiled::TiledMap;

/// A heap is a piece on top of another heap, so all of them form a tree and each is one number.
pub(super) struct Heaps {
    /// The heap on each cell, row by row.
    pub cells: Vec<u32>,
    /// Each heap's lower heap and top piece.
    heaps: Vec<(u32, u32)>,
    heap_ids: FxHashMap<(u32, u32), u32>,
    pieces: Vec<Piece>,
    piece_ids: FxHashMap<Piece, u32>,
    pub steps: Budget,
}

impl Heaps {
    pub const EMPTY: u32 = 0;

    pub fn new(map: &TiledMap) -> Self {
        Self {
            cells: vec![Self::EMPTY; map.size.element_product() as usize],
            heaps: vec![(Self::EMPTY, 0)],
            heap_ids: FxHashMap::default(),
            pieces: Vec::new(),
            piece_ids: FxHashMap::default(),
            steps: limits::STEPS.budget(),
        }
    }

    pub fn count(&self) -> usize {
        self.heaps.len()
    }

    /// The number for `piece`, which equal pieces share.
    pub fn number(&mut self, piece: Piece) -> u32 {
        *self.piece_ids.entry(piece).or_insert_with_key(|piece| {
            self.pieces.push(piece.clone());
            self.pieces.len() as u32 - 1
        })
    }

    pub fn any_piece(&self, test: impl Fn(&Piece) -> bool) -> bool {
        self.pieces.iter().any(test)
    }

    /// Puts a piece on top of the cell at `index`.
    #[inline]
    pub fn drop_on(&mut self, index: usize, piece: u32) -> Result<(), Fault> {
        let parts = (self.cells[index], piece);
        self.cells[index] = *self.heap_ids.entry(parts).or_insert_with(|| {
            self.heaps.push(parts);
            self.heaps.len() as u32 - 1
        });
        limits::OVERLAPS.check(self.heaps.len())
    }

    /// The numbers of a heap's pieces, from the bottom.
    pub fn numbers(&self, mut heap: u32) -> Vec<u32> {
        let mut numbers = Vec::new();
        while heap != Self::EMPTY {
            let (lower, piece) = self.heaps[heap as usize];
            numbers.push(piece);
            heap = lower;
        }
        numbers.reverse();
        numbers
    }

    pub fn piece(&self, number: u32) -> &Piece {
        &self.pieces[number as usize]
    }

    /// A heap's pieces, from the bottom.
    pub fn pieces(&self, heap: u32) -> Vec<&Piece> {
        self.numbers(heap).into_iter().map(|number| self.piece(number)).collect()
    }
}
