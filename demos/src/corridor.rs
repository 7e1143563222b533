//! `corridor`: strips of panels that stream toward the viewer, behind a shooter's playfield.

use std::f32::consts::TAU;

use trompe::canvas::Rect;
use trompe::prelude::*;
use trompe::{Corridor, Frame, Strip};

use crate::art::noise;
use crate::{Demo, Options, Outcome};

const SIZE: [u32; 2] = [640, 480];
const PLAYFIELD: Rect = Rect::new(32, 16, 384, 448);

/// Where one unit at z = 0 is 100 pixels of a 480-pixel picture.
const EYE: Vec3 = vec3(0.0, 0.0, 4.156_922);

/// A floor, a row of cards and a wall.
pub fn scene() -> Outcome<Scene> {
    let strips = [
        Strip::floor(paving()?, vec2(0.0, -0.9), 5.0, 11)?,
        Strip::cards(bamboo()?, vec2(1.5, 0.35), vec2(3.6, 2.5), 6)?,
        Strip::wall(screens()?, vec2(-1.5, 0.0), 1.8, 11)?,
    ];
    let mut scene = Scene::new();
    scene.add(Corridor::new(strips, 1.8)?);
    Ok(scene)
}

/// The camera, with no scissor.
pub fn camera() -> Outcome<Camera> {
    Ok(Camera::perspective(EYE, Vec3::ZERO, 60_f32.to_radians())?.with_range(0.1, 204.16)?)
}

pub(crate) struct Stream {
    scene: Scene,
    camera: Camera,
}

impl Stream {
    pub fn new(options: &Options) -> Outcome<Self> {
        let mut scene = scene()?;
        options.dress(&mut scene)?;
        let target = options.eye.map_or(Vec3::ZERO, |eye| eye - Vec3::Z);
        Ok(Self { scene, camera: options.perspective(EYE, target, 60.0)?.with_range(0.1, 204.16)? })
    }
}

impl Demo for Stream {
    fn size(&self) -> [u32; 2] {
        SIZE
    }

    fn keys(&self) -> &str {
        ""
    }

    fn update(&mut self, _: &Input, dt: f32) -> Outcome {
        Ok(self.scene.set_time(self.scene.time() + f64::from(dt))?)
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        // The playfield keeps its share of a window of any size.
        let [width, height] = frame.size();
        let (x, y) = (|x| x * width / SIZE[0], |y| y * height / SIZE[1]);
        let Rect { x: left, y: top, width, height } = PLAYFIELD;
        frame.clear(Color::BLACK);
        frame.scene(
            &self.scene,
            &self.camera.with_clip(Rect::new(x(left), y(top), x(width), y(height))),
        );
    }
}

/// Wet flagstones with moss in the joints.
fn paving() -> Outcome<Image> {
    Ok(Image::from_fn(256, 128, |x, y| {
        let shifted = (x + y / 64 * 16) % 256;
        let from_joint = (shifted % 32).min(31 - shifted % 32).min((y % 64).min(63 - y % 64) / 2);
        let tone = 0.8 + 0.3 * noise(shifted / 32, y / 64, 4) + 0.08 * noise(x / 2, y / 3, 5);
        match from_joint {
            0 => Color::hex(0x24382e),
            1 => Color::hex(0x5d6f86).scaled(tone * 0.8),
            _ => Color::hex(0x6f82a0).scaled(tone),
        }
    })?)
}

/// Paper screens in a red frame, lit from behind.
fn screens() -> Outcome<Image> {
    Ok(Image::from_fn(390, 512, |x, y| {
        let glow = 1.05 - 0.5 * vec2(x as f32 / 390.0 - 0.5, y as f32 / 512.0 - 0.42).length();
        match (x, y) {
            (..22 | 368.., _) | (_, ..26 | 400..416 | 496..) => {
                Color::hex(0xa8322a).scaled(0.75 + 0.1 * noise(x / 3, y / 40, 6))
            }
            (_, 416..) => Color::hex(0x4a2a22).scaled(0.85 + 0.3 * noise(x / 43, y / 200, 7)),
            _ if (x - 22) % 87 >= 81 || (y - 26) % 76 >= 70 => Color::hex(0x4a2a22),
            _ => Color::hex(0xffd9a0).scaled(glow),
        }
    })?)
}

/// A grove of bamboo with leaves, on nothing.
fn bamboo() -> Outcome<Image> {
    let stalks = [38.0, 96.0, 141.0, 203.0, 247.0, 308.0];
    let spine = |stalk: usize, y: f32| {
        stalks[stalk] + (noise(stalk as u32, 0, 8) - 0.5) * 0.16 * (242.0 - y)
    };
    let leaves: Vec<(Vec2, Vec2)> = (0..90)
        .map(|leaf| {
            let y = 24.0 + 120.0 * noise(leaf, 1, 8).powi(2);
            (
                vec2(spine(leaf as usize % 6, y), y),
                Vec2::from_angle((noise(leaf, 2, 8) * 0.7 - 0.1) * TAU),
            )
        })
        .collect();
    Ok(Image::from_fn(345, 242, |x, y| {
        let point = vec2(x as f32, y as f32);
        let covering = |distance: f32| (255.0 * (0.5 - distance).clamp(0.0, 1.0)) as u8;
        let stems = (0..6).map(|stalk| {
            let (across, ring) =
                (point.x - spine(stalk, point.y), (y + 11 * stalk as u32) % 38 < 2);
            let shade = if ring { 0.6 } else { 0.95 - across * 0.06 };
            Color::hex(0x7fae4e)
                .scaled(shade)
                .with_alpha(covering(across.abs() - 4.5).min(y.saturating_mul(12).min(255) as u8))
        });
        let foliage = leaves.iter().zip(0..).map(|(&(root, way), leaf)| {
            let (along, across) = ((point - root).dot(way) / 32.0, (point - root).perp_dot(way));
            let half_width = 14.0 * along * (1.0 - along) - 0.3;
            Color::hex(0x3f8f4a)
                .scaled(0.7 + 0.6 * noise(leaf, 3, 8))
                .with_alpha(covering(across.abs() - half_width))
        });
        stems.chain(foliage).max_by_key(|color| color.a).unwrap_or(Color::TRANSPARENT)
    })?)
}
