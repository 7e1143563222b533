//! Building the draw list on several threads: each has a renderer, and a strip of the picture.

use std::sync::{Mutex, MutexGuard, PoisonError};

use trompe_core::canvas::{Canvas, Capabilities, DrawList, Rect, TextureId, Upload};
use trompe_core::{Camera, Error, Renderer, Scene, Stats};

use crate::texture::{CAPABILITIES, Textures};
use crate::tile::SIDE;

/// Faces on the border of two strips are worked out by both, so narrower strips stop paying.
pub(crate) const MAX_STRIPS: usize = 4;

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(crate) struct Strip {
    renderer: Renderer,
    pub list: DrawList,
    pub outcome: Result<Stats, Error>,
}

impl Strip {
    pub fn new() -> Self {
        Self { renderer: Renderer::new(), list: DrawList::new(), outcome: Ok(Stats::default()) }
    }

    /// Lists strip `index` of `count`. They are upright, since sky and ground are unequal work.
    pub fn record(
        &mut self,
        [index, count]: [usize; 2],
        size: [u32; 2],
        textures: &Mutex<&mut Textures>,
        scene: &Scene,
        camera: &Camera,
    ) {
        let area = camera.projection(size).area();
        let edge = |index: usize| match index {
            0 => area.x,
            _ if index == count => area.right(),
            _ => (area.x + area.width * index as u32 / count as u32)
                .next_multiple_of(SIDE)
                .min(area.right()),
        };
        let strip = Rect { x: edge(index), width: edge(index + 1) - edge(index), ..area };
        let mut recorder = Recorder { index, size, textures, list: &mut self.list };
        self.outcome = self.renderer.draw(&mut recorder, scene, &camera.with_clip(strip));
    }
}

/// Every renderer counts its textures from 0, so those of a strip are kept far above that.
pub(crate) fn texture_of_strip(index: usize, TextureId(id): TextureId) -> TextureId {
    TextureId(u32::MAX - ((index as u32) << 24) - id)
}

/// A canvas that keeps the list for later.
struct Recorder<'a, 'b> {
    index: usize,
    size: [u32; 2],
    textures: &'a Mutex<&'b mut Textures>,
    list: &'a mut DrawList,
}

impl<'b> Recorder<'_, 'b> {
    fn textures(&self) -> MutexGuard<'_, &'b mut Textures> {
        self.textures.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Canvas for Recorder<'_, '_> {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn capabilities(&self) -> Capabilities {
        CAPABILITIES
    }

    fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.textures().stamp(texture_of_strip(self.index, texture))
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), Error> {
        let mut upload = *upload;
        upload.texture = texture_of_strip(self.index, upload.texture);
        self.textures().upload(&upload)
    }

    fn free(&mut self, texture: TextureId) {
        self.textures().free(texture_of_strip(self.index, texture));
    }

    fn paint(&mut self, list: &DrawList) -> Result<(), Error> {
        self.list.clone_from(list);
        Ok(())
    }
}
