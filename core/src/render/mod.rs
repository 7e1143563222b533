//! The pipeline: world, faces, order, light, clip and project, draw list.

mod affine;
mod atlas;
mod font;
mod frame;
mod lens;
mod look;
mod outline;
mod page;
mod painter;

pub use frame::Frame;

use crate::canvas::Canvas;
use crate::projection::Projection;
use crate::{Camera, Color, Error, Image, Scene};
use painter::Painter;

/// Draws scenes on canvases. It owns the atlas, the caches and the scratch space, so keep it from
/// frame to frame. It works with any scene and any canvas, in any order.
#[derive(Clone, Debug)]
pub struct Renderer {
    painter: Painter,
    font: Option<Image>,
    trail: Vec<u32>,
}

/// What a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The triangles sent to the canvas.
    pub triangles: usize,
    /// The batches that they came in.
    pub batches: usize,
}

impl Renderer {
    /// A renderer with empty caches.
    pub fn new() -> Self {
        Self { painter: Painter::new(), font: None, trail: Vec::new() }
    }

    /// Draws one view of a scene.
    ///
    /// # Errors
    /// The canvas fails.
    pub fn draw(
        &mut self,
        canvas: &mut dyn Canvas,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<Stats, Error> {
        self.compose(canvas, |frame| frame.scene(scene, camera))
    }

    /// Draws whatever `build` puts in the frame: several views, or a view and a HUD. The canvas
    /// starts to paint when `build` returns.
    ///
    /// # Errors
    /// The canvas fails.
    pub fn compose(
        &mut self,
        canvas: &mut dyn Canvas,
        build: impl FnOnce(&mut Frame<'_>),
    ) -> Result<Stats, Error> {
        self.painter.begin_frame(canvas.capabilities());
        build(&mut Frame { renderer: self, size: canvas.size() });
        let Painter { atlas, list, .. } = &mut self.painter;
        atlas.sync(canvas)?;
        canvas.paint(list)?;
        Ok(Stats { triangles: list.triangle_count(), batches: list.batches().len() })
    }

    fn view(&mut self, scene: &Scene, projection: &Projection) {
        let Some(tiles) = scene.tiles() else { return };
        let fog = scene.fog();
        let reduce = scene.effects().reduced_textures;
        self.painter.begin_view(
            projection.area(),
            fog.map_or(Color::BLACK, |fog| fog.color),
            reduce,
        );
        let lens = lens::Lens::new(projection, fog);
        let frustum = crate::projection::Frustum::new(projection.planes(lens::MARGIN));
        let (origin, eye) = (projection.origin(), projection.local_eye());
        let visible = |x: std::ops::Range<u32>, z: std::ops::Range<u32>| {
            let block = crate::order::Block {
                min: glam::uvec3(x.start, 0, z.start),
                max: glam::uvec3(x.end, 1, z.end),
            };
            tiles.bounds(block).is_some_and(|bounds| {
                frustum.overlap(bounds.translated(-origin)) != crate::projection::Overlap::None
            })
        };
        crate::order::walk_grid(
            tiles.columns(),
            tiles.rows(),
            projection.eye(),
            visible,
            |x, z| {
                let offset = glam::vec3a(x as f32, 0.0, z as f32) - origin;
                tiles.cell_faces(
                    glam::uvec2(x, z),
                    eye - (offset * eye.w).extend(0.0),
                    &mut self.trail,
                    |facet| {
                        let look =
                            look::Look::of(facet.material, scene.time(), &mut self.painter.atlas);
                        lens.show(&mut self.painter, facet.corners, offset, &look);
                    },
                );
            },
        );
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}
