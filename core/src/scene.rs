//! Everything that there is to see.

use crate::{Color, TileWorld};

/// A world and what stands in it. Any part can change on any frame.
#[derive(Clone, Debug)]
pub struct Scene {
    tiles: Option<TileWorld>,
    background: Color,
}

impl Scene {
    /// An empty scene over black.
    pub fn new() -> Self {
        Self { tiles: None, background: Color::BLACK }
    }

    /// The tile world, if that is the scene's world.
    pub fn tiles(&self) -> Option<&TileWorld> {
        self.tiles.as_ref()
    }

    /// The tile world, to edit.
    pub fn tiles_mut(&mut self) -> Option<&mut TileWorld> {
        self.tiles.as_mut()
    }

    /// What shows where there is nothing.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets what shows where there is nothing. [`Color::TRANSPARENT`] leaves what is on the canvas.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl From<TileWorld> for Scene {
    fn from(tiles: TileWorld) -> Self {
        Self { tiles: Some(tiles), ..Self::new() }
    }
}
