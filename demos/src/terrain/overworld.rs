//! The built-in world: noise chooses a chip for each cell, and a table of our own raises them.

use trompe::canvas::Filter;
use trompe::glam::{IVec2, Vec4, ivec2};
use trompe::prelude::*;
use trompe::{Chip, ChipTable};

use crate::Outcome;
use crate::art::noise;

pub(super) const SIDE: i32 = 1024;
pub(super) const START: Vec3 = vec3(478.0, 16.0, 706.0);
pub(super) const HEADING: Vec3 = vec3(0.3, -0.15, -1.0);

/// Each kind of ground has a chip for each of this many grades of height, this many cells apart.
const GRADES: u16 = 512;
const GRADE: f32 = 0.125;
const SEA_LEVEL: f32 = 4.0;

/// At most one town stands in each square of this many cells.
const SHIRE: i32 = 64;
pub(super) const TOWN_RADIUS: f32 = 7.5;
const FARM_RADIUS: f32 = 19.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Meadow,
    Forest,
    Rock,
    Farm,
    Town,
}

pub(super) struct Overworld {
    grounds: Vec<Ground>,
    pub towns: Vec<IVec2>,
}

impl Overworld {
    pub fn generate() -> Outcome<(Terrain, Self)> {
        let cells = || (0..SIDE).flat_map(|z| (0..SIDE).map(move |x| ivec2(x, z)));
        let mut heights: Vec<f32> = cells().map(|cell| elevation(cell.as_vec2())).collect();
        let ground = |(cell, &height): (IVec2, &f32)| {
            let at = cell.as_vec2();
            let damp = clouds(at, 64.0, 4, 40) + 0.15 * height.clamp(0.0, 4.0) / 4.0;
            match height + 6.0 * clouds(at, 16.0, 2, 50) {
                rough if rough > 12.0 => Ground::Rock,
                _ if damp > 0.16 && height > 0.6 => Ground::Forest,
                _ => Ground::Meadow,
            }
        };
        let mut world =
            Self { grounds: cells().zip(&heights).map(ground).collect(), towns: Vec::new() };
        cells()
            .filter(|&cell| cell % SHIRE == IVec2::ZERO)
            .for_each(|shire| world.settle(shire, &mut heights));

        let chip = |(&ground, height): (&Ground, &f32)| {
            ground as u16 * GRADES + (((height + SEA_LEVEL) / GRADE).round() as u16).min(GRADES - 1)
        };
        let ids: Vec<u16> = world.grounds.iter().zip(&heights).map(chip).collect();
        let side = SIDE as u32;
        let terrain = Terrain::new(side, side, table()?.heights(side, side, &ids)?)?;
        let art = Image::from_fn(2 * side, 2 * side, |x, z| world.color(&terrain, x, z).into())?;
        Ok((
            terrain
                .with_detail(30.0)?
                .with_art(Material::from(art).with_filter(Filter::Bilinear))?,
            world,
        ))
    }

    pub fn ground(&self, cell: IVec2) -> Ground {
        self.grounds[index(cell)]
    }

