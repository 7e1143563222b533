//! Asking a scene what is where. The answers come from the faces that are drawn.

use glam::{Vec2, Vec3};

use super::Scene;
use crate::projection::Projection;
use crate::ray::{Ray, Sought};
use crate::slide::{Obstacles, Probe};

/// Where a ray meets a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin.
    pub distance: f32,
    /// On the surface.
    pub point: Vec3,
    /// Of unit length, on the side that the ray came from.
    pub normal: Vec3,
    /// What the surface belongs to.
    pub target: Target,
}

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A slab of the [`TileWorld`](crate::TileWorld). A wall belongs to the cell behind it.
    #[non_exhaustive]
    Tile {
        /// The cell's x.
        column: u32,
        /// The cell's z.
        row: u32,
        /// The index in the cell's [`Stack::slabs`](crate::Stack::slabs).
        slab: usize,
        /// Which of the slab's faces.
        face: Face,
    },
}

/// A face of something in a cell. A slanted wall is named after the way that it most nearly faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// Facing up, level or not.
    Top,
    /// Facing down.
    Bottom,
    /// Facing −z.
    North,
    /// Facing +z.
    South,
    /// Facing −x.
    West,
    /// Facing +x.
    East,
}

impl Hit {
    pub(crate) fn new(ray: &Ray, distance: f32, normal: Vec3, target: Target) -> Self {
        Self { distance, point: ray.at(distance), normal, target }
    }
}

impl Face {
    pub(crate) fn toward(normal: Vec3) -> Self {
        match normal {
            _ if normal.y > 0.0 => Self::Top,
            _ if normal.y < 0.0 => Self::Bottom,
            _ if normal.x > normal.z.abs() => Self::East,
            _ if -normal.x > normal.z.abs() => Self::West,
            _ if normal.z > 0.0 => Self::South,
            _ => Self::North,
        }
    }
}

impl Scene {
    /// The nearest thing that `ray` hits. It passes through barriers, the backs of one-sided faces
    /// and wholly transparent texels, just as the eye does.
    ///
    /// ```
    /// use trompe_core::{Color, Scene, Stack, Target, TileWorld, glam::vec3, ray::Ray};
    ///
    /// let mut world = TileWorld::new(8, 8)?;
    /// world.set(0, 3, &Stack::ground(1.5, Color::WHITE)?)?;
    /// let ray = Ray::new(vec3(0.5, 5.0, 0.0), vec3(0.0, -1.0, 1.0))?;
    /// let hit = Scene::from(world).cast(&ray).unwrap();
    /// assert!(matches!(hit.target, Target::Tile { column: 0, row: 3, .. }));
    /// assert!(hit.point.abs_diff_eq(vec3(0.5, 1.5, 3.5), 1e-5));
    /// # Ok::<(), trompe_core::Error>(())
    /// ```
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.nearest(ray, Sought::Visible(self.time))
    }

    /// What shows at `pixel`, or `None` for the background. The centre of the top left pixel is
    /// (0.5, 0.5), and the distance is from the camera's near plane.
    ///
    /// Fog, reflections and the cutaway are ignored.
    pub fn pick(&self, projection: &Projection, pixel: Vec2) -> Option<Hit> {
        let area = projection.area();
        let within = |at: f32, from: u32, to: u32| (from as f32..to as f32).contains(&at);
        if !within(pixel.x, area.x, area.right()) || !within(pixel.y, area.y, area.bottom()) {
            return None;
        }
        let ((origin, direction), [near, far]) = (projection.sight(pixel), projection.range());
        let reach = (far - near) / projection.axes()[2].dot(direction.into());
        self.cast(&Ray::new(origin, direction).ok()?.with_reach(reach))
    }

    /// Whether nothing that [`cast`](Self::cast) would hit lies between two points. Either may be
    /// on a surface. A point with a NaN in it sees nothing and is seen by nothing.
    pub fn line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        let Ok(line) = Ray::between(from, to) else { return from == to && from.is_finite() };
        let spare = grace(from).max(grace(to));
        let inner = Ray::new(line.at(spare), line.direction());
        inner.is_ok_and(|ray| self.cast(&ray.with_reach(line.reach() - 2.0 * spare)).is_none())
    }

    /// The height of the nearest surface at or below `point` that is both drawn and solid.
    ///
    /// It looks down from `point`, so that one under a bridge finds the river bed. There is no
    /// answer over a void, from inside the ground, or if a coordinate is NaN.
    pub fn ground_height(&self, point: Vec3) -> Option<f32> {
        let down = Ray::new(point + Vec3::Y * grace(point), Vec3::NEG_Y).ok()?;
        let rough = self.nearest(&down, Sought::Ground)?;
        // A second ray, from close by, is as precise from the sky as from the feet.
        let close = rough.point + Vec3::Y * (grace(point) + grace(rough.point)).min(rough.distance);
        let exact = self.nearest(&Ray::new(close, Vec3::NEG_Y).ok()?, Sought::Ground);
        Some(exact.unwrap_or(rough).point.y)
    }

    fn nearest(&self, ray: &Ray, sought: Sought) -> Option<Hit> {
        self.tiles()?.cast(ray, sought)
    }
}

/// How far from a surface rounding may leave a point that is meant to be on it.
fn grace(point: Vec3) -> f32 {
    1e-4 + 4.0 * f32::EPSILON * point.abs().max_element()
}

/// The grid world.
impl Obstacles for Scene {
    fn offer_faces(&self, probe: &mut Probe) {
        if let Some(tiles) = self.tiles() {
            tiles.offer_faces(probe);
        }
    }

    fn contains(&self, point: Vec3) -> bool {
        self.tiles().is_some_and(|tiles| tiles.contains(point))
    }
}
