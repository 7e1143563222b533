//! The area that an object's shape covers.

use trompe_core::glam::{IVec2, UVec2, Vec2};

use super::Pixel;
use crate::tiled::document::{Object, Shape};

/// Polygons among the pixels of the map. The area is what lies in any of them.
#[derive(Default)]
pub(crate) struct Region(Vec<Vec<Vec2>>);

impl Region {
    /// Adds the shape of `object`, moved by `to_pixels`. A line becomes a strip `thickness` wide.
    pub fn add(&mut self, object: &Object, to_pixels: impl Fn(Vec2) -> Vec2, thickness: f32) {
        let corners: Vec<Vec2> = object.outline().into_iter().map(to_pixels).collect();
        match object.shape() {
            Shape::Point | Shape::Text(_) => {}
            Shape::Polyline(_) => self.0.extend(corners.windows(2).map(|ends| {
                let along = (ends[1] - ends[0]).normalize_or_zero() * thickness * 0.5;
                let (from, to, across) = (ends[0] - along, ends[1] + along, along.perp());
                vec![from - across, to - across, to + across, from + across]
            })),
            _ => self.0.push(corners),
        }
    }

    pub fn corner_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The first pixel that it can touch, and the last.
    pub fn bounds(&self) -> Option<[IVec2; 2]> {
        let corners = self.0.iter().flatten().map(|&corner| [corner; 2]);
        let [min, max] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some([min.floor().as_ivec2(), (max - 0.5).floor().as_ivec2()])
    }

    /// Whether the `size` pixels from `corner` are all inside or all outside, unless an edge comes
    /// too near to tell.
    pub fn covers(&self, corner: IVec2, size: UVec2) -> Option<bool> {
        let reach = size.as_vec2() * 0.5 - 0.5;
        let center = corner.as_vec2() + 0.5 + reach;
        let comes_near = |[a, b]: [Vec2; 2]| {
            let normal = (b - a).perp();
            a.min(b).cmple(center + reach).all()
                && a.max(b).cmpge(center - reach).all()
                && normal.dot(center - a).abs() <= normal.abs().dot(reach)
        };
        let contains = |polygon: &Vec<Vec2>| {
            crossings(polygon, center.y).filter(|&x| x > center.x).count() % 2 == 1
        };
        let is_cut = self.0.iter().any(|polygon| edges(polygon).any(comes_near));
        (!is_cut).then(|| self.0.iter().any(contains))
    }

    /// The `size` pixels from `corner`: white inside, and transparent outside.
    pub fn stencil(&self, corner: IVec2, size: UVec2) -> Vec<Pixel> {
        let mut all = vec![[0; 4]; size.element_product() as usize];
        let column = |x: f32| ((x - corner.x as f32 - 0.5).ceil() as usize).min(size.x as usize);
        let mut cuts = Vec::new();
        for (y, row) in (corner.y..).zip(all.chunks_mut(size.x as usize)) {
            for polygon in &self.0 {
                cuts.clear();
                cuts.extend(crossings(polygon, y as f32 + 0.5).map(column));
                cuts.sort_unstable();
                cuts.as_chunks().0.iter().for_each(|&[from, to]| row[from..to].fill([255; 4]));
            }
        }
        all
    }
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// The x of each place where the outline crosses the level `y`.
fn crossings(polygon: &[Vec2], y: f32) -> impl Iterator<Item = f32> {
    let across = edges(polygon).filter(move |[a, b]| (a.y > y) != (b.y > y));
    across.map(move |[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
}
