//! From the solid pixels of a tile to a footprint with few corners.

use trompe_core::glam::{IVec2, Vec2, ivec2};
use trompe_core::{Footprint, Image};

use super::{is_solid, pixels};

/// Islands and holes smaller than this share of the tile are dust.
const DUST: f32 = 1.0 / 128.0;

/// The outline of the solid part of `image` and its number of corners, unless that is only dust.
pub(crate) fn outline(image: &Image) -> Option<(Footprint, usize)> {
    let size = ivec2(image.width() as i32, image.height() as i32);
    let on_border = |corner: IVec2| corner.cmpeq(IVec2::ZERO).any() || corner.cmpeq(size).any();
    let least_area = DUST * size.element_product() as f32;
    let mut loops = trace(image, size);
    // A sliver at the border is the edge of something in the next cell, and has to meet it.
    loops.retain(|corners| {
        let share = if corners.iter().any(|&corner| on_border(corner)) { 0.25 } else { 1.0 };
        area(corners) >= least_area * share
    });

    // Enough to turn the steps of a diagonal, which stray by 0.71 pixels, into one line.
    let usual = (size.max_element() as f32 / 48.0).max(0.75);
    let to_cell = |corner: IVec2| corner.as_vec2() / size.as_vec2();
    // Finer when simplified edges cross, and then coarser in case there were too many corners.
    let simplified = [1.0, 0.5, 0.0, 2.0, 4.0].into_iter().find_map(|factor| {
        let simple = loops.iter().map(|corners| simplify(corners, usual * factor, on_border));
        let scaled = simple.map(|corners| corners.into_iter().map(to_cell).collect::<Vec<_>>());
        let scaled: Vec<_> = scaled.collect();
        Some((Footprint::new(&scaled).ok()?, scaled.iter().map(Vec::len).sum()))
    });
    simplified.or_else(|| {
        let corners = loops.iter().flatten().map(|&corner| [to_cell(corner); 2]);
        let [min, max] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some((Footprint::rect(min, max).ok()?, 4))
    })
}

/// The corners of each loop of pixel edges that has solid pixels on its right.
fn trace(image: &Image, size: IVec2) -> Vec<Vec<IVec2>> {
    let index = |pixel: IVec2| (pixel.y * size.x + pixel.x) as usize;
    let solid = |pixel: IVec2| {
        pixel.cmpge(IVec2::ZERO).all()
            && pixel.cmplt(size).all()
            && is_solid(pixels(image)[index(pixel)])
    };
    // The pixel ahead of a corner, on the side `hand`.
    let ahead =
        |corner: IVec2, heading: IVec2, hand: IVec2| solid(corner + ((heading + hand) >> 1));

    // Every loop runs east along the top of some pixel.
    let mut top_done = vec![false; pixels(image).len()];
    let mut loops = Vec::new();
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
        if top_done[index(start)] || !solid(start) || solid(start - IVec2::Y) {
            continue;
        }
        let (mut at, mut heading, mut corners) = (start, IVec2::X, Vec::new());
        while corners.is_empty() || (at, heading) != (start, IVec2::X) {
            if heading == IVec2::X {
                top_done[index(at)] = true;
            }
            at += heading;
            // Left before right, so that pixels which touch diagonally belong together.
            let right = heading.perp();
            if ahead(at, heading, -right) {
                heading = -right;
            } else if !ahead(at, heading, right) {
                heading = right;
            } else {
                continue;
            }
            corners.push(at);
        }
        loops.push(corners);
    }
    loops
}

fn area(corners: &[IVec2]) -> f32 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.map(|(a, b)| i64::from(a.perp_dot(*b))).sum::<i64>().abs() as f32 * 0.5
}

/// Douglas and Peucker's method on a loop. Corners that are `pinned` stay.
fn simplify(corners: &[IVec2], tolerance: f32, pinned: impl Fn(IVec2) -> bool) -> Vec<IVec2> {
    let count = corners.len();
    let point = |index: usize| corners[index % count].as_vec2();
    let mut kept: Vec<usize> = (0..count).filter(|&index| pinned(corners[index])).collect();
    if kept.len() < 2 {
        let furthest = |from: usize| {
            (0..count).max_by_key(|&index| corners[index].distance_squared(corners[from]))
        };
        let first = kept.first().copied().or(furthest(0)).unwrap_or(0);
        kept = vec![first, furthest(first).unwrap_or(0)];
        kept.sort_unstable();
    }
    let ends = kept.iter().skip(1).copied().chain([kept[0] + count]);
    let mut spans: Vec<(usize, usize)> = kept.iter().copied().zip(ends).collect();
    while let Some((from, to)) = spans.pop() {
        let stray = |index| (distance(point(index), point(from), point(to)), index);
        let worst = (from + 1..to).map(stray).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, index)) = worst.filter(|&(distance, _)| distance > tolerance) {
            kept.push(index % count);
            spans.extend([(from, index), (index, to)]);
        }
    }
    kept.sort_unstable();
    let simple: Vec<IVec2> = kept.into_iter().map(|index| corners[index]).collect();
    // Something about as thin as the tolerance would lose most of itself.
    if area(&simple) < 0.6 * area(corners) { corners.to_vec() } else { simple }
}

fn distance(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1.0);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
