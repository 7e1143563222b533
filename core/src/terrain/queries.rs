//! A terrain at full detail, as order, light, rays and bodies see it.

use glam::{DVec3, IVec2, UVec3, Vec3, Vec3A, Vec3Swizzles, Vec4, uvec3, vec3a};

use super::{Quads, Sheet, Terrain};
use crate::error::MAX_COORDINATE;
use crate::geometry::{Bounds, Facet};
use crate::grid::{Fingerprints, Grid, Lattice};
use crate::order::{Block, Eye};
use crate::ray::{Beam, Ray, Sought, walk_cells};
use crate::slide::{Obstacles, Probe};
use crate::{Hit, Target};

/// The cell of an endless terrain's tree that is at the origin. The smallest cells reach a million
/// units from it twice over.
const MIDDLE: u32 = 1 << 25;

/// An endless terrain is taken in full detail for at least this many cells around a place.
const NEIGHBOURHOOD: u32 = 256;

/// The most cells of an endless terrain that a ray crosses, along either axis.
const LONGEST_RAY: f32 = 65_536.0;

const ONE_QUAD: Quads = [IVec2::ZERO, IVec2::ONE];

impl Terrain {
    /// The column and the row of a block's least cell, which may be negative or in another repeat.
    #[inline]
    pub(super) fn cell_of(&self, block: Block) -> IVec2 {
        block.min.xz().as_ivec2() - self.middle() as i32
    }

    #[inline]
    fn middle(&self) -> u32 {
        if self.field.wraps { MIDDLE } else { 0 }
    }

    /// The lowest and the highest of the surface in an aligned square, unless it is past an edge.
    #[inline]
    fn span(&self, cell: IVec2, level: u32) -> Option<[f32; 2]> {
        let [low, high] = self.ranges.of(&self.field, cell, level);
        if self.field.wraps {
            return Some([low.max(0.0), high.max(0.0)]);
        }
        let size = self.field.size;
        let has_wall = cell.min_element() == 0 || (cell + (1 << level)).cmpge(size).any();
        let inside = cell.min_element() >= 0 && cell.cmplt(size).all();
        inside.then_some([if has_wall { 0.0 } else { low.max(0.0) }, high.max(0.0)])
    }

    /// Hands `visit` the sheet and the least corner of each cell that `beam` meets by time `limit`,
    /// from near to far. It answers with the new limit. Walls go down to `foot`.
    fn walk(
        &self,
        mut beam: Beam,
        mut limit: f32,
        foot: f32,
        mut visit: impl FnMut(IVec2, &Sheet<'_>, DVec3) -> f32,
    ) {
        // From farther out, rounding makes a beam as wide as the world.
        if beam.origin.abs().max_element() > 4.0 * MAX_COORDINATE {
            return;
        }
        let scale = vec3a(1.0 / self.cell_size, 1.0, 1.0 / self.cell_size);
        beam = Beam {
            origin: beam.origin * scale,
            velocity: beam.velocity * scale,
            half: beam.half * scale,
        };
        let (mut first, mut size) = (IVec2::ZERO, self.field.size);
        if self.field.wraps {
            // The tree is too large for singles, so take a part of it that is as large as the beam.
            beam.half = beam.half.min(vec3a(NEIGHBOURHOOD as f32, f32::MAX, NEIGHBOURHOOD as f32));
            let Bounds { min, max } = beam.bounds(limit);
            let within = |at: Vec3A| {
                at.xz().as_ivec2().clamp(-IVec2::splat(MIDDLE as i32), IVec2::splat(MIDDLE as i32))
            };
            let (min, end) = (within(min) - 1, within(max) + 1);
            first = min & -(((end - min).max_element() as u32).next_power_of_two() as i32);
            size = end - first;
            let shift = vec3a(first.x as f32, 0.0, first.y as f32);
            beam.half += 2.0 * f32::EPSILON * beam.origin.abs();
            beam.origin -= shift;
        }
        let bounds = |block: Block| {
            let [low, high] = self.span(first + block.min.xz().as_ivec2(), block.level())?;
            let low = if self.field.wraps || low > 0.0 { low } else { foot };
            let (min, max) = (block.min.as_vec3a(), block.max.as_vec3a());
            Some(Bounds { min: min.with_y(low), max: max.with_y(high) })
        };
        let root = Block::of_size(uvec3(size.x as u32, 1, size.y as u32));
        walk_cells(root, &beam, limit, bounds, |cell: UVec3| {
            let cell = first + cell.xz().as_ivec2();
            let corner = (cell.as_dvec2() * f64::from(self.cell_size)).extend(0.0).xzy();
            let mut sheet = Sheet::of_cell(self, cell);
            sheet.foot = foot;
            limit = limit.min(visit(cell, &sheet, corner));
            limit
        });
    }
}

impl Grid for Terrain {
    /// A whole power of two, so that no square of the tree is cut short.
    fn root(&self) -> Block {
        let own = (self.field.size.max_element() as u32).next_power_of_two().max(4);
        let side = if self.field.wraps { 2 * MIDDLE } else { own };
        Block::of_size(uvec3(side, 1, side))
    }

