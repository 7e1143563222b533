//! The character, on ground that moves.

use std::f32::consts::FRAC_PI_2;

use trompe_core::glam::{Affine3A, Quat, Vec3, vec3};
use trompe_core::ray::Bvh;
use trompe_core::slide::{Body, Mover, Obstacles, Probe};

use crate::movers::{grounded, person};
use crate::shapes::{Triangles, cuboid, litter, moved, wall};
use crate::{Dice, Outcome, RATES, assert_near};

struct Lift {
    deck: Bvh,
    placement: Affine3A,
    building: Triangles,
}

impl Obstacles for Lift {
    fn offer_faces(&self, probe: &mut Probe) {
        self.building.offer_faces(probe);
        probe.offer_part(7, self.placement, &self.deck);
    }

    fn placement(&self, id: u64) -> Option<Affine3A> {
        (id == 7).then_some(self.placement)
    }
}

/// A lift whose deck is at y = 0, and someone standing on it at x = 1.
fn boarded(building: Triangles) -> (Lift, Mover) {
    let deck = Bvh::new(cuboid(vec3(-3.0, -0.1, -3.0), vec3(3.0, 0.0, 3.0))).unwrap();
    let (lift, mut rider) =
        (Lift { deck, placement: Affine3A::IDENTITY, building }, person(Vec3::X));
    rider.step(&lift, Vec3::ZERO, 0.01).unwrap();
    (lift, rider)
}

#[test]
fn it_stays_on_a_lift_at_a_constant_gap() -> Outcome {
    for velocity in [Vec3::Y * 2.0, Vec3::Y * -2.0, Vec3::Y * 40.0, vec3(5.0, -40.0, 1.0)] {
        for rate in RATES {
            let (mut lift, mut rider) = boarded(Vec::new());
            for frame in 1..=2 * rate {
                // There and back, so that it also reverses at once.
                let deck = velocity * frame.min(2 * rate - frame) as f32 / rate as f32;
                lift.placement = Affine3A::from_translation(deck);
                rider.step(&lift, Vec3::ZERO, 1.0 / rate as f32)?;
                assert_eq!(rider.ground().and_then(|ground| ground.part), Some(7));
                assert_near(rider.position(), deck + Vec3::X, 1e-5);
            }
        }
    }
    Ok(())
}

#[test]
fn a_turntable_carries_it_round() -> Outcome {
    let (mut lift, mut rider) = boarded(Vec::new());
    for frame in 1..=60 {
        lift.placement = Affine3A::from_rotation_y(FRAC_PI_2 * frame as f32 / 60.0);
        rider.step(&lift, Vec3::ZERO, 1.0 / 60.0)?;
    }
    assert_near(rider.position(), Vec3::NEG_Z, 1e-5);
    Ok(())
}

#[test]
fn a_jump_keeps_the_speed_of_the_platform() -> Outcome {
    let (mut lift, mut rider) = boarded(Vec::new());
    for frame in 1..=120 {
        assert!(frame != 10 || rider.jump(4.0));
        lift.placement = Affine3A::from_translation(vec3(5.0, 2.0, 0.0) * frame as f32 / 60.0);
        rider.step(&lift, Vec3::ZERO, 1.0 / 60.0)?;
        assert!(frame != 40 || !rider.is_grounded());
    }
    grounded(&rider);
    assert_near(rider.position(), vec3(11.0, 4.0, 0.0), 0.1);
    Ok(())
}

#[test]
fn a_platform_does_not_carry_it_through_a_wall() -> Outcome {
    let (mut lift, mut rider) = boarded(wall((2.0, -9.0), (2.0, 9.0)));
    for frame in 1..=60 {
        lift.placement = Affine3A::from_translation(Vec3::X * frame as f32 / 20.0);
        rider.step(&lift, Vec3::ZERO, 1.0 / 60.0)?;
    }
    assert_near(rider.position(), Vec3::X * 1.7, 1e-5);
    Ok(())
}

#[test]
fn a_moving_wall_pushes_it() -> Outcome {
    let floor = cuboid(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
    let (mut door, mut mover) = boarded(floor);
    door.deck = Bvh::new(wall((0.0, -1.0), (0.0, 1.0)))?;
    mover.set_position(Vec3::X)?;
    for frame in 1..=60 {
        door.placement = Affine3A::from_translation(Vec3::X * frame as f32 / 20.0);
        mover.step(&door, Vec3::ZERO, 1.0 / 60.0)?;
    }
    assert_near(mover.position(), Vec3::X * 3.3, 1e-5);
    Ok(())
}

#[test]
fn a_part_stops_a_body_where_its_placed_triangles_do() -> Outcome {
    let mut dice = Dice(11);
    for _ in 0..100 {
        let triangles = litter(&mut dice, 60, 2.0);
        let (scale, turn) = (dice.vector() * 3.0, Quat::from_scaled_axis(dice.vector() * 2.0));
        let placement = Affine3A::from_scale_rotation_translation(scale, turn, dice.vector());
        let placed = moved(&triangles, |corner| placement.transform_point3(corner));
        let part = Lift { deck: Bvh::new(triangles)?, placement, building: Vec::new() };
        for _ in 0..30 {
            let start = dice.vector().normalize() * 25.0;
            let body = Body::capsule(start, start + dice.vector(), 0.05 + dice.unit())?;
            let motion = dice.vector() * 3.0 - start;
            let [plain, quick] = [body.sweep(&placed, motion)?, body.sweep(&part, motion)?];
            let [plain, quick] = [plain, quick].map(|stop| stop.map_or(1.0, |it| it.0));
            assert!((plain - quick).abs() < 1e-5, "{plain} and {quick}");
        }
    }
    Ok(())
}
