//! The light in the classic room.

use clap::Parser;
use trompe::prelude::*;
use trompe_demos::{Options, classic};

/// The colours at some points, with only the sun, from a camera that looks along `direction`.
fn sunlit<const N: usize>(scene: &Scene, direction: Vec3, points: [Vec3; N]) -> [f32; N] {
    let mut scene = scene.clone();
    let lamps: Vec<_> = scene
        .all::<Light>()
        .filter(|(_, light)| light.position().is_some())
        .map(|(lamp, _)| lamp)
        .collect();
    lamps.into_iter().for_each(|lamp| assert!(scene.remove(lamp).is_some()));
    scene.set_mirror(None);
    let mut plain = scene.clone();
    plain.set_ambient(Color::WHITE);
    points.map(|point| {
        let camera =
            Camera::orthographic(point, direction, 500.0).unwrap().with_range(-0.5, 0.5).unwrap();
        let [lit, full] = [&scene, &plain].map(|scene| {
            let mut raster = Raster::new(1, 1).unwrap();
            Renderer::new().draw(&mut raster, scene, &camera).unwrap();
            f32::from(raster.to_image().unwrap().pixel(0, 0).unwrap().r)
        });
        lit / full
    })
}

#[test]
fn walls_that_face_west_or_north_get_equal_sun_and_the_others_none() {
    let scene = classic::scene().unwrap();
    let [west, north, east, south] = [Vec3::NEG_X, Vec3::NEG_Z, Vec3::X, Vec3::Z]
        .map(|side| sunlit(&scene, -side, [vec3(9.5, 0.9, 6.5) + side * 0.5])[0]);
    let ambient = f32::from(scene.ambient().r) / 255.0;
    assert!((west - north).abs() < 0.01 && west > 1.3 * ambient, "{west} and {north}");
    assert!((east - ambient).abs() < 0.01 && (south - ambient).abs() < 0.01);
}

#[test]
fn the_suns_shadows_are_in_proportion_to_height() {
    let scene = classic::scene().unwrap();
    for (edge, length) in [(vec3(6.2, 0.0, 10.0), 1.875), (vec3(1.0, 0.0, 9.0), 3.75)] {
        let points =
            [-0.02, 0.02].map(|step| edge + vec3(1.0, 0.0, 1.0).normalize() * (length + step));
        let [inside, outside] = sunlit(&scene, Vec3::NEG_Y, points);
        assert!(inside < 0.3 && outside > 0.6, "{inside} and {outside}");
    }
}

#[test]
fn the_arrows_pan_and_wasd_moves_the_lamp_at_their_speeds_on_each_axis() {
    let mut demo = trompe_demos::open(&Options::parse_from(["trompe", "--classic"])).unwrap();
    let mut input = Input::new(demo.size());
    for key in [Key::Right, Key::Up, Key::S, Key::D] {
        input.apply(trompe::input::Event::KeyDown(key));
    }
    demo.update(&input, 0.25).unwrap();
    let mut raster = Raster::new(960, 720).unwrap();
    Renderer::new().compose(&mut raster, |frame| demo.draw(frame)).unwrap();

    // The lamp is 6 high under an eye at 12, so a tile is 128 pixels there.
    let (lamp, eye) = (vec2(7.0 + 1.5, 4.5 + 1.5), vec2(8.0, 8.0) + vec2(4.6875, -4.6875) * 0.25);
    let marker = vec2(480.0, 360.0) + (lamp - eye) * 128.0;
    let is_yellow =
        |x: f32| raster.pixels()[marker.y as usize * 960 + (marker.x + x) as usize] == 0xffff00;
    assert_eq!([-17.5, -14.5, 14.5, 17.5].map(is_yellow), [false, true, true, false]);
}
