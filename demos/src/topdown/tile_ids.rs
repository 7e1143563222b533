//! Names the tiles of a clicked cell by the ids that `--tiles` takes.

use trompe::prelude::*;
use trompe::{Frame, Target};

use super::level::Level;
use crate::hud;

#[derive(Default)]
pub(super) struct TileIds(String);

impl TileIds {
    pub fn update(&mut self, level: &Level, camera: &Camera, input: &Input) {
        let Some(pixel) = input.pointer().filter(|_| input.button_pressed(Button::Left)) else {
            return;
        };
        let hit = level.scene.pick(&camera.projection(input.size()), pixel);
        self.0 = match hit.map(|hit| hit.target) {
            Some(Target::Tile { column, row, .. }) => {
                let line = |(layer, id)| format!("Tile {id} on {layer:?}\n");
                level.map.tiles_at(column, row).map(line).collect()
            }
            _ => String::new(),
        };
    }

    pub fn draw_hud(&self, frame: &mut Frame<'_>) {
        if !self.0.is_empty() {
            hud::label(frame, vec2(1.0, 0.045), 8.0, &self.0);
        }
    }
}
