//! How a shape's texture coordinates, colour and fog vary across the screen.

use fearless_simd::{f32x8, f32x16, prelude::*};
use trompe_core::canvas::{Blend, Filter, Vertex};

use super::sample::{BILINEAR_ONE, STEPS, Sampler};
use crate::source::{Corners, SUBPIXELS, Source};

// The lanes of a vector of attributes. Colour takes four: red, green, blue and alpha.
pub(super) const COLOR: usize = 0;
pub(super) const ALPHA: usize = 3;
pub(super) const U: usize = 4;
pub(super) const V: usize = 5;
pub(super) const FOG: usize = 6;
pub(super) const DEPTH: usize = 7;

/// A pair of triangles is painted as one shape if no attribute then strays by more than it changes
/// in this many pixels…
const SHIFT: f32 = 1.0 / 16.0;
/// …plus this much, which is too little to see…
const SLACK: [f32; 8] = [0.25, 0.25, 0.25, 0.25, 0.0, 0.0, 0.001, 1.0e-6];
/// …and by no more than this in all, which keeps samples inside an atlas's padding.
const MOST: [f32; 8] = [0.5, 0.5, 0.5, 0.5, 0.125, 0.125, 0.002, 0.01];

/// At (x, y) pixels from `origin`, an attribute is `base + (dx * x + dy * y) / q`, where `q` is
/// `1 + dx[DEPTH] * x + dy[DEPTH] * y`: the origin's depth over the pixel's.
///
/// Colours are scaled so that times a sample they give red, green and blue from 0 to 255 and alpha
/// from 0 to 1. Texture coordinates round down to a texel or, for bilinear sampling, to the
/// nearest step from the centre of the first.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub(super) base: [f32; 8],
    pub(super) dx: [f32; 8],
    pub(super) dy: [f32; 8],
    pub(super) origin: [f32; 2],
    pub(super) sampler: Sampler,
    /// One bit for each attribute that is not constant.
    varying: u8,
    foggy: bool,
    /// `None` if the shape is opaque.
    pub(super) blend: Option<Blend>,
}

