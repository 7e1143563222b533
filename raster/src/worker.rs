//! One thread's way through a tile.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Simd;

use crate::binning::Bins;
use crate::cover::Coverage;
use crate::shade::Shading;
use crate::simd::apart;
use crate::source::Source;
use crate::tile::{BLOCKS, Grid, Tile};

/// What all threads share while they paint tiles.
pub(crate) struct Frame<'a, 'pixels> {
    pub grid: Grid,
    pub clear: Option<u32>,
    pub sources: &'a [Source<'a>],
    /// Consecutive stretches of the draw list.
    pub bins: &'a [Bins],
    pub bands: &'a [Band<'pixels>],
}

/// The pixels of one row of tiles.
pub(crate) type Band<'a> = Mutex<&'a mut [u32]>;

/// The memory that a thread keeps from tile to tile.
pub(crate) struct Worker {
    coverage: Coverage,
    shading: Shading,
    tile: Tile,
}

impl Worker {
    pub fn new() -> Self {
        let tile = Tile([[0; _]; BLOCKS]);
        Self { coverage: Coverage::new(), shading: Shading::default(), tile }
    }

    #[inline(always)]
    pub fn paint_tile<S: Simd>(&mut self, simd: S, frame: &Frame<'_, '_>, [column, row]: [u32; 2]) {
        let (Self { coverage, shading, tile }, Frame { grid, sources, .. }) = (self, frame);
        let (area, stride) = (grid.area(column, row), grid.width as usize);
        let lists = frame.bins.iter().map(|bins| bins.entries(grid.index(column, row)));
        apart!(simd, coverage.find(simd, area, sources, lists));

        let band = || frame.bands[row as usize].lock().unwrap_or_else(PoisonError::into_inner);
        match frame.clear {
            _ if coverage.is_full() => {}
            Some(color) => tile.0.as_flattened_mut().fill(color),
            None if coverage.layers().is_empty() => return,
            None => tile.load(&band(), stride, area),
        }
        apart!(simd, shading.paint(simd, area, sources, coverage, tile));
        tile.store(&mut band(), stride, area);
    }
}
