//! Rectangles along the axes, as boxes with no thickness. Grids are full of them, and they merge.

use glam::Vec3A;

use super::{Bounds, Point};

/// The box of `polygon`, if that is a rectangle along the axes.
#[inline]
pub(crate) fn as_rectangle(polygon: &[impl Point]) -> Option<Bounds> {
    let [a, b, c, d] = <&[_; 4]>::try_from(polygon).ok()?.each_ref().map(Point::position);
    let along_one_axis = |from: Vec3A, to: Vec3A| from.cmpne(to).bitmask().is_power_of_two();
    let square = along_one_axis(a, b)
        && along_one_axis(b, c)
        && along_one_axis(c, d)
        && along_one_axis(d, a);
    square.then(|| Bounds { min: a.min(c), max: a.max(c) })
}

/// The corners of a rectangle, in order.
#[inline]
pub(crate) fn rectangle_corners(Bounds { min, max }: Bounds) -> [Vec3A; 4] {
    if min.x == max.x {
        [min, min.with_y(max.y), max, max.with_y(min.y)]
    } else {
        [min, min.with_x(max.x), max, max.with_x(min.x)]
    }
}

/// Joins rectangles that share a whole side, give or take `slack`: storeys into walls, walls into
/// runs, tiles into floors.
pub(crate) fn merge_rectangles(rectangles: &mut Vec<Bounds>, slack: f32) {
    for axis in [1, 0, 2] {
        let section = |bounds: &Bounds| {
            let bits = |corner: Vec3A, step: usize| {
                u128::from((corner[(axis + step) % 3] + 0.0).to_bits())
            };
            bits(bounds.min, 1) << 96
                | bits(bounds.max, 1) << 64
                | bits(bounds.min, 2) << 32
                | bits(bounds.max, 2)
        };
        let is_flat = |bounds: &Bounds| bounds.min[axis] == bounds.max[axis];
        if rectangles.iter().all(is_flat) {
            continue;
        }
        rectangles.sort_unstable_by(|a, b| {
            section(a).cmp(&section(b)).then(a.min[axis].total_cmp(&b.min[axis]))
        });
        rectangles.dedup_by(|next, run| {
            let joins = !is_flat(run)
                && section(next) == section(run)
                && next.min[axis] <= run.max[axis] + slack;
            if joins {
                *run = run.union(*next);
            }
            joins
        });
    }
}
