//! Trompe on SDL2's 2D renderer: in a window of its own ([`SdlScreen`]), or in the window and loop
//! that you already have ([`Painter`]). It needs SDL 2.0.18 or later.
//!
//! Programs depend on the `trompe` crate with its `sdl` feature, where this is `trompe::sdl`.

mod events;
mod geometry;
mod keys;
mod painter;
mod screen;
mod software;

pub use painter::{Painter, SdlCanvas};
pub use screen::SdlScreen;
/// The bindings whose types appear in this API.
pub use sdl2;

/// Each of SDL's error types is only its text.
fn failed(error: impl ToString) -> trompe_core::Error {
    trompe_core::Error::Canvas(error.to_string())
}
