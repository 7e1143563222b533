//! Joining the triangles of a fan in pairs, and measuring sixteen such shapes at once.

use std::ops::Range;

use fearless_simd::{f32x16, f64x8, i32x16, prelude::*, u32x16};
use trompe_core::canvas::Rect;

use crate::source::{SUBPIXELS, Source};

pub(super) const LANES: usize = 16;

/// How far from the origin a corner may be, in pixels. Its subpixels then fit an `i32`.
const REACH: f32 = 500_000.0;

/// Consecutive shapes of one batch.
#[derive(Default)]
pub(super) struct Shapes {
    pub count: usize,
    /// The first triangle of each, and then the one after the last.
    pub starts: [usize; LANES + 1],
    /// Indices of [`Corners`](crate::source::Corners).
    pub corners: [[u32; 4]; LANES],
    /// By corner, then by shape.
    positions: [[[f32; 2]; LANES]; 4],
}

/// Each has a lane or a bit for each shape.
pub(super) struct Measures {
    /// The pixels that it may hold: columns `left..right` of rows `top..bottom`, in that order.
    pub bounds: [[u32; LANES]; 4],
    /// It is convex, has an area, and has no corner that is NaN or out of reach.
    pub sound: u64,
    pub holds_pixels: u64,
    pub clockwise: u64,
    pub second_is_larger: u64,
}

impl Shapes {
    /// Takes the next shapes from `triangles`. The first stays alone unless it `may_pair`.
    #[inline(always)]
    pub fn gather(&mut self, source: &Source<'_>, triangles: Range<usize>, mut may_pair: bool) {
        let (mut triangle, mut count) = (triangles.start, 0);
        while count < LANES && triangle < triangles.end {
            let [a, b, c] = source.batch.triangles[triangle];
            let (next, joined) = source.fourth_corner(triangle);
            let pair = joined & std::mem::replace(&mut may_pair, true);
            let corners = [a, b, c, std::hint::select_unpredictable(pair, next, c)];
            for (positions, corner) in self.positions.iter_mut().zip(source.corners(corners)) {
                positions[count] = corner.position;
            }
            (self.starts[count], self.corners[count]) = (triangle, corners);
            (triangle, count) = (triangle + 1 + usize::from(pair), count + 1);
        }
        (self.starts[count], self.count) = (triangle, count);
    }

    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, clip: Rect) -> Measures {
        let (mut x, mut y) = ([f32x16::splat(simd, 0.0); 4], [f32x16::splat(simd, 0.0); 4]);
        let mut in_reach = u64::MAX;
        for (corner, positions) in self.positions.iter().enumerate() {
            let (low, high) = positions.as_flattened().split_at(LANES);
            let (across, down) =
                f32x16::from_slice(simd, low).deinterleave(f32x16::from_slice(simd, high));
            in_reach &= (across.abs().simd_le(REACH) & down.abs().simd_le(REACH)).to_bitmask();
            x[corner] = (across * SUBPIXELS).round_ties_even();
            y[corner] = (down * SUBPIXELS).round_ties_even();
        }
        let [left, right] = span(x, clip.x, clip.right());
        let [top, bottom] = span(y, clip.y, clip.bottom());
        let (low, high) = (turns(x, y, 0), turns(x, y, 1));
        let [clockwise, anticlockwise, second_is_larger] =
            [0, 1, 2].map(|at| low[at] | high[at] << 8);
        Measures {
            bounds: [*left, *right, *top, *bottom],
            sound: in_reach & (clockwise ^ anticlockwise),
            holds_pixels: (left.simd_lt(right) & top.simd_lt(bottom)).to_bitmask(),
            clockwise,
            second_is_larger,
        }
    }
}

/// The first pixel whose centre is at or past the least of four subpixels, and the same for the
/// greatest, kept within `from..=to`.
#[inline(always)]
fn span<S: Simd>([a, b, c, d]: [f32x16<S>; 4], from: u32, to: u32) -> [u32x16<S>; 2] {
    let step = SUBPIXELS as i32;
    let least = (a.min(b).min(c.min(d)).to_int::<i32x16<S>>() + (step / 2 - 1)) >> step.ilog2();
    let most = (a.max(b).max(c.max(d)).to_int::<i32x16<S>>() + (step / 2 - 1)) >> step.ilog2();
    [least.max(from as i32).cast_unsigned(), most.max(0).min(to as i32).cast_unsigned()]
}

/// For one `half` of the lanes: which shapes turn clockwise at some corner, which turn the other
/// way, and in which the second triangle is the larger. Doubles make that exact.
#[inline(always)]
fn turns<S: Simd>(x: [f32x16<S>; 4], y: [f32x16<S>; 4], half: usize) -> [u64; 3] {
    let mut sides = [[f64x8::splat(x[0].simd, 0.0); 2]; 4];
    for (from, side) in sides.iter_mut().enumerate() {
        for (part, axis) in side.iter_mut().zip([x, y]) {
            let (from, to) = (axis[from].widen(), axis[(from + 1) % 4].widen());
            *part = if half == 0 { to.0 - from.0 } else { to.1 - from.1 };
        }
    }
    let [ab, bc, cd, da] = sides;
    let (a, b, c, d) = (cross(da, ab), cross(ab, bc), cross(bc, cd), cross(cd, da));
    [
        a.max(b).max(c.max(d)).simd_gt(0.0).to_bitmask(),
        a.min(b).min(c.min(d)).simd_lt(0.0).to_bitmask(),
        d.abs().simd_gt(b.abs()).to_bitmask(),
    ]
}

#[inline(always)]
fn cross<S: Simd>(from: [f64x8<S>; 2], to: [f64x8<S>; 2]) -> f64x8<S> {
    from[0] * to[1] - from[1] * to[0]
}
