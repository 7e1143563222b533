//! The art of everything that moves.

use std::f32::consts::TAU;

use trompe::canvas::Filter;
use trompe::prelude::*;
use trompe::{Animation, MeshBuilder};

use crate::Outcome;
use crate::player::Part;

pub(super) const GOLD: Color = Color::hex(0xffd24a);
pub(super) const DOOR_HEIGHT: f32 = 1.5;

const TUNIC: u32 = 0xe0483c;
const STEEL: u32 = 0xdfe6f2;
const BOOT: (Vec3, Vec3, u32) = (vec3(0.0, -0.18, 0.04), vec3(0.1, 0.12, 0.14), 0x33384f);

/// A stout figure in a plumed helmet, with one arm held out for the torch.
pub(super) const GUARD: &[Part] = &[
    (
        &[
            (vec3(0.0, 0.46, 0.0), vec3(0.34, 0.27, 0.25), TUNIC),
            (vec3(0.0, 0.8, 0.05), vec3(0.19, 0.1, 0.19), 0xf0b98c),
            (vec3(0.0, 0.94, -0.02), vec3(0.25, 0.14, 0.24), STEEL),
            (vec3(0.0, 1.1, -0.08), vec3(0.05, 0.08, 0.2), 0xffd24a),
            (vec3(-0.28, 0.7, 0.17), vec3(0.09, 0.09, 0.18), STEEL),
            (vec3(0.34, 0.5, 0.0), vec3(0.09, 0.17, 0.1), STEEL),
        ],
        Vec3::ZERO,
        0.0,
    ),
    (&[BOOT], vec3(-0.15, 0.305, 0.0), -2.2),
    (&[BOOT], vec3(0.15, 0.305, 0.0), 2.2),
];

/// A soft disc that ignores the light: a glow, or a shadow.
pub(super) fn blur(color: Color) -> Outcome<Material> {
    let image = Image::from_fn(32, 32, |x, y| {
        let nearness = 1.0 - ((vec2(x as f32, y as f32) - 15.5).length() / 15.5).min(1.0);
        color.with_alpha((f32::from(color.a) * nearness * nearness * (3.0 - 2.0 * nearness)) as u8)
    })?;
    Ok(Material::from(image).with_filter(Filter::Bilinear).with_emission())
}

/// The patch of dark that puts a figure on the ground.
pub(super) fn shade(feet: Vec3) -> Outcome<Sprite> {
    Ok(Sprite::flat(feet, Vec2::splat(1.3), blur(Color::rgba(4, 6, 20, 190))?)?)
}

/// A flickering teardrop.
pub(super) fn flame() -> Outcome<Material> {
    let sheet = Image::from_fn(32, 8, |x, y| {
        let (lean, up) = ([0.0, 0.2, 0.05, -0.2][x as usize / 8], 5.0 - y as f32);
        let across = ((x % 8) as f32 - 3.5 - lean * up) * (1.0 + 0.1 * up.max(0.0));
        match vec2(across, up * if up > 0.0 { 0.5 } else { 1.0 }).length() {
            ..1.2 => Color::hex(0xfffbe0),
            ..1.9 => Color::hex(0xffd04a),
            ..2.7 => Color::hex(0xff8a2a),
            _ => Color::TRANSPARENT,
        }
    })?;
    Ok(Material::from(Animation::from_sheet(&sheet, 4, 1, 0.11)?).with_emission())
}

/// Planks with two iron bands, or red ones with gold.
pub(super) fn door_leaf(width: f32, is_locked: bool) -> Outcome<Mesh> {
    let (wood, metal) = match is_locked {
        true => (Color::hex(0xb5382e), GOLD),
        false => (Color::hex(0xb57d48), Color::hex(0x4a5066)),
    };
    let planks = Image::from_fn(16, 24, |x, y| match (x % 4, y) {
        (1, 5 | 18) => metal.scaled(1.3),
        (_, 0 | 4..=6 | 17..=19) => metal,
        (3, _) => wood.scaled(0.72),
        _ => wood,
    })?;
    Ok(Mesh::cuboid(vec3(width, DOOR_HEIGHT, 0.12), planks)?)
}

/// A brilliant with six sides. It shines by itself, so each facet has its own shade.
pub(super) fn gem(color: Color) -> Outcome<Mesh> {
    let ring = |side: u8, radius: f32, y: f32| {
        Quat::from_rotation_y(f32::from(side % 6) / 6.0 * TAU) * vec3(radius, y, 0.0)
    };
    let (girdle, table) = (|side| ring(side, 0.3, 0.05), |side| ring(side, 0.16, 0.2));
    let shade = |factor| Material::from(color.scaled(factor)).with_emission();
    let mut builder = MeshBuilder::new();
    builder.face((0..6).map(table), &shade(1.7))?;
    for (side, light) in (0..6).zip([1.25, 0.95, 0.7].into_iter().cycle()) {
        let crown = [girdle(side), girdle(side + 1), table(side + 1), table(side)];
        builder.face(crown, &shade(light))?;
        builder.face([girdle(side + 1), girdle(side), Vec3::Y * -0.35], &shade(0.65 * light))?;
    }
    Ok(builder.build()?)
}

/// A key that lies flat, to show from above.
pub(super) fn key(color: Color) -> Outcome<Mesh> {
    const ROWS: [&[u8; 12]; 5] =
        [b".###........", b"##.##.......", b"#...########", b"##.##...#.#.", b".###....#.#."];
    let image = Image::from_fn(12, 5, |x, y| match ROWS[y as usize][x as usize] {
        b'#' => color.scaled(1.2 - 0.1 * y as f32),
        _ => Color::TRANSPARENT,
    })?;
    Ok(Mesh::plane(vec2(0.84, 0.35), Material::from(image).with_emission())?)
}
