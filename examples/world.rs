//! A world built in code and changed as it runs: a lamp circles a room, and Space opens its gate.
//!
//!     cargo run --example world

use trompe::Mirror;
use trompe::prelude::*;

const PLAN: [&str; 7] =
    ["####G####", "#.......#", "#.o...o.#", "#.......#", "#.o...o.#", "#.......#", "#########"];

fn main() -> Result<(), trompe::Error> {
    let (stone, center) = (Color::hex(0xb8b0a4), vec3(4.5, 0.0, 3.5));
    let floor = Slab::ground(0.0, Color::hex(0x8593a8));
    let post = Footprint::rect(vec2(0.3, 0.3), vec2(0.7, 0.7))?;
    let bars = Footprint::rect(vec2(0.0, 0.45), vec2(1.0, 0.55))?;
    let open = Stack::new([floor.clone()])?;
    let shut = Stack::new([
        floor.clone(),
        Slab::new(0.0, 1.4, Color::hex(0x9c5a32)).with_footprint(bars),
    ])?;
    let pillar = Stack::new([floor, Slab::new(0.0, 2.0, stone).with_footprint(post)])?;
    let wall = Stack::ground(1.5, stone)?;

    let mut world = TileWorld::new(9, 7)?;
    for (row, line) in (0..).zip(PLAN) {
        for (column, letter) in (0..).zip(line.chars()) {
            let stack = match letter {
                '#' => &wall,
                'o' => &pillar,
                'G' => &shut,
                _ => &open,
            };
            world.set(column, row, stack)?;
        }
    }
    let mut scene = Scene::from(world);
    scene.set_ambient(Color::hex(0x3c4258));
    scene.set_mirror(Mirror::new(0.0, 0.3)?);
    let lamp = scene.add(Light::lamp(center, 9.0)?.with_color(Color::hex(0xffd9a0)));

    let camera = Camera::tilted(center, 11.0, 0.6, 0.8)?;
    let mut window = Window::open("Space opens the gate", 960, 720)?;
    let mut angle = 0.0;
    while let Some(input) = window.poll().filter(|input| !input.pressed(Key::Escape)) {
        angle += input.dt();
        if let Some(lamp) = scene.get_mut(lamp) {
            lamp.set_position(center + Quat::from_rotation_y(angle) * vec3(1.0, 1.2, 0.0))?;
        }
        if let Some(tiles) = scene.tiles_mut() {
            tiles.set(4, 0, if input.held(Key::Space) { &open } else { &shut })?;
        }
        window.draw(&scene, &camera)?;
    }
    Ok(())
}
