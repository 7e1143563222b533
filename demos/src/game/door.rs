//! A double door, which swings away from the thief. Shut, it stops bodies, light and sight.

use std::f32::consts::{FRAC_PI_2, PI};

use trompe::Handle;
use trompe::import::Object;
use trompe::prelude::*;

use super::looks;
use crate::Outcome;

/// How near the thief opens it, in tiles.
const REACH: f32 = 1.5;
/// In radians a second.
const SWING_SPEED: f32 = 5.0;

#[derive(Clone)]
pub(super) struct Door {
    leaves: [Handle<Model>; 2],
    /// From the middle of the threshold, with x along it, to the world.
    frame: Affine3A,
    half_width: f32,
    is_locked: bool,
    /// In radians, and positive toward the frame's −z.
    swing: f32,
}

impl Door {
    pub fn new(scene: &mut Scene, object: &Object, threshold: Vec3) -> Outcome<Self> {
        let is_locked = object.properties().flag("locked").unwrap_or(false);
        let half_width = object.size().x / 2.0;
        let leaf = Model::new(&looks::door_leaf(half_width, is_locked)?, threshold)?;
        let turn = Quat::from_rotation_y(-object.rotation());
        let door = Self {
            leaves: [leaf.clone(), leaf].map(|leaf| scene.add(leaf)),
            frame: Affine3A::from_rotation_translation(turn, threshold),
            half_width,
            is_locked,
            swing: 0.0,
        };
        door.hang(scene).map(|()| door)
    }

    /// Whether someone with no key is trying it.
    pub fn refuses(&self, feet: Vec3) -> bool {
        self.is_locked && self.is_near(feet)
    }

    pub fn update(&mut self, scene: &mut Scene, feet: Vec3, has_key: bool, dt: f32) -> Outcome {
        self.is_locked &= !has_key;
        let side = match self.swing {
            0.0 => self.frame.inverse().transform_point3(feet).z,
            already => already,
        };
        let opens = self.is_near(feet) && !self.is_locked;
        let wanted = if opens { FRAC_PI_2.copysign(side) } else { 0.0 };
        self.swing = wanted.clamp(self.swing - SWING_SPEED * dt, self.swing + SWING_SPEED * dt);
        self.hang(scene)
    }

    fn is_near(&self, feet: Vec3) -> bool {
        feet.distance(self.frame.translation.into()) < REACH
    }

    fn hang(&self, scene: &mut Scene) -> Outcome {
        let hinges = [(-self.half_width, self.swing), (self.half_width, PI - self.swing)];
        for (leaf, (x, angle)) in self.leaves.into_iter().zip(hinges) {
            let hinge =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), Vec3::X * x);
            let middle = vec3(self.half_width, looks::DOOR_HEIGHT, 0.0) / 2.0;
            let placed = self.frame * hinge * Affine3A::from_translation(middle);
            scene.get_mut(leaf).map_or(Ok(()), |leaf| leaf.set_transform(placed))?;
        }
        Ok(())
    }
}
