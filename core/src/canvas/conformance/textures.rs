//! Keeping, changing and sampling textures.

use glam::{Vec2, Vec3, vec2};

use super::trial::*;
use crate::canvas::{Brush, Filter, Rect, Upload};
use crate::{Color, Error, Image};

/// A picture in which no flip, turn or swap of channels goes unseen.
fn art(width: u32, height: u32) -> Result<Image, Error> {
    let level = |n: u32| (n % 256) as u8;
    Image::from_fn(width, height, |x, y| {
        Color::rgb(level(10 + x * 70), level(210 + y * 200), level(x * 40 + y * 90))
    })
}

fn size_of(image: &Image) -> Vec2 {
    vec2(image.width() as f32, image.height() as f32)
}

fn texel(image: &Image, at: Vec2) -> Vec3 {
    let at = at.clamp(Vec2::ZERO, size_of(image) - 1.0).as_uvec2();
    levels(image.texel(at.x, at.y))
}

fn sample(image: &Image, filter: Filter, uv: Vec2) -> Vec3 {
    let at = uv * size_of(image);
    if filter == Filter::Nearest {
        return texel(image, at);
    }
    let (first, weight) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
    let row = |start| texel(image, start).lerp(texel(image, start + Vec2::X), weight.x);
    row(first).lerp(row(first + Vec2::Y), weight.y)
}

fn expect_stamp(trial: &mut Trial<'_>, when: &str, due: Option<u64>) -> Outcome {
    match trial.canvas().stamp(ART) {
        found if found == due => Ok(()),
        found => Err(format!("{when}, the stamp is {found:?}, not {due:?}").into()),
    }
}

pub(super) fn stamps(trial: &mut Trial<'_>) -> Outcome {
    let image = art(2, 2)?;
    for stamp in [7, u64::MAX] {
        trial.canvas().upload(&Upload { stamp, ..Upload::whole(ART, &image) })?;
        expect_stamp(trial, "after an upload", Some(stamp))?;
    }
    trial.canvas().free(ART);
    trial.canvas().free(ART);
    expect_stamp(trial, "after a free", None)
}

pub(super) fn nearest(trial: &mut Trial<'_>) -> Outcome {
    let image = art(8, 4)?;
    trial.upload(&image)?;
    trial.list.push_polygon(TEXTURED, &square(Color::WHITE), true);
    trial.expect(|at| sample(&image, Filter::Nearest, at / SIDE))
}

pub(super) fn bilinear(trial: &mut Trial<'_>) -> Outcome {
    // The filter belongs to the batch, so one texture has both in one list.
    let filters = [Filter::Bilinear, Filter::Nearest, Filter::Nearest, Filter::Bilinear];
    let (image, strip) = (art(4, 2)?, vec2(SIDE, 16.0));
    trial.upload(&image)?;
    for (row, filter) in filters.into_iter().enumerate() {
        let min = vec2(0.0, row as f32 * strip.y);
        trial.fill(Brush { filter, ..TEXTURED }, min, min + strip, Color::WHITE);
    }
    trial.expect(|at| sample(&image, filters[(at.y / strip.y) as usize], (at / strip).fract()))
}

pub(super) fn partial_uploads(trial: &mut Trial<'_>) -> Outcome {
    let (image, patch, half) = (art(8, 8)?, art(3, 2)?, vec2(SIDE, SIDE / 2.0));
    trial.upload(&image)?;
    // What is painted before the upload keeps the old texels, even if the canvas defers its work.
    trial.fill(TEXTURED, Vec2::ZERO, half, Color::WHITE);
    trial.paint()?;
    let region = Rect::new(4, 1, 3, 2);
    trial.canvas().upload(&Upload { size: [8, 8], region, ..Upload::whole(ART, &patch) })?;
    trial.fill(TEXTURED, half.with_x(0.0), Vec2::splat(SIDE), Color::WHITE);
    trial.expect(|at| {
        let (in_image, corner) = ((at / half).fract() * 8.0, vec2(4.0, 1.0));
        if at.y > half.y && within(in_image, corner, corner + size_of(&patch)) {
            texel(&patch, in_image - corner)
        } else {
            texel(&image, in_image)
        }
    })
}

pub(super) fn sizes(trial: &mut Trial<'_>) -> Outcome {
    // One name takes each size in turn. Only its last texel is ever written.
    let longest = trial.canvas().capabilities().max_texture_size.min(Image::MAX_SIDE);
    for (index, size) in [[3, 5], [longest, 1], [1, longest], [2, 2]].into_iter().enumerate() {
        let color = INK.scaled(1.0 / (index + 1) as f32);
        let last = Image::from_fn(1, 1, |_, _| color)?;
        let region = Rect::new(size[0] - 1, size[1] - 1, 1, 1);
        trial.canvas().upload(&Upload { size, region, ..Upload::whole(ART, &last) })?;
        let mut corners = square(Color::WHITE);
        corners.iter_mut().for_each(|at| at.uv = size.map(|side| 1.0 - 0.5 / side as f32));
        trial.list.push_polygon(TEXTURED, &corners, true);
        trial.expect(|_| levels(color)).map_err(|why| format!("at a size of {size:?}, {why}"))?;
    }
    Ok(())
}

pub(super) fn missing(trial: &mut Trial<'_>) -> Outcome {
    trial.list.push_polygon(TEXTURED, &square(INK), true);
    match trial.paint() {
        Ok(()) => Err("painting with a texture that was never uploaded gave no error".into()),
        Err(_) => Ok(()),
    }
}
