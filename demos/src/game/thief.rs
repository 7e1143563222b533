//! Whom the player steers.

use trompe::Handle;
use trompe::prelude::*;
use trompe::slide::Mover;

use super::looks;
use crate::Outcome;
use crate::player::Figure;

/// In tiles a second.
const RUN: f32 = 4.0;
const CREEP: f32 = 2.0;

/// What a guard has to see of the thief. It is lower than a hedge, and higher than a parapet.
const CHEST: f32 = 0.55;

#[derive(Clone)]
pub(super) struct Thief {
    mover: Mover,
    figure: Figure,
    shade: Handle<Sprite>,
    is_loud: bool,
}

impl Thief {
    pub fn new(scene: &mut Scene, feet: Vec3) -> Outcome<Self> {
        let mover = Mover::new(feet, 0.3, 1.0)?.with_gravity(26.0)?;
        let shade = scene.add(looks::shade(feet)?);
        Ok(Self { mover, figure: Figure::new(scene, feet)?, shade, is_loud: false })
    }

    pub fn feet(&self) -> Vec3 {
        self.mover.position()
    }

    pub fn chest(&self) -> Vec3 {
        self.feet() + Vec3::Y * CHEST
    }

    pub fn is_loud(&self) -> bool {
        self.is_loud
    }

    /// `way` is a unit direction, or zero.
    pub fn walk(&mut self, scene: &mut Scene, way: Vec3, creeps: bool, dt: f32) -> Outcome {
        self.is_loud = way != Vec3::ZERO && !creeps;
        self.mover.step(scene, way * if creeps { CREEP } else { RUN }, dt)?;
        scene.get_mut(self.shade).map_or(Ok(()), |shade| shade.set_position(self.feet()))?;
        self.figure.animate(scene, &self.mover, way, dt)
    }
}
