//! Gems and the key, which spin where they lie until they are taken.

use trompe::Handle;
use trompe::import::Object;
use trompe::prelude::*;

use super::looks;
use crate::Outcome;

/// In tiles.
const HOVER: f32 = 0.55;
const REACH: f32 = 0.7;
/// The seconds in which what is taken flies up and shrinks away.
const FLIGHT: f32 = 0.45;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prize {
    Gem,
    Key,
}

#[derive(Clone)]
pub(super) struct Loot {
    pub prize: Prize,
    pub color: Color,
    pub position: Vec3,
    model: Handle<Model>,
    halo: Handle<Sprite>,
    /// The seconds since it was taken.
    gone: Option<f32>,
}

impl Loot {
    pub fn new(scene: &mut Scene, object: &Object, prize: Prize, ground: Vec3) -> Outcome<Self> {
        let color = object.properties().color("color").unwrap_or(looks::GOLD);
        let mesh = if prize == Prize::Gem { looks::gem(color)? } else { looks::key(color)? };
        let position = ground + Vec3::Y * HOVER;
        let model = scene.add(Model::new(&mesh, position)?.passable().with_shadows(false));
        let pool_of_light = looks::blur(color.with_alpha(130))?;
        let halo = scene.add(Sprite::flat(ground, Vec2::splat(1.9), pool_of_light)?);
        Ok(Self { prize, color, position, model, halo, gone: None })
    }

    pub fn is_taken(&self) -> bool {
        self.gone.is_some()
    }

    pub fn update(&mut self, scene: &mut Scene, hand: Vec3, dt: f32) -> Outcome {
        let is_in_reach = hand.distance(self.position) < REACH;
        self.gone = self.gone.map(|gone| gone + dt).or(is_in_reach.then_some(0.0));
        let flown = self.gone.unwrap_or(0.0) / FLIGHT;
        if self.is_taken() {
            scene.remove(self.halo);
        }
        if flown >= 1.0 {
            scene.remove(self.model);
        }
        let time = scene.time() as f32;
        let Some(model) = scene.get_mut(self.model) else { return Ok(()) };
        Ok(model.set_transform(Affine3A::from_scale_rotation_translation(
            Vec3::splat(1.0 - flown * flown),
            Quat::from_rotation_y(1.8 * time + 9.0 * flown),
            self.position + Vec3::Y * (0.07 * (2.4 * time).sin() + 1.6 * flown),
        ))?)
    }
}
