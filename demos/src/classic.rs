//! `topdown --classic`: a walled room with a few columns in it.

use trompe::prelude::*;
use trompe::{Frame, Mirror};

use crate::{Demo, Options, Outcome, art};

/// The height of each tile, north first.
pub const HEIGHTS: [&str; 16] = [
    "8888888888888888",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8000003001000008",
    "8000003020000008",
    "8000004300000008",
    "8000004433000008",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8000000000000008",
    "8888888888888888",
];

/// In tiles a second.
const PAN_SPEED: f32 = 4.6875;
const LAMP_SPEED: f32 = 6.0;

/// How far a shadow of the sun reaches for each unit of height.
const SUN_SHADOW: f32 = 0.468_75;

/// The room, its sun and its lamp.
pub fn scene() -> Outcome<Scene> {
    let floor = art::flagstones(Color::hex(0xe9e2d0), Color::hex(0xb9c4c9))?;
    let wall = art::bricks(Color::hex(0xd2825a))?;
    let mut world = TileWorld::new(16, 16)?;
    for (row, line) in (0..).zip(HEIGHTS) {
        for (column, digit) in (0..).zip(line.bytes()) {
            let slab = Slab::ground(f32::from(digit - b'0'), &floor);
            world.set(
                column,
                row,
                &Stack::new([slab.with_sides(&wall).with_stretched_sides()])?,
            )?;
        }
    }
    let mut scene = Scene::from(world);
    let drift = SUN_SHADOW * std::f32::consts::FRAC_1_SQRT_2;
    scene.set_ambient(Color::rgb(70, 76, 94));
    scene.add(Light::sun(vec3(drift, -1.0, drift))?.with_strength(0.42)?);
    scene.add(
        Light::lamp(vec3(7.0, 6.0, 4.5), 18.0)?
            .with_color(Color::hex(0xffd9a0))
            .with_strength(0.55)?,
    );
    scene.set_mirror(Mirror::new(0.0, 0.5)?);
    Ok(scene)
}

/// The room, with an eye that pans and a lamp that moves.
#[derive(Debug)]
pub struct Classic {
    scene: Scene,
    camera: Camera,
    markers: bool,
}

impl Classic {
    /// The room as the command line wants it.
    pub fn new(options: &Options) -> Outcome<Self> {
        let mut scene = scene()?;
        options.dress(&mut scene)?;
        Ok(Self {
            scene,
            camera: options.top_down(vec3(8.0, 12.0, 8.0), 64.0)?,
            markers: !options.bare,
        })
    }
}

impl Demo for Classic {
    fn keys(&self) -> &str {
        "Arrows pan   WASD move the lamp"
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        self.camera.pan(
            vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down))
                * PAN_SPEED
                * dt,
        );
        let step =
            vec3(input.axis(Key::A, Key::D), 0.0, input.axis(Key::W, Key::S)) * LAMP_SPEED * dt;
        let first_lamp =
            self.scene.all::<Light>().find_map(|(handle, light)| Some((handle, light.position()?)));
        if let Some((handle, position)) = first_lamp
            && let Some(lamp) = self.scene.get_mut(handle)
        {
            lamp.set_position(position + step)?;
        }
        Ok(())
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        frame.scene(&self.scene, &self.camera);
        let projection = self.camera.projection(frame.size());
        let lamps = self.scene.all::<Light>().filter_map(|(_, light)| light.position());
        for pixel in lamps.filter(|_| self.markers).filter_map(|lamp| projection.project(lamp)) {
            frame.disc(pixel, 16.0, Color::hex(0xffff00));
        }
    }
}
