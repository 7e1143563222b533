//! The first loop: where each pixel is on its shape and in its texture.

use fearless_simd::{f32x16, i16x32, prelude::*};

use super::pixel::whole;
use super::sample::{STEPS, Sampler};
use super::shader::{DEPTH, U, V};
use super::{Scratch, Shader};
use crate::texture::Layout;
use crate::tile::{BLOCK_CORNERS, BLOCK_WIDTH, BLOCKS};

/// Fills in `points`, and what `sampler` needs, for `blocks` of the tile that starts at `corner`.
#[inline(always)]
pub(super) fn locate<S: Simd>(
    simd: S,
    shader: &Shader,
    sampler: Sampler,
    Layout { size: [width, height], stride }: Layout,
    corner: [u32; 2],
    blocks: &[u16],
    Scratch { points, texels, weights, .. }: &mut Scratch,
) {
    let [left, top] =
        [corner[0] as f32 + 0.5 - shader.origin[0], corner[1] as f32 + 0.5 - shader.origin[1]];
    let first_x = f32x16::from_fn(simd, |lane| (lane % BLOCK_WIDTH) as f32) + left;
    let first_y = f32x16::from_fn(simd, |lane| (lane / BLOCK_WIDTH) as f32) + top;
    for (((&block, point), texels), weights) in blocks.iter().zip(points).zip(texels).zip(weights) {
        let [right, down] = BLOCK_CORNERS[usize::from(block) % BLOCKS];
        let (mut x, mut y) = (first_x + right, first_y + down);
        if shader.has_perspective() {
            let q = x.mul_add(shader.dx[DEPTH], y.mul_add(shader.dy[DEPTH], 1.0));
            let depth = f32x16::splat(simd, 1.0) / q;
            (x, y) = (x * depth, y * depth);
        }
        *point = [*x, *y];
        let (u, v) = (shader.at(U, x, y), shader.at(V, x, y));
        match sampler {
            Sampler::Plain => {}
            Sampler::Nearest => *texels = *(whole(v, height - 1) * stride + whole(u, width - 1)),
            Sampler::Bilinear => {
                let (u, v) = (whole(u, (width - 1) * STEPS), whole(v, (height - 1) * STEPS));
                *texels = *((v >> STEPS.ilog2()) * stride + (u >> STEPS.ilog2()));
                let (across, down) = (u & (STEPS - 1), v & (STEPS - 1));
                let vertical: i16x32<S> = ((down << 16) + STEPS - down).bitcast();
                let right = vertical * (across << 16 | across).bitcast::<i16x32<S>>();
                *weights = [*((vertical << STEPS.ilog2()) - right), *right];
            }
        }
    }
}
