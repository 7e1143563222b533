//! Cameras, projecting and clipping.

use std::f32::consts::FRAC_PI_2;

use proptest::prelude::*;
use trompe_core::Camera;
use trompe_core::canvas::Rect;
use trompe_core::glam::{Vec2, Vec3, vec2, vec3};

use crate::{area, inset, point, samples, seeded, triangle};

const SIZE: [u32; 2] = [960, 720];

fn camera() -> impl Strategy<Value = Camera> {
    (0..5, point(6.0), point(6.0), 0.3_f32..2.0).prop_filter_map(
        "no camera",
        |(kind, eye, target, amount)| match kind {
            0 => Camera::top_down(eye.with_y(0.5 + eye.y.abs()), 40.0 * amount).ok(),
            1 => Camera::orthographic(target, target - eye, 100.0 * amount).ok(),
            2 => Camera::orbit(target, 6.0, eye.x, eye.y, amount).ok(),
            3 => Some(
                Camera::perspective(eye, target, amount)
                    .ok()?
                    .with_viewport(Rect::new(500, 30, 300, 400)),
            ),
            _ => Camera::perspective(eye, target, amount)
                .and_then(|camera| camera.with_range(0.5, 7.0))
                .ok(),
        },
    )
}

#[test]
fn height_pushes_a_point_outward_from_the_top_down() {
    let projection = Camera::top_down(vec3(7.0, 12.0, 7.0), 64.0).unwrap().projection(SIZE);
    for (y, x) in [(0.0, 608.0), (3.0, 650.667), (-3.0, 582.4)] {
        assert!(projection.project(vec3(9.0, y, 7.0)).unwrap().abs_diff_eq(vec2(x, 360.0), 1e-3));
    }
    let tile = |y| {
        projection.project(vec3(8.0, y, 8.0)).unwrap()
            - projection.project(vec3(7.0, y, 7.0)).unwrap()
    };
    assert_eq!([0.0, 4.0, 8.0].map(tile), [64.0, 96.0, 192.0].map(Vec2::splat));
    assert_eq!([12.0, 13.0].map(|y| projection.project(vec3(9.0, y, 7.0))), [None; 2]);
}

#[test]
fn a_triangle_through_the_near_plane_clips_to_a_quad() {
    let camera =
        Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, 2.5).unwrap().with_range(0.1, 9.0).unwrap();
    let kept = camera.projection(SIZE).clip(&[
        vec3(-0.2, 0.0, -2.0),
        vec3(0.2, 0.0, -2.0),
        vec3(0.0, 0.1, 2.0),
    ]);
    let mut depths: Vec<i32> = kept.iter().map(|corner| (corner.z * -1e4).round() as i32).collect();
    depths.sort_unstable();
    assert_eq!(depths, [1000, 1000, 20_000, 20_000]);
}

#[test]
fn an_isometric_camera_shortens_all_axes_alike() {
    let projection = Camera::isometric(Vec3::ZERO, 100.0).unwrap().projection([0, 0]);
    let [x, y, z] = Vec3::AXES.map(|axis| projection.project(axis).unwrap());
    assert!(
        (x + y + z).length() < 1e-3
            && (x.length() - y.length()).abs() < 1e-3
            && x.x > 0.0
            && y.y < 0.0
    );
}

#[test]
fn a_camera_that_looks_straight_down_keeps_its_yaw() {
    let camera = Camera::first_person(Vec3::Y, FRAC_PI_2, -9.0, 1.0).unwrap();
    assert!(
        camera.forward().abs_diff_eq(Vec3::NEG_Y, 1e-6)
            && camera.right().abs_diff_eq(Vec3::NEG_X, 1e-6)
    );
}

#[test]
fn following_is_the_same_at_any_frame_rate_and_ends_on_the_target() {
    let (start, target) =
        (Camera::tilted(Vec3::ZERO, 9.0, 0.5, 1.0).unwrap(), vec3(4.0, 1.0, -3.0));
    let after_a_second = |rate: u16, lag: f32| {
        let mut camera = start;
        (0..rate).for_each(|_| camera.follow(target, lag, 1.0 / f32::from(rate)));
        camera
    };
    assert!(after_a_second(30, 0.4).eye().abs_diff_eq(after_a_second(240, 0.4).eye(), 1e-4));
    assert!(
        after_a_second(1, 0.0)
            .projection(SIZE)
            .project(target)
            .unwrap()
            .abs_diff_eq(vec2(480.0, 360.0), 1e-2)
    );
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn unproject_inverts_project(camera in camera(), point in point(6.0)) {
        let projection = camera.projection(SIZE);
        if let Some(pixel) = projection.project(point) {
            prop_assert!(projection.unproject(pixel, projection.depth(point)).abs_diff_eq(point, 1e-4));
            let (start, direction) = projection.sight(pixel);
            prop_assert!((point - start).reject_from(direction).length() < 1e-3 && (point - start).dot(direction) > -1e-3);
        }
    }

    #[test]
    fn panning_moves_the_ground_the_other_way(camera in camera()) {
        prop_assume!(camera.forward().y < -0.1);
        let (mut moved, ahead) = (camera, camera.eye() + camera.forward() * 3.0);
        moved.pan(vec2(0.1, 0.1));
        let [before, after] = [camera, moved].map(|camera| camera.projection(SIZE).project(ahead).unwrap());
        prop_assert!(after.cmplt(before).all() && moved.eye().y == camera.eye().y);
    }

    #[test]
    fn clipping_keeps_exactly_what_is_inside(camera in camera(), corners in triangle(6.0)) {
        let camera = camera.with_range(0.5, 7.0).unwrap();
        let (projection, kept) = (camera.projection(SIZE), camera.projection(SIZE).clip(&corners));
        let Rect { x, y, width, height } = projection.area();
        // How far inside the picture and the range of depths a point is, in pixels or hundredths.
        let margin = |point: Vec3| {
            let depth = projection.depth(point);
            let pixel = projection.project(point).unwrap_or(vec2(x as f32 + 9.0, y as f32 + 9.0)) - vec2(x as f32, y as f32);
            pixel.min(vec2(width as f32, height as f32) - pixel).min_element().min((depth - 0.5).min(7.0 - depth) * 100.0)
        };
        prop_assert!(kept.iter().all(|&corner| margin(corner + camera.forward() * 1e-5) > -0.1));
        for sample in samples(corners).filter(|sample| margin(sample.as_vec3()).abs() > 0.1) {
            let is_kept = !kept.is_empty() && area(&kept) > 0.0 && inset(&kept, sample) > 0.0;
            prop_assert_eq!(is_kept, margin(sample.as_vec3()) > 0.0);
        }
    }
}
