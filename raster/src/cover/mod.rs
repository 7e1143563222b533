//! The second stage: which pixels of a tile each shape shows in.

mod edges;

use fearless_simd::{f32x8, f64x8, mask64x8, prelude::*, u8x16, u8x64, u16x32, u64x8};

use self::edges::Edges;
use crate::tile::{STRIP_BLOCKS, STRIP_ROWS, STRIPS, Window};

/// What is still open in a tile, as shapes arrive from front to back, and what showed of them.
#[derive(Default)]
pub(crate) struct Coverage {
    /// For each row, the pixels that nothing opaque has covered yet.
    open: [[u64; STRIP_ROWS]; STRIPS],
    /// One bit for each row that has an open pixel.
    open_rows: u64,
    /// The blocks of all patches, as indices into the tile.
    blocks: Vec<u16>,
    /// For each of those, a bit for each of its pixels that the patch holds.
    masks: Vec<u16>,
}

/// The pixels that one shape shows in, as a part of the coverage's blocks.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    start: usize,
    end: usize,
}

/// Pixels of a tile, block by block.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    /// Where each block is in the tile.
    pub indices: &'a [u16],
    /// For each block, a bit for each of its pixels that is meant.
    pub masks: &'a [u16],
}

impl Blocks<'_> {
    #[inline(always)]
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        let chunks = self.indices.chunks(size).zip(self.masks.chunks(size));
        chunks.map(|(indices, masks)| Self { indices, masks })
    }
}

impl Coverage {
    /// Starts on a tile of this many pixels across and down.
    pub fn reset(&mut self, width: u32, height: u32) {
        let whole = Window { left: 0, top: 0, right: width as u8, bottom: height as u8 };
        self.open = Default::default();
        self.open.as_flattened_mut()[..height as usize].fill(whole.column_bits());
        self.open_rows = whole.row_bits();
        self.blocks.clear();
        self.masks.clear();
    }

    /// Whether opaque shapes cover the whole tile.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.open_rows == 0
    }

    /// The part of `window` from its first row with an open pixel to its last, if it has one.
    #[inline(always)]
    pub fn trim<S: Simd>(&self, simd: S, window: Window) -> Option<Window> {
        let candidates = window.row_bits() & self.open_rows;
        if candidates == 0 {
            return None;
        }
        // Looking at all eight strips is quicker than guessing wrongly when a loop ends.
        let mut rows = 0;
        for (strip, open) in self.open.iter().enumerate() {
            let open = u64x8::load_array_ref(simd, open) & window.column_bits();
            rows |= open.simd_ne(0).to_bitmask() << (strip * STRIP_ROWS);
        }
        rows &= candidates;
        let (top, bottom) = (rows.trailing_zeros() as u8, 64 - rows.leading_zeros() as u8);
        (rows != 0).then_some(Window { top, bottom, ..window })
    }

    /// Finds what shows of a shape within `window`, and closes those pixels if it is opaque.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        snapped: f32x8<S>,
        tile: [u32; 2],
        window: Window,
        opaque: bool,
    ) -> Option<Patch> {
        let edges = Edges::new(snapped, tile);
        let start = self.blocks.len();
        for strip in window.strips() {
            let top = strip * STRIP_ROWS;
            let rows = f64x8::from_fn(simd, |row| row as f64) + top as f64;
            let open = u64x8::load_array_ref(simd, &self.open[strip]);
            let shown = mask64x8::from_bitmask(simd, window.row_bits() >> top).select(
                edges.inside(simd, rows) & open & window.column_bits(),
                u64x8::splat(simd, 0),
            );
            if opaque {
                self.open[strip] = *(open ^ shown);
                self.open_rows &= !(open.simd_eq(shown).to_bitmask() << top);
            }
            self.list_blocks(strip * STRIP_BLOCKS, rows_to_blocks(simd, shown));
        }
        let end = self.blocks.len();
        (end > start).then_some(Patch { start, end })
    }

    /// Appends those blocks of a strip that have a pixel.
    #[inline(always)]
    fn list_blocks<S: Simd>(&mut self, first: usize, masks: u16x32<S>) {
        let touched = masks.simd_ne(0);
        let mut bits = touched.to_bitmask();
        if S::u16s::LEN == STRIP_BLOCKS {
            // Vectors this wide compress in one instruction, and no branch is guessed wrongly.
            let blocks = u16x32::from_fn(masks.simd, |at| at as u16) + first as u16;
            let end = self.blocks.len() + bits.count_ones() as usize;
            for (list, values) in [(&mut self.blocks, blocks), (&mut self.masks, masks)] {
                list.extend_from_slice(&*values.compress(touched));
                list.truncate(end);
            }
        } else {
            while bits != 0 {
                let at = bits.trailing_zeros() as usize % STRIP_BLOCKS;
                self.blocks.push((first + at) as u16);
                self.masks.push(masks[at]);
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    pub fn blocks(&self, Patch { start, end }: Patch) -> Blocks<'_> {
        Blocks { indices: &self.blocks[start..end], masks: &self.masks[start..end] }
    }
}

/// Zips the bytes of each two rows, which gives the 16 bits of each 8×2 block.
#[inline(always)]
fn rows_to_blocks<S: Simd>(simd: S, rows: u64x8<S>) -> u16x32<S> {
    let zip = u8x16::simd_from(simd, [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15]);
    rows.swizzle_dyn_within_blocks(u8x64::block_splat(zip)).bitcast()
}
