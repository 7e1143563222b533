//! The rasteriser's frames for SDL's software renderer, whose own triangles snap to whole pixels
//! and texels, ignore the filter, and can crash when they are large.

use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{Texture, WindowCanvas};
use trompe_core::Error;
use trompe_core::canvas::{Canvas, DrawList};
use trompe_raster::Raster;

use crate::failed;
use crate::painter::Creator;

/// `0x00RRGGBB` in the machine's byte order, as the rasteriser has it.
const FORMAT: PixelFormatEnum = PixelFormatEnum::RGB888;

pub(crate) struct Software<'r> {
    pub(crate) raster: Raster,
    pixels: Vec<u32>,
    frame: Option<Texture<'r>>,
}

impl<'r> Software<'r> {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self { raster: Raster::new(0, 0)?, pixels: Vec::new(), frame: None })
    }

    /// Paints within the renderer's viewport and clip rectangle.
    pub(crate) fn paint(
        &mut self,
        creator: &'r Creator,
        renderer: &mut WindowCanvas,
        list: &DrawList,
    ) -> Result<(), Error> {
        let (width, height) = renderer.viewport().size();
        let frame = match self.frame.take().map(|frame| (frame.query(), frame)) {
            Some((held, frame)) if (held.width, held.height) == (width, height) => frame,
            _ => creator.create_texture_streaming(FORMAT, width, height).map_err(failed)?,
        };
        let frame = self.frame.insert(frame);
        self.pixels.resize(width as usize * height as usize, 0);
        if list.clear_color().is_none() {
            let under = renderer.read_pixels(renderer.viewport(), FORMAT).map_err(failed)?;
            for (pixel, &bytes) in self.pixels.iter_mut().zip(under.as_chunks().0) {
                *pixel = u32::from_ne_bytes(bytes);
            }
        }
        self.raster.onto(&mut self.pixels, width, height)?.paint(list)?;
        let copy_rows = |bytes: &mut [u8], pitch: usize| {
            for (to, from) in bytes.chunks_mut(pitch).zip(self.pixels.chunks(width as usize)) {
                for (bytes, pixel) in to.as_chunks_mut().0.iter_mut().zip(from) {
                    *bytes = pixel.to_ne_bytes();
                }
            }
        };
        frame.with_lock(None, copy_rows).map_err(failed)?;
        renderer.copy(frame, None, None).map_err(failed)
    }
}
