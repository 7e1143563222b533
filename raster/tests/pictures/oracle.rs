//! The Canvas contract, written out one pixel at a time. It shares no code with the rasteriser.

use trompe_core::Image;
use trompe_core::canvas::{Blend, DrawList, Filter, Rect, Vertex};

const SUBPIXELS: i64 = 1024;

/// Unrounded red, green and blue for each pixel of a canvas that starts black. A pixel is NaN if it
/// shows a point too near the border of two texels to say which.
pub fn paint(list: &DrawList, art: &Image, [width, height]: [u32; 2]) -> Vec<[f64; 3]> {
    let clear = list.clear_color().unwrap_or_default().map(f64::from);
    let mut pixels = vec![clear; (width * height) as usize];
    for batch in list.batches() {
        let brush = batch.brush;
        let clip = brush.clip.intersection(Rect::new(0, 0, width, height));
        for triangle in batch.triangles {
            let corners = triangle.map(|index| batch.vertices[index as usize]);
            cover(&corners, clip, |x, y, weights| {
                let mix = |value: &dyn Fn(&Vertex) -> f32| -> f64 {
                    (0..3).map(|i| weights[i] * f64::from(value(&corners[i]))).sum()
                };
                let texel = sample(art, brush.filter, [0, 1].map(|i| mix(&|v| v.uv[i])));
                let source = [0, 1, 2, 3].map(|i| texel[i] * mix(&|v| v.color[i].into()) / 255.0);
                let (fog, alpha) = (mix(&|v| v.fog), source[3] / 255.0);
                let kept = if brush.blend == Blend::Alpha { 1.0 - alpha } else { 1.0 };
                for (i, channel) in pixels[(y * width + x) as usize].iter_mut().enumerate() {
                    let fogged = source[i] * (1.0 - fog) + f64::from(brush.fog_color[i]) * fog;
                    let under = if kept.abs() < 1e-9 { 0.0 } else { *channel * kept };
                    *channel = (fogged * alpha + under).clamp(0.0, 255.0);
                }
            });
        }
    }
    pixels
}

/// Visits each pixel of a triangle with its corners' weights there, in perspective.
fn cover(corners: &[Vertex; 3], clip: Rect, mut visit: impl FnMut(u32, u32, [f64; 3])) {
    let snap = |at: f32| (at * SUBPIXELS as f32).round_ties_even() as i64;
    let points = corners.map(|corner| corner.position.map(snap));
    let side = |edge: usize, [x, y]: [i64; 2]| {
        let ([x0, y0], [x1, y1]) = (points[(edge + 1) % 3], points[(edge + 2) % 3]);
        (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
    };
    let winding = side(0, points[0]).signum();
    for y in clip.y..clip.bottom() {
        for x in clip.x..clip.right() {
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

fn sample(art: &Image, filter: Filter, uv: [f64; 2]) -> [f64; 4] {
    let texel = |x: f64, y: f64| {
        let color = art.pixel((x as u32).min(art.width() - 1), (y as u32).min(art.height() - 1));
        <[u8; 4]>::from(color.unwrap()).map(f64::from)
    };
    let (x, y) = (uv[0] * f64::from(art.width()), uv[1] * f64::from(art.height()));
    if filter == Filter::Nearest {
        let on_border = [x, y].iter().any(|at| (at - at.round()).abs() < 0.005);
        return if on_border { [f64::NAN; 4] } else { texel(x, y) };
    }
    let mix = |a: [f64; 4], b: [f64; 4], t: f64| [0, 1, 2, 3].map(|i| a[i] + (b[i] - a[i]) * t);
    let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
    let row = |y| mix(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
    mix(row(top), row(top + 1.0), y - 0.5 - top)
}
