//! `slide`: a sphere on a plane that tilts, or on a model of your own.

mod looks;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};

use trompe::glam::Mat3;
use trompe::prelude::*;
use trompe::slide::{Ball, Body};
use trompe::{Frame, Handle};

use crate::{Demo, Options, Outcome};
use looks::{chequers, plane, stripes};

// Lengths and speeds are for the plane. On a model they are scaled to suit its size.
const HALF_SIDE: f32 = 20.0;
const RADIUS: f32 = 2.0;
const SPEED: f32 = 3.6;
const SLOW_SPEED: f32 = 1.0;
const SLIDE_SPEED: f32 = 60.0;
const GRAVITY: f32 = 9.81;

/// When the sphere's lowest point passes the first height, it is put at the second.
const LOST_AT: f32 = -30.0;
const RESPAWN_AT: f32 = 20.0;

/// The most that both slopes add up to, which keeps the lowest corner well above `LOST_AT`.
const MAX_TILT: f32 = 1.25;

/// The ground, the sphere and the keys that move them.
#[derive(Debug)]
pub(crate) struct Tilt {
    scene: Scene,
    camera: Camera,
    ball: Ball,
    /// Clockwise from −z, in radians.
    heading: f32,
    /// How much the ground rises along x and along z.
    slope: Vec2,
    /// What the ground tilts about, and the length that counts as 1.
    pivot: Vec3,
    unit: f32,
    ground: Shown,
    sphere: Shown,
    is_plane: bool,
    is_solid: bool,
    is_inertial: bool,
    is_bare: bool,
}

/// A model, and its mesh in wireframe and in the solid look.
#[derive(Debug)]
struct Shown {
    model: Handle<Model>,
    meshes: [Mesh; 2],
}

impl Tilt {
    /// The sphere at rest on `mesh`, or else on the plane.
    pub fn new(mesh: Option<Mesh>, options: &Options) -> Outcome<Self> {
        let is_plane = mesh.is_none();
        let (grounds, pivot, unit, eye) = match mesh {
            None => {
                let meshes = [plane(Color::WHITE.into())?, plane(chequers()?.into())?.two_sided()];
                (meshes, Vec3::ZERO, 1.0, vec3(0.0, 5.0, 40.0))
            }
            Some(mesh) => {
                let [least, most] = mesh.bounds();
                let unit = least.distance(most) / 2.0 / HALF_SIDE;
                (
                    [mesh.clone(), mesh.two_sided()],
                    least.midpoint(most),
                    unit,
                    vec3(0.0, 19.0, 31.0),
                )
            }
        };
        let radius = RADIUS * unit;
        let spheres =
            [Mesh::sphere(radius, 16, 8, Color::WHITE)?, Mesh::sphere(radius, 32, 16, stripes()?)?];

        let mut scene = Scene::new();
        let ground =
            Shown { model: scene.add(Model::new(&grounds[0], Vec3::ZERO)?), meshes: grounds };
        let figure = Model::new(&spheres[0], Vec3::ZERO)?.passable();
        let sphere = Shown { model: scene.add(figure), meshes: spheres };
        if options.bare && !is_plane {
            scene.remove(sphere.model);
        }
        scene.add(Light::sun(vec3(0.5, -1.0, -0.45))?);
        options.dress(&mut scene)?;

        let mut start = Body::sphere(pivot + Vec3::Y * (RESPAWN_AT + RADIUS) * unit, radius)?;
        let drop = Vec3::NEG_Y * 2.0 * RESPAWN_AT * unit;
        let landing = start.sweep(&scene, drop)?.map_or(0.0, |(share, _)| share);
        start.set_center(start.center() + drop * landing)?;

        let near = if is_plane { 1.0 } else { unit.clamp(1e-4, 0.1) };
        let camera = options.perspective(pivot + eye * unit, pivot, 67.38)?;
        let mut tilt = Self {
            scene,
            camera: camera.with_range(near, (5000.0 * unit).clamp(5000.0, 1e6))?,
            ball: ball(start.center(), unit, false)?,
            heading: PI,
            slope: Vec2::ZERO,
            pivot,
            unit,
            ground,
            sphere,
            is_plane,
            is_solid: options.solid || (options.bare && !is_plane),
            is_inertial: false,
            is_bare: options.bare,
        };
        tilt.restyle()?;
        tilt.place_sphere().map(|()| tilt)
    }

