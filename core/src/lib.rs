//! The geometry of Trompe: pure math and data, with no I/O, clock, threads or globals.
//!
//! Programs depend on the `trompe` crate, which re-exports everything here.

#![forbid(unsafe_code)]

pub mod canvas;
pub mod input;
pub mod order;
pub mod projection;
pub mod ray;
pub mod shadow;
pub mod slide;

mod animation;
mod blocks;
mod color;
mod corridor;
mod error;
mod fingerprint;
mod geometry;
mod grid;
mod image;
mod light;
mod line;
mod material;
mod mesh;
mod render;
mod scene;
mod sprite;
mod terrain;
mod tiles;

pub use animation::Animation;
pub use blocks::{Block, BlockWorld};
pub use color::Color;
pub use corridor::{Corridor, Strip};
pub use error::Error;
pub use glam;
pub use image::Image;
pub use light::Light;
pub use line::Line;
pub use material::Material;
pub use mesh::{Mesh, MeshBuilder, MeshVertex, Model};
pub use projection::Camera;
pub use render::{Frame, Renderer, Stats};
pub use scene::{Cutaway, Effects, Face, Fog, Handle, Hit, Mirror, Scene, Target, Thing};
pub use sprite::Sprite;
pub use terrain::{Chip, ChipTable, Terrain};
pub use tiles::{Footprint, Slab, Stack, TileWorld};
