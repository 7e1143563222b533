//! Trompe paints in an SDL2 window and loop that the program already has, amid its own drawing.
//!
//!     cargo run --example own_sdl_window --features sdl

mod courtyard;

use std::time::{Duration, Instant};

use sdl2::event::Event;
use sdl2::rect::Rect;
use trompe::canvas::Canvas;
use trompe::prelude::*;
use trompe::sdl::{Painter, sdl2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sdl = sdl2::init()?;
    let window = sdl.video()?.window("My SDL game", 960, 640).resizable().build()?;
    let mut canvas = window.into_canvas().build()?;
    let creator = canvas.texture_creator();
    let mut events = sdl.event_pump()?;

    let mut scene = courtyard::scene()?;
    scene.set_background(Color::TRANSPARENT); // The program's own backdrop shows through.
    let mut camera = Camera::top_down(courtyard::CENTER + Vec3::Y * 9.0, 52.0)?;
    let (mut renderer, mut painter) = (Renderer::new(), Painter::new(&canvas, &creator)?);
    let mut input = Input::new(painter.onto(&mut canvas).size());

    let mut last_frame = Instant::now();
    while !input.pressed(Key::Escape) {
        input.begin_frame(
            std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f32(),
        );
        for event in events.poll_iter() {
            painter.handle(&mut canvas, &event, &mut input);
            if let Event::Quit { .. } = event {
                return Ok(());
            }
        }
        camera.pan(input.arrows() * 6.0 * input.dt());

        // The program's own backdrop, then the scene, then its own health bar.
        canvas.set_draw_color((24, 48, 80));
        canvas.clear();
        canvas.set_draw_color((224, 72, 72));
        renderer.draw(&mut painter.onto(&mut canvas), &scene, &camera)?;
        canvas.fill_rect(Rect::new(16, 16, 200, 14))?; // Still red: Trompe leaves SDL's state alone.

        canvas.present();
        std::thread::sleep(Duration::from_millis(16).saturating_sub(last_frame.elapsed()));
    }
    Ok(())
}
