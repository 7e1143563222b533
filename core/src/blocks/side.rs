//! The six sides of a cell.

use glam::{IVec3, Vec2, Vec3A, vec2};

use crate::Face;

/// The corners of a side in its art, anticlockwise from the top left.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ZERO, vec2(0.0, 1.0), Vec2::ONE, vec2(1.0, 0.0)];

/// Each is twice its axis, plus one if it faces up that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    West,
    East,
    Bottom,
    Top,
    North,
    South,
}

impl Side {
    pub const ALL: [Self; 6] =
        [Self::West, Self::East, Self::Bottom, Self::Top, Self::North, Self::South];

    #[inline]
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self as usize % 2 == 1
    }

    /// The way out, and the right and the down of its art as seen from outside.
    #[inline]
    pub fn axes(self) -> [IVec3; 3] {
        self.float_axes().map(|axis| axis.as_ivec3())
    }

    #[inline]
    pub fn float_axes(self) -> [Vec3A; 3] {
        static AXES: [[Vec3A; 3]; 6] = [
            [Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Y],
            [Vec3A::X, Vec3A::NEG_Z, Vec3A::NEG_Y],
            [Vec3A::NEG_Y, Vec3A::X, Vec3A::NEG_Z],
            [Vec3A::Y, Vec3A::X, Vec3A::Z],
            [Vec3A::NEG_Z, Vec3A::NEG_X, Vec3A::NEG_Y],
            [Vec3A::Z, Vec3A::X, Vec3A::NEG_Y],
        ];
        AXES[self as usize]
    }

    #[inline]
    pub fn normal(self) -> IVec3 {
        self.axes()[0]
    }

    /// The top left corner of its art, from the least corner of the cell.
    #[inline]
    pub fn top_left(self) -> IVec3 {
        let [out, right, down] = self.axes();
        (out - right - down).max(IVec3::ZERO)
    }
}

impl From<Face> for Side {
    fn from(face: Face) -> Self {
        match face {
            Face::West => Self::West,
            Face::East => Self::East,
            Face::Bottom => Self::Bottom,
            Face::Top => Self::Top,
            Face::North => Self::North,
            Face::South => Self::South,
        }
    }
}
