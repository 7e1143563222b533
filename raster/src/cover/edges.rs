//! The fill rule.
//!
//! On each row that it crosses, an edge flips every pixel from the crossing to the right. What is
//! flipped once is inside, whichever way the shape winds:
//!
//! ```text
//! left edge    ...############
//! right edge   .........######
//! exclusive or ...######......
//! ```
//!
//! A centre on an edge counts as right of it, and an edge owns its top end but not its bottom one:
//! the top-left rule. An edge is always measured from its top end, so the shapes on both sides
//! compute the same bits.

use fearless_simd::{f32x8, f64x4, f64x8, prelude::*, u64x8};

use crate::source::SUBPIXELS;

/// More than a crossing's rounding error, and less than the least by which an edge between
/// subpixels can miss a centre. That makes the rule exact for edges up to 16,384 pixels long, so
/// even edges that only lie on one line agree.
const NUDGE: f64 = 1.0 / (1u64 << 35) as f64;

/// Adding this rounds a small positive number and leaves it in the low bits.
const ROUNDER: f64 = (1u64 << 52) as f64;

/// The edges of a shape, with the centre of the tile's first pixel as the origin.
pub(super) struct Edges {
    top: [f64; 4],
    bottom: [f64; 4],
    /// The x at the top, raised so that rounding it finds the first centre at or right of it.
    start: [f64; 4],
    slope: [f64; 4],
}

impl Edges {
    #[inline(always)]
    pub fn new<S: Simd>(snapped: f32x8<S>, tile: [u32; 2]) -> Self {
        let (x, y): (f64x4<S>, f64x4<S>) = (snapped * SUBPIXELS.recip()).widen();
        let (x, y) = (x - (f64::from(tile[0]) + 0.5), y - (f64::from(tile[1]) + 0.5));
        let (next_x, next_y) = (x.slide::<1>(x), y.slide::<1>(y));
        Self {
            top: *y.min(next_y),
            bottom: *y.max(next_y),
            start: *(y.simd_lt(next_y).select(x, next_x) + (0.5 - NUDGE)),
            // That of a level edge is never used, since it crosses no row.
            slope: *((next_x - x) / (next_y - y)),
        }
    }

    /// The pixels inside the shape, on each of eight `rows`.
    #[inline(always)]
    pub fn inside<S: Simd>(&self, simd: S, rows: f64x8<S>) -> u64x8<S> {
        let mut inside = u64x8::splat(simd, 0);
        for edge in 0..4 {
            let x = (rows - self.top[edge]).mul_add(self.slope[edge], self.start[edge]);
            let crosses =
                rows.simd_ge(self.top[edge]) & rows.simd_lt(self.bottom[edge]) & x.simd_lt(63.5);
            let first = (x.max(0.0) + ROUNDER).bitcast::<u64x8<S>>() & 63;
            inside = crosses.select(inside ^ (u64x8::splat(simd, u64::MAX) << first), inside);
        }
        inside
    }
}
