//! The `shadow` module alone: a floor cut into what a lamp can and cannot see, as an SVG. The low
//! wall's shadow ends, and the high wall's does not.
//!
//!     cargo run --example shadow > shadows.svg

use trompe::glam::{Vec3, vec3};
use trompe::shadow;

fn main() -> Result<(), trompe::Error> {
    let wall =
        |from: Vec3, to: Vec3, height: f32| [from, to, to.with_y(height), from.with_y(height)];
    let walls = [
        wall(vec3(3.0, 0.0, 3.0), vec3(3.0, 0.0, 6.0), 1.0),
        wall(vec3(6.0, 0.0, 7.0), vec3(8.0, 0.0, 5.0), 3.0),
    ];
    let floor = [Vec3::ZERO, vec3(0.0, 0.0, 10.0), vec3(10.0, 0.0, 10.0), vec3(10.0, 0.0, 0.0)];
    let lamp = vec3(5.5, 2.5, 4.0);

    let pieces = shadow::split(walls, &floor, lamp)?;

    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" viewBox="0 0 10 10">"#);
    for (polygons, color) in [(&pieces.lit, "#ffe2a8"), (&pieces.shadowed, "#39415a")] {
        for polygon in polygons {
            let points: String =
                polygon.iter().map(|at| format!("{:.3},{:.3} ", at.x, at.z)).collect();
            println!(
                r##"<polygon points="{points}" fill="{color}" stroke="#a08050" stroke-width="0.02"/>"##
            );
        }
    }
    println!(r##"<circle cx="{}" cy="{}" r="0.15" fill="#e8554e"/></svg>"##, lamp.x, lamp.z);
    Ok(())
}
