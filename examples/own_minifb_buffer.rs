//! Trompe paints into a minifb buffer that the program already has, between its own 2D drawing.
//!
//!     cargo run --example own_minifb_buffer

mod courtyard;

use minifb::{Key, Window, WindowOptions};
use trompe::glam::{Vec3, vec2};
use trompe::{Camera, Color, Raster, Renderer};

const WIDTH: usize = 960;
const HEIGHT: usize = 640;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut window = Window::new("My minifb game", WIDTH, HEIGHT, WindowOptions::default())?;
    window.set_target_fps(60);
    let mut buffer = vec![0; WIDTH * HEIGHT];

    let mut scene = courtyard::scene()?;
    scene.set_background(Color::TRANSPARENT); // The program's own backdrop shows through.
    let mut camera = Camera::top_down(courtyard::CENTER + Vec3::Y * 9.0, 52.0)?;
    // This raster has no pixels of its own. It keeps the textures and the threads.
    let (mut renderer, mut raster) = (Renderer::new(), Raster::new(0, 0)?);

    while window.is_open() && !window.is_key_down(Key::Escape) {
        let held = |key| f32::from(window.is_key_down(key));
        let arrows = vec2(held(Key::Right) - held(Key::Left), held(Key::Down) - held(Key::Up));
        camera.pan(arrows * 0.1);

        // The program's own backdrop, then the scene, then its own health bar.
        for (y, row) in buffer.chunks_mut(WIDTH).enumerate() {
            row.fill(0x10_2040 + 0x00_0101 * (y as u32 / 8));
        }
        let mut canvas = raster.onto(&mut buffer, WIDTH as u32, HEIGHT as u32)?;
        renderer.draw(&mut canvas, &scene, &camera)?;
        for row in buffer.chunks_mut(WIDTH).skip(16).take(14) {
            row[16..216].fill(0xe0_4848);
        }

        window.update_with_buffer(&buffer, WIDTH, HEIGHT)?;
    }
    Ok(())
}