    /// Founds a town on the first low shore that it finds in a shire, and levels the ground for it.
    fn settle(&mut self, shire: IVec2, heights: &mut [f32]) {
        let spot = |seed| {
            shire + (12.0 + 40.0 * vec2(dice(shire, seed), dice(shire, seed + 99))).as_ivec2()
        };
        let ring = |centre: IVec2, radius: f32| {
            let around = move |turn: u8| Vec2::from_angle(f32::from(turn) * 0.785) * radius;
            (0..8).map(move |turn| index(centre + around(turn).as_ivec2()))
        };
        let suits = |&spot: &IVec2| {
            ring(spot, TOWN_RADIUS).all(|cell| (0.3..3.0).contains(&heights[cell]))
                && ring(spot, 16.0).any(|cell| heights[cell] < 0.0)
        };
        let Some(town) = (0..40).map(spot).find(suits) else { return };
        self.towns.push(town);
        let (level, reach) = (heights[index(town)].max(0.9), FARM_RADIUS as i32);
        for step in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| ivec2(x, z))) {
            let (cell, distance) = (index(town + step), step.as_vec2().length());
            heights[cell] +=
                (level - heights[cell]) * ramp(distance, TOWN_RADIUS + 5.0, TOWN_RADIUS);
            let field = ((town + step) & !3) + 2 - town;
            if distance < TOWN_RADIUS {
                self.grounds[cell] = Ground::Town;
            } else if field.as_vec2().length() < FARM_RADIUS - 3.0 && heights[cell] < 5.0 {
                self.grounds[cell] = Ground::Farm;
            }
        }
    }

    /// The colour of one texel, of which a cell has four.
    fn color(&self, terrain: &Terrain, x: u32, z: u32) -> Vec4 {
        let (cell, at) = (ivec2(x as i32, z as i32) / 2, vec2(x as f32, z as f32) / 2.0 + 0.25);
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|step| terrain.heights()[index(cell + IVec2::from(step))]);
        let (across, down) = at.fract().into();
        let height = (a + (b - a) * across) * (1.0 - down) + (c + (d - c) * across) * down;
        let slope = vec2(b - a + d - c, c - a + d - b).length() / 2.0;
        let (hex, grain) = (|hex| Vec4::from(Color::hex(hex)), noise(x, z, 7) - 0.5);
        if height <= 0.0 {
            let water = hex(0x62cfcb).lerp(hex(0x2f9ac2), ramp(height, 0.0, -0.9));
            let water = water.lerp(hex(0x2468a8), ramp(height, -0.7, -3.0));
            return water.lerp(hex(0xe4f6ee), 0.7 * ramp(height, -0.1, 0.0));
        }

        let patches = clouds(at, 16.0, 2, 60);
        let grass = hex(0x74b548).lerp(hex(0xb3c75a), ramp(patches + height * 0.03, -0.3, 0.6));
        let stone = hex(0x8b8480).lerp(hex(0xb3a28e), ramp(patches + grain * 0.3, -0.4, 0.4));
        let cover = match self.ground(cell) {
            Ground::Meadow => grass,
            Ground::Forest => hex(0x2c6b3e).lerp(hex(0x4f9144), grain + 0.5),
            Ground::Rock => {
                stone.lerp(grass * 0.85, ramp(slope, 0.6, 0.3) * ramp(height, 20.0, 12.0))
            }
            Ground::Farm => hex([0xe6c85c, 0x9cc650, 0xc79d5c, 0x6fae49, 0xd9d26a]
                [(dice(cell & !3, 3) * 5.0) as usize]),
            Ground::Town if cell.x % 3 == 0 || cell.y % 3 == 0 => hex(0xd8c49c),
            Ground::Town => grass,
        };
        let cover =
            cover.lerp(stone, ramp(slope, 0.8, 1.2)).lerp(hex(0xf2e0ab), ramp(height, 0.42, 0.25));
        let snow = ramp(height + 9.0 * patches - 4.0 * slope + 2.0 * grain, 19.0, 21.0);
        (cover * (1.0 + 0.07 * grain)).lerp(hex(0xfafcff), snow).with_w(1.0)
    }
}

/// Rock is rough, and towns keep the level that they were given.
fn table() -> Outcome<ChipTable> {
    let mut table = ChipTable::new().with_passes(2)?.with_sea_level(SEA_LEVEL)?;
    let roughness = [0.12, 0.3, 1.3, 0.0, 0.0];
    for (spread, first) in roughness.into_iter().zip((0..).step_by(GRADES.into())) {
        for grade in 0..GRADES {
            let chip = Chip::new(f32::from(grade) * GRADE, -spread / 2.0, Color::WHITE)?;
            table = table.with_chip(first + grade, chip.with_spreads(0.0, spread)?);
        }
    }
    Ok(table.with_pinned(Ground::Town as u16 * GRADES..5 * GRADES))
}

/// Continents with ragged coasts, and ridges where they are highest.
fn elevation(at: Vec2) -> f32 {
    let at = at + 30.0 * vec2(clouds(at, 64.0, 2, 10), clouds(at, 64.0, 2, 15));
    let land = clouds(at, 128.0, 5, 20) + 0.03;
    let ridge = |width: f32, seed| (1.0 - 2.2 * clouds(at, width, 1, seed).abs()).max(0.0).powi(2);
    let crests = ridge(64.0, 30);
    let ridges =
        crests * (0.42 + 0.45 * ridge(32.0, 31) + 0.24 * ridge(16.0, 32)) + 0.1 * ridge(8.0, 33);
    land * 13.0 + ramp(land, 0.08, 0.42) * (3.0 + 32.0 * ridges)
}

/// Noise from about −0.7 to 0.7 that repeats with the world. Its widest features are `width` cells.
fn clouds(at: Vec2, width: f32, octaves: u32, seed: u32) -> f32 {
    let octave = |octave: u32| {
        let width = width / (1 << octave) as f32;
        let (at, last) = (at / width + SIDE as f32, (SIDE as f32 / width) as i32 - 1);
        let (cell, within) = (at.as_ivec2(), at - at.as_ivec2().as_vec2());
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|step| dice((cell + IVec2::from(step)) & last, seed + octave));
        let Vec2 { x, y } = within * within * (3.0 - 2.0 * within);
        ((a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y - 0.5) / (1 << octave) as f32
    };
    (0..octaves).map(octave).sum()
}

/// A number from 0 to 1 for a cell, the same in every repeat.
pub(super) fn dice(cell: IVec2, seed: u32) -> f32 {
    noise((cell.x & (SIDE - 1)) as u32, (cell.y & (SIDE - 1)) as u32, seed)
}

/// Eases from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn index(cell: IVec2) -> usize {
    (cell & (SIDE - 1)).dot(ivec2(1, SIDE)) as usize
}
