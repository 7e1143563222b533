//! The same view of a huge town and of a small one.

use crate::Result;
use crate::picture::{Tolerance, check_same};
use crate::race::{Times, race};
use crate::stage::Stage;
use crate::town::Town;

/// Far from the origin an eye's position is coarser, by up to a 128th of a pixel.
const TOLERANCE: Tolerance = Tolerance { levels: 0, share: 0.005 };

pub fn run() -> Result<Times> {
    let (huge, small) = (Town::new(4096)?, Town::new(64)?);
    let (huge_scene, small_scene) = (huge.scene()?, small.scene()?);
    let (mut ours, mut peer) = (Stage::new(1)?, Stage::new(1)?);
    ours.draw(&huge_scene, &huge.camera(0)?)?;
    peer.draw(&small_scene, &small.camera(0)?)?;
    check_same(ours.pixels(), peer.pixels(), TOLERANCE)?;
    race(
        |frame| ours.draw(&huge_scene, &huge.camera(frame)?),
        |frame| peer.draw(&small_scene, &small.camera(frame)?),
    )
}
