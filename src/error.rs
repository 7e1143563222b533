//! The one error that `main` returns.

use std::fmt;

use crate::canvas::OpenError;
use crate::{Backend, CoreError};

/// Anything that can go wrong in Trompe. Each crate's own error converts into it with `?`.
///
/// Its `Debug` is the same sentence as its `Display`, since that is what `main` prints.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value that Trompe cannot work with, or a canvas that failed.
    #[error(transparent)]
    Core(#[from] CoreError),
    /// A file that is missing, broken or past a limit.
    #[cfg(feature = "import")]
    #[error(transparent)]
    Import(#[from] crate::import::Error),
    /// There is no desktop to put a window on. The text is the platform's.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The backend's cargo feature is off.
    #[error("the {0} backend is not built in: enable the cargo feature `{0}`")]
    MissingBackend(Backend),
}

impl From<OpenError> for Error {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::NoDisplay(why) => Self::NoDisplay(why),
            OpenError::Other(error) => Self::Core(error),
            other => Self::Core(CoreError::Canvas(other.to_string())),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
