use clap::Parser;
use trompe::input::Event;

use super::*;

fn open(mesh: Option<Mesh>) -> Tilt {
    Tilt::new(mesh, &Options::parse_from(["trompe", "slide"])).unwrap()
}

/// Holds `keys` for some frames, and shows `each` the state after every one.
fn hold(tilt: &mut Tilt, keys: &[Key], frames: u32, rate: f32, mut each: impl FnMut(&Tilt)) {
    let mut input = Input::new(tilt.size());
    keys.iter().for_each(|&key| input.apply(Event::KeyDown(key)));
    for _ in 0..frames {
        tilt.update(&input, 1.0 / rate).unwrap();
        input.begin_frame(1.0 / rate);
        each(tilt);
    }
}

fn picture(tilt: &Tilt) -> Image {
    let mut raster = Raster::new(1024, 768).unwrap();
    Renderer::new().compose(&mut raster, |frame| tilt.draw(frame)).unwrap();
    raster.to_image().unwrap()
}

#[test]
fn it_walks_toward_the_camera_and_turns_once_a_second() {
    for rate in [40, 1000] {
        let mut tilt = open(None);
        hold(&mut tilt, &[Key::W], rate, rate as f32, |_| ());
        assert!(tilt.ball.center().abs_diff_eq(vec3(0.0, 2.0, 3.6), 1e-4));
        hold(&mut tilt, &[Key::A], rate / 4, rate as f32, |_| ());
        hold(&mut tilt, &[Key::S, Key::LeftShift], rate, rate as f32, |_| ());
        assert!(tilt.ball.center().abs_diff_eq(vec3(-1.0, 2.0, 3.6), 1e-3));
    }
}

#[test]
fn each_arrow_moves_its_edge_and_the_sphere_slides_downhill() {
    let keys = [Key::Right, Key::Left, Key::Up, Key::Down];
    for (key, uphill) in keys.into_iter().zip([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]) {
        let mut tilt = open(None);
        hold(&mut tilt, &[key], 60, 60.0, |tilt| assert!(tilt.ball.ground().is_some()));
        assert!(tilt.slope.abs_diff_eq(uphill * 0.18, 1e-5));
        let center = tilt.ball.center();
        assert!(vec2(center.x, center.z).abs_diff_eq(uphill * -5.4, 0.15), "{center}");
    }
}

#[test]
fn a_lost_sphere_drops_from_above_but_a_supported_one_is_never_lost() {
    let (mut tilt, mut respawns, mut before) = (open(None), 0, Vec3::ZERO);
    hold(&mut tilt, &[Key::Right, Key::Up], 1800, 60.0, |tilt| {
        let center = tilt.ball.center();
        if center.y > before.y + 10.0 {
            assert!(center == Vec3::Y * 22.0 && before.y < -27.8);
            respawns += 1;
        }
        assert!(tilt.ball.ground().is_none() || center.y > -27.0);
        before = center;
    });
    assert!(respawns >= 3 && tilt.slope.abs_diff_eq(Vec2::splat(MAX_TILT / 2.0), 1e-5));
}

#[test]
fn with_inertia_it_slides_on_over_level_ground() {
    let mut tilt = open(None);
    hold(&mut tilt, &[Key::I, Key::Right], 60, 60.0, |_| ());
    hold(&mut tilt, &[Key::Left], 60, 60.0, |_| ());
    let start = tilt.ball.center();
    hold(&mut tilt, &[], 60, 60.0, |_| ());
    assert!((start.x - tilt.ball.center().x - 9.81 * 0.18).abs() < 0.05);
}

#[test]
fn the_lens_is_not_stretched() {
    let projection = open(None).camera.projection([1024, 768]);
    let [top, right] = [vec2(512.0, 0.0), vec2(1024.0, 384.0)].map(|pixel| {
        2.0 * projection.sight(pixel).1.angle_between(vec3(0.0, -5.0, -40.0)).to_degrees()
    });
    assert!((top - 67.38).abs() < 0.005 && (right - 83.27).abs() < 0.005, "{top} by {right}");
}

#[test]
fn space_swaps_white_lines_on_grey_for_a_lit_solid() {
    let mut tilt = open(None);
    let lines = picture(&tilt);
    let shades = lines.rgba().as_chunks::<4>().0;
    let white = shades.iter().filter(|pixel| pixel[..3] == [255; 3]).count();
    assert!(
        white > 2000
            && shades.iter().filter(|it| it[..3] == [128; 3]).count() + white == shades.len()
    );

    hold(&mut tilt, &[Key::Space], 1, 60.0, |_| ());
    let ball = picture(&tilt).pixel(512, 362).unwrap();
    assert!(ball.r > ball.b.saturating_add(50), "{ball:?}");
    hold(&mut tilt, &[Key::Space], 1, 60.0, |_| ());
    assert_eq!(picture(&tilt), lines);
}

#[test]
fn it_starts_on_top_of_a_model_of_any_size_and_rolls_off_it() {
    for size in [0.01, 1.0, 5000.0] {
        let mut tilt = open(Mesh::cuboid(Vec3::splat(size), Color::WHITE).ok());
        hold(&mut tilt, &[], 1, 60.0, |_| ());
        assert!((tilt.ball.ground().unwrap().point.y / size - 0.5).abs() < 1e-5);
        hold(&mut tilt, &[Key::Right], 150, 60.0, |_| ());
        assert!(tilt.ball.center().x < -size / 2.0 && tilt.ball.ground().is_none());
    }
}
