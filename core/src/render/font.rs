//! The letters of the HUD: 8 by 8 pixels each, for Latin-1.

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use glam::{Vec2, uvec2};

use crate::{Color, Image};

pub(super) const GLYPH_SIDE: u32 = 8;

/// A glyph and a clear pixel after it, so that rounding never shows part of the next.
const PITCH: u32 = GLYPH_SIDE + 1;
const COLUMNS: u32 = 16;

/// All 256 characters, white on nothing.
pub(super) fn sheet() -> Image {
    Image::generate(COLUMNS * PITCH, COLUMNS * PITCH, |x, y| {
        let rows = match (y / PITCH * COLUMNS + x / PITCH) as usize {
            code @ ..0x80 => BASIC_LEGACY[code],
            code @ 0xa0.. => LATIN_LEGACY[code - 0xa0],
            _ => [0; 8],
        };
        let row = rows.get((y % PITCH) as usize).map_or(0, |&row| u32::from(row));
        Color::WHITE.with_alpha(if row >> (x % PITCH) & 1 == 1 { 255 } else { 0 })
    })
}

/// The top left and the bottom right of a character in the sheet.
pub(super) fn glyph(character: char) -> [Vec2; 2] {
    let code = u32::from(u8::try_from(character).unwrap_or(b'?'));
    let corner = uvec2(code % COLUMNS, code / COLUMNS) * PITCH;
    [corner, corner + GLYPH_SIDE].map(|texel| texel.as_vec2() / (COLUMNS * PITCH) as f32)
}
