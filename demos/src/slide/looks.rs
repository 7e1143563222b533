//! The plane, and the art of the solid look.

use trompe::prelude::*;
use trompe::{MeshBuilder, MeshVertex};

use super::HALF_SIDE;
use crate::Outcome;

/// Two triangles that share the diagonal from the far left to the near right.
pub(super) fn plane(art: Material) -> Outcome<Mesh> {
    let [a, b, c, d] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
        .map(|(x, z)| vec3(x, 0.0, z))
        .map(|corner| MeshVertex::new(corner * HALF_SIDE, corner.xz() * 0.5 + 0.5));
    let mut builder = MeshBuilder::new();
    builder.face([a, b, c], &art)?;
    builder.face([a, c, d], &art)?;
    Ok(builder.build()?)
}

/// A board of ten squares by ten, with a rim.
pub(super) fn chequers() -> Outcome<Image> {
    Ok(Image::from_fn(164, 164, |x, y| match [x, y].map(|at| (2..162).contains(&at)) {
        [true, true] if ((x - 2) / 16 + (y - 2) / 16) % 2 == 0 => Color::hex(0xece6d6),
        [true, true] => Color::hex(0x6f9fb5),
        _ => Color::hex(0x39566b),
    })?)
}

/// A beach ball with a face, which shows its heading. The art starts and ends at the front.
pub(super) fn stripes() -> Outcome<Image> {
    Ok(Image::from_fn(256, 128, |x, y| {
        let from_front = vec2(128.0 - (x as f32 - 127.5).abs(), y as f32 + 0.5);
        match (from_front - vec2(13.0, 50.0)).length() {
            ..4.5 => Color::hex(0x20222b),
            ..9.5 => Color::WHITE,
            _ => Color::hex([0xe8554e, 0xf2b134][(from_front.x as usize + 32) / 64 % 2]),
        }
    })?)
}
