//! Everything that there is to see.

mod settings;

pub use settings::{Cutaway, Effects, Fog, Mirror};

use crate::error::in_range;
use crate::{Color, Error, TileWorld};

/// A world and what stands in it. Any part can change on any frame.
#[derive(Clone, Debug)]
pub struct Scene {
    tiles: Option<TileWorld>,
    background: Color,
    time: f64,
    fog: Option<Fog>,
    mirror: Option<Mirror>,
    cutaway: Option<Cutaway>,
    effects: Effects,
}

impl Scene {
    /// An empty scene over black.
    pub fn new() -> Self {
        Self {
            tiles: None,
            background: Color::BLACK,
            time: 0.0,
            fog: None,
            mirror: None,
            cutaway: None,
            effects: Effects::default(),
        }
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

    /// The moment that animations and corridors show, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the moment that animations and corridors show. It starts at 0, and may run backward.
    ///
    /// # Errors
    /// `seconds` is NaN or past 10¹².
    pub fn set_time(&mut self, seconds: f64) -> Result<(), Error> {
        in_range("the time", seconds as f32, -1e12..=1e12)?;
        self.time = seconds;
        Ok(())
    }

    /// The fog, if any.
    pub fn fog(&self) -> Option<Fog> {
        self.fog
    }

    /// Sets or removes the fog.
    pub fn set_fog(&mut self, fog: impl Into<Option<Fog>>) {
        self.fog = fog.into();
    }

    /// The mirror, if any.
    pub fn mirror(&self) -> Option<Mirror> {
        self.mirror
    }

    /// Sets or removes the mirror. Without one, nothing reflects.
    pub fn set_mirror(&mut self, mirror: impl Into<Option<Mirror>>) {
        self.mirror = mirror.into();
    }

    /// The cutaway, if any.
    pub fn cutaway(&self) -> Option<Cutaway> {
        self.cutaway
    }

    /// Sets or removes the cutaway.
    pub fn set_cutaway(&mut self, cutaway: impl Into<Option<Cutaway>>) {
        self.cutaway = cutaway.into();
    }

    /// Which approximations are on.
    pub fn effects(&self) -> Effects {
        self.effects
    }

    /// Chooses which approximations are on.
    pub fn set_effects(&mut self, effects: Effects) {
        self.effects = effects;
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
