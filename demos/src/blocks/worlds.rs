//! The two built-in worlds.

use std::f32::consts::TAU;

use trompe::glam::{IVec2, Vec3Swizzles, ivec2};
use trompe::prelude::*;

use super::kit::{Kit, colored};
use crate::Outcome;
use crate::art::noise;

/// The cells of the hills along x, y and z.
const SIZE: IVec3 = ivec3(256, 64, 256);

/// The height of the water's surface.
const SEA: i32 = 14;

const TREE_LINE: i32 = 31;
const SNOW_LINE: i32 = 42;

/// A layer of soil, 32 by 32, with one of four grasses on a third of it.
pub fn flat() -> Outcome<BlockWorld> {
    let (mut world, blocks) = (BlockWorld::new(32, 32, 32)?, colored());
    world.fill(IVec3::ZERO, ivec3(31, 0, 31), &blocks[1])?;
    for at in columns(32).filter(|&at| chance(at, 1) < 1.0 / 3.0) {
        world.set(ivec3(at.x, 1, at.y), &blocks[2 + (chance(at, 2) * 4.0) as usize])?;
    }
    Ok(world)
}

/// An island of 256 by 64 by 256 cells, with lakes, woods, caves and snowy peaks.
pub fn hills() -> Outcome<BlockWorld> {
    let kit = Kit::new()?;
    let mut world = BlockWorld::new(SIZE.x as u32, SIZE.y as u32, SIZE.z as u32)?;
    for at in columns(SIZE.x) {
        let top = height(at);
        let steep = [IVec2::X, IVec2::Y].iter().any(|&way| (height(at + way) - top).abs() > 1);
        let ragged = top + (chance(at, 3) * 3.0) as i32;
        let (cover, under) = match top {
            ..=SEA => (&kit.sand, &kit.sand),
            _ if ragged > SNOW_LINE => (&kit.snow, &kit.snow),
            _ if steep || ragged > TREE_LINE + 2 => (&kit.stone, &kit.stone),
            _ => (&kit.grass, &kit.soil),
        };
        let cell = |y| ivec3(at.x, y, at.y);
        world.fill(cell(0), cell(top - 3), &kit.stone)?;
        world.fill(cell(top - 2), cell(top - 1), under)?;
        world.set(cell(top), cover)?;
        if top + 1 < SEA {
            world.fill(cell(top + 1), cell(SEA - 1), &kit.water)?;
        }
    }
    (0..14).try_for_each(|seed| dig_cave(&mut world, seed))?;
    for plot in columns(SIZE.x / 7) {
        let at = plot * 7 + (vec2(chance(plot, 4), chance(plot, 5)) * 4.0).as_ivec2();
        let foot = ivec3(at.x, height(at), at.y);
        let wooded = chance(plot, 6) < rolling(at.as_vec2() / 40.0, 7).powi(2) * 1.3;
        if wooded && foot.y < TREE_LINE && world.get(foot) == Some(&kit.grass) {
            plant_tree(&mut world, &kit, foot)?;
        }
    }
    Ok(world)
}

/// Where a flight round the hills is after some seconds, and the way that it looks.
pub fn tour(seconds: f32) -> (Vec3, Vec3) {
    let around = |turn: f32| Vec2::from_angle(2.6 + seconds / 9.0 + turn);
    let (at, way) = (128.0 + around(0.0) * 80.0, around(2.4));
    (vec3(at.x, 40.0 + 3.0 * (seconds / 4.0).sin(), at.y), vec3(way.x, -0.22, way.y))
}

