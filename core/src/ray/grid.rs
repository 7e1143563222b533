//! Finding the cells of a grid that a ray or a swept body passes.
//!
//! It descends the implicit k-d tree that also orders the grid for drawing, near half first. Unlike
//! stepping from cell to cell, that skips empty space in one test, serves flat and 3D grids alike,
//! and takes a wide beam as easily as a thin one.

use glam::UVec3;

use super::Beam;
use super::beam::Slabs;
use crate::geometry::Bounds;
use crate::order::Block;

/// Hands `visit` the cells of `root` that `beam` meets by time `limit`, from near to far. It
/// answers with the new limit, such as the time of the nearest hit so far.
///
/// `bounds` gives a box around all that matters in a block, or `None` if nothing does.
pub(crate) fn walk_cells(
    root: Block,
    beam: &Beam,
    limit: f32,
    bounds: impl Fn(Block) -> Option<Bounds>,
    visit: impl FnMut(UVec3) -> f32,
) {
    let magnitude = root.max.max_element() as f32;
    let mut walk = Walk { slabs: beam.slabs(magnitude), limit, bounds, visit };

    // Most beams are short, and the top of the tree holds no choice for them.
    let Bounds { min: low, max: high } = beam.bounds(limit);
    let (mut block, margin) = (root, beam.margin(magnitude));
    while let Some(halves) = block.halves() {
        let at = halves.at as f32;
        block = match (low[halves.axis] > at + margin, high[halves.axis] < at - margin) {
            (true, _) => halves.blocks[1],
            (_, true) => halves.blocks[0],
            _ => break,
        };
    }
    walk.descend(block);
}

struct Walk<B, V> {
    slabs: Slabs,
    limit: f32,
    bounds: B,
    visit: V,
}

impl<B: Fn(Block) -> Option<Bounds>, V: FnMut(UVec3) -> f32> Walk<B, V> {
    fn descend(&mut self, block: Block) {
        if !(self.bounds)(block).is_some_and(|bounds| self.slabs.meets(bounds, self.limit)) {
            return;
        }
        match block.halves() {
            Some(halves) => {
                let near = usize::from(self.slabs.is_backwards(halves.axis));
                self.descend(halves.blocks[near]);
                self.descend(halves.blocks[1 - near]);
            }
            None => self.limit = (self.visit)(block.min),
        }
    }
}
