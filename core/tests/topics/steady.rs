//! A steady frame allocates nothing.

use std::f32::consts::TAU;

use trompe_core::canvas::{Canvas, Capabilities, DrawList, TextureId, Upload};
use trompe_core::glam::{Affine3A, Quat, Vec2, Vec3, ivec3, vec2, vec3};
use trompe_core::{
    Block, BlockWorld, Camera, Color, Corridor, Cutaway, Effects, Error, Fog, Image, Light, Line,
    Material, Mesh, Mirror, Model, Renderer, Scene, Slab, Sprite, Stack, Strip, Terrain, TileWorld,
};

use crate::counting::allocations;

/// Paints nothing, and needs all the help that a canvas can need.
struct Blank(Option<u64>);

impl Canvas for Blank {
    fn size(&self) -> [u32; 2] {
        [640, 480]
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::new(2048)
    }

    fn stamp(&self, _: TextureId) -> Option<u64> {
        self.0
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), Error> {
        self.0 = Some(upload.stamp);
        Ok(())
    }

    fn free(&mut self, _: TextureId) {}

    fn paint(&mut self, _: &DrawList) -> Result<(), Error> {
        Ok(())
    }
}

fn half_clear() -> Result<Image, Error> {
    Image::from_fn(16, 16, |x, y| Color::rgba(9, 9, 9, if x > y { 255 } else { 0 }))
}

#[test]
fn among_tiles_that_keep_changing() -> Result<(), Error> {
    let art = half_clear()?;
    let [floor, wall] = [0.0, 2.0].map(|top| Stack::ground(top, Color::WHITE));
    let roofed = Stack::new([
        Slab::ground(0.0, Color::WHITE),
        Slab::new(2.0, 2.0, Material::from(&art).with_cutaway()),
    ]);
    let stacks = [floor?, wall?, roofed?];
    let mut world = TileWorld::new(24, 24)?;
    for cell in 0..24 * 24 {
        world.set(cell % 24, cell / 24, &stacks[[1, 0, 0, 0, 2, 0, 0][cell as usize % 7]])?;
    }
    check(Scene::from(world), |scene, step| {
        scene.tiles_mut().unwrap().set(12, 12, &stacks[usize::from(step % 2)])
    })
}

#[test]
fn among_blocks() -> Result<(), Error> {
    let [rock, leaves] = [Block::new(Color::WHITE), Block::new(&half_clear()?)];
    let mut world = BlockWorld::new(24, 16, 24)?;
    for cell in (0..24 * 24).step_by(5) {
        let foot = ivec3(cell % 24, 0, cell / 24);
        world.fill(foot, foot.with_y(cell % 3), if cell % 7 == 0 { &leaves } else { &rock })?;
    }
    check(Scene::from(world), |_, _| Ok(()))
}

#[test]
fn over_terrain() -> Result<(), Error> {
    let heights = (0..24 * 24).map(|corner: u16| (f32::from(corner) * 0.3).sin()).collect();
    check(Scene::from(Terrain::new(24, 24, heights)?), |_, _| Ok(()))
}

/// Sends the camera, a lamp, a sprite and a model three times round the world.
fn check(
    mut scene: Scene,
    edit: impl Fn(&mut Scene, u8) -> Result<(), Error>,
) -> Result<(), Error> {
    let art = half_clear()?;
    let mut effects = Effects::default();
    effects.contact_shading = true;
    scene.set_effects(effects);
    scene.set_mirror(Mirror::new(0.0, 0.5)?);
    scene.set_fog(Fog::new(Color::WHITE, 8.0, 16.0)?);
    scene.add(Light::sun(vec3(1.0, -2.0, 1.0))?);
    scene.add(Line::new(Vec3::ZERO, Vec3::splat(9.0), 2.0, Color::BLACK)?);
    scene.add(Corridor::new([Strip::floor(&art, vec2(9.0, 1.0), 2.0, 5)?], 1.0)?);
    let lamp = scene.add(Light::spot(Vec3::ZERO, vec3(1.0, -1.0, 0.0), 6.0, 1.0)?);
    let hero = scene.add(Sprite::standing(Vec3::ZERO, Vec2::ONE, &art)?);
    let ball = scene.add(Model::new(&Mesh::sphere(1.0, 12, 6, Color::WHITE)?, Vec3::ZERO)?);

    let (mut renderer, mut canvas) = (Renderer::new(), Blank(None));
    let mut lap = || -> Result<usize, Error> {
        let before = allocations();
        for step in 0..20_u8 {
            let turn = Quat::from_rotation_y(f32::from(step) * TAU / 20.0);
            let place = vec3(12.0, 1.0, 12.0) + turn * Vec3::X * 4.0;
            scene.set_time(step.into())?;
            scene.set_cutaway(Cutaway::new(place, 2.0)?);
            scene.get_mut(lamp).unwrap().set_position(place + Vec3::Y * 1.5)?;
            scene.get_mut(hero).unwrap().set_position(place - Vec3::Y)?;
            scene
                .get_mut(ball)
                .unwrap()
                .set_transform(Affine3A::from_rotation_translation(turn, place + Vec3::X))?;
            edit(&mut scene, step)?;
            let camera = Camera::tilted(place, 10.0, 0.6, 1.0)?;
            renderer.compose(&mut canvas, |frame| {
                frame.scene(&scene, &camera);
                frame.text(Vec2::ZERO, 8.0, Color::WHITE, "60 fps");
            })?;
        }
        Ok(allocations() - before)
    };
    // Two buffers that swap places each have to grow.
    let laps = [lap()?, lap()?, lap()?];
    assert!(laps[0] > 0 && laps[2] == 0, "{laps:?}");
    Ok(())
}
