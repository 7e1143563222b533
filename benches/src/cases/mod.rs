//! The benchmarks, one to a file.

mod blocks;
mod edit;
mod frame_mesh;
mod frame_topdown;
mod map_size;
mod queries;
mod raster;
mod threads;

use crate::Result;
use crate::race::Times;

/// A benchmark. `run` sets both sides up, checks that they agree and races them.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// What the other side is.
    pub peer: &'static str,
    /// The least ratio that is acceptable.
    pub floor: f64,
    /// The ratio to reach for.
    pub goal: f64,
    pub run: fn() -> Result<Times>,
}

#[rustfmt::skip]
pub const ALL: &[Case] = &[
    case("raster-topdown", "llvmpipe, same triangles", [3.0, 6.0], raster::topdown),
    case("raster-corridor", "llvmpipe, same triangles", [2.0, 3.5], raster::corridor),
    case("raster-blocks", "llvmpipe, same triangles", [6.0, 13.0], blocks::raster),
    case("frame-topdown", "llvmpipe, depth test, no shadows", [1.5, 4.0], frame_topdown::run),
    case("frame-blocks", "llvmpipe, depth test", [2.0, 8.0], blocks::frame),
    case("frame-mesh", "llvmpipe, depth test", [1.0, 3.0], frame_mesh::run),
    case("threads", "Trompe on one thread", [1.4, 1.9], threads::run),
    case("map-size", "Trompe, 64² town", [0.85, 1.0], map_size::run),
    case("edit", "Trompe, no edits", [0.7, 0.95], edit::run),
    case("rays", "parry3d", [1.5, 4.0], queries::rays),
    case("sweeps", "parry3d", [2.0, 5.0], queries::sweeps),
    case("bvh-build", "parry3d", [1.0, 1.5], queries::build),
];

const fn case(
    name: &'static str,
    peer: &'static str,
    [floor, goal]: [f64; 2],
    run: fn() -> Result<Times>,
) -> Case {
    Case { name, peer, floor, goal, run }
}
