//! What colour a covered pixel gets.

use glam::{Vec2, Vec3, Vec4};

use super::trial::*;
use crate::canvas::{Blend, Brush, Vertex};
use crate::{Color, Image};

/// Paints [`INK`] at four strengths of a texel's alpha, across, by four of the vertices', down.
fn translucent(trial: &mut Trial<'_>, blend: Blend, due: fn(f32) -> Vec3) -> Outcome {
    let alphas = [255, 170, 85, 0];
    trial.upload(&Image::from_fn(4, 1, |x, _| INK.with_alpha(alphas[x as usize]))?)?;
    for (row, alpha) in alphas.into_iter().enumerate() {
        let min = Vec2::new(0.0, row as f32 * 16.0);
        let max = min + Vec2::new(SIDE, 16.0);
        trial.fill(Brush { blend, ..TEXTURED }, min, max, Color::WHITE.with_alpha(alpha));
    }
    trial.expect(|at| {
        due(at.map(|at| f32::from(alphas[at as usize / 16]) / 255.0).element_product())
    })
}

pub(super) fn alpha(trial: &mut Trial<'_>) -> Outcome {
    translucent(trial, Blend::Alpha, |alpha| on_paper(levels(INK), alpha))
}

pub(super) fn additive(trial: &mut Trial<'_>) -> Outcome {
    translucent(trial, Blend::Additive, |alpha| levels(PAPER) + levels(INK) * alpha)?;
    trial.list.push_polygon(PLAIN, &square(INK), true);
    trial.list.push_polygon(Brush { blend: Blend::Additive, ..PLAIN }, &square(INK), false);
    trial.expect(|_| (2.0 * levels(INK)).min(levels(Color::WHITE)))
}

pub(super) fn vertex_colors(trial: &mut Trial<'_>) -> Outcome {
    let tint = |uv: Vec2| Vec4::new(uv.x, uv.y, 1.0 - uv.x, 1.0 - uv.y / 2.0);
    let texel = Color::rgb(250, 200, 150);
    trial.upload(&Image::from_fn(1, 1, |_, _| texel)?)?;
    let tinted =
        |corner: Vertex| Vertex { color: Color::from(tint(corner.uv.into())).into(), ..corner };
    trial.list.push_polygon(TEXTURED, &square(INK).map(tinted), false);
    trial.expect(|at| on_paper(levels(texel) * tint(at / SIDE).truncate(), tint(at / SIDE).w))
}

/// A wall whose right edge is three times as deep as its left, if the canvas has perspective, and
/// how far along it a pixel looks, from 0 to 1.
fn wall(trial: &mut Trial<'_>, color: Color) -> ([Vertex; 4], impl Fn(Vec2) -> f32 + use<>) {
    let far = if trial.canvas().capabilities().perspective { 1.0 / 3.0 } else { 1.0 };
    let inv_w = move |across: f32| 1.0 + (far - 1.0) * across;
    let corners = square(color).map(|corner| Vertex { inv_w: inv_w(corner.uv[0]), ..corner });
    (corners, move |at: Vec2| at.x / SIDE * far / inv_w(at.x / SIDE))
}

pub(super) fn perspective(trial: &mut Trial<'_>) -> Outcome {
    // Red comes from two texels and green from the vertices.
    trial.upload(&Image::from_fn(2, 1, |x, _| Color::rgb(x as u8 * 255, 255, 0))?)?;
    let (mut corners, along) = wall(trial, Color::WHITE);
    corners.iter_mut().for_each(|corner| corner.color[1] = corner.uv[0] as u8 * 255);
    trial.list.push_polygon(TEXTURED, &corners, true);
    trial.expect(|at| Vec3::new(along(at).round(), along(at), 0.0) * 255.0)
}

pub(super) fn fog(trial: &mut Trial<'_>) -> Outcome {
    if !trial.canvas().capabilities().fog {
        return Ok(());
    }
    let mist = Color::rgb(90, 250, 200);
    let (corners, along) = wall(trial, INK.with_alpha(204));
    let brush = Brush { fog_color: [mist.r, mist.g, mist.b], ..PLAIN };
    trial.list.push_polygon(brush, &corners.map(|at| Vertex { fog: at.uv[0], ..at }), false);
    trial.expect(|at| on_paper(levels(INK).lerp(levels(mist), along(at)), 0.8))
}
