//! How a frame's time grows with ten times as much of one thing.

use std::f32::consts::TAU;

use trompe::glam::{Affine3A, Quat, Vec2, Vec3, ivec2, vec2, vec3};
use trompe::{Camera, Color, Light, Mesh, Model, Raster, Renderer, Scene, Sprite, Thing};

use crate::race::{Times, race};
use crate::town::{self, Town};
use crate::{FRAME, Result};

/// Draws the frame of a given number.
type Flight = Box<dyn FnMut(u32) -> Result<()>>;

/// Sets a flight up with a given count of something.
type Plan = fn(u32) -> Result<Flight>;

/// What there is more of, and the usual count of it.
pub const ALL: [(&str, u32, Plan); 5] = [
    ("sprites", 1000, sprites),
    ("lamps", 4, lamps),
    ("mesh triangles", 5000, mesh),
    ("models", 100, models),
    ("pixels", FRAME[0] * FRAME[1], pixels),
];

/// Ours is the time with ten times the count, and the peer's that with the usual one.
pub fn run(usual: u32, flight: Plan) -> Result<Times> {
    race(flight(10 * usual)?, flight(usual)?)
}

fn sprites(count: u32) -> Result<Flight> {
    let sprite = Sprite::facing(Vec3::ZERO, Vec2::splat(0.5), Color::hex(0xe63946))?;
    moving(sprite, count, |sprite, at, _| Ok(sprite.set_position(at.with_y(0.3 + at.x.fract()))?))
}

fn lamps(count: u32) -> Result<Flight> {
    let lamp = Light::lamp(Vec3::ZERO, 8.0)?.with_strength(0.2)?;
    moving(lamp, count, |lamp, at, _| Ok(lamp.set_position(at.with_y(1.5))?))
}

fn mesh(triangles: u32) -> Result<Flight> {
    let stacks = (triangles / 4).isqrt();
    let ball = Model::new(&Mesh::sphere(3.0, 2 * stacks, stacks, Color::WHITE)?, Vec3::ZERO)?;
    let center = Town::new(town::SIDE)?.center().with_y(3.5);
    moving(ball, 1, move |ball, _, turn| {
        Ok(ball.set_transform(Affine3A::from_rotation_translation(turn, center))?)
    })
}

fn models(count: u32) -> Result<Flight> {
    let cube = Model::new(&Mesh::cuboid(Vec3::splat(0.3), Color::hex(0x2a9d8f))?, Vec3::ZERO)?;
    moving(cube, count, |cube, at, turn| {
        Ok(cube.set_transform(Affine3A::from_rotation_translation(turn, at.with_y(0.3)))?)
    })
}

fn pixels(count: u32) -> Result<Flight> {
    let zoom = (count as f32 / (FRAME[0] * FRAME[1]) as f32).sqrt();
    flight(zoom, |_, _, _| Ok(()))
}

/// Copies of `thing` that each circle a point in view. `place` gets a position and a turn.
fn moving<T: Thing + Clone>(
    thing: T,
    count: u32,
    place: impl Fn(&mut T, Vec3, Quat) -> Result<()> + 'static,
) -> Result<Flight> {
    let mut handles = Vec::new();
    flight(1.0, move |scene, center, seconds| {
        handles.resize_with(count as usize, || scene.add(thing.clone()));
        for (index, &handle) in (0..).zip(&handles) {
            let [x, z, phase] =
                [0, 1, 2].map(|n| town::hash(ivec2(index, n)) as f32 / u32::MAX as f32);
            let angle = phase * TAU + 2.0 * seconds;
            let at = vec2(x - 0.5, z - 0.5) * vec2(26.0, 14.0) + Vec2::from_angle(angle);
            let turn = Quat::from_axis_angle(vec3(0.8, 0.0, 0.6), angle);
            place(
                scene.get_mut(handle).ok_or("a thing is gone")?,
                center + vec3(at.x, 0.0, at.y),
                turn,
            )?;
        }
        Ok(())
    })
}

/// The town under a sun with shadows, magnified by `zoom`. `update` gets its centre and the time.
fn flight(
    zoom: f32,
    mut update: impl FnMut(&mut Scene, Vec3, f32) -> Result<()> + 'static,
) -> Result<Flight> {
    let town = Town::new(town::SIDE)?;
    let mut scene = town.scene()?;
    scene.add(Light::sun(vec3(1.0, -2.0, 0.7))?.with_strength(0.3)?);
    let [width, height] = FRAME.map(|side| (side as f32 * zoom) as u32);
    let (mut renderer, mut raster) = (Renderer::new(), Raster::new(width, height)?);
    raster.set_threads(1);
    Ok(Box::new(move |frame| {
        update(&mut scene, town.center(), town::seconds(frame))?;
        let camera = Camera::top_down(town.camera(frame)?.eye(), town::TILE_PX * zoom)?;
        renderer.draw(&mut raster, &scene, &camera)?;
        Ok(())
    }))
}
