//! How the weights of a shape's corners vary across the screen, before perspective.

use fearless_simd::{f32x8, f64x4, prelude::*};

use crate::source::SUBPIXELS;

/// For the triangles (a, b, c) and (a, c, d). Each pair is the growth with x and with y.
#[derive(Clone, Copy, Default)]
pub(super) struct Basis {
    /// The weight of b, in the first triangle.
    pub b: [f32; 2],
    /// The weight of c, in the first triangle.
    pub c: [f32; 2],
    /// The weight of d, in the second. A lone triangle has none.
    pub d: [f32; 2],
    /// From a to d.
    pub to_d: [f32; 2],
    /// From a to the centre of the tile's first pixel.
    pub to_tile: [f32; 2],
}

impl Basis {
    /// The first triangle must have an area.
    #[inline(always)]
    pub fn new<S: Simd>(snapped: f32x8<S>, tile: [f32; 2]) -> Self {
        let corners = snapped * SUBPIXELS.recip();
        // Products of subpixels need `f64` for a sliver's area to have the right sign.
        let (x, y): (f64x4<S>, f64x4<S>) = corners.widen();
        let (x, y) = (x - x[0], y - y[0]);
        let areas = x * y.slide::<1>(y) - y * x.slide::<1>(x);
        let areas = areas.narrow(areas);
        let inverses = areas.simd_eq(0.0).select(areas, f32x8::splat(areas.simd, 1.0) / areas);
        let [_, per_first, per_second, ..] = *inverses;
        let [_, bx, cx, dx, _, by, cy, dy] = *x.narrow(y);
        Self {
            b: [cy * per_first, -cx * per_first],
            c: [-by * per_first, bx * per_first],
            d: [-cy * per_second, cx * per_second],
            to_d: [dx, dy],
            to_tile: [tile[0] + 0.5 - corners[0], tile[1] + 0.5 - corners[4]],
        }
    }
}
