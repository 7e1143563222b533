//! A sphere on a tilting plane.

use trompe_core::glam::{Vec3, vec3};
use trompe_core::slide::Ball;

use crate::shapes::{Triangles, plane};
use crate::{Outcome, RATES, assert_near};

/// A ball of radius 2 that touches `plane(slope, 0)` at the origin.
fn ball_on(slope: f32) -> Result<Ball, trompe_core::Error> {
    Ball::new(vec3(-slope, 1.0, 0.0).normalize() * 2.0, 2.0)
}

/// The time until `done`, at a frame rate.
fn time_until(ball: &mut Ball, ground: &Triangles, rate: u32, done: impl Fn(&Ball) -> bool) -> f32 {
    let is_done = |_: &u32| {
        ball.step(ground, Vec3::ZERO, 1.0 / rate as f32).unwrap();
        done(ball)
    };
    (1..10 * rate).find(is_done).expect("it never happens") as f32 / rate as f32
}

#[test]
fn it_rests_a_radius_from_the_plane_and_not_a_radius_above_it() -> Outcome {
    for (slope, clearance) in [(0.25, 2.061_553), (1.0, 2.828_427)] {
        let mut ball = Ball::new(Vec3::Y * 5.0, 2.0)?.with_speeds(0.0, 9.81)?;
        ball.step(&plane(slope, 0.0), Vec3::ZERO, 1.0)?;
        assert_near(ball.center(), Vec3::Y * clearance, 2e-6);
    }
    let mut ball = Ball::new(vec3(-0.485_071, 1.940_285, 0.0), 2.0)?.with_speeds(0.0, 9.81)?;
    ball.step(&plane(0.25, 0.0), Vec3::ZERO, 1.0)?;
    assert_near(ball.ground().unwrap().point, Vec3::ZERO, 1e-5);
    Ok(())
}

#[test]
fn half_a_second_of_sliding_ends_in_one_place_at_any_step_size() -> Outcome {
    for steps in [1, 2, 15, 30, 120, 500] {
        let mut ball = ball_on(0.25)?;
        (0..steps)
            .try_for_each(|_| ball.step(&plane(0.25, 0.0), Vec3::ZERO, 0.5 / steps as f32))?;
        let contact = ball.center() - ball.ground().unwrap().normal * 2.0;
        assert_near(contact, vec3(-7.058_824, -1.764_706, 0.0), 2e-6);
    }
    Ok(())
}

#[test]
fn it_leaves_a_ten_degree_plane_after_the_same_time_at_any_rate() -> Outcome {
    let tilt = 10_f32.to_radians();
    let expected = 20.0 / (60.0 * tilt.sin() * tilt.cos());
    for rate in RATES {
        let is_at_edge = |ball: &Ball| ball.ground().is_none_or(|ground| ground.point.x < -19.999);
        let time = time_until(&mut ball_on(tilt.tan())?, &plane(tilt.tan(), 0.0), rate, is_at_edge);
        assert!((time - expected).abs() < 1.1 / rate as f32, "{time} s at {rate} Hz");
    }
    Ok(())
}

#[test]
fn walking_has_one_speed_and_adds_to_sliding() -> Outcome {
    for (milliseconds, slope) in [(1, 0.0), (16, 0.0), (33, 0.0), (1, 0.25), (33, 0.25)] {
        let (mut ball, steps) = (ball_on(slope)?, 528 / milliseconds);
        let start = ball.center();
        for _ in 0..steps {
            ball.step(&plane(slope, 0.0), vec3(3.6, 0.0, 1.0), milliseconds as f32 / 1000.0)?;
        }
        let along = 3.6 - 60.0 * slope / (1.0 + slope * slope);
        assert_near(ball.center() - start, vec3(along, along * slope, 1.0) * 0.528, 1e-4);
    }
    Ok(())
}

#[test]
fn no_time_moves_nothing_and_nonsense_is_refused() -> Outcome {
    let mut ball = Ball::new(Vec3::Y, 2.0)?;
    ball.step(&plane(0.3, 0.0), Vec3::X, 0.0)?;
    for (velocity, dt) in [(Vec3::NAN, 0.1), (Vec3::X, f32::NAN), (Vec3::X, -0.1)] {
        assert!(ball.step(&plane(0.3, 0.0), velocity, dt).is_err());
    }
    assert_eq!(ball.center(), Vec3::Y);
    assert!(Ball::new(Vec3::Y, 0.0).is_err() && ball.with_inertia(f32::NAN).is_err());
    Ok(())
}

#[test]
fn a_respawned_ball_falls_all_the_way() -> Outcome {
    let ball = Ball::new(Vec3::Y * 22.0, 2.0)?;
    for (mut ball, expected) in [(ball.clone(), 2.039), (ball.with_inertia(9.81)?, 2.019)] {
        let time = time_until(&mut ball, &plane(0.0, 0.0), 4000, |ball| ball.ground().is_some());
        assert!((time - expected).abs() < 0.0005, "{time} s");
    }
    Ok(())
}

#[test]
fn a_ball_under_the_plane_keeps_falling() -> Outcome {
    let mut ball = Ball::new(Vec3::Y * -2.5, 2.0)?;
    ball.step(&plane(0.0, 0.0), Vec3::ZERO, 1.0)?;
    assert_near(ball.center(), Vec3::Y * -12.31, 1e-5);
    Ok(())
}

#[test]
fn a_ball_walked_off_the_edge_rolls_round_it_and_never_comes_back() -> Outcome {
    for rate in RATES {
        let mut ball = Ball::new(vec3(19.0, 2.0, 3.0), 2.0)?;
        for _ in 0..2 * rate {
            let before = ball.center();
            ball.step(&plane(0.0, 0.0), Vec3::X * 3.6, 1.0 / rate as f32)?;
            let now = ball.center();
            assert!(now.x > before.x && now.y <= before.y + 1e-5, "{before} to {now}");
            assert!(now.distance(vec3(20.0, 0.0, 3.0)) > 1.9999);
        }
        assert!(ball.center().y < -10.0 && ball.ground().is_none());
    }
    Ok(())
}

#[test]
fn with_inertia_it_accelerates_down_the_slope() -> Outcome {
    for rate in RATES {
        let mut ball = ball_on(0.25)?.with_inertia(9.81)?;
        let start = ball.center();
        (0..2 * rate)
            .try_for_each(|_| ball.step(&plane(0.25, 0.0), Vec3::ZERO, 1.0 / rate as f32))?;
        assert_near(ball.center() - start, vec3(-0.235_294, -0.058_824, 0.0) * 9.81 * 2.0, 1e-3);
    }
    Ok(())
}

#[test]
fn it_stays_on_a_plane_that_tilts_under_it() -> Outcome {
    for (rate, x) in RATES.into_iter().flat_map(|rate| [(rate, 15.0), (rate, -15.0)]) {
        let mut ball = Ball::new(vec3(x, 2.0, 0.0), 2.0)?;
        ball.step(&plane(0.0, 0.0), Vec3::ZERO, 0.01)?;
        for frame in 1..=rate / 2 {
            let slope = 0.18 * frame as f32 / rate as f32;
            ball.step(&plane(slope, 0.0), Vec3::ZERO, 1.0 / rate as f32)?;
            let height = ball.center().dot(vec3(-slope, 1.0, 0.0).normalize());
            assert!(ball.ground().is_some() && (height - 2.0).abs() < 1e-4);
        }
    }
    Ok(())
}
