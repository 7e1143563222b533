//! `topdown --classic`: a walled room with a few columns in it.

use trompe::prelude::*;
use trompe::{Camera, Frame};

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

/// The room.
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
    Ok(world.into())
}

/// The room, with an eye that pans.
#[derive(Debug)]
pub struct Classic {
    scene: Scene,
    camera: Camera,
}

impl Classic {
    /// The room as the command line wants it.
    pub fn new(options: &Options) -> Outcome<Self> {
        let mut scene = scene()?;
        options.dress(&mut scene)?;
        Ok(Self { scene, camera: options.top_down(vec3(8.0, 12.0, 8.0), 64.0)? })
    }
}

impl Demo for Classic {
    fn keys(&self) -> &str {
        "Arrows pan"
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        self.camera.pan(input.arrows() * PAN_SPEED * dt);
        Ok(())
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        frame.scene(&self.scene, &self.camera);
    }
}
