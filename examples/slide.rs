//! The `slide` module alone: a character crosses a few plain triangles. It climbs a step, meets a
//! slanted wall and slides along it.
//!
//!     cargo run --example slide

use trompe::glam::{Vec3, vec3};
use trompe::slide::{self, Mover};

fn main() -> Result<(), trompe::Error> {
    let level = [
        quad(vec3(-2.0, 0.0, -9.0), Vec3::X * 20.0, Vec3::Z * 18.0),
        quad(vec3(1.5, 0.0, -9.0), Vec3::Y * 0.25, Vec3::Z * 18.0),
        quad(vec3(1.5, 0.25, -9.0), Vec3::X * 16.0, Vec3::Z * 18.0),
        quad(vec3(2.0, 0.0, -2.0), Vec3::Y * 3.0, vec3(8.0, 0.0, 8.0)),
    ]
    .concat();

    let (mut hero, east) = (Mover::new(Vec3::ZERO, 0.3, 1.7)?, Vec3::X * 2.0);
    for frame in 1..=180 {
        hero.step(&level, east, 1.0 / 60.0)?;
        if frame % 20 == 0 {
            print!("{:.2} s  at {:.2}", frame as f32 / 60.0, hero.position());
            if let Some(wall) = hero.contacts().iter().find(|contact| contact.normal.y < 0.1) {
                print!("  sliding at {:.2}", slide::along_plane(east, wall.normal));
            }
            println!();
        }
    }
    Ok(())
}

/// A parallelogram from a corner and two edges.
fn quad(corner: Vec3, a: Vec3, b: Vec3) -> [[Vec3; 3]; 2] {
    [[corner, corner + a, corner + a + b], [corner, corner + a + b, corner + b]]
}
