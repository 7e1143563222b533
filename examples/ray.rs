//! The `ray` module alone: draws a ring of plain triangles as text, with one ray to a letter and a
//! second one for its shadow.
//!
//!     cargo run --example ray

use std::f32::consts::TAU;

use trompe::glam::{Quat, Vec3, vec3};
use trompe::ray::{Bvh, Ray};

const SHADES: &[u8] = b".,-:;=+*#%@";

fn main() -> Result<(), trompe::Error> {
    let ring = Bvh::new(ring())?;
    let (eye, to_sun) = (vec3(0.0, 3.4, 4.6), vec3(-0.5, 1.0, 0.5).normalize());

    for row in 0..24 {
        let mut line = String::new();
        for column in 0..72 {
            let target = vec3((column - 36) as f32 / 16.0, 2.2 - row as f32 / 6.5, 0.0);
            let ray = Ray::new(eye, target - eye)?;
            line.push(match (ring.cast(&ray), ray.hit_plane(Vec3::NEG_Y, Vec3::Y)) {
                (Some((_, hit)), _) => {
                    let light = hit.normal.dot(to_sun).max(0.0);
                    char::from(SHADES[(light * (SHADES.len() - 1) as f32).round() as usize])
                }
                (None, Some(floor)) if ring.blocks(&Ray::new(ray.at(floor), to_sun)?) => '/',
                (None, _) => ' ',
            });
        }
        println!("{}", line.trim_end());
    }
    Ok(())
}

fn ring() -> impl Iterator<Item = [Vec3; 3]> {
    let corner = |(around, through): (u16, u16)| {
        let (sin, cos) = (f32::from(through % 24) / 24.0 * TAU).sin_cos();
        let turn = Quat::from_rotation_y(f32::from(around % 48) / 48.0 * TAU);
        turn * vec3(1.1 + 0.4 * cos, 0.7 + 0.4 * sin, 0.0)
    };
    (0..48 * 24).map(|index| (index % 48, index / 48)).flat_map(move |(i, j)| {
        let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(corner);
        [[a, b, c], [a, c, d]]
    })
}
