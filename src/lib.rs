//! A real third dimension for any 2D canvas.

pub use trompe_core::*;
