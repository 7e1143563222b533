//! Light.

mod shine;
mod source;

pub use source::Light;
