//! Calling one kernel from another.
//!
//! Kernels are inlined into a function that has the instruction set enabled, so they all carry
//! `#[inline(always)]`. In one function of that size, though, the compiler runs out of registers.
//! Unoptimised, it gives every temporary its own place on the stack, and runs out of that too.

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

/// Compiles a kernel [`apart`] for each way that some constants can turn out, so that its loops
/// test none of them.
macro_rules! specialize {
    (const $name:ident: $type:ty = $actual:expr => $values:tt; $($rest:tt)+) => {
        $crate::simd::specialize!(@$name: $type = $actual => $values {
            $crate::simd::specialize!($($rest)+)
        })
    };
    (@$name:ident: $type:ty = $actual:expr => [$($value:tt),+] $rest:block) => {
        match $actual {
            $($value => {
                const $name: $type = $value;
                $rest
            })+
        }
    };
    ($simd:ident, $kernel:expr) => {
        $crate::simd::apart!($simd, $kernel)
    };
}

pub(crate) use {apart, specialize};

#[inline(never)]
pub(crate) fn call<S: Simd>(simd: S, kernel: impl FnOnce()) {
    simd.vectorize(kernel);
}
