//! Slide vectors.

use proptest::prelude::*;
use trompe_core::glam::{Vec3, vec3};
use trompe_core::slide::{along_crease, along_plane, in_corner};

use crate::{assert_near, point, seeded};

#[test]
fn gravity_along_a_plane_is_as_long_as_the_sine_of_its_tilt() {
    let normal = vec3(-0.25, 1.0, 0.0).normalize();
    assert_near(normal, vec3(-0.242_536, 0.970_143, 0.0), 1e-6);
    assert_near(along_plane(Vec3::NEG_Y, normal), vec3(-0.235_294, -0.058_824, 0.0), 1e-6);
    assert!((along_plane(Vec3::NEG_Y, normal).length() - 0.25_f32.atan().sin()).abs() < 1e-6);
}

#[test]
fn parallel_and_missing_planes() {
    let motion = vec3(1.0, -2.0, 3.0);
    assert_eq!(along_crease(motion, Vec3::X, Vec3::Y), vec3(0.0, 0.0, 3.0));
    assert_eq!(along_crease(motion, Vec3::Y, Vec3::NEG_Y), vec3(1.0, 0.0, 3.0));
    assert_eq!(along_crease(motion, Vec3::ZERO, Vec3::Y), vec3(1.0, 0.0, 3.0));
    assert_eq!(along_plane(motion, Vec3::NAN), motion);
    assert_eq!(in_corner(motion, &[Vec3::ZERO, Vec3::NAN, Vec3::X]), motion);
    assert_eq!(in_corner(motion, &[Vec3::Y, Vec3::NEG_Y, Vec3::Y]), vec3(1.0, 0.0, 3.0));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_slide_lies_in_its_planes_and_never_lengthens(
        motion in point(9.0), a in point(2.0), b in point(2.0),
    ) {
        for (slide, planes) in
            [(along_plane(motion, a), [a, a]), (along_crease(motion, a, b), [a, b])]
        {
            prop_assert!(planes.iter().all(|normal| normal.dot(slide).abs() < 1e-5));
            prop_assert!(slide.length() <= motion.length() + 1e-6);
            prop_assert!((motion - slide).dot(slide).abs() < 1e-4);
        }
    }

    #[test]
    fn a_corner_leaves_the_nearest_motion_that_enters_no_plane(
        motion in point(9.0),
        normals in prop::collection::vec(point(1.0), 0..6),
        rivals in prop::collection::vec(point(1.0), 40),
    ) {
        let slide = in_corner(motion, &normals);
        prop_assert!(normals.iter().all(|normal| normal.dot(slide) > -1e-5));
        prop_assert!(slide.length() <= motion.length() + 1e-6);
        for rival in rivals.into_iter().map(|nudge| slide + nudge) {
            let is_free = normals.iter().all(|normal| normal.dot(rival) >= 0.0);
            prop_assert!(!is_free || rival.distance(motion) > slide.distance(motion) - 1e-5);
        }
    }
}
