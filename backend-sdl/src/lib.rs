//! An SDL2 window.
