//! `frame-topdown` on two threads and on one.

use super::frame_topdown::LitTown;
use crate::Result;
use crate::picture::{Tolerance, check_same};
use crate::race::{Times, race};

pub fn run() -> Result<Times> {
    let (mut two, mut one) = (LitTown::new(2, true)?, LitTown::new(1, true)?);
    two.draw(0)?;
    one.draw(0)?;
    check_same(two.stage.pixels(), one.stage.pixels(), Tolerance::LLVMPIPE)?;
    race(|frame| two.draw(frame), |frame| one.draw(frame))
}
