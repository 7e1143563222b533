//! A CPU rasteriser for Trompe's draw lists: a [`Canvas`](trompe_core::canvas::Canvas) on a buffer
//! of pixels.
//!
//! Programs depend on the `trompe` crate, which re-exports [`Raster`].

#![forbid(unsafe_code)]

mod painter;
mod raster;
mod scalar;
mod texture;

pub use raster::{BorrowedRaster, Raster};
