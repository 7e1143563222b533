//! Sweeps and collide-and-slide.

use proptest::prelude::*;
use trompe_core::glam::{Quat, Vec3, vec3};
use trompe_core::ray::Bvh;
use trompe_core::slide::Body;

use crate::shapes::{Triangles, cuboid, litter, moved, plane, wall};
use crate::{Dice, Outcome, RATES, assert_near, oracle, point, seeded};

/// Walls that meet at the origin and open toward +x.
fn wedge(degrees: f32) -> Triangles {
    let spread = 20.0 * (degrees / 2.0).to_radians().tan();
    [wall((0.0, 0.0), (20.0, spread)), wall((0.0, 0.0), (20.0, -spread))].concat()
}

#[test]
fn a_ball_pushed_into_a_corner_rests_and_can_back_out() -> Outcome {
    for (degrees, rate) in
        [60.0, 10.0, 90.0, 150.0].into_iter().flat_map(|it| RATES.map(|rate| (it, rate)))
    {
        let corner = wedge(degrees);
        let rest = vec3(0.5 / (degrees / 2.0).to_radians().sin(), 0.0, 0.0);
        let mut ball = Body::sphere(rest + vec3(0.5, 0.0, 0.02), 0.5)?;
        let push = vec3(-3.0, 0.0, 0.3) / rate as f32;
        (0..600).try_for_each(|_| ball.slide(&corner, push).map(drop))?;
        for _ in 0..100 {
            assert_eq!(ball.slide(&corner, push)?.len(), 2);
            assert_near(ball.center(), rest, 5e-5);
        }
        ball.slide(&corner, Vec3::X)?;
        assert_near(ball.center(), rest + Vec3::X, 1e-4);
    }
    Ok(())
}

#[test]
fn flush_cubes_catch_nothing() -> Outcome {
    for (normal, far) in [(Vec3::Z, 0.0), (Vec3::Y, 0.0), (Vec3::Y, 60_000.0)] {
        let cube =
            |x| cuboid(vec3(far + x as f32, -1.0, -1.0), vec3(far + x as f32 + 1.0, 0.0, 0.0));
        let cubes = Bvh::new((0..20).flat_map(cube))?;
        let start = vec3(far + 0.5, -0.5, -0.5) + normal;
        let half = Vec3::ONE - normal;
        for rate in RATES {
            let pill = Body::capsule(start - half * 0.25, start + half * 0.25, 0.5)?;
            for mut body in [Body::sphere(start, 0.5)?, pill] {
                for _ in 0..5 * rate {
                    let contacts = body.slide(&cubes, (Vec3::X * 3.0 - normal) / rate as f32)?;
                    assert_eq!(contacts.len(), 1);
                    assert_near(contacts[0].normal, normal, 1e-6);
                }
                assert_near(body.center(), start + Vec3::X * 15.0, 1e-5);
            }
        }
    }
    Ok(())
}

#[test]
fn flush_cubes_that_rounding_has_roughened_catch_nothing() -> Outcome {
    let turn = Quat::from_scaled_axis(vec3(0.3, 0.7, 0.2));
    let cube = |x| cuboid(vec3(x as f32, -1.0, -1.0), vec3(x as f32 + 1.0, 0.0, 0.0));
    let cubes = moved(&(0..20).flat_map(cube).collect::<Vec<_>>(), |corner| turn * corner);
    let mut ball = Body::sphere(turn * vec3(0.5, 0.5, -0.5), 0.5)?;
    for _ in 0..1200 {
        let contacts = ball.slide(&cubes, turn * vec3(3.0, -1.0, 0.0) / 240.0)?;
        assert_near(contacts[0].normal, turn * Vec3::Y, 2e-3);
    }
    assert_near(ball.center(), turn * vec3(15.5, 0.5, -0.5), 1e-3);
    Ok(())
}

