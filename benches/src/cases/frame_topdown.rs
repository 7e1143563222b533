//! A town under a sun and four moving lamps, from the world to pixels. Only Trompe draws shadows.

use std::f32::consts::FRAC_PI_2;

use trompe::glam::{Vec2, Vec3, vec3};
use trompe::{Color, Handle, Light, Scene};

use crate::Result;
use crate::llvmpipe::{Atlas, Lighting, Movers, WorldPeer};
use crate::picture::{Tolerance, check_same};
use crate::race::{Times, race};
use crate::stage::Stage;
use crate::town::{self, Town};

const AMBIENT: u8 = 64;
const SUN: Vec3 = vec3(1.0, -2.0, 0.7);
const SUN_STRENGTH: f32 = 0.35;
const LAMP_RADIUS: f32 = 8.0;
const LAMP_HEIGHT: f32 = 1.5;

/// The peer lights the corners of whole cells, which is its fastest and a little coarser than ours.
const TOLERANCE: Tolerance = Tolerance { levels: 12, ..Tolerance::LLVMPIPE };

/// Trompe's side, which other benchmarks vary.
pub struct LitTown {
    pub town: Town,
    pub scene: Scene,
    pub stage: Stage,
    lamps: Vec<Handle<Light>>,
}

impl LitTown {
    pub fn new(threads: usize, shadows: bool) -> Result<Self> {
        let town = Town::new(town::SIDE)?;
        let mut scene = town.scene()?;
        scene.set_ambient(Color::rgb(AMBIENT, AMBIENT, AMBIENT));
        scene.add(Light::sun(SUN)?.with_strength(SUN_STRENGTH)?.with_shadows(shadows));
        let mut add = |(at, radius)| Ok(scene.add(Light::lamp(at, radius)?.with_shadows(shadows)));
        let lamps = lamps(&town, 0).map(&mut add).into_iter().collect::<Result<_>>()?;
        Ok(Self { town, scene, stage: Stage::new(threads)?, lamps })
    }

    pub fn draw(&mut self, frame: u32) -> Result<()> {
        for (&lamp, (position, _)) in self.lamps.iter().zip(lamps(&self.town, frame)) {
            self.scene.get_mut(lamp).ok_or("a lamp is gone")?.set_position(position)?;
        }
        self.stage.draw(&self.scene, &self.town.camera(frame)?)
    }
}

/// The positions and radii of lamps that follow each other round an ellipse, always in view.
fn lamps(town: &Town, frame: u32) -> [(Vec3, f32); 4] {
    [0.0, 1.0, 2.0, 3.0].map(|quarter| {
        let way = Vec2::from_angle(0.6 + quarter * FRAC_PI_2 - town::seconds(frame) / 2.0);
        (town.center() + vec3(way.x * 10.0, LAMP_HEIGHT, way.y * 4.5), LAMP_RADIUS)
    })
}

pub fn run() -> Result<Times> {
    let town = Town::new(town::SIDE)?;
    let atlas = Atlas::new(&[&town.floor, &town.roof, &town.wall])?;
    let (ambient, sun) = (Vec3::splat(f32::from(AMBIENT) / 255.0), -SUN.normalize() * SUN_STRENGTH);
    let lighting = Lighting { ambient, sun, lamps: lamps(&town, 0).len() };
    let mut peer = WorldPeer::new(&atlas, &town.chunks(&atlas)?, Some(lighting))?;
    let draw = |peer: &mut WorldPeer, frame| {
        let movers = Movers { lamps: &lamps(&town, frame), ..Movers::default() };
        peer.draw(&town.camera(frame)?, town::DEPTHS, &movers)
    };

    let mut shadowless = LitTown::new(1, false)?;
    shadowless.draw(0)?;
    draw(&mut peer, 0)?;
    check_same(shadowless.stage.pixels(), &peer.llvmpipe.pixels(), TOLERANCE)?;
    let mut ours = LitTown::new(1, true)?;
    race(|frame| ours.draw(frame), |frame| draw(&mut peer, frame))
}
