//! Bounding boxes of pixel centres.

use fearless_simd::{i32x4, i32x8, prelude::*};
use trompe_core::canvas::Rect;

use crate::source::{Corners, SUBPIXELS, snap};
use crate::tile::{SIDE, Window};

/// How far from the origin a corner may be, in pixels. Its subpixels then fit an `i32`.
const REACH: f32 = 500_000.0;

/// The columns `left..right` of the rows `top..bottom`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Bounds {
    /// The pixels of `clip` that a shape may hold, or `None` if a corner is NaN or out of reach.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, corners: Corners<'_>, clip: Rect) -> Option<Self> {
        let snapped = snap(simd, corners);
        if !snapped.abs().simd_le(REACH * SUBPIXELS).all_true() {
            return None;
        }
        // The first pixel whose centre is at or past each corner.
        let step = SUBPIXELS as i32;
        let (x, y) = ((snapped.to_int::<i32x8<S>>() + (step / 2 - 1)) >> step.ilog2()).split();
        let (first, second) = x.interleave(y);
        let (low, high) = (first.min(second), first.max(second));
        let (low, high) = (low.min(low.slide::<2>(low)), high.max(high.slide::<2>(high)));
        let [x0, y0, x1, y1] = [clip.x, clip.y, clip.right(), clip.bottom()].map(|at| at as i32);
        let clipped = (low.slide::<2>(high))
            .max(i32x4::simd_from(simd, [x0, y0, x0, y0]))
            .min(i32x4::simd_from(simd, [x1, y1, x1, y1]));
        let [left, top, right, bottom] = *clipped.cast_unsigned();
        Some(Self { left, top, right, bottom })
    }

    #[inline(always)]
    pub fn holds_pixels(&self) -> bool {
        self.left < self.right && self.top < self.bottom
    }

    /// The part in a tile that these bounds overlap.
    #[inline(always)]
    pub fn within_tile(self, column: u32, row: u32) -> Window {
        let (x, y) = (column * SIDE, row * SIDE);
        Window {
            left: self.left.saturating_sub(x) as u8,
            top: self.top.saturating_sub(y) as u8,
            right: (self.right - x).min(SIDE) as u8,
            bottom: (self.bottom - y).min(SIDE) as u8,
        }
    }
}
