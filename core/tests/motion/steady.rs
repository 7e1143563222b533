//! A steady step allocates nothing.

#![expect(unsafe_code, reason = "only an allocator can count allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use trompe_core::Scene;
use trompe_core::glam::{Vec3, vec3};
use trompe_core::ray::{Bvh, Ray};
use trompe_core::slide::Ball;

use crate::movers::person;
use crate::{Dice, Outcome, shapes, tiles};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn steps_and_rays_allocate_nothing() -> Outcome {
    let mut dice = Dice(2);
    let scene = Scene::from(tiles::jumble(&mut dice, 12, 12)?);
    let tree = Bvh::new(shapes::litter(&mut dice, 300, 3.0))?;
    let (mut mover, mut ball) = (person(vec3(6.0, 0.0, 6.0)), Ball::new(Vec3::Y * 3.0, 0.3)?);
    let before = ALLOCATIONS.get();
    for _ in 0..300 {
        mover.step(&scene, dice.vector() * 9.0, 0.02)?;
        ball.step(&tree, dice.vector(), 0.002)?;
        let ray = Ray::new(mover.position() + Vec3::Y, dice.vector())?;
        std::hint::black_box((scene.cast(&ray), tree.cast(&ray)));
    }
    assert!(before > 0 && ALLOCATIONS.get() == before);
    Ok(())
}
