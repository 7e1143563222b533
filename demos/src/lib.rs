//! The demo scenes.
