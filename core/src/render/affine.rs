//! Perspective on a canvas that has none.
//!
//! Halve the worst edge until none is bad. The verdict on an edge depends on its ends alone, so two
//! triangles that share it cut it at the same points.

use glam::{Vec2, Vec4};

use crate::Color;
use crate::canvas::Vertex;

/// How far a texel may land from its place along an edge, in pixels. Inside a triangle it can be a
/// third more.
const TOLERANCE: f32 = 0.35;

/// Ends the halving of an edge that starts a hair from the eye.
const MAX_DEPTH: u32 = 24;

/// Adds `triangle`, or its parts, to `triangles`, and their new corners to `vertices`.
pub(super) fn subdivide(
    triangle: [u32; 3],
    vertices: &mut Vec<Vertex>,
    triangles: &mut Vec<[u32; 3]>,
) {
    halve(triangle, MAX_DEPTH, vertices, triangles);
}

fn halve(corners: [u32; 3], depth: u32, vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
    let edge = |from: usize| [from, (from + 1) % 3].map(|end| &vertices[corners[end] as usize]);
    let errors = glam::Vec3::from_array([0, 1, 2].map(|from| slip(edge(from))));
    if depth == 0 || errors.max_element() <= TOLERANCE {
        return triangles.push(corners);
    }
    let worst = errors.max_position();
    let [a, b, apex] = [0, 1, 2].map(|step| corners[(worst + step) % 3]);
    let middle = vertices.len() as u32;
    vertices.push(midpoint(edge(worst)));
    halve([a, middle, apex], depth - 1, vertices, triangles);
    halve([middle, b, apex], depth - 1, vertices, triangles);
}

/// The farthest that affine mapping puts any point of an edge from its true place.
fn slip([a, b]: [&Vertex; 2]) -> f32 {
    let (root_a, root_b) = (a.inv_w.sqrt(), b.inv_w.sqrt());
    Vec2::from(a.position).distance(b.position.into()) * (root_a - root_b).abs() / (root_a + root_b)
}

/// The point halfway across the screen, with what perspective would put there.
fn midpoint([a, b]: [&Vertex; 2]) -> Vertex {
    let [share_a, share_b] = [a, b].map(|end| end.inv_w / (a.inv_w + b.inv_w));
    let color = |end: &Vertex| Vec4::from(Color::from(end.color));
    Vertex {
        position: Vec2::from(a.position).midpoint(b.position.into()).into(),
        uv: (Vec2::from(a.uv) * share_a + Vec2::from(b.uv) * share_b).into(),
        color: Color::from(color(a) * share_a + color(b) * share_b).into(),
        inv_w: (a.inv_w + b.inv_w) * 0.5,
        fog: a.fog * share_a + b.fog * share_b,
    }
}
