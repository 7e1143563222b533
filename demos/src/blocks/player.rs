//! A body that walks, jumps, swims and flies.

use trompe::prelude::*;
use trompe::slide::Mover;

use crate::Outcome;

const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
const EYE: Vec3 = vec3(0.0, 1.62, 0.0);

/// In blocks a second. A jump clears a block and a quarter.
const WALK: f32 = 4.8;
const FLY: f32 = 13.0;
const SWIM: f32 = 3.0;
const JUMP: f32 = 8.4;
const GRAVITY: f32 = 28.0;

/// In radians a second.
const TURN: f32 = 2.2;

/// Whoever falls this far below the world comes back to the start.
const ABYSS: f32 = -40.0;

pub(super) struct Player {
    pub look: MouseLook,
    pub flying: bool,
    body: Mover,
    home: Vec3,
}

impl Player {
    pub fn new(eye: Vec3, forward: Vec3, flying: bool) -> Outcome<Self> {
        let body = Mover::new(eye - EYE, RADIUS, HEIGHT)?.with_gravity(GRAVITY)?;
        Ok(Self { look: MouseLook::toward(forward)?, flying, body, home: eye - EYE })
    }

    pub fn eye(&self) -> Vec3 {
        self.body.position() + EYE
    }

    /// Whether a solid block in `cell` would trap the body.
    pub fn is_in(&self, cell: IVec3) -> bool {
        let apart = self.body.position() + Vec3::Y * HEIGHT / 2.0 - (cell.as_vec3() + 0.5);
        apart.abs().cmplt(vec3(RADIUS, HEIGHT / 2.0, RADIUS) + 0.49).all()
    }

    pub fn update(&mut self, scene: &Scene, input: &Input, dt: f32) -> Outcome {
        self.look.update(input);
        self.look.turn(input.arrows().x * TURN * dt, -input.arrows().y * TURN * dt);
        self.flying ^= input.pressed(Key::F);
        let hurry = if input.held(Key::LeftCtrl) { 1.8 } else { 1.0 };
        let way = self.look.walk(input.wasd()).clamp_length_max(1.0) * hurry;
        let rise = input.axis(Key::LeftShift, Key::Space);

        if self.flying {
            self.body.fly(scene, (way + Vec3::Y * rise * 0.7) * FLY, dt)?;
        } else if is_wet(scene, self.body.position() + Vec3::Y * 0.9) {
            self.body.fly(scene, (way + Vec3::Y * (rise - 0.25)) * SWIM, dt)?;
            // A last kick at the surface is enough to climb a bank.
            if rise > 0.0 && !is_wet(scene, self.body.position() + Vec3::Y * 0.9) {
                let at_bank = !self.body.contacts().is_empty();
                self.body.launch(Vec3::Y * if at_bank { JUMP * 1.3 } else { SWIM })?;
            }
        } else {
            if input.held(Key::Space) || input.pressed(Key::Space) {
                self.body.jump(JUMP);
            }
            self.body.step(scene, way * WALK, dt)?;
        }
        if !self.flying && self.body.position().y < ABYSS {
            self.body.set_position(self.home)?;
            // There may be nothing left to stand on.
            self.flying = scene.ground_height(self.home + EYE).is_none();
        }
        Ok(())
    }
}

pub(super) fn is_wet(scene: &Scene, point: Vec3) -> bool {
    let block = scene.blocks().and_then(|world| world.get(point.floor().as_ivec3()));
    block.is_some_and(|block| !block.is_solid())
}
