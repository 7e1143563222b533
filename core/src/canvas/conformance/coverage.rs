//! Which pixels are painted, how often, and in what order.

use glam::{Vec2, vec2};

use super::MIN_SIDE;
use super::trial::*;
use crate::Color;
use crate::canvas::{Blend, Brush, Rect};

pub(super) fn size(trial: &mut Trial<'_>) -> Outcome {
    let [width, height] = trial.canvas().size();
    let texture_size = trial.canvas().capabilities().max_texture_size;
    if width.min(height).min(texture_size) < MIN_SIDE {
        let found = format!("it is {width}×{height} with textures up to {texture_size}");
        return Err(format!("{found}, and each must be at least {MIN_SIDE}").into());
    }
    Ok(())
}

pub(super) fn clear(trial: &mut Trial<'_>) -> Outcome {
    let on_paper = trial.list.clone();
    trial.list.reset(Some([255, 0, 255]));
    // A clip rectangle left over from this batch must not limit the next clear.
    trial.list.push_polygon(Brush { clip: Rect::new(1, 1, 2, 2), ..PLAIN }, &square(INK), true);
    trial.paint()?;
    trial.list = on_paper;
    trial.expect(|_| levels(PAPER))
}

pub(super) fn no_clear(trial: &mut Trial<'_>) -> Outcome {
    // Only the first list clears.
    trial.paint()?;
    trial.expect(|_| levels(PAPER))
}

pub(super) fn windings(trial: &mut Trial<'_>) -> Outcome {
    trial.fill(PLAIN, vec2(0.0, 0.0), vec2(32.0, SIDE), INK);
    trial.fill(PLAIN, vec2(SIDE, 0.0), vec2(32.0, SIDE), INK);
    trial.expect(|_| levels(INK))
}

pub(super) fn pixel_centres(trial: &mut Trial<'_>) -> Outcome {
    // Each edge passes a tenth of a pixel from a line of centres, on one side or the other.
    let boxes = [[vec2(-3.0, 4.4), vec2(20.6, 9.6)], [vec2(30.6, 12.6), vec2(50.4, 25.4)]];
    for [min, max] in boxes {
        trial.fill(PLAIN, min, max, INK);
    }
    // Diagonals just short of and just past a line of centres, which snapping would make alike.
    let wedges = [(vec2(0.0, 32.0), 19.8), (vec2(32.0, 32.0), 20.2)];
    for (corner, reach) in wedges {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|to| vertex(corner + to * reach, INK));
        trial.list.push_polygon(PLAIN, &corners, true);
    }
    trial.expect(|at| {
        let in_wedge = |(corner, reach): (Vec2, f32)| {
            (at - corner).min_element() > 0.0 && (at - corner).element_sum() < reach
        };
        inked(wedges.into_iter().any(in_wedge) || boxes.iter().any(|&[a, b]| within(at, a, b)))
    })
}

pub(super) fn order(trial: &mut Trial<'_>) -> Outcome {
    // Nested squares, each seeming further off than the one it must cover, in batches of three.
    let color = |ring: u8| Color::rgb(ring * 16, 255 - ring * 16, ring % 2 * 255);
    for ring in 0..16 {
        let inset = f32::from(ring) * 2.0;
        let mut corners = rectangle(Vec2::splat(inset), Vec2::splat(SIDE - inset), color(ring));
        corners.iter_mut().for_each(|corner| corner.inv_w = 1.0 / (1.0 + inset));
        let brush = Brush { fog_color: [ring / 3 % 2; 3], ..PLAIN };
        trial.list.push_polygon(brush, &corners, ring % 2 == 0);
    }
    trial.expect(|at| levels(color((at.min(SIDE - at).min_element() / 2.0) as u8)))
}

pub(super) fn shared_edges(trial: &mut Trial<'_>) -> Outcome {
    // A fan from a pixel's centre. Its level, upright and diagonal spokes run through centres.
    let hub = Vec2::splat(32.5);
    let rim = [[0.0, 0.0], [13.3, 0.0], [32.5, 0.0], [SIDE, 0.0], [SIDE, 1.0], [SIDE, 32.5]];
    let rest = [[SIDE, SIDE], [32.5, SIDE], [16.75, SIDE], [0.0, SIDE], [0.0, 32.5], [0.0, 0.0]];
    let glow = Color::rgb(60, 60, 60);
    for (index, pair) in [rim, rest].as_flattened().windows(2).enumerate() {
        let corners = [hub, pair[index % 2].into(), pair[1 - index % 2].into()];
        let brush = Brush { blend: Blend::Additive, ..PLAIN };
        trial.list.push_polygon(brush, &corners.map(|corner| vertex(corner, glow)), false);
    }
    trial.expect(|_| levels(PAPER) + levels(glow))
}

pub(super) fn clipping(trial: &mut Trial<'_>) -> Outcome {
    let clipped = |clip| Brush { clip, ..PLAIN };
    for clip in [Rect::new(5, 3, 20, 9), Rect::new(40, 20, 0, 9), Rect::new(u32::MAX, 0, 9, 9)] {
        trial.list.push_polygon(clipped(clip), &square(INK), true);
    }
    let endless = Rect::new(10, 50, u32::MAX, u32::MAX);
    trial.list.push_polygon(clipped(endless), &square(INK), true);
    trial.expect(|at| {
        inked(within(at, vec2(5.0, 3.0), vec2(25.0, 12.0)) || (at.x > 10.0 && at.y > 50.0))
    })
}

pub(super) fn large_batch(trial: &mut Trial<'_>) -> Outcome {
    // Five squares on every pixel: more vertices than 16 bits can index.
    let (brush, glow) = (Brush { blend: Blend::Additive, ..PLAIN }, Color::rgb(30, 30, 30));
    for index in 0..5 * MIN_SIDE * MIN_SIDE {
        let pixel = index / 5;
        let min = vec2((pixel % MIN_SIDE) as f32, (pixel / MIN_SIDE) as f32);
        trial.fill(brush, min, min + 1.0, glow);
    }
    trial.expect(|_| levels(PAPER) + 5.0 * levels(glow))
}
