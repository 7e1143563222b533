//! Lit and shadowed pieces.

use proptest::prelude::*;
use trompe_core::glam::{Vec3, vec3};
use trompe_core::order::Eye;
use trompe_core::shadow;

use crate::{area, crossing, inset, normal, point, samples, seeded, triangle};

#[test]
fn a_run_of_walls_cuts_no_more_than_one_wall() {
    let wall = |z: f32, length: f32| {
        [
            vec3(0.0, 0.0, z),
            vec3(0.0, 1.0, z),
            vec3(0.0, 1.0, z + length),
            vec3(0.0, 0.0, z + length),
        ]
    };
    let floor =
        [vec3(0.0, 0.0, -9.0), vec3(0.0, 0.0, 19.0), vec3(9.0, 0.0, 19.0), vec3(9.0, 0.0, -9.0)];
    let sun = Eye::Looking(vec3(1.0, -1.0, 0.3));
    let run = shadow::split((0..10).map(|z| wall(z as f32, 1.0)), &floor, sun).unwrap();
    assert_eq!(run, shadow::split([wall(0.0, 10.0)], &floor, sun).unwrap());
    assert!(run.shadowed.len() == 1 && (area(&run.shadowed[0]) - 10.0).abs() < 1e-4);
}

#[test]
fn a_wall_takes_a_segment_from_what_is_seen_around_a_point() {
    let wall =
        [vec3(3.0, 0.0, -9.0), vec3(3.0, 2.0, -9.0), vec3(3.0, 2.0, 9.0), vec3(3.0, 0.0, 9.0)];
    let segment = 36.0 * (0.5_f64).acos() - 3.0 * 27_f64.sqrt();
    // On the floor, and in plan at the height of the eye.
    for height in [0.0, 1.0] {
        let seen: f64 = shadow::lit_around([wall], Vec3::Y, height, 6.0)
            .unwrap()
            .iter()
            .map(|piece| area(piece))
            .sum();
        assert!((seen / (36.0 * std::f64::consts::PI - segment) - 1.0).abs() < 0.003, "{seen}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn pieces_tile_the_receiver_and_agree_with_rays(
        casters in prop_oneof![prop::collection::vec(triangle(4.0), 0..8), prop::collection::vec(triangle(1.5), 50..90)],
        receiver in triangle(5.0),
        (light, is_sun) in (point(5.0), any::<bool>()),
    ) {
        let toward = |from: trompe_core::glam::DVec3| if is_sun { from + light.as_dvec3() * 1e3 } else { light.as_dvec3() };
        prop_assume!(crossing(&receiver, receiver[0].as_dvec3(), toward(receiver[0].as_dvec3())).is_some());
        let pieces = shadow::split(&casters, &receiver, if is_sun { Eye::Looking(-light) } else { Eye::At(light) }).unwrap();
        let all = || pieces.lit.iter().chain(&pieces.shadowed);
        prop_assert!((all().map(|piece| area(piece)).sum::<f64>() / area(&receiver) - 1.0).abs() < 1e-4);
        prop_assert!(all().all(|piece| normal(piece).dot(normal(&receiver)) > -1e-6));

        for sample in samples(receiver) {
            let holding = |list: &[Vec<Vec3>], least: f64| list.iter().filter(|piece| area(piece) > 1e-7 && inset(piece, sample) > least).count();
            prop_assert!(holding(&pieces.lit, 1e-4) + holding(&pieces.shadowed, 1e-4) <= 1);
            prop_assert!(holding(&pieces.lit, -1e-4) + holding(&pieces.shadowed, -1e-4) >= 1);

            // Positive if the caster is clearly in the way, and negative if it clearly is not.
            let length = sample.distance(toward(sample));
            let blocking = |caster: &[Vec3; 3]| {
                crossing(caster, sample, toward(sample)).map_or(0.0, |(share, inset)| inset.min(share.min(1.0 - share) * length))
            };
            let most = casters.iter().map(blocking).fold(-1.0, f64::max);
            if most.abs() > 0.02 {
                prop_assert!(holding(if most > 0.0 { &pieces.shadowed } else { &pieces.lit }, -1e-4) >= 1, "{}", sample);
            }
        }
    }
}
