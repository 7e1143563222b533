//! Trompe on another engine: `canvas.rs` is all that it takes. The program puts that canvas through
//! the conformance check, then shows a scene on it. With `--check` it stops after the check.
//!
//!     cargo run --manifest-path examples/macroquad/Cargo.toml

mod canvas;
#[path = "../../courtyard/mod.rs"]
mod courtyard;

use canvas::MacroquadCanvas;
use macroquad::prelude::{KeyCode, get_screen_data, get_time, is_key_pressed, next_frame};
use trompe::canvas::conformance;
use trompe::{Camera, CoreError, Image, Renderer};

fn read_screen() -> Result<Image, CoreError> {
    let screen = get_screen_data();
    let top_first = screen.bytes.rchunks(screen.width() * 4).flatten().copied();
    Image::new(screen.width.into(), screen.height.into(), top_first.collect())
}

async fn run() -> Result<(), Box<dyn std::error::Error>> {
    let mut canvas = MacroquadCanvas::new()?;
    conformance::check(&mut canvas, |_| read_screen())?;
    println!("the macroquad canvas conforms");

    let (scene, mut renderer) = (courtyard::scene()?, Renderer::new());
    let only_check = std::env::args().any(|argument| argument == "--check");
    while !only_check && !is_key_pressed(KeyCode::Escape) {
        let yaw = get_time() as f32 * 0.3;
        let camera = Camera::orbit(courtyard::CENTER, 15.0, yaw, -0.7, 0.9)?;
        renderer.draw(&mut canvas, &scene, &camera)?;
        next_frame().await;
    }
    Ok(())
}

#[macroquad::main("Trompe on macroquad")]
async fn main() {
    // macroquad would only log an error, and exit as if all were well.
    if let Err(error) = run().await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
