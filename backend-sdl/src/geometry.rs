//! Triangles for an accelerated renderer.

use std::collections::HashMap;

use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::{FPoint, Rect as SdlRect};
use sdl2::render::{BlendMode, ClippingRect, ScaleMode, Texture, Vertex, WindowCanvas};
use trompe_core::Error;
use trompe_core::canvas::{Batch, Blend, DrawList, Filter, Rect, TextureId, Upload};

use crate::failed;
use crate::painter::Creator;

#[derive(Default)]
pub(crate) struct Geometry<'r> {
    textures: HashMap<TextureId, Stamped<'r>>,
    vertices: Vec<Vertex>,
}

struct Stamped<'r> {
    texture: Texture<'r>,
    size: [u32; 2],
    stamp: u64,
}

impl<'r> Geometry<'r> {
    pub(crate) fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.textures.get(&texture).map(|held| held.stamp)
    }

    pub(crate) fn upload(
        &mut self,
        creator: &'r Creator,
        upload: &Upload<'_>,
    ) -> Result<(), Error> {
        let Upload { size: size @ [width, height], region, rgba, stamp, .. } = *upload;
        // SDL reads through a bare pointer, and the fields of an upload are anyone's to change.
        let pitch = region.width as usize * 4;
        if region.is_empty()
            || region.intersection(Rect::new(0, 0, width, height)) != region
            || pitch.checked_mul(region.height as usize) != Some(rgba.len())
        {
            return Err(Error::Invalid("an upload's texels must fill a region of its texture"));
        }
        let mut texture = match self.textures.remove(&upload.texture) {
            Some(held) if held.size == size => held.texture,
            _ => creator
                .create_texture_static(PixelFormatEnum::RGBA32, width, height)
                .map_err(failed)?,
        };
        texture.update(sdl_rect(region), rgba, pitch).map_err(failed)?;
        self.textures.insert(upload.texture, Stamped { texture, size, stamp });
        Ok(())
    }

    pub(crate) fn free(&mut self, texture: TextureId) {
        self.textures.remove(&texture);
    }

    /// Paints within the renderer's viewport and clip rectangle, and leaves its state changed.
    pub(crate) fn paint(
        &mut self,
        renderer: &mut WindowCanvas,
        list: &DrawList,
    ) -> Result<(), Error> {
        let (width, height) = renderer.viewport().size();
        let (whole, outer_clip) = (Rect::new(0, 0, width, height), renderer.clip_rect());
        if let Some([r, g, b]) = list.clear_color() {
            // SDL's own clear would ignore the viewport and the clip rectangle.
            renderer.set_blend_mode(BlendMode::None);
            renderer.set_draw_color(Color::RGB(r, g, b));
            renderer.fill_rect(None).map_err(failed)?;
        }
        for batch in list.batches() {
            // SDL's rectangles are never empty: a side of 0 becomes 1.
            let clip = batch.brush.clip.intersection(whole);
            renderer.set_clip_rect(match clip.is_empty() {
                true => ClippingRect::Zero,
                false => outer_clip.intersection(sdl_rect(clip).into()),
            });
            self.paint_batch(renderer, &batch)?;
        }
        Ok(())
    }

    fn paint_batch(&mut self, renderer: &mut WindowCanvas, batch: &Batch<'_>) -> Result<(), Error> {
        let id = batch.brush.texture;
        let Some(Stamped { texture, .. }) = self.textures.get_mut(&id) else {
            return Err(failed(format!("texture {} was never uploaded", id.0)));
        };
        let filter = match batch.brush.filter {
            Filter::Nearest => ScaleMode::Nearest,
            Filter::Bilinear => ScaleMode::Linear,
        };
        if texture.scale_mode() != filter {
            // A new filter takes effect at once, even for triangles that SDL still has queued.
            // SAFETY: this only hands SDL's queue to the driver of a live renderer.
            #[expect(unsafe_code)]
            unsafe {
                renderer.render_flush();
            }
            texture.set_scale_mode(filter);
        }
        texture.set_blend_mode(match batch.brush.blend {
            Blend::Alpha => BlendMode::Blend,
            Blend::Additive => BlendMode::Add,
        });
        self.vertices.clear();
        self.vertices.extend(batch.vertices.iter().map(|vertex| {
            // One UV that rounding took outside 0..1 would fail the whole call.
            let ([x, y], [u, v]) = (vertex.position, vertex.uv.map(|uv| uv.clamp(0.0, 1.0)));
            let [r, g, b, a] = vertex.color;
            let color = Color::RGBA(r, g, b, a);
            Vertex { position: FPoint::new(x, y), color, tex_coord: FPoint::new(u, v) }
        }));
        renderer.render_geometry(&self.vertices, Some(texture), batch.triangles).map_err(failed)
    }
}

fn sdl_rect(Rect { x, y, width, height }: Rect) -> SdlRect {
    SdlRect::new(x as i32, y as i32, width, height)
}
