//! The one grid world that a scene may have.

use super::Scene;
use crate::grid::Grid;
use crate::{BlockWorld, Terrain, TileWorld};

#[derive(Clone, Debug)]
pub(super) enum World {
    Empty,
    Blocks(BlockWorld),
    Tiles(TileWorld),
    Terrain(Box<Terrain>),
}

impl Scene {
    /// The block world, if that is the scene's world.
    pub fn blocks(&self) -> Option<&BlockWorld> {
        if let World::Blocks(blocks) = &self.world { Some(blocks) } else { None }
    }

    /// The block world, to edit.
    pub fn blocks_mut(&mut self) -> Option<&mut BlockWorld> {
        if let World::Blocks(blocks) = &mut self.world { Some(blocks) } else { None }
    }

    /// The tile world, if that is the scene's world.
    pub fn tiles(&self) -> Option<&TileWorld> {
        if let World::Tiles(tiles) = &self.world { Some(tiles) } else { None }
    }

    /// The tile world, to edit.
    pub fn tiles_mut(&mut self) -> Option<&mut TileWorld> {
        if let World::Tiles(tiles) = &mut self.world { Some(tiles) } else { None }
    }

    /// The terrain, if that is the scene's world.
    pub fn terrain(&self) -> Option<&Terrain> {
        if let World::Terrain(terrain) = &self.world { Some(terrain) } else { None }
    }

    /// The terrain, to edit.
    pub fn terrain_mut(&mut self) -> Option<&mut Terrain> {
        if let World::Terrain(terrain) = &mut self.world { Some(terrain) } else { None }
    }

    pub(crate) fn grid(&self) -> Option<&dyn Grid> {
        match &self.world {
            World::Empty => None,
            World::Blocks(blocks) => Some(blocks),
            World::Tiles(tiles) => Some(tiles),
            World::Terrain(terrain) => Some(&**terrain),
        }
    }
}

impl From<BlockWorld> for Scene {
    fn from(blocks: BlockWorld) -> Self {
        Self { world: World::Blocks(blocks), ..Self::new() }
    }
}

impl From<TileWorld> for Scene {
    fn from(tiles: TileWorld) -> Self {
        Self { world: World::Tiles(tiles), ..Self::new() }
    }
}

impl From<Terrain> for Scene {
    fn from(terrain: Terrain) -> Self {
        Self { world: World::Terrain(Box::new(terrain)), ..Self::new() }
    }
}
