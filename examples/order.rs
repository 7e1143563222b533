//! The `order` module alone: three planks, each lying on the next, written back to front as an SVG.
//! No order of the whole planks could draw them.
//!
//!     cargo run --example order > planks.svg

use std::f32::consts::TAU;

use trompe::Camera;
use trompe::glam::{Quat, vec3};
use trompe::order::Tree;

const COLORS: [&str; 3] = ["#e8554e", "#f2b134", "#3fa7d6"];

fn main() -> Result<(), trompe::Error> {
    let plank =
        [vec3(-2.0, 0.0, 0.4), vec3(-2.0, 0.0, 1.0), vec3(2.0, 0.6, 1.0), vec3(2.0, 0.6, 0.4)];
    let turned = |third: f32| plank.map(|corner| Quat::from_rotation_y(third * TAU / 3.0) * corner);
    let tree = Tree::new([0.0, 1.0, 2.0].map(turned))?;

    let projection = Camera::top_down(vec3(0.0, 9.0, 0.0), 80.0)?.projection([400, 400]);
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400">"#);
    for piece in tree.back_to_front(projection.eye()) {
        let pixels = piece.corners.iter().filter_map(|&corner| projection.project(corner));
        let points: String =
            pixels.map(|pixel| format!("{:.1},{:.1} ", pixel.x, pixel.y)).collect();
        println!(r#"<polygon points="{points}" fill="{0}" stroke="{0}"/>"#, COLORS[piece.polygon]);
    }
    println!("</svg>");
    Ok(())
}
