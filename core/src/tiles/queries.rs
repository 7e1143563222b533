//! Rays and bodies in a tile world.

use glam::{DVec3, UVec2, Vec3, Vec3Swizzles, dvec3};

use super::TileWorld;
use super::stack::NEIGHBOURS;
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::order::Block;
use crate::ray::{Beam, Ray, Sought, walk_cells};
use crate::slide::{Obstacles, Probe};
use crate::{Face, Hit, Target};

impl TileWorld {
    /// The nearest drawn face that `ray` meets from the front, and that `counts`.
    pub(super) fn nearest_hit(
        &self,
        ray: &Ray,
        sought: Sought,
        counts: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        let eye = (-ray.direction()).extend(0.0);
        let mut nearest: Option<Hit> = None;
        let visit = |cell: glam::UVec3| {
            let (cell, stack) = (cell.xz(), self.stack_at(cell.xz()));
            let neighbour = |step| self.stack_at(cell.wrapping_add_signed(step));
            stack.unordered_faces(neighbour, eye, |slab, facet| {
                let solid = stack.slabs()[slab].is_solid();
                let Some(hit) = ray.hit_facet(corner_of(cell), facet, solid, sought) else {
                    return;
                };
                // Of two faces in one place the later is painted last, whatever the rounding says.
                let is_behind = |best: Hit| {
                    let tie = if best.normal.abs_diff_eq(hit.normal, 1e-5) { 1e-6 } else { 0.0 };
                    hit.distance > best.distance * (1.0 + tie)
                };
                let face = Face::toward(hit.normal);
                let target = Target::Tile { column: cell.x, row: cell.y, slab, face };
                if !nearest.is_some_and(is_behind) && counts(target) {
                    nearest = Some(Hit::new(ray, hit, target));
                }
            });
            nearest.map_or(ray.reach(), |hit| hit.distance)
        };
        walk_cells(self.root(), &Beam::of(ray), ray.reach(), |block| self.bounds(block), visit);
        nearest
    }
}

/// Every slab but the [passable](crate::Slab::passable) ones. Ground is solid all the way down, and
/// there is nothing to stand on outside the world or in an empty cell.
impl Obstacles for TileWorld {
    fn offer_faces(&self, probe: &mut Probe) {
        let (beam, limit) = (probe.beam(), probe.limit());
        let Bounds { min, max } = beam.bounds(limit);
        // The pyramid of heights knows nothing of barriers, and a step is too short to need it.
        let column = |block: Block| {
            let (from, to) = (block.min.as_vec3a(), block.max.as_vec3a());
            Some(Bounds { min: from.with_y(min.y), max: to.with_y(max.y) })
        };
        walk_cells(self.root(), &beam, limit, column, |cell| {
            let cell = cell.xz();
            let beside = |side: usize| self.stack_at(cell.wrapping_add_signed(NEIGHBOURS[side]));
            let solids = self.stack_at(cell).solids();
            solids.offer(probe, corner_of(cell), [min.y, max.y], |side| beside(side).solids());
            probe.limit()
        });
    }

    fn contains(&self, point: Vec3) -> bool {
        let corner = point.floor().with_y(0.0);
        let stack = self.stack_at(corner.xz().as_ivec2().as_uvec2());
        stack.solids().contains(stack.slabs(), point - corner)
    }
}

fn corner_of(cell: UVec2) -> DVec3 {
    dvec3(cell.x.into(), 0.0, cell.y.into())
}
