//! How a frame is divided: into tiles, a tile into strips, and a strip into blocks.
//!
//! ```text
//! ┌── 64 pixels: the bits of a u64 ───────┐
//! │  0 │  1 │  2 │  3 │  4 │  5 │  6 │  7 │ ┐  A block is 8×2 pixels: one vector.
//! │  8 │  9 │ …                           │ │  A strip is 8 rows: one vector of u64.
//! │ 16 │ …                                │ │  A tile is 8 strips.
//! │ 24 │ …                           │ 31 │ ┘
//! ```

use std::ops::Range;

use trompe_core::canvas::Rect;

/// A tile's width and height in pixels.
pub(crate) const SIDE: u32 = 64;
pub(crate) const STRIP_ROWS: usize = 8;
pub(crate) const STRIPS: usize = SIDE as usize / STRIP_ROWS;
pub(crate) const STRIP_BLOCKS: usize = 32;
pub(crate) const BLOCK_WIDTH: usize = 8;
pub(crate) const BLOCKS_ACROSS: usize = SIDE as usize / BLOCK_WIDTH;
pub(crate) const BLOCKS: usize = STRIPS * STRIP_BLOCKS;

/// The first pixel of each block in its tile.
pub(crate) static BLOCK_CORNERS: [[f32; 2]; BLOCKS] = {
    let (mut corners, mut block) = ([[0.0; 2]; BLOCKS], 0);
    while block < BLOCKS {
        let (column, row) = (block % BLOCKS_ACROSS, block / BLOCKS_ACROSS);
        corners[block] = [(column * BLOCK_WIDTH) as f32, (row * 2) as f32];
        block += 1;
    }
    corners
};

/// The tiles of a frame whose size is given in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub width: u32,
    pub height: u32,
}

impl Grid {
    pub fn columns(self) -> u32 {
        self.width.div_ceil(SIDE)
    }

    pub fn rows(self) -> u32 {
        self.height.div_ceil(SIDE)
    }

    pub fn tiles(self) -> usize {
        (self.columns() * self.rows()) as usize
    }

    pub fn index(self, column: u32, row: u32) -> usize {
        (row * self.columns() + column) as usize
    }

    /// A tile's pixels, which are fewer at the frame's right and bottom.
    pub fn area(self, column: u32, row: u32) -> Rect {
        let frame = Rect::new(0, 0, self.width, self.height);
        Rect::new(column * SIDE, row * SIDE, SIDE, SIDE).intersection(frame)
    }
}

/// The columns `left..right` of the rows `top..bottom` of a tile. Never empty.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub left: u8,
    pub top: u8,
    pub right: u8,
    pub bottom: u8,
}

impl Window {
    #[inline(always)]
    pub fn column_bits(self) -> u64 {
        bit_range(self.left, self.right)
    }

    #[inline(always)]
    pub fn row_bits(self) -> u64 {
        bit_range(self.top, self.bottom)
    }

    #[inline(always)]
    pub fn strips(self) -> Range<usize> {
        usize::from(self.top) / STRIP_ROWS..usize::from(self.bottom).div_ceil(STRIP_ROWS)
    }
}

#[inline(always)]
fn bit_range(start: u8, end: u8) -> u64 {
    (u64::MAX << start) & (u64::MAX >> (64 - end))
}

/// The pixels of a tile, block by block.
#[repr(align(64))]
pub(crate) struct Tile(pub [[u32; 2 * BLOCK_WIDTH]; BLOCKS]);

impl Tile {
    /// Copies `area` of the frame from `band`, which holds that area's rows, `stride` pixels each.
    #[inline(always)]
    pub fn load(&mut self, band: &[u32], stride: usize, area: Rect) {
        for (y, row) in band.chunks_exact(stride).enumerate() {
            let (runs, rest) = row[area.x as usize..area.right() as usize].as_chunks();
            for (x, run) in runs.iter().enumerate() {
                *self.run(x, y) = *run;
            }
            if !rest.is_empty() {
                self.run(runs.len(), y)[..rest.len()].copy_from_slice(rest);
            }
        }
    }

    /// The reverse of [`load`](Self::load).
    #[inline(always)]
    pub fn store(&mut self, band: &mut [u32], stride: usize, area: Rect) {
        for (y, row) in band.chunks_exact_mut(stride).enumerate() {
            let (runs, rest) = row[area.x as usize..area.right() as usize].as_chunks_mut();
            if let Ok(runs) = <&mut [_; BLOCKS_ACROSS]>::try_from(&mut *runs) {
                // A known length unrolls.
                for (x, run) in runs.iter_mut().enumerate() {
                    *run = *self.run(x, y);
                }
            } else {
                for (x, run) in runs.iter_mut().enumerate() {
                    *run = *self.run(x, y);
                }
                rest.copy_from_slice(&self.run(runs.len(), y)[..rest.len()]);
            }
        }
    }

    /// The `x`th eight pixels of row `y`.
    #[inline(always)]
    fn run(&mut self, x: usize, y: usize) -> &mut [u32; BLOCK_WIDTH] {
        &mut self.0[y / 2 * BLOCKS_ACROSS + x].as_chunks_mut().0[y % 2]
    }
}
