//! Trompe's side of a frame, from the world to pixels.

use trompe::{Camera, Raster, Renderer, Scene};

use crate::{FRAME, Result};

pub struct Stage {
    renderer: Renderer,
    raster: Raster,
}

impl Stage {
    pub fn new(threads: usize) -> Result<Self> {
        let mut raster = Raster::new(FRAME[0], FRAME[1])?;
        raster.set_threads(threads);
        Ok(Self { renderer: Renderer::new(), raster })
    }

    pub fn draw(&mut self, scene: &Scene, camera: &Camera) -> Result<()> {
        self.renderer.draw(&mut self.raster, scene, camera)?;
        Ok(())
    }

    pub fn pixels(&self) -> &[u32] {
        self.raster.pixels()
    }
}