#[test]
fn a_ball_fits_a_doorway_of_its_own_width() -> Outcome {
    let jamb = |z: f32| cuboid(vec3(2.0, -1.0, z), vec3(3.0, 1.0, z + 1.0));
    let mut ball = Body::sphere(vec3(0.0, 0.0, 0.5), 0.5)?;
    assert!(ball.slide(&[jamb(-1.0), jamb(1.0)].concat(), Vec3::X * 5.0)?.is_empty());
    assert_eq!(ball.center(), vec3(5.0, 0.0, 0.5));
    Ok(())
}

#[test]
fn no_speed_tunnels() -> Outcome {
    let sheet = Bvh::new(wall((3.0, -1.0), (3.0, 1.0)))?;
    for (radius, distance) in [(0.5, 10.0), (0.5, 1e6), (1e-4, 1e6), (1e-6, 1e3)] {
        let mut bullet = Body::sphere(Vec3::ZERO, radius)?;
        bullet.slide(&sheet, Vec3::X * distance)?;
        assert_near(bullet.center(), Vec3::X * (3.0 - radius), 1e-6);
    }
    Ok(())
}

#[test]
fn a_body_that_starts_inside_gets_out_the_short_way() -> Outcome {
    let floor = plane(0.0, 0.0);
    let cases = [
        (Body::sphere(Vec3::Y * 0.1, 0.5)?, floor.clone(), Vec3::Y * 0.5),
        (Body::sphere(Vec3::Y * -0.1, 0.5)?, floor.clone(), Vec3::Y * -0.5),
        (Body::sphere(Vec3::ZERO, 0.5)?, floor.clone(), Vec3::Y * 0.5),
        (Body::capsule(Vec3::Y * -0.3, Vec3::Y * 0.7, 0.5)?, floor.clone(), Vec3::Y),
        (
            Body::sphere(vec3(0.3, 0.2, 0.05), 0.5)?,
            [wedge(60.0), floor].concat(),
            vec3(1.0, 0.5, 0.0),
        ),
        (Body::sphere(vec3(4.0, 0.0, 0.1), 0.5)?, wedge(10.0), vec3(5.736_857, 0.0, 0.0)),
    ];
    for (mut body, obstacles, expected) in cases {
        assert!(!body.slide(&obstacles, Vec3::ZERO)?.is_empty());
        assert_near(body.center(), expected, 1e-4);
    }
    Ok(())
}

#[test]
fn a_squeezed_body_neither_shakes_nor_sticks_nor_pops_through() -> Outcome {
    let vice =
        [wall((-9.0, 0.2), (9.0, 0.2)), wall((-9.0, -0.2), (9.0, -0.2)), plane(0.0, 0.0)].concat();
    let mut ball = Body::sphere(vec3(0.0, 0.45, 0.05), 0.5)?;
    for (step, push) in [0.0, 0.1, -0.1, 9.0, -9.0, 0.0].into_iter().enumerate() {
        ball.slide(&vice, vec3(0.4, 0.0, push))?;
        assert_near(ball.center(), vec3(0.4 * (step + 1) as f32, 0.5, 0.05), 1e-4);
    }
    Ok(())
}

#[test]
fn nonsense_is_an_error_or_is_ignored() -> Outcome {
    for radius in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Body::sphere(Vec3::ZERO, radius).is_err());
    }
    assert!(Body::capsule(Vec3::ZERO, Vec3::NAN, 1.0).is_err());
    let mut ball = Body::sphere(Vec3::ZERO, 1.0)?;
    assert!(
        ball.slide(&plane(0.0, 0.0), Vec3::NAN).is_err() && ball.set_center(Vec3::NAN).is_err()
    );
    assert!(ball.sweep(&plane(0.0, 0.0), Vec3::INFINITY).is_err());
    ball.slide(&[[Vec3::X, Vec3::NAN, Vec3::Z], [Vec3::X, Vec3::INFINITY, Vec3::Z]], Vec3::X)?;
    assert_eq!(ball.center(), Vec3::X);

    // Triangles with no area are a wire and a pin.
    let wire = [vec3(5.0, 0.0, -1.0), vec3(5.0, 0.0, 0.5), vec3(5.0, 0.0, 1.0)];
    for needle in [wire, [Vec3::X * 5.0; 3]] {
        assert_eq!(ball.sweep(&Bvh::new([needle])?, Vec3::X * 6.0)?.map(|it| it.0), Some(0.5));
    }
    Ok(())
}

