//! Rays and bodies in a block world.

use glam::{IVec3, Vec3};

use super::BlockWorld;
use super::palette::AIR;
use super::side::{CORNERS, Side};
use crate::geometry::{Bounds, Corner, Facet, Plane};
use crate::grid::Grid;
use crate::order::Block as Node;
use crate::ray::{Beam, Ray, Sought, walk_cells};
use crate::slide::{Obstacles, Probe};
use crate::{Face, Hit, Target};

impl BlockWorld {
    /// The nearest drawn face that `ray` meets from the front, and that `counts`.
    pub(super) fn nearest_hit(
        &self,
        ray: &Ray,
        sought: Sought,
        counts: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        let toward_ray = [0, 1, 2].map(|axis| 2 * axis + usize::from(ray.direction()[axis] < 0.0));
        let visit = |cell: glam::UVec3| {
            let cell = cell.as_ivec3();
            for side in toward_ray.map(|index| Side::ALL[index]) {
                let (kind, neighbour) =
                    (self.chunks.kind(cell), self.chunks.kind(cell + side.normal()));
                let block = self.palette.block(kind);
                let Some(block) = block.filter(|_| self.palette.shows(kind, neighbour)) else {
                    continue;
                };
                let corners = CORNERS.map(|uv| Corner::new(point_on(side, uv), uv));
                let plane = Plane::through(corners[0].position, side.normal().as_vec3a());
                let facet = Facet { corners: &corners, plane, material: block.art_of(side) };
                let hit = ray.hit_facet(cell.as_dvec3(), facet, block.is_solid(), sought);
                let target = Target::Block { cell, face: Face::toward(side.normal().as_vec3()) };
                if let Some(hit) = hit
                    && nearest.is_none_or(|best| hit.distance < best.distance)
                    && counts(target)
                {
                    nearest = Some(Hit::new(ray, hit, target));
                }
            }
            nearest.map_or(ray.reach(), |hit| hit.distance)
        };
        let bounds = |node: Node| {
            let is_empty = node.level() == 0 && self.chunks.kind(node.min.as_ivec3()) == AIR;
            if is_empty { None } else { self.bounds(node) }
        };
        walk_cells(self.root(), &Beam::of(ray), ray.reach(), bounds, visit);
        nearest
    }

    #[inline]
    fn is_solid(&self, cell: IVec3) -> bool {
        self.palette.is_solid(self.chunks.kind(cell))
    }
}

/// Every block but the [passable](crate::Block::passable) ones. There is nothing outside the world.
impl Obstacles for BlockWorld {
    fn offer_faces(&self, probe: &mut Probe) {
        // Not the boxes of the faces that show: a wall may be hidden behind a passable block.
        let cells = |node: Node| {
            (node.level() > 0 || self.is_solid(node.min.as_ivec3()))
                .then(|| Bounds { min: node.min.as_vec3a(), max: node.max.as_vec3a() })
        };
        walk_cells(self.root(), &probe.beam(), probe.limit(), cells, |cell| {
            let cell = cell.as_ivec3();
            for side in Side::ALL.into_iter().filter(|side| !self.is_solid(cell + side.normal())) {
                let [a, b, c, d] = CORNERS.map(|uv| point_on(side, uv));
                probe.offer_at(cell.as_dvec3(), [a, b, c]);
                probe.offer_at(cell.as_dvec3(), [a, c, d]);
            }
            probe.limit()
        });
    }

    fn contains(&self, point: Vec3) -> bool {
        point.is_finite() && self.is_solid(point.floor().as_ivec3())
    }
}

/// Where a place in the art of a side is, from the least corner of its cell.
#[inline]
fn point_on(side: Side, uv: glam::Vec2) -> Vec3 {
    let [_, right, down] = side.axes();
    side.top_left().as_vec3() + right.as_vec3() * uv.x + down.as_vec3() * uv.y
}
