//! The blocks to build with, and their art.

use std::cmp::Ordering;

use trompe::prelude::*;
use trompe::{Animation, Face};

use crate::Outcome;
use crate::art::noise;

/// Black, soil, four grasses, red, orange, yellow, green, blue, purple, grey, white and gold.
const PALETTE: [[f32; 3]; 15] = [
    [0.0, 0.0, 0.0],
    [0.40, 0.15, 0.05],
    [0.0, 0.65, 0.10],
    [0.0, 0.45, 0.15],
    [0.0, 0.50, 0.13],
    [0.0, 0.63, 0.12],
    [1.0, 0.0, 0.05],
    [0.90, 0.50, 0.0],
    [0.60, 0.60, 0.10],
    [0.0, 0.65, 0.10],
    [0.0, 0.20, 0.90],
    [0.80, 0.0, 0.90],
    [0.50, 0.50, 0.50],
    [1.0, 1.0, 1.0],
    [0.90, 0.65, 0.10],
];

/// The plain block of each colour of the [`PALETTE`].
pub fn colored() -> [Block; 15] {
    PALETTE.map(|rgb| Block::new(Color::from(Vec3::from(rgb).extend(1.0))))
}

/// The blocks with art on them.
pub(super) struct Kit {
    pub grass: Block,
    pub soil: Block,
    pub stone: Block,
    pub sand: Block,
    pub snow: Block,
    pub log: Block,
    /// Of oak, cherry, maple and pine.
    pub leaves: [Block; 4],
    pub planks: Block,
    pub bricks: Block,
    pub glass: Block,
    pub water: Block,
    pub lantern: Block,
}

impl Kit {
    pub fn new() -> Outcome<Self> {
        let soil = |x, y| mottled(0x94683f, 0.22, x, y);
        let turf = |x, y| mottled(0x7dbb48, 0.13, x, y);
        let stone = |x: u32, y: u32| mottled(0xaaa7a2, 0.18, (x + y / 2 * 3) % 16 / 2, y);
        let fringe = |x: u32| 3 + (noise(x, 0, 5) * 3.0) as u32;
        let bank = paint(|x, y| match y.cmp(&fringe(x)) {
            Ordering::Less => turf(x, y),
            Ordering::Equal => soil(x, y).scaled(0.75),
            Ordering::Greater => soil(x, y),
        })?;
        let grass = Block::new(bank).with_face(Face::Top, paint(turf)?);
        let rings = paint(|x, y| match from_edge(x, y) {
            0 => mottled(0x6e4f2f, 0.2, x, y),
            ring => Color::hex(0xd0a868).scaled(1.0 - (ring % 2) as f32 * 0.12),
        })?;
        let bark = paint(|x, y| mottled(0x76552f, 0.35, x, (y + x * 7) % 16 / 5))?;
        let leaves = |color| paint(|x, y| mottled(color, 0.34, x, y)).map(Block::new);
        let flame = |x, y| match from_edge(x, y) {
            0 => Color::hex(0x5a4026),
            depth => Color::rgb(255, 170 + depth as u8 * 11, 60 + depth as u8 * 22),
        };
        Ok(Self {
            grass: grass.with_face(Face::Bottom, paint(soil)?),
            soil: Block::new(paint(soil)?),
            stone: Block::new(paint(stone)?),
            sand: Block::new(paint(|x, y| mottled(0xecdba6, 0.08, x, y))?),
            snow: Block::new(paint(|x, y| mottled(0xf7faff, 0.05, x, y))?),
            log: Block::new(bark).with_face(Face::Top, &rings).with_face(Face::Bottom, &rings),
            leaves: [leaves(0x4f9c38)?, leaves(0xeda6c2)?, leaves(0xe59035)?, leaves(0x2f7350)?],
            planks: Block::new(paint(|x, y| coursed(0xc99f5e, 0x8d6a3a, 16, x, y))?),
            bricks: Block::new(paint(|x, y| coursed(0xb95a43, 0xd9cdbd, 8, x, y))?),
            glass: Block::new(paint(pane)?),
            water: Block::new(water()?).passable(),
            // Not quite opaque, so that the lamp inside it can shine out.
            lantern: Block::new(
                Material::from(paint(flame)?)
                    .with_emission()
                    .with_tint(Color::WHITE.with_alpha(250)),
            ),
        })
    }

    /// What the hand can hold in any world.
    pub fn specials(&self) -> [Block; 3] {
        [&self.glass, &self.water, &self.lantern].map(Block::clone)
    }

    /// What the hand can hold in the hills.
    pub fn materials(&self) -> [Block; 8] {
        let Self { planks, bricks, stone, log, grass, sand, snow, leaves, .. } = self;
        [planks, bricks, stone, log, grass, sand, snow, &leaves[1]].map(Block::clone)
    }
}

fn paint(texel: impl FnMut(u32, u32) -> Color) -> Outcome<Image> {
    Ok(Image::from_fn(16, 16, texel)?)
}

/// A colour in four shades, at most `contrast` apart.
fn mottled(color: u32, contrast: f32, x: u32, y: u32) -> Color {
    let shade = (noise(x, y, color) + noise(x / 2, y / 2, color + 1)) * 2.0;
    Color::hex(color).scaled(1.0 + contrast * (shade.floor() / 3.0 - 0.6))
}

/// Staggered rows of pieces `length` texels long.
fn coursed(color: u32, joint: u32, length: u32, x: u32, y: u32) -> Color {
    let x = (x + y / 4 % 2 * length / 2) % 16;
    if y % 4 == 3 || x.is_multiple_of(length) {
        return Color::hex(joint);
    }
    mottled(color, 0.1, x / 3, y).scaled(0.92 + 0.14 * noise(x / length, y / 4, 4))
}

fn from_edge(x: u32, y: u32) -> u32 {
    x.min(y).min(15 - x).min(15 - y)
}

fn pane(x: u32, y: u32) -> Color {
    let glint = matches!(x + y, 7 | 8 | 11) && from_edge(x, y) > 1;
    let alpha = if from_edge(x, y) == 0 { 220 } else { 50 + u8::from(glint) * 90 };
    Color::rgba(214, 240, 250, alpha)
}

fn water() -> Outcome<Material> {
    let frame = |step: u32| {
        paint(|x, y| {
            let phase = (step + (noise((x + y * 5) % 16 / 4, y, 8) * 24.0) as u32) % 24;
            Color::hex(0x2f8fd6)
                .scaled(1.0 + 0.025 * 4_u32.saturating_sub(phase.abs_diff(4)) as f32)
        })
    };
    let frames = (0..24).map(|step| Ok((frame(step)?, 0.15))).collect::<Outcome<Vec<_>>>()?;
    Ok(Material::from(Animation::new(frames)?).with_tint(Color::WHITE.with_alpha(178)))
}
