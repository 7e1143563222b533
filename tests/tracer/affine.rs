//! The least that a canvas can be, without needing a display.

use trompe::canvas::{Canvas, Capabilities, DrawList, TextureId, Upload, Vertex};
use trompe::{Camera, CoreError, Image, Raster, Renderer, Scene};

/// The rasteriser with no perspective, no fog and small textures.
pub struct Affine(pub Raster);

impl Affine {
    /// The library's picture on such a canvas.
    pub fn draw(scene: &Scene, camera: &Camera, [width, height]: [u32; 2]) -> Image {
        let mut canvas = Self(Raster::new(width, height).unwrap());
        canvas.0.set_threads(1);
        Renderer::new().draw(&mut canvas, scene, camera).unwrap();
        canvas.0.to_image().unwrap()
    }
}

impl Canvas for Affine {
    fn size(&self) -> [u32; 2] {
        self.0.size()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::new(64)
    }

    fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.0.stamp(texture)
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), CoreError> {
        assert!(upload.size.iter().all(|&side| side <= 64));
        self.0.upload(upload)
    }

    fn free(&mut self, texture: TextureId) {
        self.0.free(texture);
    }

    fn paint(&mut self, list: &DrawList) -> Result<(), CoreError> {
        let mut flattened = DrawList::new();
        flattened.reset(list.clear_color());
        for batch in list.batches() {
            assert!(
                batch
                    .vertices
                    .iter()
                    .flat_map(|vertex| vertex.uv)
                    .all(|uv| (0.0..=1.0).contains(&uv))
            );
            for triangle in batch.triangles {
                let corners = triangle.map(|index| Vertex {
                    inv_w: 1.0,
                    fog: 0.0,
                    ..batch.vertices[index as usize]
                });
                flattened.push_polygon(batch.brush, &corners, false);
            }
        }
        self.0.paint(&flattened)
    }
}
