//! The game, played from the keyboard alone, and its level as the showcase.

use std::collections::HashSet;
use std::process::Command;

use clap::Parser;
use trompe::input::Event;
use trompe::prelude::*;
use trompe_demos::game::{Game, State};
use trompe_demos::{Demo, Options};

const DT: f32 = 1.0 / 30.0;

/// The keys that are down in each frame.
type Script = Vec<Vec<Key>>;

/// The places on the way to every gem, and out again.
#[rustfmt::skip]
const HEIST: &[[f32; 2]] = &[
    // The emerald in the pool, and the topaz up the ramp.
    [16.0, 23.0], [16.0, 17.0], [16.0, 20.0], [21.0, 20.0], [21.0, 17.5], [22.5, 19.5],
    [25.0, 19.5], [25.0, 17.0], [29.0, 17.0], [29.0, 20.5], [29.0, 17.0], [25.0, 17.0],
    [25.0, 19.5], [22.5, 19.5],
    // Up the stairs to the sapphire in the library.
    [21.0, 17.5], [21.0, 20.0], [16.0, 20.0], [16.0, 17.0], [16.0, 20.0], [10.0, 20.0],
    [7.5, 19.5], [7.5, 16.5], [7.5, 11.5], [6.0, 11.0], [6.0, 8.0], [3.5, 4.5],
    [6.0, 8.0], [6.0, 11.0], [7.5, 11.5], [9.0, 13.0],
    // Over the bridge to the key in the study and the amethyst, and back.
    [21.5, 13.0], [23.5, 13.0], [23.8, 11.6], [26.0, 11.3], [26.0, 8.0], [26.0, 4.5],
    [26.0, 8.0], [26.0, 11.3], [29.0, 12.0], [29.0, 15.0], [29.0, 12.0], [23.8, 11.6],
    [23.0, 13.0], [21.0, 13.0], [9.0, 13.0], [7.5, 15.0], [7.5, 17.0], [7.5, 19.5],
    [11.4, 19.0],
    // Under the bridge to the ruby in the treasury, and out.
    [11.4, 11.0], [11.0, 8.7], [16.0, 8.7], [16.0, 4.5], [16.0, 8.7], [11.0, 8.7],
    [11.4, 11.0], [11.4, 17.5], [11.4, 20.0], [16.0, 20.5], [16.0, 23.0], [16.0, 27.5],
];

fn new_game() -> Game {
    Game::new(&Options::parse_from(["trompe", "game"])).unwrap()
}

fn press(game: &mut Game, keys: &[Key]) {
    let mut input = Input::new([960, 720]);
    input.begin_frame(DT);
    keys.iter().for_each(|&key| input.apply(Event::KeyDown(key)));
    game.update(&input, DT).unwrap();
}

/// The arrows that lead to `place`, which are none once there.
fn arrows_to(game: &Game, place: [f32; 2]) -> Vec<Key> {
    let way = Vec2::from(place) - game.position().xz();
    let pulls = [(Key::Right, way.x), (Key::Left, -way.x), (Key::Down, way.y), (Key::Up, -way.y)];
    pulls.into_iter().filter(|&(_, pull)| pull > 0.1).map(|(key, _)| key).collect()
}

