//! Measuring a box from four planes at once.

use glam::{Mat4, Vec4};

use super::{Bounds, Plane};

/// Each column holds one coefficient of all four.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FourPlanes(Mat4);

impl FourPlanes {
    /// Takes the first four. Everything is in front of any that are missing.
    #[inline]
    pub fn new(planes: impl IntoIterator<Item = Plane>) -> Self {
        let mut rows = [Vec4::W; 4];
        rows.iter_mut().zip(planes).for_each(|(row, plane)| *row = plane.into());
        Self(Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose())
    }

    /// The least and the greatest distance of a point in `bounds` from each plane.
    #[inline]
    pub fn range(&self, bounds: Bounds) -> [Vec4; 2] {
        let (Self(planes), half) = (self, bounds.size() * 0.5);
        let distance = *planes * bounds.centre().extend(1.0);
        let reach = planes.x_axis.abs() * half.x
            + planes.y_axis.abs() * half.y
            + planes.z_axis.abs() * half.z;
        [distance - reach, distance + reach]
    }
}
