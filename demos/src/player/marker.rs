//! A ring on whatever was last clicked.

use trompe::prelude::*;
use trompe::{Frame, Handle, Hit, Target};

use crate::{Outcome, hud};

#[derive(Default)]
pub(super) struct Marker(pub Option<(Handle<Model>, String)>);

impl Marker {
    pub fn update(&mut self, scene: &mut Scene, camera: &Camera, input: &Input) -> Outcome {
        let Some(pixel) = input.pointer().filter(|_| input.button_pressed(Button::Left)) else {
            return Ok(());
        };
        if let Some((ring, _)) = self.0.take() {
            scene.remove(ring);
        }
        if let Some(hit) = scene.pick(&camera.projection(input.size()), pixel) {
            let decal = Mesh::decal(hit.normal, Vec2::splat(0.6), ring()?)?;
            // A hair off the surface, which the point is only on to within rounding.
            let model = Model::new(&decal, hit.point + hit.normal * 0.004)?;
            self.0 = Some((scene.add(model.passable().with_shadows(false)), describe(&hit)));
        }
        Ok(())
    }

    pub fn draw_hud(&self, frame: &mut Frame<'_>) {
        if let Some((_, text)) = &self.0 {
            hud::label(frame, Vec2::X, 8.0, text);
        }
    }
}

fn describe(hit: &Hit) -> String {
    let what = match hit.target {
        Target::Tile { column, row, face, .. } => format!("{face:?} of cell {column}, {row}"),
        Target::Model { face, .. } => format!("Face {face} of a model"),
        Target::Sprite(_) => "A sprite".into(),
        _ => "Something".into(),
    };
    // Adding zero turns -0 into 0.
    format!("{what} at height {}", (hit.point.y * 100.0).round() / 100.0 + 0.0)
}

/// Yellow with a dark edge, to show on any ground.
fn ring() -> Outcome<Material> {
    let image = Image::from_fn(48, 48, |x, y| match (vec2(x as f32, y as f32) - 23.5).length() {
        ..4.0 | 16.0..21.0 => Color::hex(0xffd83d),
        ..6.0 | 14.0..23.0 => Color::hex(0x2a2118),
        _ => Color::TRANSPARENT,
    })?;
    Ok(Material::from(image).with_emission())
}
