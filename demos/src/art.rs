//! Pictures painted in code, so that the command needs no files beside it.

use trompe::prelude::*;

use crate::Outcome;

/// A number from 0 to 1 that looks random and depends only on its arguments.
pub(crate) fn noise(x: u32, y: u32, seed: u32) -> f32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
    (mix(mix(mix(mix(seed.wrapping_add(1)) ^ x) ^ y.wrapping_mul(0x0100_0193))) >> 8) as f32
        / 16_777_216.0
}

/// How a block of masonry is shaded at (x, y): dark joints, a lit bevel and a shaded one.
fn bevel(x: u32, y: u32, [width, height]: [u32; 2]) -> f32 {
    match (x, y) {
        (0, _) | (_, 0) => 0.66,
        (1, _) | (_, 1) => 1.08,
        _ if x == width - 1 || y == height - 1 => 0.9,
        _ => 1.0,
    }
}

/// Four polished slabs in two colours, 32 by 32.
pub(crate) fn flagstones(light: Color, dark: Color) -> Outcome<Image> {
    Ok(Image::from_fn(32, 32, |x, y| {
        let stone = if x / 16 == y / 16 { light } else { dark };
        let grain = 0.975 + 0.05 * noise((x + y) / 3, y / 2, 1);
        stone.scaled(grain * bevel(x % 16, y % 16, [16, 16]).midpoint(1.0))
    })?)
}

/// Courses of brick, 32 by 32.
pub(crate) fn bricks(clay: Color) -> Outcome<Image> {
    Ok(Image::from_fn(32, 32, |x, y| {
        let x = (x + y / 8 % 2 * 8) % 32;
        let firing = 0.88 + 0.2 * noise(x / 16, y / 8, 2);
        let grain = 0.97 + 0.06 * noise(x / 2, y, 3);
        clay.scaled(firing * grain * bevel(x % 16, y % 8, [16, 8]))
    })?)
}
