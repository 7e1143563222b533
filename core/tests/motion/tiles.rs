//! Rays and bodies in tile worlds.

use proptest::prelude::*;
use trompe_core::glam::{Vec2, Vec3, vec2, vec3};
use trompe_core::ray::Ray;
use trompe_core::slide::{Body, Obstacles};
use trompe_core::{Color, Error, Face, Footprint, Image, Scene, Slab, Stack, Target, TileWorld};

use crate::movers::{grounded, person, walk};
use crate::shapes::cuboid;
use crate::{Dice, Outcome, RATES, assert_near, seeded};

const GREY: Color = Color::rgb(128, 128, 128);

/// A level floor with one column of other cells across it, at x = 3.
fn strip(slabs: impl IntoIterator<Item = Slab>) -> Result<Scene, Error> {
    let (mut world, stack) = (TileWorld::new(9, 5)?, Stack::new(slabs)?);
    world.fill(&Stack::ground(0.0, GREY)?);
    (0..5).try_for_each(|row| world.set(3, row, &stack))?;
    Ok(world.into())
}

/// Steps, pits, ramps, posts and bridges, inside a wall 9 high.
pub fn jumble(dice: &mut Dice, columns: u32, rows: u32) -> Result<TileWorld, Error> {
    let mut world = TileWorld::new(columns, rows)?;
    for (column, row) in (0..columns * rows).map(|index| (index % columns, index / columns)) {
        let is_edge = column % (columns - 1) == 0 || row % (rows - 1) == 0;
        let top = if is_edge { 9.0 } else { (dice.vector().x * 2.0).round() / 4.0 };
        let slope = if dice.unit() < 0.3 { dice.vector().truncate() } else { Vec2::ZERO };
        let post = Footprint::new([[vec2(0.2, 0.3), vec2(0.9, 0.1), vec2(0.5, 1.0)]])?;
        let extra = match (dice.unit() * 8.0) as u32 {
            0 => Some(Slab::new(-0.3, 1.5, GREY).with_footprint(post)),
            1 => Some(Slab::new(2.5, 2.7, GREY)),
            _ => None,
        };
        let ground = Slab::ground(top, GREY).with_slope(slope);
        world.set(column, row, &Stack::new([ground].into_iter().chain(extra))?)?;
    }
    Ok(world)
}

/// A world of boxes only, and the same boxes as a list of cells and corners.
fn boxes(dice: &mut Dice, columns: u32, rows: u32) -> Result<(TileWorld, Vec<[Vec3; 2]>), Error> {
    let (mut world, mut list) = (TileWorld::new(columns, rows)?, Vec::new());
    for (column, row) in (0..columns * rows).map(|index| (index % columns, index / columns)) {
        let corner = vec3(column as f32, 0.0, row as f32);
        let (ground, bottom) = (0.1 + (dice.unit() * 3.0).floor(), 1.0 + dice.unit() * 4.0);
        let rail = Footprint::rect(vec2(0.25, 0.0), vec2(0.5, 0.75))?;
        let mut slabs = Vec::new();
        if dice.unit() < 0.8 {
            slabs.push(Slab::ground(ground, GREY));
            list.push([corner, corner + vec3(1.0, ground, 1.0)]);
        }
        if dice.unit() < 0.3 {
            slabs.push(Slab::new(bottom, bottom + 0.5, GREY).with_footprint(rail));
            list.push(
                [vec3(0.25, bottom, 0.0), vec3(0.5, bottom + 0.5, 0.75)].map(|it| corner + it),
            );
        }
        world.set(column, row, &Stack::new(slabs)?)?;
    }
    Ok((world, list))
}

fn cell_and_face(target: Target) -> Option<(u32, u32, usize, Face)> {
    let Target::Tile { column, row, slab, face, .. } = target else { return None };
    Some((column, row, slab, face))
}

#[test]
fn a_ray_hits_the_top_of_a_column_and_not_the_ground_behind() -> Outcome {
    let mut world = TileWorld::new(3, 8)?;
    world.fill(&Stack::ground(0.0, GREY)?);
    world.set(0, 3, &Stack::ground(1.5, GREY)?)?;
    let hit =
        Scene::from(world).cast(&Ray::new(vec3(0.5, 5.0, 0.0), vec3(0.0, -1.0, 1.0))?).unwrap();
    assert_near(hit.point, vec3(0.5, 1.5, 3.5), 1e-6);
    assert_eq!((cell_and_face(hit.target), hit.normal), (Some((0, 3, 0, Face::Top)), Vec3::Y));
    Ok(())
}

