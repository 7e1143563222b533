//! A minifb window that shows the frames of Trompe's rasteriser.
//!
//! Programs depend on the `trompe` crate, whose `Window` opens this one. To paint into a minifb
//! buffer of your own, [`Raster::onto`](trompe_raster::Raster::onto) is all you need.

#![forbid(unsafe_code)]

mod keys;
mod pointer;
mod screen;

pub use screen::MinifbScreen;
