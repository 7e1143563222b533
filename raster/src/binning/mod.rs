//! The first stage: which shapes may touch which tiles.

mod bounds;

use std::ops::Range;

use fearless_simd::Simd;
use trompe_core::canvas::{Blend, Rect};

use self::bounds::Bounds;
use crate::source::Source;
use crate::tile::{Grid, SIDE, Window};

/// A triangle, or a pair of them that share a side, as one tile sees it.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub source: u32,
    pub triangle: u32,
    /// Its bounding box within the tile and the clip rectangle. Never empty.
    pub window: Window,
    pub pair: bool,
    pub opaque: bool,
}

/// For each tile, the entries from one stretch of the draw list, in painting order.
#[derive(Default)]
pub(crate) struct Bins(Vec<Vec<Entry>>);

impl Bins {
    pub fn entries(&self, tile: usize) -> &[Entry] {
        &self.0[tile]
    }

    /// Replaces the entries with those of `stretch`, which counts triangles across all sources.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        grid: Grid,
        sources: &[Source<'_>],
        stretch: Range<usize>,
    ) {
        self.0.resize_with(grid.tiles(), Vec::new);
        self.0.iter_mut().for_each(Vec::clear);
        let mut before = 0;
        for (index, source) in sources.iter().enumerate() {
            let start = fan_boundary(source, stretch.start.saturating_sub(before));
            let end = fan_boundary(source, stretch.end.saturating_sub(before));
            self.add_batch(simd, grid, index as u32, source, start..end);
            before += source.batch.triangles.len();
        }
    }

    #[inline(always)]
    fn add_batch<S: Simd>(
        &mut self,
        simd: S,
        grid: Grid,
        index: u32,
        source: &Source<'_>,
        triangles: Range<usize>,
    ) {
        let brush = source.batch.brush;
        let clip = brush.clip.intersection(Rect::new(0, 0, grid.width, grid.height));
        if clip.is_empty() {
            return;
        }
        let mut triangle = triangles.start;
        while triangle < triangles.end {
            let mut pair = source.starts_pair(triangle);
            let mut bounds = Bounds::of(simd, source.corners(triangle, pair), clip);
            if bounds.is_none() {
                // A stray corner must not take the other triangle with it.
                pair = false;
                bounds = Bounds::of(simd, source.corners(triangle, pair), clip);
            }
            if let Some(bounds) = bounds.filter(Bounds::holds_pixels) {
                let opaque = source.batch.opaque[triangle] && brush.blend == Blend::Alpha;
                let (source, triangle) = (index, triangle as u32);
                for row in bounds.top / SIDE..bounds.bottom.div_ceil(SIDE) {
                    for column in bounds.left / SIDE..bounds.right.div_ceil(SIDE) {
                        let window = bounds.within_tile(column, row);
                        let entry = Entry { source, triangle, window, pair, opaque };
                        self.0[grid.index(column, row)].push(entry);
                    }
                }
            }
            triangle += 1 + usize::from(pair);
        }
    }
}

/// The first triangle from `triangle` on that starts a fan, or the batch's end. Stretches meet
/// there, so that triangles pair up alike however many threads share the list.
fn fan_boundary(source: &Source<'_>, triangle: usize) -> usize {
    let count = source.batch.triangles.len();
    (triangle..count).find(|&next| next == 0 || !source.starts_pair(next - 1)).unwrap_or(count)
}
