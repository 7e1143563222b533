//! The Canvas contract, written out one pixel at a time.

use trompe_core::canvas::{Batch, Blend, Filter, Rect, Vertex};

use crate::texture::Texture;

const SUBPIXELS: i64 = 1024;

/// Paints onto `pixels`, which are the rows of `area`.
pub(crate) fn paint(batch: &Batch<'_>, texture: &Texture, area: Rect, pixels: &mut [u32]) {
    let clip = batch.brush.clip.intersection(area);
    for triangle in batch.triangles {
        let corners = triangle.map(|index| batch.vertices[index as usize]);
        cover(&corners, clip, |x, y, weights| {
            let pixel = &mut pixels[((y - area.y) * area.width + x) as usize];
            let mix = |value: &dyn Fn(&Vertex) -> f32| -> f64 {
                (0..3).map(|i| weights[i] * f64::from(value(&corners[i]))).sum()
            };
            let texel = sample(texture, batch.brush.filter, [0, 1].map(|i| mix(&|v| v.uv[i])));
            let source = [0, 1, 2, 3].map(|i| texel[i] * mix(&|v| v.color[i].into()) / 255.0);
            let (fog, alpha) = (mix(&|v| v.fog).clamp(0.0, 1.0), source[3] / 255.0);
            let kept = if batch.brush.blend == Blend::Alpha { 1.0 - alpha } else { 1.0 };
            let [red, green, blue] = [0, 1, 2].map(|i| {
                let fogged = source[i] * (1.0 - fog) + f64::from(batch.brush.fog_color[i]) * fog;
                (fogged * alpha + f64::from(pixel.to_be_bytes()[i + 1]) * kept).round() as u8
            });
            *pixel = u32::from_be_bytes([0, red, green, blue]);
        });
    }
}

/// Visits each pixel of a triangle with its corners' weights there, in perspective.
fn cover(corners: &[Vertex; 3], clip: Rect, mut visit: impl FnMut(u32, u32, [f64; 3])) {
    if !corners.iter().flat_map(|corner| corner.position).all(|at| at.abs() <= 500_000.0) {
        return;
    }
    let snap = |at: f32| (at * SUBPIXELS as f32).round_ties_even() as i64;
    let points = corners.map(|corner| corner.position.map(snap));
    let side = |edge: usize, [x, y]: [i64; 2]| {
        let ([x0, y0], [x1, y1]) = (points[(edge + 1) % 3], points[(edge + 2) % 3]);
        (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
    };
    let winding = side(0, points[0]).signum();
    let range = |axis: usize, start: u32, end: u32| {
        let [a, b, c] = points.map(|point| (point[axis] / SUBPIXELS).max(0) as u32);
        a.min(b).min(c).max(start)..(a.max(b).max(c) + 1).min(end)
    };
    for y in range(1, clip.y, clip.bottom()) {
        for x in range(0, clip.x, clip.right()) {
            let [cx, cy] = [x, y].map(|at| i64::from(at) * SUBPIXELS + SUBPIXELS / 2);
            // A centre on an edge goes with a point just right of it, or failing that just below.
            let inside = |edge| {
                [[cx, cy], [cx + 1, cy], [cx, cy + 1]].map(|at| side(edge, at) * winding) > [0; 3]
            };
            if (0..3).all(inside) {
                let weights =
                    [0, 1, 2].map(|i| side(i, [cx, cy]) as f64 * f64::from(corners[i].inv_w));
                visit(x, y, weights.map(|weight| weight / weights.iter().sum::<f64>()));
            }
        }
    }
}

fn sample(texture: &Texture, filter: Filter, uv: [f64; 2]) -> [f64; 4] {
    let [width, height] = texture.size;
    let texel = |x: f64, y: f64| {
        let index = (y as u32).min(height - 1) * width + (x as u32).min(width - 1);
        texture.texels[index as usize].map(f64::from)
    };
    let (x, y) = (uv[0] * f64::from(width), uv[1] * f64::from(height));
    if filter == Filter::Nearest {
        return texel(x, y);
    }
    let mix = |a: [f64; 4], b: [f64; 4], t: f64| [0, 1, 2, 3].map(|i| a[i] + (b[i] - a[i]) * t);
    let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
    let row = |y| mix(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
    mix(row(top), row(top + 1.0), y - 0.5 - top)
}
