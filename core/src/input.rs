//! Keys and pointer, the same from every backend.
