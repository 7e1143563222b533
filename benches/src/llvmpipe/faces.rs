//! Art and triangles as the world peer takes them.

use trompe::glam::{Vec2, Vec3, vec2};
use trompe::{Color, Image};

use crate::Result;

/// Images side by side in one texture, each with its edge repeated once all round.
pub struct Atlas {
    pub(super) image: Image,
    places: Vec<(Image, Art)>,
}

/// Where an image is in an [`Atlas`].
#[derive(Clone, Copy)]
pub struct Art {
    start: Vec2,
    size: Vec2,
}

impl Atlas {
    pub fn new(images: &[&Image]) -> Result<Self> {
        let cell = images.iter().map(|art| art.width().max(art.height())).max().unwrap_or(0) + 2;
        // llvmpipe samples fastest from sides that are powers of two.
        let [width, height] = [cell * images.len() as u32, cell].map(u32::next_power_of_two);
        let image = Image::from_fn(width, height, |x, y| {
            let clamp = |at: u32, side: u32| at.saturating_sub(1).min(side - 1);
            (images.get((x / cell) as usize))
                .and_then(|art| art.pixel(clamp(x % cell, art.width()), clamp(y, art.height())))
                .unwrap_or(Color::TRANSPARENT)
        })?;
        let share = |x: u32, y: u32| vec2(x as f32 / width as f32, y as f32 / height as f32);
        let place = |(index, &art): (u32, &&Image)| {
            let (start, size) = (share(index * cell + 1, 1), share(art.width(), art.height()));
            (art.clone(), Art { start, size })
        };
        Ok(Self { image, places: (0..).zip(images).map(place).collect() })
    }

    pub fn find(&self, image: &Image) -> Result<Art> {
        let place = self.places.iter().find(|(held, _)| held == image);
        Ok(place.ok_or("the image is not in the peer's atlas")?.1)
    }
}

/// Indexed triangles, anticlockwise from the front.
#[derive(Default)]
pub struct Faces {
    /// Position, texture coordinates and normal.
    pub(super) vertices: Vec<[f32; 8]>,
    pub(super) indices: Vec<u32>,
}

impl Faces {
    pub(super) const LAYOUT: [i32; 3] = [3, 2, 3];

    /// Adds a vertex at `uv` within `art`, and returns its index.
    pub fn vertex(&mut self, position: Vec3, art: Art, uv: Vec2, normal: Vec3) -> u32 {
        let (p, uv, n) = (position, art.start + art.size * uv, normal);
        self.vertices.push([p.x, p.y, p.z, uv.x, uv.y, n.x, n.y, n.z]);
        self.vertices.len() as u32 - 1
    }

    pub fn triangle(&mut self, corners: [u32; 3]) {
        self.indices.extend(corners);
    }

    /// Adds one copy of `art`. `right` and `down` are its whole edges.
    pub fn rectangle(&mut self, center: Vec3, right: Vec3, down: Vec3, art: Art) {
        let normal = down.cross(right).normalize();
        let [a, b, c, d] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|uv| {
            self.vertex(center + right * (uv.x - 0.5) + down * (uv.y - 0.5), art, uv, normal)
        });
        self.indices.extend([a, b, c, a, c, d]);
    }

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    /// The least and the greatest corner of the box around the vertices, if there are any.
    pub(super) fn bounds(&self) -> Option<[Vec3; 2]> {
        let boxes = self.vertices.iter().map(|vertex| [Vec3::from_slice(vertex); 2]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
