//! Convex faces with art on them: what every world is made of.

use std::ops::Range;

use glam::{Vec2, Vec3A, Vec4};

use super::{Plane, Point, Side, Tolerance, clip_by, side_of};
use crate::Material;

/// A corner of a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub position: Vec3A,
    /// Multiplies the material, alpha included. Light ends up here. Until then a mesh, which has no
    /// use for it, keeps its smooth normal here, or zero.
    pub color: Vec4,
    /// Where it is in the material's image, from 0 to 1.
    pub uv: Vec2,
}

impl Corner {
    #[inline]
    pub fn new(position: impl Into<Vec3A>, uv: Vec2) -> Self {
        Self { position: position.into(), color: Vec4::ONE, uv }
    }

    #[inline]
    pub fn translated(self, by: Vec3A) -> Self {
        Self { position: self.position + by, ..self }
    }
}

impl Point for Corner {
    #[inline]
    fn position(&self) -> Vec3A {
        self.position
    }

    #[inline]
    fn toward(self, other: Self, t: f32) -> Self {
        Self {
            position: self.position.toward(other.position, t),
            color: self.color + (other.color - self.color) * t,
            uv: self.uv + (other.uv - self.uv) * t,
        }
    }
}

/// A face on its way down the pipeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet<'a> {
    pub corners: &'a [Corner],
    /// Faces the viewer.
    pub plane: Plane,
    pub material: &'a Material,
}

/// A face at rest in a [`Faces`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// Pieces inherit it, so that it never has to be derived from a sliver.
    pub plane: Plane,
    /// An index into the materials of whoever owns the face.
    pub material: u32,
    /// Among coplanar faces, the highest rank shows.
    pub rank: u32,
    start: u32,
    end: u32,
}

/// Many faces in two flat arrays.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faces {
    pub list: Vec<Face>,
    corners: Vec<Corner>,
}

impl Face {
    #[inline]
    pub fn corner_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Faces {
    pub fn clear(&mut self) {
        self.list.clear();
        self.corners.clear();
    }

    #[inline]
    pub fn push(
        &mut self,
        corners: impl IntoIterator<Item = Corner>,
        plane: Plane,
        material: u32,
        rank: u32,
    ) {
        let face = self.add(corners, plane, material, rank);
        self.list.push(face);
    }

    /// Like [`push`](Self::push), for a face that the caller keeps instead of `list`.
    #[inline]
    pub fn add(
        &mut self,
        corners: impl IntoIterator<Item = Corner>,
        plane: Plane,
        material: u32,
        rank: u32,
    ) -> Face {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        Face { plane, material, rank, start, end: self.corners.len() as u32 }
    }

    /// The part of `face` where `distance` is positive, if any. It is not added to `list`.
    #[inline]
    pub fn part(
        &mut self,
        face: Face,
        distance: impl Fn(&Corner) -> f32,
        slack: f32,
        spare: &mut Vec<Corner>,
    ) -> Option<Face> {
        spare.clear();
        clip_by(self.corners(face), distance, slack, |corner| spare.push(corner));
        (spare.len() >= 3)
            .then(|| self.add(spare.iter().copied(), face.plane, face.material, face.rank))
    }

    /// The [`part`](Self::part)s where `distance` is negative and positive.
    #[inline]
    pub fn halves(
        &mut self,
        face: Face,
        distance: impl Fn(&Corner) -> f32,
        slack: f32,
        spare: &mut Vec<Corner>,
    ) -> [Option<Face>; 2] {
        [
            self.part(face, |corner| -distance(corner), slack, spare),
            self.part(face, distance, slack, spare),
        ]
    }

    /// Adds a polygon that runs anticlockwise from its front, unless it has no area.
    pub fn push_polygon(&mut self, corners: &[Corner], material: u32, rank: u32) {
        if let Some(plane) = Plane::of(corners) {
            self.push(corners.iter().copied(), plane, material, rank);
        }
    }

    #[inline]
    pub fn corners(&self, face: Face) -> &[Corner] {
        &self.corners[face.corner_range()]
    }

    pub fn all_corners(&self) -> &[Corner] {
        &self.corners
    }

    #[inline]
    pub fn side_of(&self, face: Face, plane: Plane, tolerance: Tolerance) -> Side {
        // A face is in its own plane however warped it is, or splitting by it would never end.
        if face.plane == plane {
            Side::Flush
        } else {
            side_of(self.corners(face), plane, tolerance)
        }
    }

    /// Hands `sort` the face with its side, or else its two halves with theirs. Halves are not
    /// added to `list`.
    #[inline]
    pub fn divide(
        &mut self,
        face: Face,
        plane: Plane,
        tolerance: Tolerance,
        spare: &mut Vec<Corner>,
        mut sort: impl FnMut(Side, Face, &[Corner]),
    ) {
        match self.side_of(face, plane, tolerance) {
            Side::Both => {
                for (side, plane) in [(Side::Back, -plane), (Side::Front, plane)] {
                    let distance = |corner: &Corner| plane.distance(corner.position);
                    if let Some(half) = self.part(face, distance, tolerance.corner, spare) {
                        sort(side, half, spare);
                    }
                }
            }
            side => sort(side, face, self.corners(face)),
        }
    }
}
