//! The geometry of Trompe: pure math and data, with no I/O, clock, threads or globals.
//!
//! Programs depend on the `trompe` crate, which re-exports everything here.

#![forbid(unsafe_code)]

pub mod canvas;
pub mod input;
pub mod order;

mod color;
mod error;
mod fingerprint;
mod geometry;
mod image;
mod material;
mod scene;
mod tiles;

pub use color::Color;
pub use error::Error;
pub use glam;
pub use image::Image;
pub use material::Material;
pub use scene::Scene;
pub use tiles::{Footprint, Slab, Stack, TileWorld};