/// Heads for each place in turn, whoever is watching, until the way is blocked or the round ends.
fn blunder(game: &mut Game, places: &[[f32; 2]]) {
    for &place in places {
        for _ in 0..200 {
            let keys = arrows_to(game, place);
            if keys.is_empty() {
                break;
            }
            press(game, &keys);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Run,
    Creep,
    Wait,
}

/// The keys for one move, unless a guard notices it.
fn attempt(game: &mut Game, kind: Move, place: [f32; 2]) -> Option<Script> {
    let mut script = Script::new();
    loop {
        let mut keys = if kind == Move::Wait { vec![] } else { arrows_to(game, place) };
        let is_done = if kind == Move::Wait { script.len() == 30 } else { keys.is_empty() };
        if is_done || game.state() == State::Won {
            return Some(script);
        }
        assert!(script.len() < 400, "stuck at {} on the way to {place:?}", game.position());
        keys.extend((kind == Move::Creep).then_some(Key::LeftShift));
        press(game, &keys);
        script.push(keys);
        if game.alarm() > 0.0 {
            return None;
        }
    }
}

/// Finds by trial when to run, creep and wait so as to pass `places` unnoticed. Guards who notice
/// nothing keep to their beats, so a place need only be tried once for each second of the round.
fn sneak(game: &Game, places: &[[f32; 2]]) -> Script {
    let (mut tried, mut open) = (HashSet::new(), vec![(game.clone(), Script::new(), 0, Move::Run)]);
    while let Some((mut game, mut script, leg, kind)) = open.pop() {
        let Some(&place) = places.get(leg) else { return script };
        match kind {
            Move::Run => open.push((game.clone(), script.clone(), leg, Move::Creep)),
            Move::Creep => open.push((game.clone(), script.clone(), leg, Move::Wait)),
            Move::Wait => {}
        }
        let Some(keys) = attempt(&mut game, kind, place) else { continue };
        script.extend(keys);
        let (leg, second) = (leg + usize::from(kind != Move::Wait), script.len() / 30);
        if second < 240 && tried.insert((leg, second)) {
            open.push((game, script, leg, Move::Run));
        }
    }
    let furthest = tried.iter().map(|&(leg, _)| leg).max().unwrap_or(0);
    panic!("there is no unnoticed way to place {furthest}, {:?}", places[furthest]);
}

fn sneak_to(places: &[[f32; 2]]) -> Game {
    let mut game = new_game();
    sneak(&game, places).iter().for_each(|keys| press(&mut game, keys));
    game
}

#[test]
fn a_careful_thief_takes_every_gem_and_wins() {
    let mut game = sneak_to(HEIST);
    assert_eq!((game.state(), game.gems_left()), (State::Won, 0));

    press(&mut game, &[Key::Enter]);
    assert_eq!((game.state(), game.gems_left()), (State::Playing, 5));
}

#[test]
fn a_thief_who_stands_in_a_torch_beam_is_caught_and_can_start_again() {
    let gate = new_game().position();
    let mut game = sneak_to(&[[16.0, 23.0], [16.0, 20.5]]);
    let mut alarms = Vec::new();
    while game.state() == State::Playing && alarms.len() < 900 {
        press(&mut game, &[]);
        alarms.push(game.alarm());
    }
    assert_eq!(game.state(), State::Caught);
    assert!(alarms.iter().any(|alarm| (0.3..0.7).contains(alarm)), "there was no warning");

    let spot = game.position();
    blunder(&mut game, &[[16.0, 27.5]]);
    assert!(game.state() == State::Caught && game.position().abs_diff_eq(spot, 1e-3));

    press(&mut game, &[Key::Enter]);
    assert_eq!((game.state(), game.position(), game.alarm()), (State::Playing, gate, 0.0));
}

#[test]
fn the_treasury_stays_shut_without_the_key() {
    let mut game = sneak_to(&[[16.0, 21.0], [11.4, 20.0], [11.4, 11.0], [11.0, 8.7], [16.0, 8.7]]);
    blunder(&mut game, &[[16.0, 4.5]]);
    // For all those seconds a guard paces just behind the door, and neither sees nor hears.
    assert!((7.5..7.8).contains(&game.position().z), "at {}", game.position());
    assert_eq!((game.state(), game.alarm()), (State::Playing, 0.0));
}

#[test]
fn the_showcase_is_the_map_on_disk_and_takes_the_same_options() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |file: &[&str], options: &[&str]| {
        let mut trompe = Command::new(env!("CARGO_BIN_EXE_trompe"));
        trompe.current_dir(&folder).args(file).args(options);
        let output = trompe.args(["--size", "240x180", "--screenshot", "a.png"]).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        std::fs::read(folder.path().join("a.png")).unwrap()
    };
    let on_disk = ["topdown", concat!(env!("CARGO_MANIFEST_DIR"), "/assets/palace.tmx")];
    let mut pictures = HashSet::new();
    for options in [&[][..], &["--flat"], &["--tilt", "0"], &["--layer", "bridge=hidden"]] {
        let built_in = picture(&[], options);
        assert!(built_in == picture(&on_disk, options), "{options:?} differs from the file");
        assert!(pictures.insert(built_in), "{options:?} changes nothing");
    }
}
