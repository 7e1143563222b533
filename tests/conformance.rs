//! The conformance check passes the rasteriser, and names the fault of each broken canvas.

use trompe::canvas::conformance::{self, Failure};
use trompe::canvas::{Blend, Brush, Canvas, Capabilities, DrawList, Filter, Rect};
use trompe::canvas::{TextureId, Upload, Vertex};
use trompe::{CoreError, Raster};

type Triangles = Vec<(Brush, [Vertex; 3])>;

/// A mistake that someone writing a canvas might make.
#[derive(Clone, Copy)]
enum Fault {
    Brush(fn(&mut Brush)),
    Vertex(fn(&mut Vertex)),
    Triangles(fn(&mut Triangles)),
    Clear(fn(Option<[u8; 3]>) -> Option<[u8; 3]>),
    Upload(fn(&mut Upload<'_>)),
    Claims(Capabilities, fn(&mut Vertex)),
    NeverFrees,
    HidesErrors,
}

struct Faulty(Raster, Fault);

impl Canvas for Faulty {
    fn size(&self) -> [u32; 2] {
        self.0.size()
    }

    fn capabilities(&self) -> Capabilities {
        if let Fault::Claims(claimed, _) = self.1 { claimed } else { self.0.capabilities() }
    }

    fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.0.stamp(texture)
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), CoreError> {
        let mut upload = *upload;
        if let Fault::Upload(spoil) = self.1 {
            spoil(&mut upload);
        }
        self.0.upload(&upload)
    }

    fn free(&mut self, texture: TextureId) {
        if !matches!(self.1, Fault::NeverFrees) {
            self.0.free(texture);
        }
    }

    fn paint(&mut self, list: &DrawList) -> Result<(), CoreError> {
        let (mut clear, mut triangles) = (list.clear_color(), Triangles::new());
        for batch in list.batches() {
            let corners = |indices: &[u32; 3]| indices.map(|index| batch.vertices[index as usize]);
            triangles.extend(batch.triangles.iter().map(|indices| (batch.brush, corners(indices))));
        }
        match self.1 {
            Fault::Brush(spoil) => triangles.iter_mut().for_each(|(brush, _)| spoil(brush)),
            Fault::Vertex(spoil) | Fault::Claims(_, spoil) => {
                triangles.iter_mut().flat_map(|(_, corners)| corners).for_each(spoil);
            }
            Fault::Triangles(spoil) => spoil(&mut triangles),
            Fault::Clear(spoil) => clear = spoil(clear),
            _ => {}
        }
        let mut spoilt = DrawList::new();
        spoilt.reset(clear);
        triangles.iter().for_each(|(brush, corners)| spoilt.push_polygon(*brush, corners, false));
        let painted = self.0.paint(&spoilt);
        if matches!(self.1, Fault::HidesErrors) { Ok(()) } else { painted }
    }
}

fn check(fault: Fault) -> Result<(), Failure> {
    let mut canvas = Faulty(Raster::new(70, 66).unwrap(), fault);
    conformance::check(&mut canvas, |canvas| canvas.0.to_image())
}

fn is_clockwise(corners: &[Vertex; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| trompe::glam::Vec2::from(corner.position));
    (b - a).perp_dot(c - a) > 0.0
}

/// Moves a corner that lies on a pixel's centre by a hair, for one winding only.
fn break_ties_by_winding(triangles: &mut Triangles) {
    for (_, corners) in triangles {
        if corners[0].position.map(f32::fract) == [0.5; 2] && is_clockwise(corners) {
            corners[0].position[0] += 0.1;
        }
    }
}

#[test]
fn the_rasteriser_passes_at_any_size_and_thread_count() {
    for (width, height, threads) in [(64, 64, 1), (301, 97, 3)] {
        let mut raster = Raster::new(width, height).unwrap();
        raster.set_threads(threads);
        conformance::check(&mut raster, |raster| raster.to_image()).unwrap();
    }
}

#[test]
fn a_canvas_is_held_only_to_what_it_claims() {
    let flat = |vertex: &mut Vertex| (vertex.inv_w, vertex.fog) = (1.0, 0.0);
    check(Fault::Claims(Capabilities::new(64), flat)).unwrap();
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("size", Fault::Claims(Capabilities::new(32), |_| {})),
        ("stamps", Fault::NeverFrees),
        ("stamps", Fault::Upload(|upload| upload.stamp &= u64::from(u32::MAX))),
        ("clear", Fault::Clear(|_| None)),
        ("clear", Fault::Clear(|color| color.map(|[r, g, b]| [b, g, r]))),
        ("painting without a clear", Fault::Clear(|color| color.or(Some([0; 3])))),
        ("both windings", Fault::Triangles(|all| all.retain(|(_, corners)| is_clockwise(corners)))),
        (
            "pixel centres",
            Fault::Vertex(|vertex| vertex.position = vertex.position.map(f32::round)),
        ),
        ("pixel centres", Fault::Vertex(|vertex| vertex.position[1] += 0.25)),
        ("painting order", Fault::Triangles(|all| all.sort_by_key(|(brush, _)| brush.fog_color))),
        ("alpha blending", Fault::Vertex(|vertex| vertex.color[3] = 255)),
        ("additive blending", Fault::Brush(|brush| brush.blend = Blend::Alpha)),
        ("shared edges", Fault::Triangles(break_ties_by_winding)),
        ("clipping", Fault::Brush(|brush| brush.clip = Rect::new(0, 0, 99, 99))),
        ("clipping", Fault::Brush(|brush| brush.clip.width = brush.clip.width.max(1))),
        ("large batches", Fault::Triangles(|all| all.truncate(32_768))),
        ("nearest filter", Fault::Vertex(|vertex| vertex.uv[1] = 1.0 - vertex.uv[1])),
        ("bilinear filter", Fault::Brush(|brush| brush.filter = Filter::Nearest)),
        ("partial uploads", Fault::Upload(|upload| upload.region.x = 0)),
        ("missing textures", Fault::HidesErrors),
        ("perspective", Fault::Vertex(|vertex| vertex.inv_w = 1.0)),
        ("fog", Fault::Vertex(|vertex| vertex.fog = 0.0)),
    ];
    for (index, (rule, fault)) in faults.into_iter().enumerate() {
        assert_eq!(check(fault).map_err(|failure| failure.rule), Err(rule), "fault {index}");
    }
}

#[test]
fn a_failure_shows_a_wrong_pixel() {
    let failure = check(Fault::Clear(|_| Some([1, 2, 3]))).unwrap_err();
    let message =
        "the canvas fails the check of clear: pixel (0, 0) is [1, 2, 3], not [20, 40, 70]";
    assert_eq!(failure.to_string(), message);
}
