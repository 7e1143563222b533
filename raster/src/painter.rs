//! A frame, from the draw list to the pixels.

use rayon::prelude::*;
use trompe_core::Error;
use trompe_core::canvas::{DrawList, Rect};

use crate::scalar;
use crate::texture::Textures;

pub(crate) struct Painter {
    pub textures: Textures,
    pool: Option<rayon::ThreadPool>,
}

impl Painter {
    pub fn new() -> Self {
        let mut painter = Self { textures: Textures::default(), pool: None };
        painter.set_threads(0);
        painter
    }

    pub fn set_threads(&mut self, threads: usize) {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.min(256));
        self.pool = (threads != 1).then(|| builder.build().ok()).flatten();
    }

    pub fn paint(&self, list: &DrawList, pixels: &mut [u32], size: [u32; 2]) -> Result<(), Error> {
        if let Some([red, green, blue]) = list.clear_color() {
            pixels.fill(u32::from_be_bytes([0, red, green, blue]));
        }
        for batch in list.batches() {
            let texture = self.textures.get(batch.brush.texture)?;
            let paint = |(index, rows): (usize, &mut [u32])| {
                let area = Rect::new(0, index as u32 * 64, size[0], rows.len() as u32 / size[0]);
                scalar::paint(&batch, texture, area, rows);
            };
            let band = (size[0] as usize * 64).max(1);
            match &self.pool {
                Some(pool) => {
                    pool.install(|| pixels.par_chunks_mut(band).enumerate().for_each(paint));
                }
                None => pixels.chunks_mut(band).enumerate().for_each(paint),
            }
        }
        Ok(())
    }
}
