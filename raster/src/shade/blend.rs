//! The third loop: tint, fog and blending.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use trompe_core::canvas::Blend;

use super::pixel::{pack, unpack};
use super::sample::Sampler;
use super::shader::{ALPHA, COLOR, FOG};
use super::{Scratch, Shader};
use crate::cover::Blocks;
use crate::tile::{BLOCKS, Tile};

/// Lays the samples in `scratch` over `blocks` of the tile.
#[inline(always)]
pub(super) fn blend<S: Simd>(
    simd: S,
    shader: &Shader,
    (sampler, opaque): (Sampler, bool),
    fog_color: [u8; 3],
    blocks: Blocks<'_>,
    Scratch { points, texels, filtered, .. }: &Scratch,
    tile: &mut Tile,
) {
    let copies = opaque && sampler == Sampler::Nearest && shader.keeps_texels();
    let samples = points.iter().zip(texels).zip(filtered);
    for ((&block, &mask), ((&[x, y], texels), filtered)) in
        blocks.indices.iter().zip(blocks.masks).zip(samples)
    {
        let pixels = &mut tile.0[usize::from(block) % BLOCKS];
        let (old, texels) =
            (u32x16::load_array_ref(simd, pixels), u32x16::load_array_ref(simd, texels));
        let new = if copies {
            texels & 0x00ff_ffff
        } else {
            let sample = match sampler {
                Sampler::Plain => [f32x16::splat(simd, 1.0); 4],
                Sampler::Nearest => unpack(texels),
                Sampler::Bilinear => filtered.map(|channel| channel.simd_into(simd)),
            };
            if !opaque && sampler != Sampler::Plain && sample[ALPHA].simd_eq(0.0).all_true() {
                continue;
            }
            color(shader, opaque, fog_color, [x.simd_into(simd), y.simd_into(simd)], sample, old)
        };
        *pixels = *mask32x16::from_bitmask(simd, mask.into()).select(new, old);
    }
}

/// The pixels of one block. A colour is rounded once, to the nearest.
#[inline(always)]
fn color<S: Simd>(
    shader: &Shader,
    opaque: bool,
    fog_color: [u8; 3],
    [x, y]: [f32x16<S>; 2],
    [red, green, blue, alpha]: [f32x16<S>; 4],
    old: u32x16<S>,
) -> u32x16<S> {
    // Packing rounds down, so a half is added by whichever multiplication comes last.
    let half = if opaque { 0.5 } else { 0.0 };
    let mut color = [red, green, blue];
    if shader.has_gradient() {
        for (channel, color) in color.iter_mut().enumerate() {
            *color = color.mul_add(shader.at(COLOR + channel, x, y), half);
        }
    } else {
        for (channel, color) in color.iter_mut().enumerate() {
            *color = color.mul_add(shader.base[COLOR + channel], half);
        }
    }
    if shader.has_fog() {
        let fog = shader.at(FOG, x, y);
        for (color, fog_color) in color.iter_mut().zip(fog_color) {
            let fog_color = f32x16::splat(old.simd, f32::from(fog_color) + half);
            *color = (fog_color - *color).mul_add(fog, *color);
        }
    }
    if !opaque {
        let alpha = alpha * shader.at(ALPHA, x, y);
        let hiding = if shader.blend == Some(Blend::Additive) { 0.0 } else { -1.0 };
        let kept = alpha.mul_add(hiding, 1.0);
        for (color, under) in color.iter_mut().zip(unpack(old)) {
            *color = color.mul_add(alpha, under.mul_add(kept, 0.5));
        }
    }
    pack(color)
}