impl Shader {
    /// The one shader for both triangles of `corners`, if there is one. A triangle has none only if
    /// it has no area or a number in it is unusable.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        source: &Source<'_>,
        corners: Corners<'_>,
        snapped: f32x8<S>,
        opaque: bool,
    ) -> Option<Self> {
        // Products of subpixels need `f64` for a sliver's area to have the right sign.
        let (x, y) = (snapped * SUBPIXELS.recip()).widen();
        let origin = [x[0] as f32, y[0] as f32];
        let ([_, bx, cx, dx_], [_, by, cy, dy_]) = (*(x - x[0]), *(y - y[0]));
        let (first_area, second_area) = (bx * cy - by * cx, cx * dy_ - cy * dx_);
        let [a, b, c, d] = corners;
        let in_front = a.inv_w.min(b.inv_w).min(c.inv_w).min(d.inv_w) > 0.0;
        if first_area == 0.0 || first_area * second_area < 0.0 || !in_front {
            return None;
        }

        let [width, height] = source.texture.layout.size;
        let texels = f32x8::simd_from(simd, [1., 1., 1., 1., width as f32, height as f32, 1., 1.]);
        let base = attributes(simd, a);
        let (to_b, to_c) = (change(simd, a, b) * texels, change(simd, a, c) * texels);
        let per_area = (first_area as f32).recip();
        let dx = (to_b * cy as f32 - to_c * by as f32) * per_area;
        let dy = (to_c * bx as f32 - to_b * cx as f32) * per_area;
        let base = base * texels;
        if !(base + dx + dy).is_finite().all_true() {
            return None;
        }
        if !std::ptr::eq(c, d) {
            let error = dx * dx_ as f32 + dy * dy_ as f32 - change(simd, a, d) * texels;
            let q = d.inv_w / a.inv_w;
            let allowed = ((dx.abs() + dy.abs()) * SHIFT + f32x8::simd_from(simd, SLACK) * q)
                .min(f32x8::simd_from(simd, MOST) * q);
            if !error.abs().simd_le(allowed).all_true() {
                return None;
            }
        }

        let brush = &source.batch.brush;
        let varying = (dx.simd_ne(0.0) | dy.simd_ne(0.0)).to_bitmask() as u8;
        let plain = match varying & (1 << U | 1 << V) {
            0 => source.texture.plain_color(base[U], base[V], brush.filter),
            _ => None,
        };
        let (one, steps) = (BILINEAR_ONE.recip(), STEPS as f32);
        let (sampler, [red, green, blue, alpha], texel, shift) = match (plain, brush.filter) {
            (Some(color), _) => (Sampler::Plain, color, 1.0, 0.0),
            (None, Filter::Nearest) => (Sampler::Nearest, [1.0; 4], 1.0, 0.0),
            (None, Filter::Bilinear) => (Sampler::Bilinear, [one; 4], steps, 0.5 - steps / 2.0),
        };
        let unit = 1.0 / 255.0;
        let scale = f32x8::simd_from(simd, [red, green, blue, alpha, texel, texel, 1.0, 1.0])
            * f32x8::simd_from(simd, [unit, unit, unit, unit * unit, 1.0, 1.0, 1.0, 1.0]);
        let shift = f32x8::simd_from(simd, [0.0, 0.0, 0.0, 0.0, shift, shift, 0.0, 0.0]);
        let (base, dx, dy) = (*(base * scale + shift), *(dx * scale), *(dy * scale));
        let foggy = varying & 1 << FOG != 0 || base[FOG] != 0.0;
        let blend = (!opaque).then_some(brush.blend);
        Some(Self { base, dx, dy, origin, sampler, varying, foggy, blend })
    }

    /// An attribute at points that are already divided by `q`.
    #[inline(always)]
    pub(super) fn at<S: Simd>(&self, attribute: usize, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        x.mul_add(self.dx[attribute], y.mul_add(self.dy[attribute], self.base[attribute]))
    }

    #[inline(always)]
    pub(super) fn has_perspective(&self) -> bool {
        self.varying & 1 << DEPTH != 0
    }

    /// Whether a row of pixels keeps to a row of texels, and skips none.
    #[inline(always)]
    pub(super) fn reads_runs(&self) -> bool {
        self.dx[V].abs() < 0.002 && (0.0..=1.001).contains(&self.dx[U])
    }

    /// Whether colour and fog leave a nearest sample as it is.
    #[inline(always)]
    pub(super) fn keeps_texels(&self) -> bool {
        let white = self.base[COLOR].min(self.base[COLOR + 1]).min(self.base[COLOR + 2]) > 0.999;
        white && !self.has_gradient() && !self.has_fog()
    }

    /// Whether red, green or blue varies.
    #[inline(always)]
    pub(super) fn has_gradient(&self) -> bool {
        self.varying & 0b111 << COLOR != 0
    }

    #[inline(always)]
    pub(super) fn has_fog(&self) -> bool {
        self.foggy
    }
}

#[inline(always)]
fn attributes<S: Simd>(simd: S, vertex: &Vertex) -> f32x8<S> {
    let Vertex { color: [red, green, blue, alpha], uv: [u, v], fog, .. } = *vertex;
    f32x8::simd_from(simd, [red.into(), green.into(), blue.into(), alpha.into(), u, v, fog, 0.0])
}

/// How `dx * x + dy * y` changes from one corner to another.
#[inline(always)]
fn change<S: Simd>(simd: S, from: &Vertex, to: &Vertex) -> f32x8<S> {
    let q = to.inv_w / from.inv_w;
    let depth = f32x8::simd_from(simd, [0., 0., 0., 0., 0., 0., 0., 1.]);
    (attributes(simd, to) - attributes(simd, from)) * q + depth * (q - 1.0)
}
