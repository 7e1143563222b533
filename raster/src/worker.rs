//! One thread's way through a tile.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Simd;

use crate::binning::{Bins, Entry};
use crate::cover::{Coverage, Patch};
use crate::shade::{Scratch, Shader, Stroke};
use crate::simd::apart;
use crate::source::{Corners, Source, snap};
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

/// A shape that shows in a tile.
struct Layer {
    source: u32,
    shader: Shader,
    patch: Patch,
}

/// The memory that a thread keeps from tile to tile.
pub(crate) struct Worker {
    coverage: Coverage,
    /// From front to back.
    layers: Vec<Layer>,
    scratch: Scratch,
    tile: Tile,
}

impl Worker {
    pub fn new() -> Self {
        Self {
            coverage: Coverage::default(),
            layers: Vec::new(),
            scratch: Scratch::default(),
            tile: Tile([[0; _]; BLOCKS]),
        }
    }

    #[inline(always)]
    pub fn paint_tile<S: Simd>(&mut self, simd: S, frame: &Frame<'_, '_>, [column, row]: [u32; 2]) {
        let (area, stride) = (frame.grid.area(column, row), frame.grid.width as usize);
        let corner = [area.x, area.y];
        self.coverage.reset(area.width, area.height);
        self.layers.clear();
        apart!(simd, self.find_layers(simd, frame, frame.grid.index(column, row), corner));

        let band = || frame.bands[row as usize].lock().unwrap_or_else(PoisonError::into_inner);
        match frame.clear {
            _ if self.coverage.is_full() => {}
            Some(color) => self.tile.0.as_flattened_mut().fill(color),
            None if self.layers.is_empty() => return,
            None => self.tile.load(&band(), stride, area),
        }
        apart!(simd, self.paint_layers(simd, frame, corner));
        self.tile.store(&mut band(), stride, area);
    }

    #[inline(always)]
    fn find_layers<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame<'_, '_>,
        tile: usize,
        corner: [u32; 2],
    ) {
        for bins in frame.bins.iter().rev() {
            for entry in bins.entries(tile).iter().rev() {
                let Some(window) = self.coverage.trim(simd, entry.window) else { continue };
                let entry = Entry { window, ..*entry };
                let source = &frame.sources[entry.source as usize];
                let [a, b, c, d] = source.corners(entry.triangle as usize, entry.pair);
                // A pair is one shape if one shader fits it, and otherwise two.
                for (attempt, shape) in
                    [[a, b, c, d], [a, c, d, d], [a, b, c, c]].iter().enumerate()
                {
                    let fitted = self.add_shape(simd, source, &entry, *shape, corner);
                    if attempt == 0 && (fitted || !entry.pair) {
                        break;
                    }
                }
                if self.coverage.is_full() {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    fn paint_layers<S: Simd>(&mut self, simd: S, frame: &Frame<'_, '_>, corner: [u32; 2]) {
        let Self { coverage, layers, scratch, tile } = self;
        for &Layer { source, ref shader, patch } in layers.iter().rev() {
            let (source, blocks) = (&frame.sources[source as usize], coverage.blocks(patch));
            Stroke { shader, source, blocks, corner }.paint(simd, scratch, tile);
        }
    }

    /// Adds a layer if the shape shows. Returns whether one shader fits the shape.
    #[inline(always)]
    fn add_shape<S: Simd>(
        &mut self,
        simd: S,
        source: &Source<'_>,
        entry: &Entry,
        shape: Corners<'_>,
        corner: [u32; 2],
    ) -> bool {
        let snapped = snap(simd, shape);
        let Some(shader) = Shader::new(simd, source, shape, snapped, entry.opaque) else {
            return false;
        };
        if let Some(patch) = self.coverage.add(simd, snapped, corner, entry.window, entry.opaque) {
            self.layers.push(Layer { source: entry.source, shader, patch });
        }
        true
    }
}
