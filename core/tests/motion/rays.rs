//! Rays against plain shapes and trees.

use proptest::prelude::*;
use trompe_core::glam::{Quat, Vec3, vec3};
use trompe_core::ray::{Bvh, Ray, TriangleHit};

use crate::shapes::{litter, moved, plane, potato, quad};
use crate::{Dice, Outcome, assert_near, oracle, point, seeded};

const HALF_PLANE: [Vec3; 3] =
    [vec3(-20.0, 0.0, -20.0), vec3(20.0, 0.0, -20.0), vec3(20.0, 0.0, 20.0)];

fn brute_force(ray: &Ray, triangles: &[[Vec3; 3]]) -> Option<(usize, TriangleHit)> {
    let hits = triangles.iter().enumerate().rev();
    let hits = hits.filter_map(|(index, &triangle)| Some((index, ray.hit_triangle(triangle)?)));
    hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
}

#[test]
fn a_hit_has_a_distance_and_barycentrics_from_either_side() -> Outcome {
    for up in [1.0, -1.0] {
        let hit = Ray::new(vec3(5.0, 10.0 * up, -10.0), Vec3::NEG_Y * up)?.hit_triangle(HALF_PLANE);
        let hit = hit.map(|hit| (hit.distance, hit.u, hit.v, hit.normal));
        assert_eq!(hit, Some((10.0, 0.375, 0.25, Vec3::Y * up)));
    }
    assert_eq!(Ray::new(vec3(5.0, -5.0, -10.0), Vec3::NEG_Y)?.hit_triangle(HALF_PLANE), None);
    assert_eq!(Ray::new(vec3(-30.0, 0.0, -10.0), Vec3::X)?.hit_triangle(HALF_PLANE), None);
    Ok(())
}

#[test]
fn triangles_of_any_size_are_hit() -> Outcome {
    for scale in [1e-30, 1e-20, 1e-6, 0.005, 1.0, 1e6, 1e20, 1e30] {
        let triangle = [Vec3::ZERO, Vec3::X, Vec3::Z].map(|corner| corner * scale);
        let tree =
            Bvh::new((0..9).map(|level| triangle.map(|it| it - Vec3::Y * scale * level as f32)))?;
        let aim = |x: f32| Ray::between(vec3(0.0, 2.0, 0.0) * scale, vec3(x, 0.0, 0.5) * scale);
        let hit = aim(0.25)?.with_reach(f32::INFINITY).hit_triangle(triangle).unwrap();
        assert_near(vec3(hit.distance / scale, hit.u, hit.v), vec3(2.076_656, 0.25, 0.5), 1e-5);
        assert_eq!(tree.cast(&aim(0.25)?.with_reach(f32::INFINITY)), Some((0, hit)));
        assert_eq!(tree.cast(&aim(0.51)?.with_reach(f32::INFINITY)), None);
    }
    Ok(())
}

#[test]
fn all_999_rays_through_a_shared_diagonal_hit() -> Outcome {
    let floor = quad([Vec3::ZERO, vec3(3.0, 0.0, 0.0), vec3(3.0, 0.0, 7.0), vec3(0.0, 0.0, 7.0)]);
    let (tree, eye) = (Bvh::new(floor.clone())?, vec3(1.0, 5.0, 2.0));
    for step in 1..1000 {
        let ray = Ray::new(eye, vec3(3.0, 0.0, 7.0) * (step as f32 / 1000.0) - eye)?;
        assert!(brute_force(&ray, &floor).is_some() && tree.blocks(&ray), "ray {step}");
    }
    Ok(())
}

#[test]
fn oblique_rays_at_the_diagonal_of_a_tilted_plane_hit() -> Outcome {
    let (ground, mut dice) = (plane(0.25, -0.4), Dice(1));
    for _ in 0..20_000 {
        let along = dice.unit() * 38.0 - 19.0;
        let eye = dice.vector() * vec3(40.0, 2.0, 40.0) + Vec3::Y * 30.0;
        let ray = Ray::new(eye, vec3(along, -0.15 * along, along) - eye)?;
        assert!(brute_force(&ray, &ground).is_some(), "{ray:?}");
    }
    Ok(())
}

#[test]
fn planes_boxes_and_spheres() -> Outcome {
    let ray = Ray::new(vec3(0.0, 1.0, 0.0), Vec3::X)?;
    assert_eq!(ray.hit_plane(vec3(3.0, 0.0, 0.0), vec3(2.0, 2.0, 0.0)), Some(2.0));
    assert_eq!(ray.hit_plane(vec3(-3.0, 0.0, 0.0), Vec3::X), None);
    assert_eq!(ray.hit_plane(vec3(0.0, 2.0, 0.0), Vec3::Y), None);
    assert_eq!(ray.hit_plane(Vec3::Y, Vec3::Y), None);

    assert_eq!(ray.hit_box(vec3(2.0, 0.0, 0.0), vec3(3.0, 1.0, 1.0)), Some(2.0), "along an edge");
    assert_eq!(ray.hit_box(vec3(2.0, 0.0, 0.1), vec3(3.0, 1.0, 1.0)), None);
    assert_eq!(ray.hit_box(Vec3::splat(-2.0), Vec3::splat(2.0)), Some(0.0));
    assert_eq!(ray.hit_box(vec3(-3.0, 0.0, -1.0), vec3(-2.0, 2.0, 1.0)), None);

    assert_eq!(ray.hit_sphere(vec3(10.0, 4.0, 0.0), 5.0), Some(6.0));
    assert_eq!(ray.hit_sphere(vec3(-1.0, 1.0, 0.0), 2.0), Some(0.0));
    assert_eq!(ray.hit_sphere(vec3(-3.0, 1.0, 0.0), 2.0), None);
    assert_eq!(ray.hit_sphere(vec3(1e6, 1.0, 0.0009), 0.001), Some(1e6));
    assert_eq!(ray.hit_sphere(vec3(1e6, 1.0, 0.0011), 0.001), None);
    Ok(())
}

