//! Planes, boxes and convex polygons: the vocabulary that every other module shares.

mod bounds;
mod faces;
mod plane;
mod polygon;

pub(crate) use bounds::Bounds;
pub(crate) use faces::{Corner, Face, Faces, Facet};
pub(crate) use plane::Plane;
pub(crate) use polygon::{Clipper, Point, Side, Tolerance, area_vector, clip, clip_by, side_of};
