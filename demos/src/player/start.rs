//! Where the player starts.

use std::collections::HashSet;

use trompe::glam::{IVec2, ivec2};
use trompe::prelude::*;

use super::{HEIGHT, STEP_HEIGHT};

/// How far round the aim to look, so that a huge map opens at once.
const SEARCH: i32 = 64;
/// How near something should be for there to be anything to see.
const VIEW: i32 = 4;

/// A wish for a place, as x and z.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// This very spot, if its cell is free.
    At(Vec2),
    Near(Vec2),
    /// This spot at a height, such as that of a bridge.
    Up(Vec2, f32),
}

impl Start {
    pub(super) fn find(self, scene: &Scene) -> Option<Vec3> {
        let (world, Self::At(spot) | Self::Near(spot) | Self::Up(spot, _)) = (scene.tiles()?, self);
        let cell = spot.floor().as_ivec2();
        match (self, floor(world, cell)) {
            (Self::Up(_, height), _) => Some(vec3(spot.x, height, spot.y)),
            (Self::At(_), Some(ground)) if ground < HEIGHT => Some(vec3(spot.x, ground, spot.y)),
            _ => free_place(world, cell),
        }
    }
}

/// A place near `wish` with room to walk, on a floor rather than on top of a wall.
fn free_place(world: &TileWorld, wish: IVec2) -> Option<Vec3> {
    let size = ivec2(world.columns() as i32, world.rows() as i32);
    let near = |center: IVec2| cells([center - SEARCH, center + SEARCH]);
    let is_free = |cell: &IVec2| floor(world, *cell).is_some();
    let mut aim = match near(wish).any(|cell| is_free(&cell)) {
        true => wish,
        false => cells([IVec2::ZERO, size - 1]).find(is_free)?,
    };

    let stands_out = |cell: &IVec2| {
        let stack = world.get(cell.x as u32, cell.y as u32);
        stack.is_some_and(|stack| stack.slabs().iter().any(|slab| slab.top() > STEP_HEIGHT))
    };
    let mut rooms = rooms(world, [aim - SEARCH, aim + SEARCH]);
    if let Some(sight) = near(aim).filter(stands_out).min_by_key(|it| it.distance_squared(aim)) {
        aim = aim.clamp(sight - VIEW, sight + VIEW);
    }
    let is_low =
        |room: &Vec<IVec2>| room.iter().any(|&cell| floor(world, cell) <= Some(STEP_HEIGHT));
    if rooms.iter().any(is_low) {
        rooms.retain(is_low);
    }
    let largest = rooms.iter().map(Vec::len).max()?;
    let roomy = rooms.into_iter().filter(|room| 3 * room.len() >= largest).flatten();
    let cell = roomy.min_by_key(|cell| cell.distance_squared(aim))?;
    Some(vec3(cell.x as f32 + 0.5, floor(world, cell)?, cell.y as f32 + 0.5))
}

/// The height of a cell's ground, if nothing solid is in the way of someone standing on it.
fn floor(world: &TileWorld, cell: IVec2) -> Option<f32> {
    let slabs = world.get(cell.x as u32, cell.y as u32)?.slabs();
    let mut solids = slabs.iter().filter(|slab| slab.is_solid());
    let ground = solids.clone().find(|slab| slab.bottom().is_none())?.top();
    let is_clear = |slab: &Slab| slab.top() <= ground || slab.bottom() >= Some(ground + HEIGHT);
    solids.all(is_clear).then_some(ground)
}

/// The groups of free cells between two corners that can be walked between.
fn rooms(world: &TileWorld, [min, max]: [IVec2; 2]) -> Vec<Vec<IVec2>> {
    let (mut rooms, mut seen) = (Vec::new(), HashSet::new());
    for seed in cells([min, max]) {
        if floor(world, seed).is_none() || !seen.insert(seed) {
            continue;
        }
        let (mut room, mut done) = (vec![seed], 0);
        while let Some(&cell) = room.get(done) {
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step) {
                let floors = floor(world, cell).zip(floor(world, next));
                let is_level = floors.is_some_and(|(from, to)| (to - from).abs() <= STEP_HEIGHT);
                if is_level && next.clamp(min, max) == next && seen.insert(next) {
                    room.push(next);
                }
            }
            done += 1;
        }
        rooms.push(room);
    }
    rooms
}

fn cells([min, max]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |row| (min.x..=max.x).map(move |column| ivec2(column, row)))
}
