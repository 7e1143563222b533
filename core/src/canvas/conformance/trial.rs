//! The bench that each rule is tried on.

use glam::{Vec2, Vec3, vec2};

use super::MIN_SIDE;
use crate::canvas::{Blend, Brush, Canvas, DrawList, Filter, Rect, TextureId, Upload, Vertex};
use crate::{Color, Error, Image};

pub(super) type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Pictures fill the top left square of this side.
pub(super) const SIDE: f32 = MIN_SIDE as f32;
/// What every picture is cleared to. No channel equals another, so a swap shows.
pub(super) const PAPER: Color = Color::rgb(20, 40, 70);
pub(super) const INK: Color = Color::rgb(230, 150, 30);
/// The texture that rules fill with art of their own.
pub(super) const ART: TextureId = TextureId(1);
/// Paints vertex colours as they are.
pub(super) const PLAIN: Brush = Brush {
    texture: TextureId(0),
    filter: Filter::Nearest,
    blend: Blend::Alpha,
    clip: Rect::new(0, 0, MIN_SIDE, MIN_SIDE),
    fog_color: [0; 3],
};
pub(super) const TEXTURED: Brush = Brush { texture: ART, ..PLAIN };

const TOLERANCE: f32 = 3.0;

/// A canvas and the way to read it.
pub(super) trait Subject {
    fn canvas(&mut self) -> &mut dyn Canvas;
    fn read(&mut self) -> Result<Image, Error>;
}

impl<C: Canvas, R: FnMut(&mut C) -> Result<Image, Error>> Subject for (&mut C, R) {
    fn canvas(&mut self) -> &mut dyn Canvas {
        self.0
    }

    fn read(&mut self) -> Result<Image, Error> {
        self.1(self.0)
    }
}

pub(super) struct Trial<'a> {
    subject: &'a mut dyn Subject,
    pub list: DrawList,
}

impl Trial<'_> {
    /// Tries `rule` with a list that clears to [`PAPER`] and the white texture of [`PLAIN`].
    pub fn run(subject: &mut dyn Subject, rule: fn(&mut Trial<'_>) -> Outcome) -> Outcome {
        let mut trial = Trial { subject, list: DrawList::new() };
        trial.list.reset(Some([PAPER.r, PAPER.g, PAPER.b]));
        let white = Image::from_fn(1, 1, |_, _| Color::WHITE)?;
        trial.canvas().upload(&Upload::whole(PLAIN.texture, &white))?;
        let outcome = rule(&mut trial);
        trial.canvas().free(PLAIN.texture);
        trial.canvas().free(ART);
        outcome
    }

    pub fn canvas(&mut self) -> &mut dyn Canvas {
        self.subject.canvas()
    }

    /// Makes `image` the texture [`ART`].
    pub fn upload(&mut self, image: &Image) -> Outcome {
        Ok(self.canvas().upload(&Upload::whole(ART, image))?)
    }

    /// Adds a [`rectangle`], which claims to be opaque if it is plain and is so.
    pub fn fill(&mut self, brush: Brush, min: Vec2, max: Vec2, color: Color) {
        let opaque =
            brush.texture == PLAIN.texture && brush.blend == Blend::Alpha && color.a == 255;
        self.list.push_polygon(brush, &rectangle(min, max, color), opaque);
    }

    /// Paints the list, and starts another that does not clear.
    pub fn paint(&mut self) -> Outcome {
        self.subject.canvas().paint(&self.list)?;
        self.list.reset(None);
        Ok(())
    }

    /// Paints the list, and compares each pixel with the [`levels`] that are `due` at its centre.
    /// Outside the square of the pictures, [`PAPER`] is due.
    pub fn expect(&mut self, due: impl Fn(Vec2) -> Vec3) -> Outcome {
        self.paint()?;
        let (image, size @ [width, height]) = (self.subject.read()?, self.canvas().size());
        if [image.width(), image.height()] != size {
            return Err(format!("a canvas of {width}×{height} was read back as {image:?}").into());
        }
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let centre = vec2(x as f32, y as f32) + 0.5;
            let due = if centre.max_element() < SIDE { due(centre) } else { levels(PAPER) };
            let found = levels(image.texel(x, y));
            if !found.abs_diff_eq(due, TOLERANCE) {
                return Err(format!("pixel ({x}, {y}) is {found}, not {due:.0}").into());
            }
        }
        Ok(())
    }
}

/// Red, green and blue from 0 to 255.
pub(super) fn levels(color: Color) -> Vec3 {
    Vec3::from([color.r, color.g, color.b].map(f32::from))
}

/// What `source`, of `alpha` from 0 to 1, looks like on [`PAPER`].
pub(super) fn on_paper(source: Vec3, alpha: f32) -> Vec3 {
    levels(PAPER).lerp(source, alpha)
}

/// [`INK`] where a shape covers the pixel, and [`PAPER`] elsewhere.
pub(super) fn inked(covered: bool) -> Vec3 {
    levels(if covered { INK } else { PAPER })
}

pub(super) fn within(point: Vec2, min: Vec2, max: Vec2) -> bool {
    point.cmpgt(min).all() && point.cmplt(max).all()
}

pub(super) fn vertex(position: Vec2, color: Color) -> Vertex {
    Vertex { position: position.into(), uv: [0.5; 2], color: color.into(), inv_w: 1.0, fog: 0.0 }
}

/// The corners of a rectangle that shows a whole texture, clockwise from the top left.
pub(super) fn rectangle(min: Vec2, max: Vec2, color: Color) -> [Vertex; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
        .map(|uv| Vertex { uv: uv.into(), ..vertex(min + (max - min) * uv, color) })
}

/// The corners of the whole square of the pictures.
pub(super) fn square(color: Color) -> [Vertex; 4] {
    rectangle(Vec2::ZERO, Vec2::splat(SIDE), color)
}
