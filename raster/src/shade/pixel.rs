//! Between packed pixels and channels.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

/// Red, green, blue and alpha of `0xAARRGGBB`.
#[inline(always)]
pub(super) fn unpack<S: Simd>(pixels: u32x16<S>) -> [f32x16<S>; 4] {
    [channel(pixels, 16), channel(pixels, 8), channel(pixels, 0), channel(pixels, 24)]
}

#[inline(always)]
fn channel<S: Simd>(pixels: u32x16<S>, shift: u32) -> f32x16<S> {
    (pixels >> shift & 255).cast_signed().to_float()
}

/// `0x00RRGGBB`, rounded down.
#[inline(always)]
pub(super) fn pack<S: Simd>([red, green, blue]: [f32x16<S>; 3]) -> u32x16<S> {
    whole(red, 255) << 16 | whole(green, 255) << 8 | whole(blue, 255)
}

/// Rounds down into `0..=last`.
#[inline(always)]
pub(super) fn whole<S: Simd>(value: f32x16<S>, last: u32) -> u32x16<S> {
    value.to_int::<i32x16<S>>().max(0).min(last as i32).cast_unsigned()
}
