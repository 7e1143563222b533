//! The third stage: the colours of the pixels that a shape shows in.
//!
//! From a pixel's position to its colour is a chain of some 130 cycles, too long for a processor to
//! overlap many. So a few blocks at a time go through three short loops: locate, sample, blend.

mod pixel;
mod sample;
mod shader;

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use trompe_core::canvas::Blend;

use self::pixel::{pack, unpack};
use self::sample::Sampler;
pub(crate) use self::shader::Shader;
use self::shader::{ALPHA, COLOR, DEPTH, FOG, U, V};
use crate::source::Source;
use crate::texture::Layout;
use crate::tile::{BLOCK_CORNERS, BLOCK_WIDTH, BLOCKS, Tile};

/// How many blocks go through each loop together. They share the first-level cache with the tile.
const GROUP: usize = 32;

/// What one loop hands the next about a block.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Slot {
    /// From the shader's origin, and over `q`.
    x: [f32; 16],
    y: [f32; 16],
    /// Indices of texels, which nearest sampling replaces with the texels.
    texels: [u32; 16],
    /// For bilinear sampling, where between the texels each point is.
    steps: [u32; 16],
}

/// The memory that shading works in.
#[derive(Default)]
pub(crate) struct Scratch([Slot; GROUP]);

/// A shape and the pixels of a tile that it shows in.
#[derive(Clone, Copy)]
pub(crate) struct Stroke<'a> {
    pub shader: &'a Shader,
    pub source: &'a Source<'a>,
    pub blocks: &'a [u16],
    pub masks: &'a [u16],
    /// The tile's first pixel in the frame.
    pub corner: [u32; 2],
}

impl Stroke<'_> {
    #[inline(always)]
    pub fn paint<S: Simd>(self, simd: S, scratch: &mut Scratch, tile: &mut Tile) {
        // Constant arguments give each case loops of its own.
        macro_rules! kernel {
            ($sampler:ident, $opaque:literal) => {
                self.paint_as(simd, scratch, tile, Sampler::$sampler, $opaque)
            };
        }
        match (self.shader.sampler, self.shader.blend) {
            (Sampler::Plain, None) => kernel!(Plain, true),
            (Sampler::Plain, Some(_)) => kernel!(Plain, false),
            (Sampler::Nearest, None) => kernel!(Nearest, true),
            (Sampler::Nearest, Some(_)) => kernel!(Nearest, false),
            (Sampler::Bilinear, None) => kernel!(Bilinear, true),
            (Sampler::Bilinear, Some(_)) => kernel!(Bilinear, false),
        }
    }

    #[inline(always)]
    fn paint_as<S: Simd>(
        self,
        simd: S,
        Scratch(slots): &mut Scratch,
        tile: &mut Tile,
        sampler: Sampler,
        opaque: bool,
    ) {
        // Copies, which the compiler knows that no store changes.
        let (shader, texture) = (*self.shader, self.source.texture);
        let (layout, texels, columns) = (texture.layout, texture.texels(), texture.columns());
        let fog_color = self.source.batch.brush.fog_color;
        let left = self.corner[0] as f32 + 0.5 - shader.origin[0];
        let top = self.corner[1] as f32 + 0.5 - shader.origin[1];
        let x = f32x16::from_fn(simd, |lane| (lane % BLOCK_WIDTH) as f32) + left;
        let y = f32x16::from_fn(simd, |lane| (lane / BLOCK_WIDTH) as f32) + top;

        for (blocks, masks) in self.blocks.chunks(GROUP).zip(self.masks.chunks(GROUP)) {
            let slots = &mut slots[..blocks.len()];
            for (slot, &block) in slots.iter_mut().zip(blocks) {
                let [right, down] = BLOCK_CORNERS[usize::from(block) % BLOCKS];
                locate(&shader, layout, sampler, x + right, y + down, slot);
            }
            if sampler == Sampler::Nearest {
                for slot in &mut *slots {
                    sample::fetch_texels(texels, &mut slot.texels);
                }
            }
            for ((slot, &block), &mask) in slots.iter().zip(blocks).zip(masks) {
                let texel = match sampler {
                    Sampler::Plain => [f32x16::splat(simd, 1.0); 4],
                    Sampler::Nearest => unpack(slot.texels.simd_into(simd)),
                    Sampler::Bilinear => {
                        sample::filter_squares(columns, &slot.texels, slot.steps.simd_into(simd))
                    }
                };
                let pixels = &mut tile.0[usize::from(block) % BLOCKS];
                let old = u32x16::load_array_ref(simd, pixels);
                let new = blend(&shader, fog_color, opaque, slot, texel, old);
                *pixels = *mask32x16::from_bitmask(simd, mask.into()).select(new, old);
            }
        }
    }
}

/// Undoes perspective at pixels given from the shader's origin, and finds their texels.
#[inline(always)]
fn locate<S: Simd>(
    shader: &Shader,
    layout: Layout,
    sampler: Sampler,
    mut x: f32x16<S>,
    mut y: f32x16<S>,
    slot: &mut Slot,
) {
    if shader.has_perspective() {
        let q = x.mul_add(shader.dx[DEPTH], y.mul_add(shader.dy[DEPTH], 1.0));
        let depth = f32x16::splat(x.simd, 1.0) / q;
        (x, y) = (x * depth, y * depth);
    }
    (slot.x, slot.y) = (*x, *y);
    let (u, v) = (shader.at(U, x, y), shader.at(V, x, y));
    match sampler {
        Sampler::Plain => {}
        Sampler::Nearest => slot.texels = *sample::locate_texels(layout, u, v),
        Sampler::Bilinear => {
            let (texels, steps) = sample::locate_squares(layout, u, v);
            (slot.texels, slot.steps) = (*texels, *steps);
        }
    }
}

/// Tints and fogs samples and lays them over `old`. A colour is rounded once, to the nearest.
#[inline(always)]
fn blend<S: Simd>(
    shader: &Shader,
    fog_color: [u8; 3],
    opaque: bool,
    slot: &Slot,
    texel: [f32x16<S>; 4],
    old: u32x16<S>,
) -> u32x16<S> {
    let simd = old.simd;
    let (x, y) = (slot.x.simd_into(simd), slot.y.simd_into(simd));
    // Packing rounds down, so a half is added by whichever multiplication comes last.
    let half = if opaque { 0.5 } else { 0.0 };
    let mut color = [texel[0], texel[1], texel[2]];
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
            let fog_color = f32x16::splat(simd, f32::from(fog_color) + half);
            *color = (fog_color - *color).mul_add(fog, *color);
        }
    }
    if !opaque {
        let alpha = texel[3] * shader.at(ALPHA, x, y);
        let hiding = if shader.blend == Some(Blend::Additive) { 0.0 } else { -1.0 };
        let kept = alpha.mul_add(hiding, 1.0);
        for (color, under) in color.iter_mut().zip(unpack(old)) {
            *color = color.mul_add(alpha, under.mul_add(kept, 0.5));
        }
    }
    pack(color)
}
