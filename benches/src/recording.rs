//! A canvas that keeps a frame, so that several rasterisers can paint the same triangles.

use std::collections::HashMap;

use trompe::canvas::{Canvas, Capabilities, DrawList, TextureId, Upload};
use trompe::{CoreError, Image};

/// The last list that was painted, and the textures as they stand.
pub struct Recording {
    size: [u32; 2],
    capabilities: Capabilities,
    list: DrawList,
    textures: HashMap<TextureId, Texture>,
}

struct Texture {
    size: [u32; 2],
    rgba: Vec<u8>,
    stamp: u64,
}

impl Recording {
    /// A recording of what `canvas` would be sent.
    pub fn like(canvas: &impl Canvas) -> Self {
        let (size, capabilities) = (canvas.size(), canvas.capabilities());
        Self { size, capabilities, list: DrawList::new(), textures: HashMap::new() }
    }

    pub fn list(&self) -> &DrawList {
        &self.list
    }

    pub fn textures(&self) -> Result<Vec<(TextureId, Image)>, CoreError> {
        let image = |Texture { size, rgba, .. }: &_| Image::new(size[0], size[1], rgba.clone());
        self.textures.iter().map(|(&id, texture)| Ok((id, image(texture)?))).collect()
    }
}

impl Canvas for Recording {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.textures.get(&texture).map(|texture| texture.stamp)
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), CoreError> {
        let Upload { size, region, stamp, .. } = *upload;
        let held = self.textures.remove(&upload.texture).filter(|held| held.size == size);
        let blank = || vec![0; size[0] as usize * size[1] as usize * 4];
        let mut rgba = held.map_or_else(blank, |held| held.rgba);
        for (row, y) in upload.rgba.chunks(region.width as usize * 4).zip(region.y..) {
            rgba[(y * size[0] + region.x) as usize * 4..][..row.len()].copy_from_slice(row);
        }
        self.textures.insert(upload.texture, Texture { size, rgba, stamp });
        Ok(())
    }

    fn free(&mut self, texture: TextureId) {
        self.textures.remove(&texture);
    }

    fn paint(&mut self, list: &DrawList) -> Result<(), CoreError> {
        self.list.clone_from(list);
        Ok(())
    }
}
