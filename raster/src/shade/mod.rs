//! The third stage: the colours of the pixels that a shape shows in.
//!
//! From a pixel's position to its colour is so long a chain of operations that a processor overlaps
//! few of them. So groups of blocks go through three short loops: locate, sample and blend.

mod blend;
mod locate;
mod pixel;
mod sample;
mod shader;

use fearless_simd::Simd;

use self::sample::Sampler;
pub(crate) use self::shader::Shader;
use crate::cover::Blocks;
use crate::simd::apart;
use crate::source::Source;
use crate::tile::Tile;

/// How many blocks go through each loop together. They share the first-level cache with the tile.
const GROUP: usize = 16;

/// What one loop hands the next, for each pixel of each block of a group.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Scratch {
    /// x and y from the shader's origin, over `q`.
    points: [[[f32; 16]; 2]; GROUP],
    /// The index of the texel, or of the top left of four. Nearest sampling puts the texel there.
    texels: [[u32; 16]; GROUP],
    /// For a bilinear sample, the weights of the left column and of the right: top, then bottom.
    weights: [[[i16; 32]; 2]; GROUP],
    /// Red, green, blue and alpha of bilinear samples.
    filtered: [[[f32; 16]; 4]; GROUP],
}

/// A shape and the pixels of a tile that it shows in.
#[derive(Clone, Copy)]
pub(crate) struct Stroke<'a> {
    pub shader: &'a Shader,
    pub source: &'a Source<'a>,
    pub blocks: Blocks<'a>,
    /// The tile's first pixel in the frame.
    pub corner: [u32; 2],
}

impl Stroke<'_> {
    #[inline(always)]
    pub fn paint<S: Simd>(self, simd: S, scratch: &mut Scratch, tile: &mut Tile) {
        use Sampler::{Bilinear, Nearest, Plain};
        // Constant arguments give each case loops of its own.
        match (self.shader.sampler, self.shader.blend) {
            (Plain, None) => self.paint_as(simd, (Plain, true), scratch, tile),
            (Plain, Some(_)) => self.paint_as(simd, (Plain, false), scratch, tile),
            (Nearest, None) => self.paint_as(simd, (Nearest, true), scratch, tile),
            (Nearest, Some(_)) => self.paint_as(simd, (Nearest, false), scratch, tile),
            (Bilinear, None) => self.paint_as(simd, (Bilinear, true), scratch, tile),
            (Bilinear, Some(_)) => self.paint_as(simd, (Bilinear, false), scratch, tile),
        }
    }

    #[inline(always)]
    fn paint_as<S: Simd>(
        self,
        simd: S,
        case @ (sampler, _opaque): (Sampler, bool),
        scratch: &mut Scratch,
        tile: &mut Tile,
    ) {
        let Self { shader, source: Source { batch, texture }, corner, .. } = self;
        // A copy, which the compiler knows that no store changes, and so keeps in registers.
        let shader = &{ *shader };
        for blocks in self.blocks.chunks(GROUP) {
            locate::locate(simd, shader, sampler, texture.layout, corner, blocks.indices, scratch);
            let Scratch { texels, weights, filtered, .. } = scratch;
            let texels = &mut texels[..blocks.indices.len()];
            match sampler {
                Sampler::Plain => {}
                Sampler::Nearest if shader.reads_runs() => {
                    apart!(simd, sample::fetch_runs(simd, texture.texels(), texels));
                }
                Sampler::Nearest => sample::fetch(texture.texels(), texels),
                Sampler::Bilinear => {
                    apart!(
                        simd,
                        sample::filter(simd, texture.columns(), texels, weights, filtered)
                    );
                }
            }
            blend::blend(simd, shader, case, batch.brush.fog_color, blocks, scratch, tile);
        }
    }
}
