//! The README's program: a Tiled map, a sun and the arrow keys. Run it beside a `level.tmx`.
//!
//!     cargo run --example first

use trompe::prelude::*;

fn main() -> Result<(), trompe::Error> {
    let mut scene = trompe::import::tiled("level.tmx")?;
    scene.add(Light::sun(vec3(1.0, -2.0, 1.0))?);
    let mut camera = Camera::top_down(vec3(8.0, 12.0, 8.0), 64.0)?;
    let mut window = Window::open("My game", 960, 720)?;
    while let Some(input) = window.poll() {
        camera.pan(input.arrows() * 5.0 * input.dt());
        window.draw(&scene, &camera)?;
    }
    Ok(())
}
