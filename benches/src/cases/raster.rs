//! The rasteriser alone, against llvmpipe on the same triangles.

use trompe::canvas::{Canvas, Upload};
use trompe::glam::vec3;
use trompe::{Camera, Raster, Renderer};

use crate::llvmpipe::ListPeer;
use crate::picture::{Tolerance, check_same};
use crate::race::{Times, race};
use crate::recording::Recording;
use crate::{FRAME, Result};

/// The classic room, half as large again as in its 960×720 window.
pub fn topdown() -> Result<Times> {
    let scene = trompe_demos::classic::scene()?;
    let camera = Camera::top_down(vec3(8.0, 12.0, 8.0), 96.0)?;
    run(|canvas| Ok(Renderer::new().draw(canvas, &scene, &camera).map(drop)?))
}

/// The corridor with no scissor, so that it fills the frame.
pub fn corridor() -> Result<Times> {
    let (scene, camera) = (trompe_demos::corridor::scene()?, trompe_demos::corridor::camera()?);
    run(|canvas| Ok(Renderer::new().draw(canvas, &scene, &camera).map(drop)?))
}

/// Races both rasterisers on the frame that `draw` paints.
pub fn run(draw: impl FnOnce(&mut Recording) -> Result<()>) -> Result<Times> {
    let mut raster = Raster::new(FRAME[0], FRAME[1])?;
    raster.set_threads(1);
    let mut recording = Recording::like(&raster);
    draw(&mut recording)?;
    for (id, image) in recording.textures()? {
        raster.upload(&Upload::whole(id, &image))?;
    }
    let peer = ListPeer::new(&recording)?;

    raster.paint(recording.list())?;
    peer.paint()?;
    check_same(raster.pixels(), &peer.llvmpipe.pixels(), Tolerance::LLVMPIPE)?;
    race(|_| Ok(raster.paint(recording.list())?), |_| peer.paint())
}
