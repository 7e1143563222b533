//! The `blocks` scene, played without a window.

use clap::Parser;
use trompe::Face;
use trompe::input::Event;
use trompe::prelude::*;
use trompe_demos::blocks::flat;
use trompe_demos::{Demo, Options, open};

const SIZE: [u32; 2] = [160, 90];

fn play(arguments: &str) -> Box<dyn Demo> {
    open(&Options::parse_from(arguments.split(' '))).unwrap()
}

/// The picture after one frame with `events`, and a second with none.
fn after(demo: &mut dyn Demo, events: &[Event]) -> Image {
    let mut input = Input::new(SIZE);
    events.iter().for_each(|&event| input.apply(event));
    demo.update(&input, 1.0 / 60.0).unwrap();
    (0..60).for_each(|_| demo.update(&Input::new(SIZE), 1.0 / 60.0).unwrap());
    let mut raster = Raster::new(SIZE[0], SIZE[1]).unwrap();
    Renderer::new().compose(&mut raster, |frame| demo.draw(frame)).unwrap();
    raster.to_image().unwrap()
}

#[test]
fn the_flat_world_is_soil_with_four_grasses_on_a_third_of_it() {
    let (world, again) = (flat().unwrap(), flat().unwrap());
    let color = |cell| world.get(cell).map(|block| block.art(Face::Top).tint());
    let columns = (0..1024).map(|index| ivec3(index % 32, 0, index / 32));
    assert!(columns.clone().all(|cell| color(cell) == Some(Color::rgb(102, 38, 13))));
    let tops = columns.map(|cell| cell + IVec3::Y);
    assert!(tops.clone().all(|cell| world.get(cell) == again.get(cell)));
    let count = |color_sought| tops.clone().filter(|&cell| color(cell) == color_sought).count();
    let grasses = [[166, 26], [115, 38], [128, 33], [161, 31]];
    let grasses = grasses.map(|[green, blue]| count(Some(Color::rgb(0, green, blue))));
    // Three standard deviations about 1024 / 12 and 1024 / 3.
    assert!(grasses.iter().all(|count| (59..=112).contains(count)), "{grasses:?}");
    assert!((296..=387).contains(&(1024 - count(None))));
    assert_eq!(grasses.iter().sum::<usize>() + count(None), 1024);
}

#[test]
fn clicks_place_and_break_blocks_at_the_crosshair_and_black_is_a_block() {
    let mut demo = play("trompe blocks --bare --ambient 1 --eye 9.5,6,9.5 --look 10.5,1,10.5");
    let centre = |picture: &Image| picture.pixel(80, 45).unwrap();
    let start = after(&mut *demo, &[Event::KeyDown(Key::W), Event::KeyDown(Key::Space)]);
    let click = Event::ButtonDown;
    assert_eq!(centre(&after(&mut *demo, &[click(Button::Right)])), Color::rgb(255, 0, 13));
    assert!(after(&mut *demo, &[click(Button::Left)]) == start);
    let black = after(&mut *demo, &[Event::Wheel(vec2(0.0, 6.0)), click(Button::Right)]);
    assert_eq!(centre(&black), Color::BLACK);
    assert_ne!(centre(&start), Color::BLACK);
}

#[test]
fn a_jump_comes_back_down_and_the_tour_moves_until_an_eye_is_given() {
    let mut demo = play("trompe blocks --bare");
    let standing = after(&mut *demo, &[]);
    let landed = after(&mut *demo, &[Event::KeyDown(Key::Space)]);
    let changed = standing.rgba().iter().zip(landed.rgba()).filter(|(a, b)| a != b).count();
    assert!(changed < 100, "{changed}");

    for (eye, moves) in [("", true), (" --eye 128,66,128 --look 129,0,128 --fov 20", false)] {
        let mut demo = play(&format!("trompe blocks --hills --bare --sun none{eye}"));
        assert_eq!(after(&mut *demo, &[]) != after(&mut *demo, &[]), moves);
    }
}
