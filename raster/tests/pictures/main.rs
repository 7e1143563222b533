//! What the rasteriser paints.

mod allocation;
mod api;
mod fill_rule;
mod oracle;
mod shading;

use proptest::test_runner::{Config, RngSeed};
use trompe_core::canvas::{
    Blend, Brush, Canvas, DrawList, Filter, Rect, TextureId, Upload, Vertex,
};
use trompe_core::{Color, Image};
use trompe_raster::Raster;

/// More than one tile each way, and no multiple of a block.
const SIZE: [u32; 2] = [141, 75];

const BRUSH: Brush = Brush {
    texture: TextureId(7),
    filter: Filter::Nearest,
    blend: Blend::Alpha,
    clip: Rect::new(0, 0, u32::MAX, u32::MAX),
    fog_color: [200, 90, 30],
};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn corner(position: [f32; 2], color: [u8; 4]) -> Vertex {
    Vertex { position, uv: [0.5; 2], color, inv_w: 1.0, fog: 0.0 }
}

fn white() -> Image {
    Image::from_fn(1, 1, |_, _| Color::WHITE).unwrap()
}

/// Noise whose sides are no powers of two, opaque in its left half and with a hole.
fn noise() -> Image {
    Image::from_fn(38, 21, |x, y| {
        let hash = (x * 97 + y * y * 31 + x * y).wrapping_mul(0x9e37_79b1).to_le_bytes();
        let [red, green, blue, alpha] = hash.map(|byte| 128 + byte / 2);
        let alpha = if x > 26 && y > 9 { 0 } else { alpha };
        Color::from([red, green, blue, if x < 19 { 255 } else { alpha }])
    })
    .unwrap()
}

/// A raster on one thread that holds `art` for [`BRUSH`].
fn raster_with(art: &Image) -> Raster {
    let mut raster = Raster::new(SIZE[0], SIZE[1]).unwrap();
    raster.set_threads(1);
    raster.upload(&Upload::whole(BRUSH.texture, art)).unwrap();
    raster
}

fn painted(list: &DrawList, art: &Image) -> Vec<u32> {
    let mut raster = raster_with(art);
    raster.paint(list).unwrap();
    raster.pixels().to_vec()
}

/// How far each channel of each pixel is above the oracle's, where the oracle can tell.
fn errors(list: &DrawList, art: &Image) -> Vec<f64> {
    let (ours, exact) = (painted(list, art), oracle::paint(list, art, SIZE));
    assert!(ours.iter().all(|pixel| pixel >> 24 == 0));
    let ours = ours.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    let errors = ours.zip(exact.as_flattened()).map(|(ours, exact)| f64::from(ours) - exact);
    errors.filter(|error| !error.is_nan()).collect()
}

fn worst_error(list: &DrawList, art: &Image) -> f64 {
    errors(list, art).into_iter().map(f64::abs).fold(0.0, f64::max)
}
