//! `frame-topdown` with and without a cell in view that changes height on every frame.

use super::frame_topdown::LitTown;
use crate::Result;
use crate::picture::{Tolerance, check_same};
use crate::race::{Times, race};
use crate::town::{MAX_HEIGHT, SIDE};

const CELL: [u32; 2] = [SIDE / 2 + 2, SIDE / 2 + 1];

pub fn run() -> Result<Times> {
    let (mut edited, mut still) = (LitTown::new(1, true)?, LitTown::new(1, true)?);
    let stacks = (0..=MAX_HEIGHT).map(|height| still.town.stack(height));
    let stacks = stacks.collect::<Result<Vec<_>>>()?;
    let edit_and_draw = |side: &mut LitTown, frame: u32| {
        let tiles = side.scene.tiles_mut().ok_or("the town is gone")?;
        tiles.set(CELL[0], CELL[1], &stacks[frame as usize % stacks.len()])?;
        side.draw(frame)
    };

    // An edit after a frame must give the picture of a world that was always so.
    edit_and_draw(&mut edited, 3)?;
    edit_and_draw(&mut edited, 2)?;
    edit_and_draw(&mut still, 2)?;
    check_same(edited.stage.pixels(), still.stage.pixels(), Tolerance::EXACT)?;
    race(|frame| edit_and_draw(&mut edited, frame), |frame| still.draw(frame))
}
