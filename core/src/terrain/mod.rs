//! Rolling ground: a height at each post of a square lattice, and two triangles to a cell.
//!
//! ```text
//! chips ─> field ─┬─> ranges ───> bounds, rays
//!                 ├─> horizons ─┐
//!                 └─> survey ───┴─> sheet ─> faces
//! ```

mod chips;
mod field;
mod horizons;
mod queries;
mod ranges;
mod sheet;
mod survey;
mod world;

pub use chips::{Chip, ChipTable};
pub(crate) use horizons::Skyward;
pub(crate) use sheet::{Quads, Sheet};
pub(crate) use survey::{Exposure, Leaf, Survey};
pub use world::Terrain;
