//! `topdown FILE`: a Tiled map with its walls standing up.

use std::path::Path;

use trompe::Frame;
use trompe::import::Loader;
use trompe::prelude::*;

use crate::player::{self, Player};
use crate::{Demo, Options, Outcome};

/// In tiles a second.
const PAN_SPEED: f32 = 10.0;

/// High enough that walls lean without hiding the rooms behind them.
const EYE_HEIGHT: f32 = 14.0;

pub(crate) struct Topdown {
    scene: Scene,
    camera: Camera,
    player: Option<Player>,
}

impl Topdown {
    pub fn new(file: &Path, options: &Options) -> Outcome<Self> {
        let mut loader = Loader::new();
        let map = loader.tiled(file)?;
        let mut rules = loader.rules_beside(file)?.with_bare(options.bare);
        for (pattern, height) in &options.layer {
            rules = rules.with_layer(pattern, *height);
        }
        let mut scene = map.raise(&rules)?;
        scene.add(Light::sun(vec3(0.55, -1.0, 0.4))?);
        let mut effects = scene.effects();
        effects.contact_shading = true;
        scene.set_effects(effects);
        options.dress(&mut scene)?;

        let centre = map.size().as_vec2() / 2.0;
        let mut camera = options.top_down(vec3(centre.x, EYE_HEIGHT, centre.y), 48.0)?;
        let stays = options.eye.or(options.look).is_some();
        let player =
            if options.bare { None } else { Player::enter(&mut scene, &mut camera, stays)? };
        Ok(Self { scene, camera, player })
    }
}

impl Demo for Topdown {
    fn keys(&self) -> &str {
        if self.player.is_some() { player::KEYS } else { "Arrows pan" }
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        match &mut self.player {
            Some(player) => player.update(&mut self.scene, &mut self.camera, input, dt)?,
            None => self.camera.pan(input.arrows() * PAN_SPEED * dt),
        }
        Ok(self.scene.set_time(self.scene.time() + f64::from(dt))?)
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        frame.scene(&self.scene, &self.camera);
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        self.player.iter().for_each(|player| player.draw_hud(frame));
    }
}
