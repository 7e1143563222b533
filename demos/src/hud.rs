//! Text over the picture.

use trompe::Frame;
use trompe::prelude::*;

const PADDING: f32 = 6.0;

/// The frame rate at the top left, and the keys at the bottom left.
pub(crate) fn draw(frame: &mut Frame<'_>, headline: &str, keys: &str) {
    label(frame, Vec2::ZERO, 8.0, headline);
    label(frame, Vec2::Y, 8.0, [keys, "Esc quit"].join("   ").trim());
}

/// Text on a dark plate. `place` runs from (0, 0) at the top left of the frame to (1, 1).
pub(crate) fn label(frame: &mut Frame<'_>, place: Vec2, letter: f32, text: &str) {
    let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let plate =
        vec2(columns as f32, text.lines().count() as f32 * 1.5 - 0.5) * letter + 2.0 * PADDING;
    let room = Vec2::from(frame.size().map(|side| side as f32)) - plate - 2.0 * PADDING;
    let corner = (PADDING + place * room.max(Vec2::ZERO)).round();
    frame.rect(corner, plate, Color::rgba(12, 14, 20, 190));
    frame.text(corner + PADDING, letter, Color::hex(0xf2f0e8), text);
}
