//! The answer to a ray.

use glam::{IVec3, Vec3};

use crate::ray::{FaceHit, Ray};
use crate::{Handle, Model, Sprite};

/// Where a ray meets a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin.
    pub distance: f32,
    /// On the surface.
    pub point: Vec3,
    /// Of unit length, on the side that the ray came from.
    pub normal: Vec3,
    /// What the surface belongs to.
    pub target: Target,
}

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A slab of the [`TileWorld`](crate::TileWorld). A wall belongs to the cell behind it.
    #[non_exhaustive]
    Tile {
        /// The cell's x.
        column: u32,
        /// The cell's z.
        row: u32,
        /// The index in the cell's [`Stack::slabs`](crate::Stack::slabs).
        slab: usize,
        /// Which of the slab's faces.
        face: Face,
    },
    /// The land or the water of the [`Terrain`](crate::Terrain).
    #[non_exhaustive]
    Terrain {
        /// The cell's x, within its repeat.
        column: u32,
        /// The cell's z, within its repeat.
        row: u32,
    },
    /// A block of the [`BlockWorld`](crate::BlockWorld). The cell in front of the face is `cell`
    /// plus the hit's normal.
    #[non_exhaustive]
    Block {
        /// Where the block is.
        cell: IVec3,
        /// Which of its faces.
        face: Face,
    },
    /// A face of a model.
    #[non_exhaustive]
    Model {
        /// The model.
        model: Handle<Model>,
        /// The triangle or polygon, counted from 0 in the order that its mesh was given them.
        face: usize,
    },
    /// A texel of a sprite that is not wholly transparent.
    Sprite(Handle<Sprite>),
}

/// A face of something in a cell. A slanted wall is named after the way that it most nearly faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// Facing up, level or not.
    Top,
    /// Facing down.
    Bottom,
    /// Facing −z.
    North,
    /// Facing +z.
    South,
    /// Facing −x.
    West,
    /// Facing +x.
    East,
}

impl Hit {
    pub(crate) fn new(ray: &Ray, FaceHit { distance, normal }: FaceHit, target: Target) -> Self {
        Self { distance, point: ray.at(distance), normal, target }
    }
}

impl Face {
    pub(crate) fn toward(normal: Vec3) -> Self {
        match normal {
            _ if normal.y > 0.0 => Self::Top,
            _ if normal.y < 0.0 => Self::Bottom,
            _ if normal.x > normal.z.abs() => Self::East,
            _ if -normal.x > normal.z.abs() => Self::West,
            _ if normal.z > 0.0 => Self::South,
            _ => Self::North,
        }
    }
}
