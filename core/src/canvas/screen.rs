//! What a backend's window adds to a canvas.

use super::Canvas;
use crate::input::Input;
use crate::{Error, Image};

/// A [`Canvas`] that is a window. It keeps no time and owns no loop.
pub trait Screen: Canvas {
    /// Applies to `input` all that happened since the last call, and takes the window's new size.
    /// Returns `false` once the user has asked to close it.
    #[must_use]
    fn pump(&mut self, input: &mut Input) -> bool;

    /// Shows what was painted. The canvas may hold anything afterwards.
    ///
    /// # Errors
    /// [`Error::Canvas`] if the platform refuses.
    fn show(&mut self) -> Result<(), Error>;

    /// An opaque copy of what was painted and is not yet shown.
    ///
    /// # Errors
    /// The platform refuses, or a side of the canvas is 0.
    fn screenshot(&mut self) -> Result<Image, Error>;

    /// Hides the pointer and reports only its motion, or gives it back.
    fn set_pointer_captured(&mut self, captured: bool);
}

/// Why a backend could not open its window.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// There is no desktop to put a window on. The text is the platform's.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The title or the size is unusable, or the platform refused.
    #[error(transparent)]
    Other(#[from] Error),
}
