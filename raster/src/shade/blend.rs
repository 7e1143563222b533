//! The last loop: tint, fog and blending.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use trompe_core::canvas::Blend;

use super::pixel::{channel, pack};
use super::sample::Sampler;
use super::shader::{ALPHA, COLOR, FOG, Needs};
use super::{Group, Scratch};
use crate::simd::specialize;
use crate::tile::{BLOCKS, Tile};

/// How much of the formula for a colour has to be worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tint {
    Even,
    Gradient,
    Creased,
}

/// Lays the samples in `scratch` over the tile.
#[inline(always)]
pub(super) fn blend<S: Simd>(simd: S, group: &Group<'_>, scratch: &Scratch, tile: &mut Tile) {
    use {Sampler::*, Tint::*};
    let Group { blocks, needs, sampler, opaque, .. } = *group;
    let alters = needs.any_of(Needs::TINT | Needs::GRADIENT | Needs::FOG);
    if opaque && sampler == Nearest && !alters {
        for ((&place, &mask), texels) in blocks.places.iter().zip(blocks.masks).zip(&scratch.texels)
        {
            let texels = u32x16::load_array_ref(simd, texels) & 0x00ff_ffff;
            write(&mut tile.0[usize::from(place) % BLOCKS], mask, texels);
        }
        return;
    }
    let tint = match (needs.any_of(Needs::CREASE), needs.any_of(Needs::GRADIENT)) {
        (true, _) => Creased,
        (false, true) => Gradient,
        (false, false) => Even,
    };
    specialize! {
        const SAMPLER: Sampler = sampler => [Plain, Nearest, Bilinear];
        const TINT: Tint = tint => [Even, Gradient, Creased];
        const OPAQUE: bool = opaque => [false, true];
        simd, blend_as(simd, group, (SAMPLER, TINT, OPAQUE), scratch, tile)
    }
}

/// Goes from back to front. A colour is rounded once.
#[inline(always)]
fn blend_as<S: Simd>(
    simd: S,
    group: &Group<'_>,
    (sampler, tint, opaque): (Sampler, Tint, bool),
    Scratch { points, texels, filtered, .. }: &Scratch,
    tile: &mut Tile,
) {
    let brush = group.source.batch.brush;
    let fog_color = brush.fog_color.map(f32::from);
    let hiding = if brush.blend == Blend::Additive { 0.0 } else { -1.0 };
    let (blocks, samples) = (group.blocks, points.iter().zip(texels).zip(filtered));
    for ((&place, &mask), ((&[x, y], texels), filtered)) in
        blocks.places.iter().zip(blocks.masks).zip(samples).rev()
    {
        let texels = u32x16::load_array_ref(simd, texels);
        let coverage = sample(sampler, texels, filtered, ALPHA);
        if !opaque && sampler != Sampler::Plain && coverage.simd_eq(0.0).all_true() {
            continue;
        }
        let (shader, pixels) = (group.shader(place), &mut tile.0[usize::from(place) % BLOCKS]);
        let points = shader.points([x.simd_into(simd), y.simd_into(simd)], tint == Tint::Creased);
        let mut color = [f32x16::splat(simd, 0.0); 3];
        for (index, color) in color.iter_mut().enumerate() {
            let light = match tint {
                Tint::Even => f32x16::splat(simd, shader.base[COLOR + index]),
                _ => shader.at(COLOR + index, points),
            };
            *color = sample(sampler, texels, filtered, index) * light;
        }
        if group.needs.any_of(Needs::FOG) {
            let fog = shader.at(FOG, points);
            for (color, fog_color) in color.iter_mut().zip(fog_color) {
                *color = (f32x16::splat(simd, fog_color) - *color).mul_add(fog, *color);
            }
        }
        if !opaque {
            let (alpha, old) =
                (coverage * shader.at(ALPHA, points), u32x16::load_array_ref(simd, pixels));
            let kept = alpha.mul_add(hiding, 1.0);
            for (index, color) in color.iter_mut().enumerate() {
                *color = color.mul_add(alpha, channel(old, index) * kept);
            }
        }
        write(pixels, mask, pack(color));
    }
}

/// Red, green, blue or alpha of a block's samples.
#[inline(always)]
fn sample<S: Simd>(
    sampler: Sampler,
    texels: u32x16<S>,
    filtered: &[[f32; 16]; 4],
    index: usize,
) -> f32x16<S> {
    match sampler {
        Sampler::Plain => f32x16::splat(texels.simd, 1.0),
        Sampler::Nearest => channel(texels, index),
        Sampler::Bilinear => filtered[index].simd_into(texels.simd),
    }
}

#[inline(always)]
fn write<S: Simd>(pixels: &mut [u32; 16], mask: u16, new: u32x16<S>) {
    let old = u32x16::load_array_ref(new.simd, pixels);
    *pixels = *mask32x16::from_bitmask(new.simd, mask.into()).select(new, old);
}
