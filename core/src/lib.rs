//! The geometry of Trompe: pure math and data, with no I/O, clock, threads or globals.
//!
//! Programs depend on the `trompe` crate, which re-exports everything here.

#![forbid(unsafe_code)]

pub mod canvas;
pub mod input;
pub mod order;
pub mod projection;

mod animation;
mod color;
mod error;
mod fingerprint;
mod geometry;
mod image;
mod material;
mod render;
mod scene;
mod tiles;

pub use animation::Animation;
pub use color::Color;
pub use error::Error;
pub use glam;
pub use image::Image;
pub use material::Material;
pub use projection::Camera;
pub use render::{Frame, Renderer, Stats};
pub use scene::{Cutaway, Effects, Fog, Mirror, Scene};
pub use tiles::{Footprint, Slab, Stack, TileWorld};
