//! A fast CPU rasteriser.
