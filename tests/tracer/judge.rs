//! What it means for a picture to be exact.

use std::path::Path;

use trompe::glam::{DVec2, DVec3, Vec4Swizzles, dvec2};
use trompe::{Camera, Image, Raster, Renderer, Scene, Stats};

use super::limits::Limits;
use super::polygon::unit;
use super::{Glow, Reference, Tracer, Viewpoint};

/// How far from a pixel's centre its colour may be found, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leeway {
    /// Half a pixel.
    Perspective,
    /// One pixel.
    Affine,
}

/// The library's picture, on its rasteriser.
pub fn draw(scene: &Scene, camera: &Camera, size: [u32; 2]) -> Image {
    draw_counting(scene, camera, size).0
}

pub fn draw_counting(scene: &Scene, camera: &Camera, [width, height]: [u32; 2]) -> (Image, Stats) {
    let mut raster = Raster::new(width, height).unwrap();
    raster.set_threads(1);
    let stats = Renderer::new().draw(&mut raster, scene, camera).unwrap();
    (raster.to_image().unwrap(), stats)
}

/// A pixel is wrong if the tracer finds its colour, within 3 levels (8 in lamplight), nowhere
/// within the leeway. A picture is exact with at most 1 wrong pixel in 10,000, no 2×2 block of
/// them, and none that shows the background through something opaque.
///
/// On failure it writes the picture, the traced one and the wrong pixels side by side to
/// `target/tmp/<name of the test>.png`.
#[track_caller]
pub fn assert_exact(picture: &Image, world: &Reference, viewpoint: Viewpoint, leeway: Leeway) {
    let (tracer, (width, height)) = (Tracer::new(world), (picture.width(), picture.height()));
    let ray = |pixel: DVec2| viewpoint.ray(pixel, dvec2(width.into(), height.into()));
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
    let mut wrong: Vec<(u32, u32)> = all.filter(is_wrong).take(300).collect();
    if world.is_random && wrong.len() < 300 {
        let limits = Limits::of(world, viewpoint, leeway);
        let shown = |x, y| unit(picture.pixel(x, y).unwrap()).xyz();
        wrong.retain(|&(x, y)| !limits.explain(shown(x, y), |offset| ray(centre(x, y) + offset)));
        // A cut meets the centres of lone pixels, unless it runs along a row or a column.
        let all = wrong.clone();
        wrong.retain(|&(x, y)| {
            let is_lone =
                all.iter().filter(|it| it.0.abs_diff(x).max(it.1.abs_diff(y)) < 2).count() == 1;
            let is_in_line = all.iter().all(|it| it.0 == x) || all.iter().all(|it| it.1 == y);
            !((is_lone || is_in_line) && limits.is_pinhole(shown(x, y), ray(centre(x, y))))
        });
    }

    let in_block = |&&(x, y): &&(u32, u32)| {
        [(x + 1, y), (x, y + 1), (x + 1, y + 1)].iter().all(|at| wrong.contains(at))
    };
    let is_crack = |&&(x, y): &&(u32, u32)| {
        picture.pixel(x, y) == Some(world.background) && tracer.is_covered(ray(centre(x, y)))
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
        "{} wrong pixels, {blocks} blocks and {cracks} cracks from {viewpoint:?}: ({x}, {y}) is {:?}, not {}. See {}{}",
        wrong.len(),
        picture.pixel(x, y).unwrap(),
        (traced(centre(x, y)) * 255.0).round(),
        path.display(),
        tracer.explain(ray(centre(x, y))),
    );
}

/// Checks an approximate picture: the mean error of a channel in levels of 255, and the share of
/// pixels that are over 32 levels from any colour that the tracer finds within half a pixel.
#[track_caller]
pub fn assert_near(picture: &Image, world: &Reference, viewpoint: Viewpoint, most: [f64; 2]) {
    let (tracer, size) =
        (Tracer::new(world), dvec2(picture.width().into(), picture.height().into()));
    let (mut sum, mut far) = (0.0, 0.0);
    for (x, y) in (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y))) {
        let shown = unit(picture.pixel(x, y).unwrap()).xyz();
        let error = |offset: DVec2| {
            let pixel = dvec2(x.into(), y.into()) + 0.5 + offset;
            (tracer.color(viewpoint.ray(pixel, size)) - shown).abs() * 255.0
        };
        sum += error(DVec2::ZERO).element_sum() / 3.0;
        let around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        far += f64::from(around.iter().all(|&way| error(way * 0.5).max_element() > 32.0));
    }
    let found = [sum, far].map(|total| total / size.element_product());
    assert!(found[0] <= most[0] && found[1] <= most[1], "{found:?} is past {most:?}");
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
