//! Sizes, textures and borrowed buffers.

use trompe_core::{Camera, Scene, glam::Vec3};

use crate::*;

/// [`BRUSH`]'s whole texture over the top left 100×70 pixels.
fn sheet(filter: Filter, alpha: u8) -> DrawList {
    let at = |u, v| Vertex { uv: [u, v], ..corner([u * 100.0, v * 70.0], [255, 255, 255, alpha]) };
    let mut list = DrawList::new();
    let corners = [at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)];
    list.push_polygon(Brush { filter, ..BRUSH }, &corners, false);
    list
}

#[test]
fn every_size_up_to_the_limit_can_be_painted() {
    let (mut raster, mut list) = (raster_with(&white()), sheet(Filter::Nearest, 255));
    let most = Raster::MAX_SIDE;
    for (width, height) in [(0, 0), (0, 9), (9, 0), (1, 1), (most, 1), (1, most), (64, 128)] {
        raster.resize(width, height).unwrap();
        raster.paint(&list).unwrap();
        let lit = raster.pixels().iter().filter(|&&pixel| pixel == 0xff_ffff).count();
        assert_eq!(lit as u32, width.min(100) * height.min(70));
        assert_eq!(raster.to_image().is_ok(), width * height > 0);
    }
    assert!(raster.resize(most + 1, 1).unwrap_err().to_string().contains("16384"));
    assert!(Raster::new(1, u32::MAX).is_err());
    list.reset(Some([1, 2, 3]));
    raster.paint(&list).unwrap();
    assert_eq!(raster.pixels(), [0x01_0203; 64 * 128]);
}

#[test]
fn strips_fill_a_viewport_and_nothing_else() {
    let mut scene = Scene::new();
    scene.set_background(Color::WHITE);
    let viewports = [Rect::new(0, 0, 999, 999), Rect::new(70, 5, 131, 60), Rect::new(9, 9, 3, 3)];
    for threads in [1, 2, 3, 7] {
        let mut raster = Raster::new(0, 0).unwrap();
        raster.set_threads(threads);
        for (width, height) in [(300, 70), (0, 9), (9, 0), (1, 1), (65, 130)] {
            for viewport in viewports {
                raster.resize(0, 0).unwrap();
                raster.resize(width, height).unwrap();
                let camera = Camera::top_down(Vec3::Y, 8.0).unwrap().with_viewport(viewport);
                raster.draw(&scene, &camera).unwrap();
                for (at, &pixel) in (0..).zip(raster.pixels()) {
                    let shared = viewport.intersection(Rect::new(at % width, at / width, 1, 1));
                    assert_eq!(pixel, if shared.is_empty() { 0 } else { 0xff_ffff });
                }
            }
        }
    }
}

#[test]
fn a_borrowed_buffer_is_painted_over() {
    let (mut raster, mut frame) = (raster_with(&white()), vec![0x00_2040; 203 * 99]);
    raster.onto(&mut frame, 203, 99).unwrap().paint(&sheet(Filter::Nearest, 51)).unwrap();
    for (index, &pixel) in frame.iter().enumerate() {
        let inside = index % 203 < 100 && index / 203 < 70;
        assert_eq!(pixel, if inside { 0x33_4d66 } else { 0x00_2040 });
    }
    assert!(raster.onto(&mut frame, 203, 98).is_err());
}

#[test]
fn a_missing_texture_is_an_error_that_names_it() {
    let mut raster = raster_with(&white());
    assert!(raster.stamp(BRUSH.texture).is_some());
    raster.free(BRUSH.texture);
    assert_eq!(raster.stamp(BRUSH.texture), None);
    let error = raster.paint(&sheet(Filter::Bilinear, 255)).unwrap_err();
    assert_eq!(error.to_string(), "texture 7 was never uploaded");
}

#[test]
fn uploading_a_part_equals_uploading_the_whole() {
    let (art, part) = (noise(), Rect::new(3, 5, 9, 4));
    let in_part = |x, y| !part.intersection(Rect::new(x, y, 1, 1)).is_empty();
    let edit = |x, y| if in_part(x, y) { Color::BLACK } else { art.pixel(x, y).unwrap() };
    let (before, patch) = (Image::from_fn(38, 21, edit).unwrap(), art.crop(part).unwrap());
    let mut upload = Upload::whole(BRUSH.texture, &art);
    (upload.region, upload.rgba) = (part, patch.rgba());
    for filter in [Filter::Nearest, Filter::Bilinear] {
        let (list, mut raster) = (sheet(filter, 255), raster_with(&before));
        raster.onto(&mut [0], 1, 1).unwrap().paint(&list).unwrap();
        raster.upload(&upload).unwrap();
        raster.paint(&list).unwrap();
        assert!(raster.pixels() == painted(&list, &art));
    }
}

#[test]
fn an_upload_that_does_not_fit_is_refused() {
    let (art, mut raster) = (noise(), raster_with(&white()));
    let stamp = raster.stamp(BRUSH.texture);
    let faults: [fn(&mut Upload<'_>); 5] = [
        |upload| upload.size = [4097, 21],
        |upload| upload.size = [0, 0],
        |upload| upload.region.x = u32::MAX,
        |upload| upload.region.height = 0,
        |upload| upload.rgba = &[0; 4],
    ];
    for fault in faults {
        let mut upload = Upload::whole(BRUSH.texture, &art);
        fault(&mut upload);
        assert!(raster.upload(&upload).is_err());
        assert_eq!(raster.stamp(BRUSH.texture), stamp);
    }
}

#[test]
fn it_passes_the_conformance_check() {
    let mut raster = Raster::new(320, 240).unwrap();
    trompe_core::canvas::conformance::check(&mut raster, |raster| raster.to_image()).unwrap();
}
