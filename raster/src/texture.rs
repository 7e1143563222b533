//! The textures that a canvas holds, laid out for sampling.

use std::collections::HashMap;

use trompe_core::Error;
use trompe_core::canvas::{Capabilities, Filter, Rect, TextureId, Upload};

const MAX_TEXTURE_SIDE: u32 = 4096;

pub(crate) const CAPABILITIES: Capabilities =
    Capabilities::new(MAX_TEXTURE_SIDE).with_perspective().with_fog();

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    /// The distance between rows, in texels.
    pub stride: u32,
}

pub(crate) struct Texture {
    pub layout: Layout,
    stamp: u64,
    /// Rows of `0xAARRGGBB`.
    texels: Vec<u32>,
    /// How many rows anything was written to. Those below take no memory yet.
    rows_used: u32,
    /// Each texel with the one below it, so that one load fetches a 2×2 square. Empty until a
    /// bilinear brush uses the texture.
    columns: Vec<[u32; 2]>,
}

impl Texture {
    fn new(size: [u32; 2]) -> Self {
        // An odd number of cache lines, or the rows of a sprite would all compete for one set.
        let stride = (size[0].div_ceil(16) | 1) * 16;
        let texels = vec![0; (stride * size[1]) as usize];
        Self {
            layout: Layout { size, stride },
            stamp: 0,
            texels,
            rows_used: 0,
            columns: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// One more than there are texels, so that the last has a neighbour. From the lowest byte, the
    /// first word holds red and green of the top texel and then of the bottom one, and the second
    /// word holds blue and alpha.
    #[inline(always)]
    pub fn columns(&self) -> &[[u32; 2]] {
        &self.columns
    }

    /// Red, green, blue and alpha at a point given in texels, unless filtering mixes colours there.
    #[inline]
    pub fn plain_color(&self, u: f32, v: f32, filter: Filter) -> Option<[f32; 4]> {
        let under = |u: f32, v: f32| self.texel(u as u32, v as u32);
        let texel = under(u, v);
        let even = |offset: f32| {
            under(u + offset, v - 0.499) == texel && under(u + offset, v + 0.499) == texel
        };
        let [alpha, red, green, blue] = texel.to_be_bytes().map(f32::from);
        (filter == Filter::Nearest || (even(-0.499) && even(0.499)))
            .then_some([red, green, blue, alpha])
    }

    /// Clamps at the edges.
    #[inline]
    fn texel(&self, x: u32, y: u32) -> u32 {
        self.texels[(y.min(self.layout.size[1] - 1) * self.layout.stride
            + x.min(self.layout.size[0] - 1)) as usize]
    }

    fn write(&mut self, region: Rect, rgba: &[u8]) {
        let stride = self.layout.stride;
        for (row, y) in rgba.as_chunks().0.chunks(region.width as usize).zip(region.y..) {
            let texels = &mut self.texels[(y * stride + region.x) as usize..];
            for (texel, &[red, green, blue, alpha]) in texels.iter_mut().zip(row) {
                *texel = u32::from_be_bytes([alpha, red, green, blue]);
            }
        }
        self.rows_used = self.rows_used.max(region.bottom());
        if !self.columns.is_empty() {
            self.pair_up(region);
        }
    }

    /// Brings the columns that hold a texel of `region` up to date.
    fn pair_up(&mut self, region: Rect) {
        let Layout { size: [_, height], stride } = self.layout;
        let row = |y: u32| (y * stride + region.x) as usize..(y * stride + region.right()) as usize;
        for y in region.y.saturating_sub(1)..region.bottom() {
            let (upper, lower) = (&self.texels[row(y)], &self.texels[row((y + 1).min(height - 1))]);
            for ((column, upper), lower) in self.columns[row(y)].iter_mut().zip(upper).zip(lower) {
                let ([a0, r0, g0, b0], [a1, r1, g1, b1]) =
                    (upper.to_be_bytes(), lower.to_be_bytes());
                *column = [[r0, g0, r1, g1], [b0, a0, b1, a1]].map(u32::from_le_bytes);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Textures(HashMap<TextureId, Texture>);

impl Textures {
    pub fn get(&self, id: TextureId) -> Result<&Texture, Error> {
        let missing = || Error::Canvas(format!("texture {} was never uploaded", id.0));
        self.0.get(&id).ok_or_else(missing)
    }

    pub fn stamp(&self, id: TextureId) -> Option<u64> {
        self.0.get(&id).map(|texture| texture.stamp)
    }

    pub fn free(&mut self, id: TextureId) {
        self.0.remove(&id);
    }

    pub fn upload(&mut self, upload: &Upload<'_>) -> Result<(), Error> {
        let Upload { texture: id, size, region, rgba, stamp, .. } = *upload;
        let [width, height] = size;
        if width.max(height) > MAX_TEXTURE_SIDE {
            return Err(Error::Canvas(format!(
                "texture {} is {width}×{height}, but a side must be at most {MAX_TEXTURE_SIDE}",
                id.0
            )));
        }
        if region.is_empty()
            || region.x.checked_add(region.width).is_none_or(|right| right > width)
            || region.y.checked_add(region.height).is_none_or(|bottom| bottom > height)
            || rgba.len() != (region.width * region.height * 4) as usize
        {
            return Err(Error::Canvas(format!("the upload to texture {} does not fit it", id.0)));
        }
        let texture = self.0.entry(id).or_insert_with(|| Texture::new(size));
        if texture.layout.size != size {
            *texture = Texture::new(size);
        }
        texture.stamp = stamp;
        texture.write(region, rgba);
        Ok(())
    }

    /// Readies a texture for bilinear filtering, if it is held.
    pub fn prepare_filtering(&mut self, id: TextureId) {
        if let Some(texture) = self.0.get_mut(&id).filter(|texture| texture.columns.is_empty()) {
            texture.columns = vec![[0; 2]; texture.texels.len() + 1];
            texture.pair_up(Rect::new(0, 0, texture.layout.size[0], texture.rows_used));
        }
    }
}
