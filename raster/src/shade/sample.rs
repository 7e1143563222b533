//! Reading a texture at the 16 pixels of a block.

use fearless_simd::{f32x16, i16x32, prelude::*, u16x32, u32x16};

use super::pixel::whole;
use crate::texture::Layout;

/// Steps between two texels in bilinear filtering. The product of two weights must fit an `i16`.
const STEPS: u32 = 128;

/// How many times greater a bilinear sample is than a texel.
pub(super) const BILINEAR_ONE: f32 = (STEPS * STEPS) as f32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sampler {
    /// The sample is the same everywhere, and already part of the shader's colour.
    Plain,
    Nearest,
    Bilinear,
}

/// The index of the texel under each point, given in texels.
#[inline(always)]
pub(super) fn locate_texels<S: Simd>(texture: Layout, u: f32x16<S>, v: f32x16<S>) -> u32x16<S> {
    let [width, height] = texture.size;
    whole(v, height - 1) * texture.stride + whole(u, width - 1)
}

/// The index of the top left of the four texels around each point, and how many steps right of it
/// (in the low half) and below it (in the high half) the point is.
#[inline(always)]
pub(super) fn locate_squares<S: Simd>(
    texture: Layout,
    u: f32x16<S>,
    v: f32x16<S>,
) -> (u32x16<S>, u32x16<S>) {
    let [width, height] = texture.size;
    // From the centre of the first texel, to the nearest step.
    let (steps, offset) = (STEPS as f32, 0.5 - STEPS as f32 / 2.0);
    let x = whole(u.mul_add(steps, offset), (width - 1) * STEPS);
    let y = whole(v.mul_add(steps, offset), (height - 1) * STEPS);
    let index = (y >> STEPS.ilog2()) * texture.stride + (x >> STEPS.ilog2());
    (index, (y & (STEPS - 1)) << 16 | x & (STEPS - 1))
}

/// Replaces indices with their texels.
#[inline(always)]
pub(super) fn fetch_texels(texels: &[u32], indices: &mut [u32; 16]) {
    for index in indices {
        *index = texels[*index as usize];
    }
}

/// Red, green, blue and alpha of located squares, times [`BILINEAR_ONE`].
#[inline(always)]
pub(super) fn filter_squares<S: Simd>(
    columns: &[[u32; 2]],
    indices: &[u32; 16],
    steps: u32x16<S>,
) -> [f32x16<S>; 4] {
    let mut squares = [[[0; 2]; 2]; 16];
    for (square, &index) in squares.iter_mut().zip(indices) {
        square.copy_from_slice(&columns[index as usize..index as usize + 2]);
    }
    let words = squares.as_flattened().as_flattened();
    let four = |index: usize| u32x16::from_slice(steps.simd, &words[index * 16..][..16]);
    let (first, second) = (four(0).deinterleave(four(1)), four(2).deinterleave(four(3)));
    let (left_rg, right_rg) = first.0.deinterleave(second.0);
    let (left_ba, right_ba) = first.1.deinterleave(second.1);

    // Each 32-bit lane holds the weights of a top and a bottom texel.
    let vertical: i16x32<S> = ((steps & 0xffff_0000) + STEPS - (steps >> 16)).bitcast();
    let right = vertical * (steps << 16 | steps & 0xffff).bitcast::<i16x32<S>>();
    let weights = [(vertical << STEPS.ilog2()) - right, right];
    let [red, green] = weigh([left_rg.bitcast(), right_rg.bitcast()], weights);
    let [blue, alpha] = weigh([left_ba.bitcast(), right_ba.bitcast()], weights);
    [red, green, blue, alpha]
}

/// Sums four texels for each of two channels, which lie in the low and the high bytes.
#[inline(always)]
fn weigh<S: Simd>([left, right]: [u16x32<S>; 2], weights: [i16x32<S>; 2]) -> [f32x16<S>; 2] {
    let low = (left & 255).cast_signed().pairwise_dot_product(weights[0])
        + (right & 255).cast_signed().pairwise_dot_product(weights[1]);
    let high = (left >> 8).cast_signed().pairwise_dot_product(weights[0])
        + (right >> 8).cast_signed().pairwise_dot_product(weights[1]);
    [low.to_float(), high.to_float()]
}
