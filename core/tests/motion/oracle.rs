//! Slow, plain answers that share no code with the library.

use trompe_core::glam::{DMat2, DMat3, DVec2, DVec3, Vec3};

/// The distance, u and v at which a line meets a triangle's plane, by solving for them.
pub fn solve_ray(origin: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    DMat3::from_cols(-direction.as_dvec3(), b - a, c - a).inverse() * (origin.as_dvec3() - a)
}

pub fn point_distance(point: DVec3, triangle: [Vec3; 3]) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    let (e, f) = (b - a, c - a);
    let gram = DMat2::from_cols_array(&[e.dot(e), e.dot(f), e.dot(f), f.dot(f)]);
    let uv = gram.inverse() * DVec2::new(e.dot(point - a), f.dot(point - a));
    let inside =
        (uv.x >= 0.0 && uv.y >= 0.0 && uv.x + uv.y <= 1.0).then(|| a + e * uv.x + f * uv.y);
    let on_edge = |(p, q): (DVec3, DVec3)| {
        p.lerp(q, ((point - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0))
    };
    let candidates = [(a, b), (b, c), (c, a)].map(on_edge).into_iter().chain(inside);
    candidates.map(|near| near.distance(point)).fold(f64::INFINITY, f64::min)
}

/// The least value of a convex function between 0 and 1.
pub fn least(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        let (middle, nudge) = ((low + high) / 2.0, 1e-9);
        *if function(middle - nudge) < function(middle + nudge) { &mut high } else { &mut low } =
            middle;
    }
    function(low)
}

/// How far the line from `a` to `b` is from the nearest triangle, if that is under `within`.
pub fn clearance(a: Vec3, b: Vec3, triangles: &[[Vec3; 3]], within: f32) -> f32 {
    let (a, b) = (a.as_dvec3(), b.as_dvec3());
    let distance = |&triangle: &[Vec3; 3]| match point_distance(a, triangle) {
        from_a if a == b || from_a > a.distance(b) + f64::from(within) => from_a,
        _ => least(|share| point_distance(a.lerp(b, share), triangle)),
    };
    triangles.iter().map(distance).fold(f64::INFINITY, f64::min) as f32
}
