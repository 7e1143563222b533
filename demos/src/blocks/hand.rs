//! Breaking and placing blocks at the crosshair.

use std::collections::HashMap;

use trompe::prelude::*;
use trompe::ray::Ray;
use trompe::{Face, Frame, Handle, Target};

use super::player::Player;
use crate::Outcome;

/// In blocks.
const REACH: f32 = 9.0;

/// The seconds between edits while a button is held.
const REPEAT: f32 = 0.22;

#[rustfmt::skip]
const DIGITS: [Key; 10] = {
    use Key::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
};

pub(super) struct Hand {
    slots: Vec<Block>,
    chosen: usize,
    /// The cell at the crosshair, and the way out of the face that is aimed at.
    aim: Option<(IVec3, IVec3)>,
    rest: f32,
    lantern: Block,
    lamps: HashMap<IVec3, Handle<Light>>,
}

impl Hand {
    /// Wherever `lantern` is placed, a lamp is lit.
    pub fn new(slots: Vec<Block>, lantern: Block) -> Self {
        Self { slots, chosen: 0, aim: None, rest: 0.0, lantern, lamps: HashMap::new() }
    }

    pub fn update(
        &mut self,
        scene: &mut Scene,
        player: &Player,
        input: &Input,
        dt: f32,
    ) -> Outcome {
        let step = i32::from(input.pressed(Key::E)) - i32::from(input.pressed(Key::Q))
            + (-input.wheel().y).round().clamp(-9.0, 9.0) as i32;
        let stepped = (self.chosen as i32 + step).rem_euclid(self.slots.len() as i32) as usize;
        let typed = DIGITS.iter().take(self.slots.len()).position(|&key| input.pressed(key));
        self.chosen = typed.unwrap_or(stepped);

        (self.aim, self.rest) = (aim(scene, player)?, self.rest - dt);
        let Some((cell, out)) = self.aim else { return Ok(()) };
        let wants = |button| {
            input.button_pressed(button) || (input.button_held(button) && self.rest <= 0.0)
        };
        if wants(Button::Left) {
            self.put(scene, cell, None)?;
        } else if wants(Button::Right) && !player.is_in(cell + out) {
            self.put(scene, cell + out, Some(self.slots[self.chosen].clone()))?;
        } else if input.button_pressed(Button::Middle)
            && let Some(block) = scene.blocks().and_then(|world| world.get(cell))
        {
            self.chosen = self.slots.iter().position(|held| held == block).unwrap_or(self.chosen);
            self.slots[self.chosen] = block.clone();
        }
        self.aim = aim(scene, player)?;
        Ok(())
    }

    fn put(&mut self, scene: &mut Scene, cell: IVec3, block: Option<Block>) -> Outcome {
        let has_room = |world: &&mut BlockWorld| cell == cell.clamp(IVec3::ZERO, world.size() - 1);
        let Some(world) = scene.blocks_mut().filter(has_room) else { return Ok(()) };
        world.set(cell, block.as_ref())?;
        self.rest = REPEAT;
        if let Some(lamp) = self.lamps.remove(&cell) {
            scene.remove(lamp);
        }
        if block.as_ref() == Some(&self.lantern) {
            let lamp = Light::lamp(cell.as_vec3() + 0.5, 7.0)?.with_color(Color::hex(0xffb45a));
            self.lamps.insert(cell, scene.add(lamp));
        }
        Ok(())
    }

    /// The outline of the face that is aimed at, the crosshair, and the blocks at hand.
    pub fn draw(&self, frame: &mut Frame<'_>, camera: &Camera) {
        let (size, ink) = (Vec2::from(frame.size().map(|side| side as f32)), Color::hex(0x0c0e14));
        if let Some((cell, out)) = self.aim {
            let [out, u, v] = [out, ivec3(out.y, out.z, out.x), ivec3(out.z, out.x, out.y)];
            let projection = camera.projection(frame.size());
            let corner = |way: IVec3| cell.as_vec3() + (1 + out + way).as_vec3() / 2.0;
            let seen = projection.clip(&[u + v, u - v, -u - v, v - u].map(corner));
            let pixels: Vec<_> = seen.iter().filter_map(|&at| projection.project(at)).collect();
            for (&from, &to) in pixels.iter().zip(pixels.iter().cycle().skip(1)) {
                frame.line(from, to, 2.0, Color::WHITE.with_alpha(190));
            }
        }
        for (rim, color) in [(2.0, ink.with_alpha(120)), (0.0, Color::WHITE)] {
            for bar in [vec2(16.0, 2.0) + rim, vec2(2.0, 16.0) + rim] {
                frame.rect((size / 2.0).round() - bar / 2.0, bar, color);
            }
        }

        let (pitch, count) = (40.0, self.slots.len() as f32);
        let start = vec2((size.x - pitch * count) / 2.0, size.y - 88.0).round();
        frame.rect(start - 2.0, vec2(pitch * count, pitch) + 4.0, ink.with_alpha(150));
        for (index, block) in self.slots.iter().enumerate() {
            let at = start + Vec2::X * pitch * index as f32;
            if index == self.chosen {
                frame.rect(at, Vec2::splat(pitch), Color::WHITE);
                frame.rect(at + 2.0, Vec2::splat(pitch - 4.0), ink);
            }
            frame.rect(at + 4.0, Vec2::splat(pitch - 8.0), block.art(Face::South));
        }
    }
}

/// It reaches through water.
fn aim(scene: &Scene, player: &Player) -> Outcome<Option<(IVec3, IVec3)>> {
    let solid_cell = |target| match target {
        Target::Block { cell, .. } => scene.blocks()?.get(cell)?.is_solid().then_some(cell),
        _ => None,
    };
    let ray = Ray::new(player.eye(), player.look.forward())?.with_reach(REACH);
    let hit = scene.cast_where(&ray, |target| solid_cell(target).is_some());
    Ok(hit.and_then(|hit| Some((solid_cell(hit.target)?, hit.normal.as_ivec3()))))
}