    fn restyle(&mut self) -> Outcome {
        for Shown { model, meshes } in [&self.ground, &self.sphere] {
            let Some(model) = self.scene.get_mut(*model) else { continue };
            model.set_mesh(&meshes[usize::from(self.is_solid)]);
            model.set_wireframe((!self.is_solid).then_some(1.0))?;
        }
        if !self.is_bare {
            let sky = if self.is_solid { Color::hex(0x1d2230) } else { Color::rgb(128, 128, 128) };
            self.scene.set_background(sky);
        }
        Ok(())
    }

    fn tilt_by(&mut self, change: Vec2) -> Outcome {
        let slope = self.slope + change;
        self.slope = slope * (MAX_TILT / slope.abs().element_sum()).min(1.0);
        let Vec2 { x: a, y: b } = self.slope;
        // The plane's corners go straight up and down. A model would look wrong sheared, and turns.
        let tilt = if self.is_plane {
            Mat3::from_cols(vec3(1.0, a, 0.0), Vec3::Y, vec3(0.0, b, 1.0))
        } else {
            let downhill = vec3(-b, 0.0, a).normalize_or_zero();
            Mat3::from_quat(Quat::from_scaled_axis(downhill * self.slope.length().atan()))
        };
        let about_pivot = Affine3A::from_mat3_translation(tilt, self.pivot - tilt * self.pivot);
        self.place(self.ground.model, about_pivot)
    }

    fn place_sphere(&mut self) -> Outcome {
        let turn = Quat::from_rotation_y(-self.heading);
        self.place(self.sphere.model, Affine3A::from_rotation_translation(turn, self.ball.center()))
    }

    fn place(&mut self, model: Handle<Model>, transform: Affine3A) -> Outcome {
        Ok(self.scene.get_mut(model).map_or(Ok(()), |model| model.set_transform(transform))?)
    }
}

impl Demo for Tilt {
    fn size(&self) -> [u32; 2] {
        [1024, 768]
    }

    fn keys(&self) -> &str {
        "W/S walk   A/D turn   Arrows tilt   Shift slow   I inertia   Space solid or wireframe"
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        if input.pressed(Key::Space) {
            self.is_solid = !self.is_solid;
            self.restyle()?;
        }
        if input.pressed(Key::I) {
            self.is_inertial = !self.is_inertial;
            self.ball = ball(self.ball.center(), self.unit, self.is_inertial)?;
        }
        let is_slow = input.held(Key::LeftShift) || input.held(Key::RightShift);
        let speed = if is_slow { SLOW_SPEED } else { SPEED };

        let edges = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        self.tilt_by(edges * speed / HALF_SIDE * dt)?;

        self.heading = (self.heading + input.axis(Key::A, Key::D) * TAU * dt).rem_euclid(TAU);
        let forward = vec3(self.heading.sin(), 0.0, -self.heading.cos());
        self.ball.step(
            &self.scene,
            forward * input.axis(Key::S, Key::W) * speed * self.unit,
            dt,
        )?;

        if self.ball.center().y < self.pivot.y + (LOST_AT + RADIUS) * self.unit {
            self.ball.set_center(self.pivot + Vec3::Y * (RESPAWN_AT + RADIUS) * self.unit)?;
        }
        self.place_sphere()
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        frame.scene(&self.scene, &self.camera);
    }
}

fn ball(center: Vec3, unit: f32, is_inertial: bool) -> Outcome<Ball> {
    let ball = Ball::new(center, RADIUS * unit)?;
    Ok(match is_inertial {
        true => ball.with_inertia(GRAVITY * unit)?,
        false => ball.with_speeds(SLIDE_SPEED * unit, GRAVITY * unit)?,
    })
}
