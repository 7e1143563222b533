//! What lies behind the blocks: a gradient, the sun and some clouds.

use trompe::Frame;
use trompe::canvas::Filter;
use trompe::glam::Vec4;
use trompe::prelude::*;

use crate::Outcome;
use crate::art::noise;

/// The colour of the horizon, and so of the fog.
pub(super) const HAZE: Color = Color::hex(0xcde4f4);
const ZENITH: Color = Color::hex(0x4f93e3);

/// The way that sunlight travels.
pub(super) const SUNLIGHT: Vec3 = vec3(0.62, -0.78, 0.4);

pub(super) struct Sky {
    gradient: Material,
    /// A scene of their own, which the fog does not reach.
    clouds: Scene,
}

impl Sky {
    pub fn new() -> Outcome<Self> {
        let gradient = Image::from_fn(1, 32, |_, y| {
            Vec4::from(ZENITH).lerp(HAZE.into(), (y as f32 / 31.0).powi(2)).into()
        })?;
        let mut clouds = Scene::new();
        clouds.set_background(Color::TRANSPARENT);
        for index in 0..44 {
            let random = |which| noise(index, which, 30);
            let at = Vec2::from_angle(index as f32 * 2.4) * (index as f32 + 0.5).sqrt() * 115.0;
            let size = vec2(45.0 + 60.0 * random(0), 25.0 + 30.0 * random(1));
            let white = Color::WHITE.with_alpha(190 - 3 * index as u8);
            let shift = (vec2(random(2), random(3)) - 0.5) * size;
            for (at, size, y) in [(at, size, 150.0), (at + shift, size * vec2(0.6, 1.2), 154.0)] {
                clouds.add(Sprite::flat(vec3(at.x + 128.0, y, at.y + 128.0), size, white)?);
            }
        }
        Ok(Self { gradient: Material::from(gradient).with_filter(Filter::Bilinear), clouds })
    }

    pub fn draw(&self, frame: &mut Frame<'_>, camera: &Camera) {
        let Ok(camera) = camera.with_range(1.0, 2000.0) else { return };
        let (projection, [width, height]) = (camera.projection(frame.size()), frame.size());
        let toward = |way: Vec3| projection.project(camera.eye() + way.normalize() * 1000.0);
        // Looking straight up or down, either end of the gradient is out of the picture.
        let level = camera.right().cross(Vec3::NEG_Y);
        let row = |slope: f32| {
            let beyond = 9.0 * height as f32 * camera.forward().y.signum();
            toward(level + Vec3::Y * slope).map_or(beyond, |pixel| pixel.y)
        };
        let (top, horizon, width) = (row(0.7), row(0.0), width as f32);
        frame.clear(HAZE);
        frame.rect(Vec2::ZERO, vec2(width, (top + 1.0).max(0.0)), ZENITH);
        frame.rect(vec2(0.0, top), vec2(width, (horizon - top).max(0.0)), &self.gradient);
        if let Some(sun) = toward(-SUNLIGHT) {
            for (radius, alpha) in [(0.085, 30), (0.06, 60), (0.04, 255)] {
                frame.disc(sun, radius * height as f32, Color::rgba(255, 250, 225, alpha));
            }
        }
        frame.scene(&self.clouds, &camera);
    }
}