#[test]
fn every_face_of_a_slab_is_named() -> Outcome {
    let mut world = TileWorld::new(4, 3)?;
    world.set(2, 1, &Stack::new([Slab::barrier(0.0, 9.0), Slab::new(1.0, 2.0, GREY)])?)?;
    let scene = Scene::from(world);
    let faces = [Face::East, Face::Top, Face::South, Face::West, Face::Bottom, Face::North];
    for (face, normal) in
        faces.into_iter().zip(Vec3::AXES.into_iter().chain(Vec3::AXES.map(|it| -it)))
    {
        let hit = scene.cast(&Ray::new(vec3(2.5, 1.5, 1.5) + normal * 9.0, -normal)?).unwrap();
        assert_eq!((cell_and_face(hit.target), hit.distance), (Some((2, 1, 1, face)), 8.5));
    }
    Ok(())
}

#[test]
fn rays_pass_holes_in_art_and_find_the_later_of_two_flush_slabs() -> Outcome {
    let half =
        Image::from_fn(2, 2, |x, y| if (x, y) == (1, 0) { GREY } else { Color::TRANSPARENT })?;
    let scene =
        strip([Slab::ground(0.0, GREY), Slab::new(0.0, 0.0, GREY), Slab::new(2.0, 2.0, half)])?;
    for (x, z, slab) in [(3.7, 1.2, 2), (3.2, 1.2, 1), (3.7, 1.7, 1)] {
        let hit = scene.cast(&Ray::new(vec3(x, 5.0, z), vec3(0.01, -1.0, 0.01))?).unwrap();
        assert_eq!(cell_and_face(hit.target), Some((3, 1, slab, Face::Top)));
        assert_eq!(scene.ground_height(vec3(x, 5.0, z)), Some(2.0));
    }
    Ok(())
}

#[test]
fn water_stops_walkers_but_not_sight_and_a_curtain_does_the_opposite() -> Outcome {
    let (west, east) = (vec3(1.5, 0.0, 2.5), vec3(6.5, 0.0, 2.5));
    let water = (Slab::barrier(0.0, 3.0), 2.7, true);
    let curtain = (Slab::new(0.0, 3.0, GREY).passable(), 6.5, false);
    let roof = (Slab::new(2.0, 2.0, GREY), 6.5, true);
    for (slab, reached, is_seen) in [water, curtain, roof] {
        let (scene, mut mover) = (strip([Slab::ground(0.0, GREY), slab])?, person(west));
        walk(&mut mover, &scene, Vec3::X * 5.0, (1.0, 60), grounded);
        assert_near(mover.position(), west.with_x(reached), 1e-5);
        assert_eq!(scene.line_of_sight(west + Vec3::Y, east), is_seen);
        assert_eq!(scene.line_of_sight(east, west + Vec3::Y), is_seen);
        assert_eq!(scene.ground_height(vec3(3.5, 1.0, 2.5)), Some(0.0));
    }
    Ok(())
}

#[test]
fn ground_height_looks_down_from_the_point() -> Outcome {
    let ramp = Slab::ground(-0.7, GREY).with_slope(vec2(0.4, 0.0));
    let scene = strip([ramp, Slab::new(0.4, 0.5, GREY), Slab::new(3.0, 4.0, GREY).passable()])?;
    for (from, expected) in [(9000.0, 0.5), (0.5, 0.5), (0.3, -0.6), (-0.6, -0.6)] {
        let height = scene.ground_height(vec3(3.75, from, 2.0)).unwrap();
        assert!((height - expected).abs() < 1e-6, "{height} from {from}");
    }
    for point in [vec3(-0.5, 1.0, 2.0), vec3(1.0, -1.0, 1.0), Vec3::NAN] {
        assert_eq!(scene.ground_height(point), None);
    }
    assert!(scene.line_of_sight(Vec3::Y, Vec3::Y) && !scene.line_of_sight(Vec3::NAN, Vec3::Y));
    assert_eq!(scene.cast(&Ray::new(Vec3::splat(3e38), Vec3::ONE)?), None);
    Ok(())
}

#[test]
fn a_mover_shut_in_a_wall_or_under_the_floor_gets_out() -> Outcome {
    let scene = strip([Slab::ground(5.0, GREY)])?;
    for (start, expected) in
        [(vec3(3.4, 0.0, 2.5), vec3(2.7, 0.0, 2.5)), (vec3(6.5, -1.5, 2.5), vec3(6.5, 0.0, 2.5))]
    {
        let mut mover = person(start);
        walk(&mut mover, &scene, Vec3::ZERO, (0.1, 60), grounded);
        assert_near(mover.position(), expected, 1e-4);
    }
    Ok(())
}

#[test]
fn a_mover_put_under_too_low_a_roof_walks_out() -> Outcome {
    let (scene, mut mover) =
        (strip([Slab::ground(0.0, GREY), Slab::new(1.6, 2.0, GREY)])?, person(vec3(3.5, 0.0, 0.5)));
    walk(&mut mover, &scene, Vec3::Z * 3.0, (1.0, 60), grounded);
    walk(&mut mover, &scene, Vec3::X * 3.0, (1.0, 60), grounded);
    assert_near(mover.position(), vec3(6.75, 0.0, 3.5), 0.1);
    Ok(())
}

