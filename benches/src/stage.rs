//! Trompe's side of a frame, from the world to pixels.

use trompe::{Camera, Raster, Scene};

use crate::{FRAME, Result};

pub struct Stage {
    raster: Raster,
}

impl Stage {
    pub fn new(threads: usize) -> Result<Self> {
        let mut raster = Raster::new(FRAME[0], FRAME[1])?;
        raster.set_threads(threads);
        Ok(Self { raster })
    }

    pub fn draw(&mut self, scene: &Scene, camera: &Camera) -> Result<()> {
        self.raster.draw(scene, camera)?;
        Ok(())
    }

    pub fn pixels(&self) -> &[u32] {
        self.raster.pixels()
    }
}
