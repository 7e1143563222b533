//! Planes, boxes and convex polygons: the vocabulary that every other module shares.

mod bounds;
mod box_tree;
mod faces;
mod four_planes;
mod plane;
mod polygon;
mod rectangles;

pub(crate) use bounds::Bounds;
pub(crate) use box_tree::BoxTree;
pub(crate) use faces::{Corner, Face, Faces, Facet};
pub(crate) use four_planes::FourPlanes;
pub(crate) use plane::Plane;
pub(crate) use polygon::{
    Clipper, Point, Side, Tolerance, area_vector, clip, clip_by, planes_around, side_of,
};
pub(crate) use rectangles::{as_rectangle, merge_rectangles, rectangle_corners};
