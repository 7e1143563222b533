//! What has been taken, what to do next and where, and who is suspicious.

use trompe::Frame;
use trompe::prelude::*;

use super::loot::Prize;
use super::{Game, State};
use crate::hud::label;

const DARK: Color = Color::rgba(12, 14, 20, 190);
const DANGER: Color = Color::hex(0xff5a40);
/// How far from the frame's edge the pointers to things out of sight stay, in pixels.
const MARGIN: f32 = 44.0;
/// How long the first advice shows, in seconds.
const BRIEFING: f32 = 6.0;

pub(super) fn draw(game: &Game, frame: &mut Frame<'_>) {
    let size = Vec2::from(frame.size().map(|side| side as f32));
    let projection = game.camera.projection(frame.size());
    frame.rect(Vec2::ZERO, size, DANGER.with_alpha((50.0 * game.alarm()) as u8));

    for guard in game.level.guards.iter().filter(|guard| guard.alarm() > 0.0) {
        if let Some(head) = projection.project(guard.head()) {
            let (center, sign) =
                (head - Vec2::Y * 36.0, if guard.alarm() < 1.0 { "?" } else { "!" });
            frame.disc(center, 16.0, DARK);
            frame.disc(center, 15.0 * guard.alarm(), DANGER);
            frame.text(center.round() - 7.0, 16.0, Color::WHITE, sign);
        }
    }

    // Under the bridge or a tree, a dot shows where the thief is.
    let chest = game.level.thief.chest();
    let is_hidden = !game.level.scene.line_of_sight(game.camera.eye(), chest);
    if let Some(pixel) = projection.project(chest).filter(|_| is_hidden) {
        frame.disc(pixel, 9.0, DARK);
        frame.disc(pixel, 7.0, Color::hex(0x8fc4ff));
    }

    let left = game.level.loot.iter().filter(|loot| !loot.is_taken());
    let way_out = (game.gems_left() == 0).then_some((game.level.exit.0, Color::WHITE));
    for (goal, color) in left.map(|loot| (loot.position, loot.color)).chain(way_out) {
        let Some(pixel) = projection.project(goal) else { continue };
        let kept = pixel.min(size - MARGIN).max(Vec2::splat(MARGIN));
        if kept.distance(pixel) > MARGIN {
            frame.line(kept, kept.move_towards(pixel, 14.0), 2.0, color);
            frame.disc(kept, 7.0, DARK);
            frame.disc(kept, 5.0, color);
        }
    }

    draw_bag(game, frame, vec2(size.x - 6.0, 6.0));
    match game.state {
        State::Playing => advice(game).into_iter().for_each(|advice| {
            label(frame, vec2(0.5, 0.1), 16.0, advice);
        }),
        State::Won => banner(frame, &format!("Away in {:.0} seconds!", game.clock)),
        State::Caught => banner(frame, "Caught!"),
    }
}

/// A slot for each prize, in a row that ends at `top_right`.
fn draw_bag(game: &Game, frame: &mut Frame<'_>, top_right: Vec2) {
    const SLOT: f32 = 28.0;
    let width = SLOT * game.level.loot.len() as f32;
    let corner = top_right - Vec2::X * width;
    frame.rect(corner, vec2(width, SLOT), DARK);
    for (slot, loot) in game.level.loot.iter().enumerate() {
        let center = corner + vec2(slot as f32 + 0.5, 0.5) * SLOT;
        let color = loot.color.with_alpha(if loot.is_taken() { 255 } else { 50 });
        match loot.prize {
            // A line as wide as it is long is a square, here on its corner.
            Prize::Gem => frame.line(center - 5.0, center + 5.0, 14.0, color),
            Prize::Key => {
                frame.disc(center - Vec2::X * 5.0, 5.0, color);
                frame.rect(center - Vec2::Y, vec2(10.0, 3.0), color);
                frame.rect(center + vec2(6.0, 2.0), vec2(3.0, 4.0), color);
            }
        }
    }
}

fn advice(game: &Game) -> Option<&'static str> {
    if game.level.doors.iter().any(|door| door.refuses(game.position())) {
        Some("Locked. The key is across the bridge.")
    } else if game.gems_left() == 0 {
        Some("That is all of them. Back to the gate!")
    } else if game.clock < BRIEFING {
        Some(
            "Take every gem, and come back to the gate.\n\
              Keep out of torchlight. Guards hear you run.",
        )
    } else {
        None
    }
}

fn banner(frame: &mut Frame<'_>, headline: &str) {
    label(frame, vec2(0.5, 0.2), 32.0, headline);
    label(frame, vec2(0.5, 0.3), 16.0, "Enter plays again");
}
