//! What order, light, rays and bodies need to know about a world on a grid.

use glam::{UVec3, Vec3A, Vec4};

use crate::geometry::{Bounds, Facet};
use crate::order::Block;
use crate::projection::{Frustum, Projection};
use crate::ray::{Ray, Sought};
use crate::slide::Obstacles;
use crate::{Hit, Target, fingerprint};

/// Light is cached for blocks of up to `1 << PATCH_LEVEL` cells a side.
pub(crate) const PATCH_LEVEL: u32 = 3;

/// The least cells of some patches.
pub(crate) type Hidden = fingerprint::QuickMap<UVec3, ()>;

pub(crate) trait Grid: Obstacles {
    /// The block of all cells.
    fn root(&self) -> Block;

    /// The cells that matter to whatever is at `point`. Only in an endless world is that not all.
    fn root_near(&self, _point: Vec3A) -> Block {
        self.root()
    }

    /// Where its cells are.
    fn lattice(&self) -> Lattice {
        Lattice::UNIT
    }

    /// The largest level of block that [`faces`](Self::faces) takes in place of a cell. It is at
    /// most [`PATCH_LEVEL`].
    fn leaf_level(&self) -> u32 {
        0
    }

    /// A box around the faces of `block`, or `None` if it is known to have none.
    fn bounds(&self, block: Block) -> Option<Bounds>;

    /// Hands `emit` the faces of one cell that a homogeneous `eye` is in front of, back to front.
    /// They and `eye` are measured from the cell's least corner, which keeps far cells as precise
    /// as near ones. `trail` is scratch space.
    fn faces(&self, cell: Block, eye: Vec4, trail: &mut Vec<u32>, emit: &mut dyn FnMut(Facet<'_>));

    /// Hands `emit` enough faces of a cell to cast its shadow from a homogeneous `light`.
    ///
    /// A ray from a receiver enters a solid through a face that looks away from the light. Those
    /// are the ones that a negated eye sees, and no lit face can be among them.
    fn casters(
        &self,
        cell: Block,
        light: Vec4,
        trail: &mut Vec<u32>,
        emit: &mut dyn FnMut(Facet<'_>),
    ) {
        self.faces(cell, -light, trail, emit);
    }

    /// Whether it does its own contact shading, and so needs none from the light.
    fn shades_contacts(&self) -> bool {
        false
    }

    /// Like [`faces`](Self::faces), with its own contact shading in the colours of their corners.
    fn contact_shaded_faces(
        &self,
        cell: Block,
        eye: Vec4,
        trail: &mut Vec<u32>,
        emit: &mut dyn FnMut(Facet<'_>),
    ) {
        self.faces(cell, eye, trail, emit);
    }

    /// Adds to `hidden` any patches in view that it knows to be wholly behind its own opaque faces.
    /// `frustum` is measured from the eye.
    fn find_hidden(&self, _projection: &Projection, _frustum: &Frustum, _hidden: &mut Hidden) {}

    /// The nearest drawn face that `ray` meets from the front, and that `counts`.
    fn cast(&self, ray: &Ray, sought: Sought, counts: &dyn Fn(Target) -> bool) -> Option<Hit>;

    fn fingerprints(&self) -> &Fingerprints;
}

/// Places cubic cells in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// The cell whose least corner is the origin.
    pub zero: UVec3,
    /// The side of a cell, in units.
    pub pitch: f32,
}

impl Lattice {
    pub const UNIT: Self = Self { zero: UVec3::ZERO, pitch: 1.0 };

    /// The least corner of `cell`, measured from `origin`.
    #[inline]
    pub fn offset(self, cell: UVec3, origin: Vec3A) -> Vec3A {
        let steps = cell.wrapping_sub(self.zero).as_ivec3();
        (steps.as_dvec3() * f64::from(self.pitch) - origin.as_dvec3()).as_vec3a()
    }
}

/// Tells which patches of a grid differ from what they were, with no log of edits.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprints {
    size: UVec3,
    /// The sum over each patch's cells, less what it was when they were empty.
    patches: Vec<u64>,
    overall: u64,
}

impl Fingerprints {
    /// Those of an empty grid.
    pub fn new(cells: UVec3) -> Self {
        let size = (cells + (1 << PATCH_LEVEL) - 1) >> PATCH_LEVEL;
        Self { size, patches: vec![0; size.element_product() as usize], overall: 0 }
    }

    /// Those of a grid that tells only whether anything at all has changed.
    pub fn of_whole(overall: u64) -> Self {
        Self { size: UVec3::ZERO, patches: Vec::new(), overall }
    }

    /// Takes in that what `cell` holds went from one fingerprint to another.
    #[inline]
    pub fn update(&mut self, cell: UVec3, [old, new]: [u64; 2]) {
        let [old, new] =
            [old, new].map(|content| fingerprint::of((cell.x, cell.y, cell.z, content)));
        let index = self.index(cell);
        self.patches[index] = self.patches[index].wrapping_add(new.wrapping_sub(old));
        self.overall = self.overall.wrapping_add(new.wrapping_sub(old));
    }

    pub fn overall(&self) -> u64 {
        self.overall
    }

    /// That of a block of [`PATCH_LEVEL`] or less.
    #[inline]
    pub fn of_patch(&self, patch: Block) -> u64 {
        self.patches[self.index(patch.min)]
    }

    #[inline]
    fn index(&self, cell: UVec3) -> usize {
        let patch = cell >> PATCH_LEVEL;
        ((patch.y * self.size.z + patch.z) * self.size.x + patch.x) as usize
    }
}

impl dyn Grid + '_ {
    /// Changes whenever a patch around `place` does whose bounds pass `test`.
    pub(crate) fn fingerprint_where(&self, place: Vec3A, test: impl Fn(Bounds) -> bool) -> u64 {
        let (all, mut sum) = (self.fingerprints(), 0_u64);
        if all.patches.is_empty() {
            return all.overall;
        }
        self.search(place, PATCH_LEVEL, test, |patch| sum = sum.wrapping_add(all.of_patch(patch)));
        sum
    }

    /// Visits the largest blocks of `level` or less around `place` whose bounds pass `test`, in no
    /// useful order.
    pub(crate) fn search(
        &self,
        place: Vec3A,
        level: u32,
        test: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(Block),
    ) {
        self.search_in(self.root_near(place), level, &test, &mut visit);
    }

    fn search_in(
        &self,
        block: Block,
        level: u32,
        test: &impl Fn(Bounds) -> bool,
        visit: &mut impl FnMut(Block),
    ) {
        if self.bounds(block).is_some_and(test) {
            match block.halves().filter(|_| block.level() > level) {
                Some(halves) => halves
                    .blocks
                    .into_iter()
                    .for_each(|half| self.search_in(half, level, test, visit)),
                None => visit(block),
            }
        }
    }
}

/// A homogeneous point, measured from `origin` instead.
#[inline]
pub(crate) fn measured_from(point: Vec4, origin: Vec3A) -> Vec4 {
    point - (origin * point.w).extend(0.0)
}
