//! Things to hit.

use std::f32::consts::{PI, TAU};

use trompe_core::glam::{Vec3, vec3};

use crate::Dice;

pub type Triangles = Vec<[Vec3; 3]>;

pub fn quad([a, b, c, d]: [Vec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// y = a x + b z, out to 20 each way, as two triangles that share a diagonal.
pub fn plane(a: f32, b: f32) -> Triangles {
    let corners = [(-20.0, -20.0), (-20.0, 20.0), (20.0, 20.0), (20.0, -20.0)];
    quad(corners.map(|(x, z)| vec3(x, a * x + b * z, z)))
}

/// From y = −5 to 5, between two points given as (x, z).
pub fn wall(from: (f32, f32), to: (f32, f32)) -> Triangles {
    let corners = [(from, -5.0), (to, -5.0), (to, 5.0), (from, 5.0)];
    quad(corners.map(|((x, z), y)| vec3(x, y, z)))
}

pub fn cuboid(min: Vec3, max: Vec3) -> Triangles {
    let corner = |bits: u8| {
        Vec3::from_array([0, 1, 2].map(|axis| [min, max][usize::from(bits >> axis & 1)][axis]))
    };
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// A closed, lumpy ball around the origin, of radius 1 to 1.5.
pub fn potato(dice: &mut Dice, slices: usize, stacks: usize) -> Triangles {
    let radii: Vec<f32> = (0..slices * stacks).map(|_| 1.0 + 0.5 * dice.unit()).collect();
    let corner = |slice: usize, stack: usize| match stack {
        0 => Vec3::Y,
        _ if stack == stacks => Vec3::NEG_Y,
        _ => {
            let (sin, cos) = ((slice % slices) as f32 / slices as f32 * TAU).sin_cos();
            let (ring, y) = (stack as f32 / stacks as f32 * PI).sin_cos();
            vec3(ring * cos, y, ring * sin) * radii[stack * slices + slice % slices]
        }
    };
    let patch =
        |(i, j)| quad([corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)]);
    (0..slices * stacks).map(|index| (index % slices, index / slices)).flat_map(patch).collect()
}

/// Triangles of very mixed sizes, in the cube from −`extent` to `extent`.
pub fn litter(dice: &mut Dice, count: usize, extent: f32) -> Triangles {
    let triangle = |_| {
        let (centre, size) = (dice.vector() * extent, extent * dice.unit().powi(3));
        [(); 3].map(|()| centre + dice.vector() * size)
    };
    (0..count).map(triangle).collect()
}

pub fn moved(triangles: &[[Vec3; 3]], change: impl Fn(Vec3) -> Vec3) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(&change)).collect()
}
