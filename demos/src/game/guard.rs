//! A guard, who walks a beat and sees what the torch lights.

use trompe::Handle;
use trompe::import::{Object, Shape};
use trompe::prelude::*;
use trompe::slide::Mover;

use super::looks;
use super::thief::Thief;
use crate::Outcome;
use crate::player::Figure;

/// Where the torch is and where it points, for a guard who faces +z.
const TORCH: Vec3 = vec3(-0.2, 0.8, 0.38);
const BEAM: Vec3 = vec3(0.0, -0.27, 1.0);
/// The reach and the angle of the light. It fades to nothing there, so sight ends sooner.
const LIGHT: (f32, f32) = (7.5, 0.72);
const SIGHT: (f32, f32) = (4.6, 0.5);
const CALM: Color = Color::hex(0xffe2a0);
const ALARMED: Color = Color::hex(0xff6a4a);

/// How far a guard hears running, and can grab, in tiles.
const EARSHOT: f32 = 2.2;
const GRASP: f32 = 0.6;

/// The seconds that it takes to be sure of a thief at the end of the beam, and to forget one.
const DOUBT: f32 = 1.4;
const MEMORY: f32 = 2.5;
/// The alarm that a noise raises.
const STARTLED: f32 = 0.4;

/// In radians a second.
const TURN_SPEED: f32 = 2.6;
/// The seconds spent at each corner of the beat.
const REST: f32 = 0.6;

#[derive(Clone)]
pub(super) struct Guard {
    mover: Mover,
    figure: Figure,
    shade: Handle<Sprite>,
    torch: Handle<Light>,
    glare: Handle<Sprite>,
    /// The corners of a loop, and the one that comes next.
    beat: Vec<Vec2>,
    next: usize,
    speed: f32,
    rest: f32,
    /// A unit direction on the map.
    facing: Vec2,
    /// Where the thief was last seen or heard.
    suspect: Vec2,
    alarm: f32,
}

impl Guard {
    pub fn new(scene: &mut Scene, object: &Object, feet: Vec3) -> Outcome<Self> {
        let mut beat = object.outline();
        if let (Shape::Polyline(_), [_, between @ .., _]) = (object.shape(), &beat.clone()[..]) {
            beat.extend(between.iter().rev());
        }
        let ahead = beat.get(1).map_or(Vec2::ZERO, |&corner| corner - feet.xz());
        let mut guard = Self {
            mover: Mover::new(feet, 0.4, 1.1)?,
            // Exact shadows of figures that walk right behind a light are dear.
            figure: Figure::of(looks::GUARD, false, scene, feet)?,
            shade: scene.add(looks::shade(feet)?),
            torch: scene.add(Light::lamp(feet, 1.0)?),
            glare: scene.add(Sprite::facing(feet, Vec2::splat(0.5), looks::blur(CALM)?)?),
            beat,
            next: 0,
            speed: object.properties().number("speed").unwrap_or(1.3) as f32,
            rest: 0.0,
            facing: ahead.normalize_or(Vec2::Y),
            suspect: Vec2::ZERO,
            alarm: 0.0,
        };
        guard.update(scene, None, 0.0)?;
        Ok(guard)
    }

    /// From 0 to 1, at which the thief is caught.
    pub fn alarm(&self) -> f32 {
        self.alarm
    }

    pub fn head(&self) -> Vec3 {
        self.mover.position() + Vec3::Y * self.mover.height()
    }

    /// Without a thief to look for, a guard stays as alarmed as before.
    pub fn update(&mut self, scene: &mut Scene, thief: Option<&Thief>, dt: f32) -> Outcome {
        let pace = if self.alarm > 0.0 {
            self.turn_to(self.suspect, 2.0 * dt);
            0.0
        } else {
            self.patrol(dt)
        };
        let ahead = vec3(self.facing.x, 0.0, self.facing.y);
        self.mover.step(scene, ahead * pace, dt)?;
        self.figure.animate(scene, &self.mover, ahead, dt)?;

        let turn = Quat::from_rotation_y(ahead.x.atan2(ahead.z));
        let (torch, beam) = (self.mover.position() + turn * TORCH, turn * BEAM);
        if let Some(thief) = thief {
            self.watch(scene, thief, torch, beam, dt);
        }
        let color = if self.alarm > 0.0 { ALARMED } else { CALM };
        if let Some(light) = scene.get_mut(self.torch) {
            *light =
                Light::spot(torch, beam, LIGHT.0, LIGHT.1)?.with_color(color).with_strength(1.3)?;
        }
        for (sprite, place) in [(self.glare, torch), (self.shade, self.mover.position())] {
            scene.get_mut(sprite).map_or(Ok(()), |sprite| sprite.set_position(place))?;
        }
        Ok(())
    }

    /// Turns toward the next corner, and gives the speed to walk at.
    fn patrol(&mut self, dt: f32) -> f32 {
        self.rest -= dt;
        let corner = self.beat[self.next];
        if corner.distance(self.mover.position().xz()) <= (self.speed * dt).max(0.05) {
            (self.next, self.rest) = ((self.next + 1) % self.beat.len(), REST);
        }
        if self.rest <= 0.0 && self.turn_to(corner, dt) { self.speed } else { 0.0 }
    }

    /// Says whether the guard now faces `place`.
    fn turn_to(&mut self, place: Vec2, dt: f32) -> bool {
        let way = (place - self.mover.position().xz()).normalize_or(self.facing);
        self.facing = self.facing.rotate_towards(way, TURN_SPEED * dt).normalize();
        self.facing.abs_diff_eq(way, 0.01)
    }

    fn watch(&mut self, scene: &Scene, thief: &Thief, torch: Vec3, beam: Vec3, dt: f32) {
        let (way, gap) = (thief.chest() - torch, thief.feet().distance(self.mover.position()));
        let is_in_beam = way.length() < SIGHT.0 && way.angle_between(beam) < SIGHT.1;
        let is_in_earshot = thief.is_loud() && gap < EARSHOT;
        let is_noticed = (is_in_beam || is_in_earshot) && scene.line_of_sight(torch, thief.chest());
        if is_noticed {
            self.suspect = thief.feet().xz();
        }
        let alarm = match (is_noticed, is_in_beam) {
            _ if gap < GRASP => 1.0,
            // Up to three times as fast from close by.
            (true, true) => self.alarm + dt / DOUBT * (3.0 - 2.0 * way.length() / SIGHT.0),
            (true, false) => self.alarm.max(STARTLED),
            (false, _) => self.alarm - dt / MEMORY,
        };
        self.alarm = alarm.clamp(0.0, 1.0);
    }
}
