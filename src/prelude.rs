//! The types that most programs need, for `use trompe::prelude::*`.
//!
//! It leaves out `Error`, `Event` and `Rect`, which most programs have from elsewhere.

pub use crate::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
pub use crate::input::{Button, Input, Key, MouseLook};
pub use crate::{Backend, Raster, Window, WindowOptions};
pub use crate::{
    Camera, Color, Footprint, Image, Light, Material, Mesh, Model, Renderer, Scene, Slab, Sprite,
    Stack, Terrain, TileWorld,
};