    fn root_near(&self, point: Vec3A) -> Block {
        if !self.field.wraps {
            return self.root();
        }
        let far = IVec2::splat((MIDDLE - 4 * NEIGHBOURHOOD) as i32);
        let cell = (point.xz() / self.cell_size).as_ivec2().clamp(-far, far) + MIDDLE as i32;
        let min = (cell.as_uvec2() - NEIGHBOURHOOD) & !(2 * NEIGHBOURHOOD - 1);
        let max = min + 4 * NEIGHBOURHOOD;
        Block { min: uvec3(min.x, 0, min.y), max: uvec3(max.x, 1, max.y) }
    }

    #[inline]
    fn lattice(&self) -> Lattice {
        Lattice { zero: uvec3(self.middle(), 0, self.middle()), pitch: self.cell_size }
    }

    #[inline]
    fn bounds(&self, block: Block) -> Option<Bounds> {
        let (cell, size) = (self.cell_of(block), (block.max - block.min).xz().as_ivec2());
        let span = |cell| self.span(cell, block.level() - u32::from(size.x != size.y));
        // A block that is not a square is two, side by side.
        let ([mut low, mut high], other) = (span(cell)?, cell + size - size.min_element());
        if let Some(other) = (other != cell).then(|| span(other)).flatten() {
            (low, high) = (low.min(other[0]), high.max(other[1]));
        }
        let end = if self.field.wraps { cell + size } else { (cell + size).min(self.field.size) };
        let [min, max] = [cell, end].map(|post| post.as_vec2() * self.cell_size);
        let bounds = Bounds { min: vec3a(min.x, low, min.y), max: vec3a(max.x, high, max.y) };
        // Tests on a huge box are rounded as coarsely as it is large.
        Some(bounds.grown((size.x >> 10) as f32 * self.cell_size * 0.01))
    }

    #[inline]
    fn faces(&self, cell: Block, eye: Vec4, _: &mut Vec<u32>, emit: &mut dyn FnMut(Facet<'_>)) {
        Sheet::of_cell(self, self.cell_of(cell)).faces(ONE_QUAD, eye, |_, _| Vec4::ONE, emit);
    }

    /// Its horizons already darken its hollows.
    fn shades_contacts(&self) -> bool {
        true
    }

    fn cast(&self, ray: &Ray, sought: Sought, counts: &dyn Fn(Target) -> bool) -> Option<Hit> {
        let eye = (-ray.direction()).extend(0.0);
        let longest = LONGEST_RAY * self.cell_size / ray.direction().xz().abs().max_element();
        let reach = if self.field.wraps { ray.reach().min(longest) } else { ray.reach() };
        // Past the ground's lowest and highest there is nothing to hit.
        let [top, start] = [self.ranges.overall()[1].max(0.0), ray.origin().y];
        let climb = ((start.abs() + top) * 1.01 + 1.0) / ray.direction().y.abs();
        let mut nearest: Option<Hit> = None;
        self.walk(Beam::of(ray), reach.min(climb), 0.0, |cell, sheet, corner| {
            let home = self.field.home(cell).as_uvec2();
            let target = Target::Terrain { column: home.x, row: home.y };
            let consider = |facet: Facet<'_>| {
                let Some(hit) = ray.hit_facet(corner, facet, true, sought) else { return };
                if nearest.is_none_or(|best| hit.distance <= best.distance) && counts(target) {
                    nearest = Some(Hit::new(ray, hit, target));
                }
            };
            sheet.faces(ONE_QUAD, eye, |_, _| Vec4::ONE, consider);
            nearest.map_or(reach, |hit| hit.distance)
        });
        // From inside the ground, a ray can find the water that runs on under a shore.
        let is_buried = |point: Vec3| self.contains(point + Vec3::Y * 0.01 * self.cell_size);
        nearest.filter(|hit| {
            !(hit.normal == Vec3::Y && is_buried(hit.point) && is_buried(ray.origin()))
        })
    }

    fn fingerprints(&self) -> &Fingerprints {
        &self.fingerprints
    }
}

/// Land and water, solid all the way down. There is nothing to stand on beyond an edge.
impl Obstacles for Terrain {
    fn offer_faces(&self, probe: &mut Probe) {
        let (beam, limit) = (probe.beam(), probe.limit());
        self.walk(beam, limit, beam.bounds(limit).min.y.min(0.0), |_, sheet, corner| {
            let offer = |Facet { corners, .. }: Facet<'_>| {
                for pair in corners[1..].windows(2) {
                    let triangle = [corners[0], pair[0], pair[1]];
                    probe.offer_at(corner, triangle.map(|corner| corner.position.into()));
                }
            };
            sheet.faces(ONE_QUAD, Eye::EVERYWHERE, |_, _| Vec4::ONE, offer);
            probe.limit()
        });
    }

    fn contains(&self, point: Vec3) -> bool {
        self.height_at(point.xz()).is_some_and(|height| point.y < height)
    }
}
