//! What it means for a picture to be exact.

use std::path::Path;

use trompe::glam::{DVec2, DVec3, Vec4Swizzles, dvec2};
use trompe::{Camera, Image, Raster, Renderer, Scene};

use super::polygon::unit;
use super::{Glow, Lens, Tracer, World};

/// How far from a pixel's centre its colour may be found, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leeway {
    /// Half a pixel.
    Perspective,
    /// One pixel.
    Affine,
}

/// The library's picture, on its rasteriser.
pub fn draw(scene: &Scene, camera: &Camera, [width, height]: [u32; 2]) -> Image {
    let mut raster = Raster::new(width, height).unwrap();
    raster.set_threads(1);
    Renderer::new().draw(&mut raster, scene, camera).unwrap();
    raster.to_image().unwrap()
}

/// A pixel is wrong if the tracer finds its colour, within 3 levels (8 in lamplight), nowhere
/// within the leeway. A picture is exact with at most 1 wrong pixel in 10,000, no 2×2 block of
/// them, and none that shows the background through something opaque.
///
/// On failure it writes the picture, the traced one and the wrong pixels side by side to
/// `target/tmp/<name of the test>.png`.
#[track_caller]
pub fn assert_exact(picture: &Image, world: &World, lens: Lens, leeway: Leeway) {
    let (tracer, (width, height)) = (Tracer::new(world), (picture.width(), picture.height()));
    let ray = |pixel: DVec2| lens.ray(pixel, dvec2(width.into(), height.into()));
    let traced = |pixel: DVec2| tracer.color(ray(pixel));
    let lamplit = world.lights.iter().any(|light| !matches!(light.0, Glow::Sun(_)));
    let levels = if lamplit { 8.0 } else { 3.0 };
    let offsets = offsets(if leeway == Leeway::Affine { 1.0 } else { 0.5 });

    let centre = |x: u32, y: u32| dvec2(x.into(), y.into()) + 0.5;
    let is_wrong = |&(x, y): &(u32, u32)| {
        let shown = unit(picture.pixel(x, y).unwrap()).xyz() * 255.0;
        !offsets.iter().any(|offset| {
            (traced(centre(x, y) + offset) * 255.0).round().abs_diff_eq(shown, levels + 1e-6)
        })
    };
    let all = (0..width * height).map(|index| (index % width, index / width));
    // A badly wrong picture would take minutes to judge in full.
    let wrong: Vec<(u32, u32)> = all.filter(is_wrong).take(300).collect();

    let in_block = |&&(x, y): &&(u32, u32)| {
        [(x + 1, y), (x, y + 1), (x + 1, y + 1)].iter().all(|at| wrong.contains(at))
    };
    let is_crack = |&&(x, y): &&(u32, u32)| {
        picture.pixel(x, y) == Some(world.background) && tracer.is_blocked(ray(centre(x, y)))
    };
    let (blocks, cracks) =
        (wrong.iter().filter(in_block).count(), wrong.iter().filter(is_crack).count());
    if wrong.len() as u32 <= width * height / 10_000 && blocks + cracks == 0 {
        return;
    }

    let sheet = image::RgbImage::from_fn(3 * width, height, |column, y| {
        let x = column % width;
        let color = match column / width {
            0 => unit(picture.pixel(x, y).unwrap()).xyz(),
            1 => traced(centre(x, y)),
            _ if wrong.contains(&(x, y)) => DVec3::X,
            _ => unit(picture.pixel(x, y).unwrap()).xyz() * 0.25,
        };
        image::Rgb((color * 255.0).round().to_array().map(|channel| channel as u8))
    });
    let test = std::thread::current().name().unwrap_or("picture").replace("::", "-");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test).with_extension("png");
    sheet.save(&path).unwrap();
    let (x, y) = wrong[wrong.len() / 2];
    panic!(
        "{} wrong pixels, {blocks} blocks and {cracks} cracks from {lens:?}: ({x}, {y}) is {:?}, not {}. See {}{}",
        wrong.len(),
        picture.pixel(x, y).unwrap(),
        (traced(centre(x, y)) * 255.0).round(),
        path.display(),
        tracer.explain(ray(centre(x, y))),
    );
}

/// Points of a disc, the nearest to the middle first and closer together there.
fn offsets(radius: f64) -> Vec<DVec2> {
    const COUNT: u32 = 600;
    let golden_angle = std::f64::consts::PI * (3.0 - 5_f64.sqrt());
    (0..=COUNT)
        .map(f64::from)
        .map(|index| DVec2::from_angle(index * golden_angle) * radius * index / f64::from(COUNT))
        .collect()
}