/// The y of the highest block of ground.
fn height(at: IVec2) -> i32 {
    let point = at.as_vec2();
    let from_centre = point.distance(Vec2::splat(128.0));
    let meadow = 19.0 * rolling(point / 50.0, 11) + 5.0 * rolling(point / 19.0, 12);
    let ridge = 1.0 - (2.0 * rolling(point / 26.0, 13) - 1.0).abs();
    let massif = smooth(1.0 - from_centre / 58.0).powf(1.3) * (17.0 + 19.0 * ridge);
    let land = 5.0 + meadow + massif * (0.86 + 0.2 * rolling(point / 6.0, 14));
    let inland = smooth((130.0 - from_centre) / 26.0);
    ((7.0 + (land - 7.0) * inland) as i32).clamp(4, SIZE.y - 6)
}

/// A winding tunnel that keeps above the sea, and comes out wherever the ground falls away.
fn dig_cave(world: &mut BlockWorld, seed: u32) -> Outcome {
    let start = 128.0 + Vec2::from_angle(seed as f32 * 2.4) * (12.0 + seed as f32 * 3.0);
    let mut at = vec3(start.x, SEA as f32 + 5.0 + 9.0 * noise(seed, 0, 20), start.y);
    for step in 0..60 {
        let wander = |which| rolling(vec2(step as f32 / 22.0, seed as f32 * 3.0), which);
        let way = Vec2::from_angle(seed as f32 + wander(21) * TAU);
        at += vec3(way.x, wander(22) - 0.55, way.y);
        for cell in ball(at, Vec3::splat(1.7 + 1.3 * wander(23))).filter(|cell| cell.y > SEA) {
            world.set(cell, None)?;
        }
    }
    Ok(())
}

fn plant_tree(world: &mut BlockWorld, kit: &Kit, foot: IVec3) -> Outcome {
    let tall = 4 + (chance(foot.xz(), 8) * 3.0) as i32;
    let crown = (foot + IVec3::Y * tall).as_vec3() + 0.5;
    let leaves: Vec<IVec3>;
    let kind = if foot.y > 23 {
        let tiers = [(-1.0, 2.6), (0.0, 1.3), (1.0, 1.9), (2.0, 1.1), (3.0, 0.5), (4.0, 0.5)];
        let tier = |(up, radius)| ball(crown + Vec3::Y * up, vec3(radius, 0.5, radius));
        leaves = tiers.into_iter().flat_map(tier).collect();
        3
    } else {
        leaves = ball(crown + Vec3::Y * 0.3, vec3(2.75, 2.2, 2.75)).collect();
        [0, 0, 0, 0, 0, 1, 1, 2][(chance(foot.xz(), 9) * 8.0) as usize]
    };
    for cell in leaves {
        if world.get(cell).is_none() {
            world.set(cell, &kit.leaves[kind])?;
        }
    }
    Ok(world.fill(foot + IVec3::Y, foot + IVec3::Y * tall, &kit.log)?)
}

/// The cells of the hills whose centres are inside an ellipsoid.
fn ball(centre: Vec3, radii: Vec3) -> impl Iterator<Item = IVec3> {
    let first = (centre - radii).as_ivec3().max(IVec3::ZERO);
    let last = (centre + radii).as_ivec3().min(SIZE - 1);
    let row = move |y, z| (first.x..=last.x).map(move |x| ivec3(x, y, z));
    let all = (first.y..=last.y).flat_map(move |y| (first.z..=last.z).flat_map(move |z| row(y, z)));
    all.filter(move |cell| ((cell.as_vec3() + 0.5 - centre) / radii).length() < 1.0)
}

fn columns(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |index| ivec2(index % side, index / side))
}

fn chance(at: IVec2, seed: u32) -> f32 {
    noise(at.x as u32, at.y as u32, seed)
}

/// Noise from 0 to 1 that rises and falls about once in a unit.
fn rolling(point: Vec2, seed: u32) -> f32 {
    let (corner, share) = (point.floor().as_ivec2(), (point - point.floor()).map(smooth));
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let row = |at: IVec2| mix(chance(at, seed), chance(at + IVec2::X, seed), share.x);
    mix(row(corner), row(corner + IVec2::Y), share.y)
}

fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
