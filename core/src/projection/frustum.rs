//! Testing boxes against a convex region, four planes at a time.

use glam::{Mat4, Vec4};

use crate::geometry::{Bounds, Plane};

/// The space in front of up to eight planes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    /// Each column holds one coefficient of four planes.
    groups: [Mat4; 2],
}

/// How much of a box is inside a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    None,
    /// Or none, for a box that passes close by an edge of the region.
    Part,
    All,
}

impl Frustum {
    pub fn new(planes: impl IntoIterator<Item = Plane>) -> Self {
        // Everything is in front of the planes that are left over.
        let mut rows = [[Vec4::W; 4]; 2];
        for (row, plane) in rows.as_flattened_mut().iter_mut().zip(planes) {
            *row = plane.into();
        }
        Self { groups: rows.map(|[a, b, c, d]| Mat4::from_cols(a, b, c, d).transpose()) }
    }

    #[inline]
    pub fn overlap(&self, bounds: Bounds) -> Overlap {
        let (centre, half) = (bounds.centre().extend(1.0), bounds.size() * 0.5);
        let (mut most, mut least) = (Vec4::MAX, Vec4::MAX);
        for group in &self.groups {
            let distance = *group * centre;
            let reach = group.x_axis.abs() * half.x
                + group.y_axis.abs() * half.y
                + group.z_axis.abs() * half.z;
            (most, least) = (most.min(distance + reach), least.min(distance - reach));
        }
        if most.cmplt(Vec4::ZERO).any() {
            Overlap::None
        } else if least.cmplt(Vec4::ZERO).any() {
            Overlap::Part
        } else {
            Overlap::All
        }
    }
}
