//! The textures that a canvas holds.

use std::collections::HashMap;

use trompe_core::Error;
use trompe_core::canvas::{Rect, TextureId, Upload};

pub(crate) const MAX_TEXTURE_SIDE: u32 = 4096;

pub(crate) struct Texture {
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
    stamp: u64,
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
        if width.max(height) > MAX_TEXTURE_SIDE
            || region.is_empty()
            || region.intersection(Rect::new(0, 0, width, height)) != region
            || rgba.len() != (region.width * region.height * 4) as usize
        {
            return Err(Error::Canvas(format!("the upload to texture {} does not fit it", id.0)));
        }
        let blank = || Texture { size, texels: vec![[0; 4]; (width * height) as usize], stamp };
        let texture = self.0.entry(id).or_insert_with(blank);
        if texture.size != size {
            *texture = blank();
        }
        texture.stamp = stamp;
        for (row, y) in rgba.as_chunks().0.chunks(region.width as usize).zip(region.y..) {
            texture.texels[(y * width + region.x) as usize..][..row.len()].copy_from_slice(row);
        }
        Ok(())
    }
}