#[test]
fn a_slow_walk_along_a_wall_is_exact_far_from_the_origin() -> Outcome {
    let (mut world, post) = (TileWorld::new(65_000, 2)?, Slab::new(0.0, 2.0, GREY));
    let (floor, wall) = (Stack::ground(0.0, GREY)?, Stack::new([post])?);
    for column in 64_990..65_000 {
        world.set(column, 0, &wall)?;
        world.set(column, 1, &floor)?;
    }
    for rate in RATES {
        let mut mover = person(vec3(64_991.5, 0.0, 1.3));
        walk(&mut mover, &world, vec3(0.5, 0.0, -1.0), (4.0, rate), |mover| {
            assert_near(mover.velocity(), Vec3::X * 0.5, 1e-3);
            assert!(mover.contacts().iter().all(|it| it.normal.max_element() > 1.0 - 1e-6));
        });
        assert_near(mover.position(), vec3(64_993.5, 0.0, 1.3), 1e-5);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn rays_and_sweeps_agree_with_brute_force(columns in 1_u32..20, rows in 1_u32..20, seed: u64) {
        let mut dice = Dice(seed);
        let (world, list) = boxes(&mut dice, columns, rows)?;
        let deep = |&[min, max]: &[Vec3; 2]| {
            cuboid(if min.y == 0.0 { min.with_y(-99.0) } else { min }, max)
        };
        let (triangles, scene) =
            (list.iter().flat_map(deep).collect::<Vec<_>>(), Scene::from(world));
        let size = vec3(columns as f32, 6.0, rows as f32);
        for round in 0..300 {
            let origin = (dice.vector() * 0.7 + 0.5) * size * vec3(1.0, 0.0, 1.0)
                + Vec3::Y * dice.unit() * 7.0;
            let ray = Ray::new(origin, dice.vector() * vec3((round % 4) as f32, 0.6, 1.0))?;
            let distances = list.iter().filter_map(|&[min, max]| ray.hit_box(min, max));
            let expected = distances.min_by(f32::total_cmp);
            prop_assert_eq!(scene.contains(origin), expected == Some(0.0));
            if expected != Some(0.0) {
                let found = scene.cast(&ray).map(|hit| hit.distance);
                prop_assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-4);
            }

            let body =
                Body::capsule(origin.with_y(7.0), origin.with_y(7.0) + dice.vector().abs(), 0.4)?;
            let motion = dice.vector() * 9.0;
            let [plain, quick] = [body.sweep(&triangles, motion)?, body.sweep(&scene, motion)?];
            let [plain, quick] = [plain, quick].map(|stop| stop.map_or(1.0, |it| it.0));
            prop_assert!((plain - quick).abs() < 1e-5);
        }
    }

    #[test]
    fn no_ray_slips_through_the_joints_of_the_ground(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::from(jumble(&mut dice, 9, 7)?);
        for round in 0..1500 {
            let inside =
                |dice: &mut Dice| dice.vector() * vec3(3.4, 0.0, 2.4) + vec3(4.5, 0.0, 3.5);
            let (eye, aim) = (inside(&mut dice).with_y(3.0 + dice.unit()), inside(&mut dice));
            let joint =
                [aim.round(), aim.with_x(aim.x.round()), aim.with_z(aim.z.round())][round % 3];
            let joint = joint.with_y(scene.ground_height(joint.with_y(2.0)).unwrap_or(0.0));
            let ray = Ray::new(eye, joint - eye)?;
            let clear = scene.cast(&ray).map_or(99.0, |hit| hit.distance);
            let past_joint = eye.distance(joint) + 0.01;
            let samples = (1..40).map(|step| clear * step as f32 / 40.0).chain([past_joint]);
            let is_buried = |at: f32| at < clear - 1e-3 && scene.contains(ray.at(at));
            prop_assert!(clear < 99.0 && !samples.into_iter().any(is_buried), "{eye} to {joint}");
        }
    }

    #[test]
    fn a_mover_never_falls_through_or_sticks(seed: u64) {
        let mut dice = Dice(seed);
        let (scene, mut mover) =
            (Scene::from(jumble(&mut dice, 9, 7)?), person(vec3(4.5, 4.0, 3.5)));
        let mut travelled = 0.0;
        for _ in 0..60 {
            mover.jump(dice.vector().x * 6.0);
            walk(&mut mover, &scene, dice.vector() * 6.0, (0.5, 30), |mover| {
                let feet = mover.position();
                assert!(
                    scene.ground_height(feet).is_some() && !scene.contains(feet + Vec3::Y * 0.01)
                );
                assert!(feet.x > 1.29 && feet.x < 7.71 && feet.z > 1.29 && feet.z < 5.71);
                travelled += mover.velocity().with_y(0.0).length() / 30.0;
            });
        }
        prop_assert!(travelled > 15.0, "{travelled}");
    }
}
