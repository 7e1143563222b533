//! The shape of a polygon on the screen.

use glam::Vec2;

use crate::canvas::Vertex;

/// How far an opaque polygon is grown, in pixels.
///
/// Cutting leaves corners in the middle of a neighbour's edge, and rounding can open a crack there.
/// Two neighbours then overlap by more than a canvas with 8 bits of subpixel can round. More would
/// show wherever a translucent layer has to line up with an opaque one.
pub(super) const GROWTH: f32 = 1.0 / 256.0;

/// How far rounding may have moved a corner in space, in units. Close to the eye, that is the
/// larger.
pub(super) const BLUR: f32 = 2e-6;

/// The most that it adds to the growth, in pixels.
pub(super) const MOST_BLUR: f32 = 0.03;

/// A floor under the divisor of a mitre, which keeps the tip of a sliver from shooting out.
pub(super) const LEAST_MITRE: f32 = 0.0122;

/// Twice the signed area of a polygon, by whichever of a vertex's points `point` picks.
#[inline]
pub(super) fn doubled_area(polygon: &[Vertex], point: impl Fn(&Vertex) -> [f32; 2]) -> f32 {
    let spoke = |vertex| Vec2::from(point(vertex)) - Vec2::from(point(&polygon[0]));
    polygon[1..].windows(2).map(|pair| spoke(&pair[0]).perp_dot(spoke(&pair[1]))).sum()
}

/// Moves each edge of a convex polygon outward. `area` is signed as by [`doubled_area`], and a
/// unit at depth 1 is `focal` pixels long.
#[inline]
pub(super) fn grow(polygon: &mut [Vertex], area: f32, focal: f32) {
    let inward = |from: [f32; 2], to: [f32; 2]| {
        let edge = Vec2::from(to) - Vec2::from(from);
        // An edge so short that its direction is noise gets next to no say.
        edge.perp() / (edge.length_squared() + 1e-6).sqrt()
    };
    let first = polygon[0].position;
    // A face seen edge on has only rounding for a width, and must not grow into a line.
    let spokes = polygon.iter().map(|to| Vec2::from(first).distance_squared(to.position.into()));
    let length = spokes.fold(0.0, |longest, spoke| if spoke > longest { spoke } else { longest });
    if area * area < length * (GROWTH * GROWTH / 4.0) {
        return;
    }
    let closing = inward(polygon[polygon.len() - 1].position, first);
    let mut before = closing;
    for index in 0..polygon.len() {
        let at = polygon[index].position;
        let step = (GROWTH + (BLUR * focal * polygon[index].inv_w).min(MOST_BLUR)).copysign(area);
        let after = polygon.get(index + 1).map_or(closing, |next| inward(at, next.position));
        let mitre = (before + after) * (step / (1.0 + before.dot(after)).max(LEAST_MITRE));
        polygon[index].position = (Vec2::from(at) - mitre).into();
        before = after;
    }
}

/// Turns a polygon with no area into a band `width` pixels wide between its two ends.
pub(super) fn stroke(polygon: &mut Vec<Vertex>, width: f32) {
    let farthest_from = |start: Vertex| {
        let gap = |end: &&Vertex| Vec2::from(end.position).distance_squared(start.position.into());
        *polygon.iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(&start)
    };
    let a = farthest_from(polygon[0]);
    let b = farthest_from(a);
    let along = (Vec2::from(b.position) - Vec2::from(a.position)).normalize_or_zero();
    let beside = |end: Vertex, side: f32| Vertex {
        position: (Vec2::from(end.position) + along.perp() * (side * width)).into(),
        ..end
    };
    polygon.clear();
    polygon.extend([beside(a, -0.5), beside(b, -0.5), beside(b, 0.5), beside(a, 0.5)]);
}