/// Throws a sphere and a capsule about in a cluttered room.
fn rattle(steps: usize) -> Outcome {
    let mut dice = Dice(7);
    let clutter = moved(&litter(&mut dice, 24, 3.0), |corner| corner * 1.2);
    let mut room = [cuboid(Vec3::splat(-4.0), Vec3::splat(4.0)), clutter].concat();
    room.extend(moved(&wedge(25.0), |corner| corner * 0.2 - Vec3::X * 3.5));
    let tree = Bvh::new(room.clone())?;
    for half in [Vec3::ZERO, vec3(0.1, 0.4, 0.0)] {
        let start = Vec3::splat(3.2);
        let mut body = Body::capsule(start - half, start + half, 0.3)?;
        let (mut motion, mut touches) = (Vec3::ZERO, 0);
        for step in 0..steps {
            if step % 8 == 0 {
                motion = dice.vector() * 10_f32.powf(5.0 * dice.unit() - 3.0);
            }
            touches += body.slide(&tree, motion)?.len();
            let center = body.center();
            let clearance = oracle::clearance(center - half, center + half, &room, 0.3);
            assert!(clearance > 0.3 - 1e-5, "step {step}: {clearance} from a face at {center}");
            assert!(center.abs().max_element() < 4.0, "step {step}: escaped to {center}");
        }
        assert!(touches > steps / 4);
    }
    Ok(())
}

#[test]
fn a_body_in_a_closed_room_never_penetrates_or_escapes() -> Outcome {
    rattle(20_000)
}

#[test]
#[ignore = "a million steps take half a minute"]
fn a_body_stays_in_its_room_for_a_million_steps() -> Outcome {
    rattle(1_000_000)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_sweep_stops_at_the_first_touch(
        triangle in prop::array::uniform3(point(2.0)),
        start in point(5.0), aim in point(2.0), half in point(1.0),
        is_sphere: bool, radius in 0.05_f32..1.0,
    ) {
        let (half, motion) = (if is_sphere { Vec3::ZERO } else { half }, (aim - start) * 1.5);
        let gap = |share: f64| {
            let center = start.as_dvec3() + motion.as_dvec3() * share;
            let along = |at: f64| center + half.as_dvec3() * (2.0 * at - 1.0);
            oracle::least(|at| oracle::point_distance(along(at), triangle)) - f64::from(radius)
        };
        prop_assume!(gap(0.0) > 0.0);
        match Body::capsule(start - half, start + half, radius)?.sweep(&[triangle], motion)? {
            None => prop_assert!(oracle::least(gap) > -2e-5),
            Some((share, contact)) => {
                let share = f64::from(share);
                prop_assert!(gap(share).abs() < 1e-5 && gap(share - 1e-3) > gap(share));
                prop_assert!(oracle::point_distance(contact.point.as_dvec3(), triangle) < 1e-5);
                let center = start + motion * share as f32;
                let on_axis = contact.point + contact.normal * radius;
                let axis = [center - half, center + half, center + half];
                prop_assert!(
                    oracle::point_distance(on_axis.as_dvec3(), axis)
                        .min(on_axis.distance(center).into())
                        < 1e-3
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_tree_stops_a_body_where_its_triangles_do(count in 1_usize..400, seed: u64) {
        let mut dice = Dice(seed);
        let shift = dice.vector() * 1000.0 * (seed % 2) as f32;
        let triangles = moved(&litter(&mut dice, count, 10.0), |corner| corner + shift);
        let tree = Bvh::new(triangles.clone())?;
        for round in 0..100 {
            let (center, half) = (shift + dice.vector() * 10.0, dice.vector() * (round % 2) as f32);
            let body = Body::capsule(center - half, center + half, 0.01 + dice.unit())?;
            let motion = dice.vector() * vec3(12.0, 12.0, (round % 3) as f32);
            let [plain, quick] = [body.sweep(&triangles, motion)?, body.sweep(&tree, motion)?];
            prop_assert_eq!(plain.map(|it| it.0), quick.map(|it| it.0));
        }
    }
}
