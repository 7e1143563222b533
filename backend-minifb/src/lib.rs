//! A minifb window.
