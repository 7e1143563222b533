//! Trompe on renderers that someone else made. Each test runs on OpenGL and on software.

use std::sync::Mutex;

use sdl2::event::{Event, WindowEvent};
use sdl2::mouse::MouseState;
use sdl2::pixels::{Color as SdlColor, PixelFormatEnum};
use sdl2::rect::Rect as SdlRect;
use sdl2::render::{BlendMode, WindowCanvas};
use trompe_core::canvas::{Blend, Brush, Canvas, DrawList, Filter, Rect};
use trompe_core::canvas::{TextureId, Upload, Vertex, conformance};
use trompe_core::glam::vec2;
use trompe_core::input::Input;
use trompe_core::{Color, Image};
use trompe_sdl::Painter;

const TEXTURE: TextureId = TextureId(3);

/// Runs `test` on a window of 200 by 160 pixels for each renderer.
fn on_each_renderer(test: impl Fn(&mut Painter<'_>, &mut WindowCanvas)) {
    static ONE_THREAD_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_THREAD_AT_A_TIME.lock();
    for name in ["opengl", "software"] {
        let video = sdl2::init().unwrap().video().unwrap();
        // SDL queues its drawing by default, but not on a renderer that was asked for by name.
        sdl2::hint::set("SDL_RENDER_BATCHING", "1");
        let index = sdl2::render::drivers().position(|driver| driver.name == name).unwrap();
        let window = video.window("test", 200, 160).build().unwrap();
        let mut renderer = window.into_canvas().index(index as u32).build().unwrap();
        assert_eq!(renderer.info().name, name);
        println!("on {name}");
        let creator = renderer.texture_creator();
        test(&mut Painter::new(&renderer, &creator).unwrap(), &mut renderer);
    }
}

/// Covers `canvas` with half-transparent red, its UVs a little out of range.
fn wash(canvas: &mut impl Canvas, clear: Option<[u8; 3]>) {
    let red = Image::from_fn(1, 1, |_, _| Color::rgba(255, 0, 0, 128)).unwrap();
    canvas.upload(&Upload::whole(TEXTURE, &red)).unwrap();
    let (filter, blend, clip) = (Filter::Nearest, Blend::Alpha, Rect::new(0, 0, 999, 999));
    let brush = Brush { texture: TEXTURE, filter, blend, clip, fog_color: [0; 3] };
    let corner =
        |position| Vertex { position, uv: [1.0001; 2], color: [255; 4], inv_w: 1.0, fog: 0.0 };
    let mut list = DrawList::new();
    list.reset(clear);
    list.push_polygon(brush, &[[0.0, 0.0], [999.0, 0.0], [0.0, 999.0]].map(corner), false);
    canvas.paint(&list).unwrap();
}

#[test]
#[ignore = "needs a display with OpenGL"]
fn conforms_on_the_whole_window_and_in_a_scaled_viewport() {
    on_each_renderer(|painter, renderer| {
        let on_rasteriser = renderer.info().name == "software";
        let mut canvas = painter.onto(renderer);
        let can = canvas.capabilities();
        assert_eq!((can.perspective, can.fog), (on_rasteriser, on_rasteriser));
        conformance::check(&mut canvas, |canvas| canvas.to_image()).unwrap();

        renderer.set_scale(2.0, 2.0).unwrap();
        renderer.set_viewport(SdlRect::new(10, 5, 50, 40));
        let mut canvas = painter.onto(renderer);
        assert_eq!(canvas.size(), [100, 80]);
        conformance::check(&mut canvas, |canvas| canvas.to_image()).unwrap();
    });
}

#[test]
#[ignore = "needs a display with OpenGL"]
fn keeps_to_the_owners_clip_and_leaves_their_state_and_drawing() {
    on_each_renderer(|painter, renderer| {
        for (clear, inside) in [(None, [128, 0, 127]), (Some([0, 255, 0]), [128, 127, 0])] {
            renderer.set_draw_color(SdlColor::RGB(0, 0, 255));
            renderer.clear();
            renderer.set_scale(2.0, 2.0).unwrap();
            renderer.set_viewport(SdlRect::new(10, 5, 50, 40));
            renderer.set_clip_rect(SdlRect::new(5, 5, 20, 100));
            renderer.set_blend_mode(BlendMode::Mod);
            let state = |it: &WindowCanvas| {
                (it.draw_color(), it.blend_mode(), it.clip_rect(), it.viewport(), it.scale())
            };
            let before = state(renderer);
            wash(&mut painter.onto(renderer), clear);
            assert_eq!(state(renderer), before);

            renderer.set_viewport(None);
            let rgb = renderer.read_pixels(None, PixelFormatEnum::RGB24).unwrap();
            for (index, found) in rgb.as_chunks::<3>().0.iter().enumerate() {
                let (x, y) = (index % 200, index / 200);
                let painted = (30..70).contains(&x) && (20..90).contains(&y);
                let due = if painted { inside } else { [0, 0, 255] };
                let close = found.iter().zip(due).all(|(found, due)| found.abs_diff(due) <= 1);
                assert!(close, "({x}, {y}) is {found:?}, not {due:?}");
            }
        }
    });
}

#[test]
#[ignore = "needs a display with OpenGL"]
fn the_pointer_is_in_the_canvas_pixels_of_its_own_window() {
    on_each_renderer(|painter, renderer| {
        let (ours, mut input) = (renderer.window().id(), Input::default());
        let mousestate = MouseState::from_sdl_state(0);
        let motion = |window_id, x, y| Event::MouseMotion {
            timestamp: 0,
            window_id,
            which: 0,
            mousestate,
            x,
            y,
            xrel: 0,
            yrel: 0,
        };
        renderer.set_viewport(SdlRect::new(10, 5, 50, 40));
        painter.handle(renderer, &motion(ours, 30, 30), &mut input);
        painter.handle(renderer, &motion(ours + 1, 0, 0), &mut input);
        assert_eq!(input.pointer(), Some(vec2(20.0, 25.0)));

        renderer.set_logical_size(40, 40).unwrap();
        let win_event = WindowEvent::SizeChanged(200, 160);
        let resized = Event::Window { timestamp: 0, window_id: ours, win_event };
        painter.handle(renderer, &resized, &mut input);
        painter.handle(renderer, &motion(ours, 10, 30), &mut input);
        assert_eq!((input.size(), input.pointer()), ([160, 160], Some(vec2(40.0, 120.0))));
    });
}

#[test]
#[ignore = "needs a display with OpenGL"]
fn a_lost_device_forgets_the_textures_that_it_held() {
    on_each_renderer(|painter, renderer| {
        wash(&mut painter.onto(renderer), None);
        painter.handle(renderer, &Event::RenderDeviceReset { timestamp: 0 }, &mut Input::default());
        let kept = painter.onto(renderer).stamp(TEXTURE).is_some();
        assert_eq!(kept, renderer.info().name == "software");
    });
}

#[test]
#[ignore = "needs a display with OpenGL"]
fn an_upload_with_too_few_texels_is_refused() {
    on_each_renderer(|painter, renderer| {
        let image = Image::from_fn(8, 8, |_, _| Color::WHITE).unwrap();
        let mut upload = Upload::whole(TEXTURE, &image);
        upload.rgba = &upload.rgba[4..];
        assert!(painter.onto(renderer).upload(&upload).is_err());
    });
}