#[test]
fn nonsense_is_an_error_or_a_miss() -> Outcome {
    for (origin, direction) in
        [(Vec3::ZERO, Vec3::ZERO), (Vec3::NAN, Vec3::X), (Vec3::X, Vec3::INFINITY)]
    {
        assert!(Ray::new(origin, direction).is_err());
    }
    assert!(Ray::between(Vec3::X, Vec3::X).is_err());
    assert!(Bvh::new([[Vec3::X, Vec3::NAN, Vec3::Z]]).is_err());

    let ray = Ray::new(vec3(5.0, 1.0, -10.0), Vec3::NEG_Y)?;
    let tree = Bvh::new([HALF_PLANE; 9])?;
    for reach in [f32::NAN, -1.0, 0.5] {
        assert_eq!(tree.cast(&ray.with_reach(reach)), None);
    }
    assert_eq!(ray.hit_triangle([HALF_PLANE[0], HALF_PLANE[1], Vec3::NAN]), None);
    assert_eq!(ray.hit_triangle([ray.at(1.0); 3]), None);
    assert_eq!(ray.hit_plane(Vec3::ZERO, Vec3::ZERO), None);
    assert_eq!(ray.hit_box(Vec3::NAN, Vec3::splat(99.0)), None);
    for radius in [0.0, -1.0, f32::NAN] {
        assert_eq!(ray.hit_sphere(ray.at(1.0), radius), None);
    }
    assert_eq!(ray.hit_sphere(Vec3::NAN, 1.0), None);
    assert_eq!((Bvh::new([])?.cast(&ray), Bvh::new([])?.bounds()), (None, None));
    Ok(())
}

#[test]
fn trees_of_piled_up_or_ever_larger_triangles_stay_right() -> Outcome {
    let square = quad([Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 1.0), Vec3::Z]);
    let growing = |step| {
        let size = 1.06_f32.powi(step) * 1e-18;
        square[0].map(|corner| (corner - vec3(0.1, 1.0, 0.0)) * size)
    };
    for triangles in [vec![square[0]; 5000], (0..1400).map(growing).collect()] {
        let tree = Bvh::new(triangles.clone())?;
        for direction in [vec3(0.6, -1.0, 0.2), vec3(-0.6, 1.0, -0.2)] {
            let ray = Ray::new(direction * -1e-18, direction)?;
            assert_eq!(tree.cast(&ray), brute_force(&ray, &triangles));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_planted_hit_is_found(
        triangle in prop::array::uniform3(point(5.0)), origin in point(20.0), seed: u64,
    ) {
        let mut dice = Dice(seed);
        for _ in 0..50 {
            let [a, b, c] = triangle;
            let ray =
                Ray::new(origin, a + (b - a) * dice.vector().x + (c - a) * dice.unit() - origin)?;
            let exact = oracle::solve_ray(origin, ray.direction(), triangle).as_vec3();
            let inset = exact.y.min(exact.z).min(1.0 - exact.y - exact.z);
            match ray.hit_triangle(triangle) {
                Some(hit) => assert_near(vec3(hit.distance, hit.u, hit.v), exact, 2e-3),
                None => prop_assert!(inset < 1e-4),
            }
            prop_assert!(inset > -1e-4 || ray.hit_triangle(triangle).is_none());
        }
    }

    #[test]
    fn a_tree_agrees_with_brute_force(count in 1_usize..600, seed: u64) {
        let mut dice = Dice(seed);
        let triangles = litter(&mut dice, count, 10.0);
        let tree = Bvh::new(triangles.clone())?;
        for round in 0..200 {
            let origin = dice.vector() * 12.0;
            let direction = match round % 3 {
                0 => dice.vector(),
                1 => triangles[round % count][round % 2] - origin,
                _ => Vec3::AXES[round / 3 % 3] * dice.vector().x,
            };
            let ray = Ray::new(origin, direction)?.with_reach(dice.unit() * 60.0);
            let expected = brute_force(&ray, &triangles);
            prop_assert_eq!((tree.cast(&ray), tree.blocks(&ray)), (expected, expected.is_some()));
        }
    }

    #[test]
    fn no_ray_leaves_a_closed_mesh(exponent in -12..12, shift in point(300.0), seed: u64) {
        let (mut dice, scale) = (Dice(seed), 10_f32.powi(exponent));
        let turn =
            if seed % 2 == 0 { Quat::IDENTITY } else { Quat::from_scaled_axis(dice.vector()) };
        let shell = moved(&potato(&mut dice, 12, 8), |corner| (turn * corner + shift) * scale);
        let tree = Bvh::new(shell.clone())?;
        for (index, &[a, b, _]) in shell.iter().enumerate() {
            let inside = (shift + dice.vector() * 0.3 * (index % 2) as f32) * scale;
            for target in [a, a.midpoint(b), a.lerp(b, dice.unit())] {
                prop_assert!(tree.cast(&Ray::new(inside, target - inside)?).is_some());
            }
        }
    }
}
