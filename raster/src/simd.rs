//! Calling one kernel from another.
//!
//! Kernels are inlined into a function that has the instruction set enabled, so they all carry
//! `#[inline(always)]`. In one function of that size, though, the compiler runs out of registers.

use fearless_simd::Simd;

/// Runs a kernel as a function of its own, which also gives it a line in a profile.
macro_rules! apart {
    ($simd:ident, $kernel:expr) => {
        $crate::simd::call(
            $simd,
            #[inline(always)]
            || $kernel,
        )
    };
}

/// Compiles a loop once for each value of some flags, so that it tests none of them.
macro_rules! specialize {
    (=> $body:expr) => { $body };
    ($flag:ident $(, $more:ident)* => $body:expr) => {
        if $flag {
            let $flag = true;
            $crate::simd::specialize!($($more),* => $body)
        } else {
            let $flag = false;
            $crate::simd::specialize!($($more),* => $body)
        }
    };
}

pub(crate) use {apart, specialize};

#[inline(never)]
pub(crate) fn call<S: Simd>(simd: S, kernel: impl FnOnce()) {
    simd.vectorize(kernel);
}
