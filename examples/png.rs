//! Renders to a PNG, with no window and no display.
//!
//!     cargo run --example png

mod courtyard;

use trompe::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let eye = courtyard::CENTER + vec3(5.0, 11.0, 11.0);
    let camera = Camera::perspective(eye, courtyard::CENTER, 45f32.to_radians())?;

    let mut raster = Raster::new(960, 600)?;
    Renderer::new().draw(&mut raster, &courtyard::scene()?, &camera)?;

    let picture = raster.to_image()?;
    let (width, height) = (picture.width(), picture.height());
    image::save_buffer("courtyard.png", picture.rgba(), width, height, image::ColorType::Rgba8)?;
    println!("wrote courtyard.png");
    Ok(())
}
