//! A steady frame leaves the heap alone.

// An allocator cannot be written without it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use trompe_core::{Camera, Scene, glam::Vec3};

use crate::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut list, mut raster) = (DrawList::new(), raster_with(&noise()));
    for (filter, x) in [Filter::Nearest, Filter::Bilinear].into_iter().cycle().zip(0..50u8) {
        let corners = [[x.into(), 0.0], [140.0, 9.0], [70.0, 70.0]].map(|at| corner(at, [x; 4]));
        list.push_polygon(Brush { filter, ..BRUSH }, &corners, false);
    }
    let mut allocations = || {
        let before = ALLOCATIONS.get();
        raster.paint(&list).unwrap();
        ALLOCATIONS.get() - before
    };
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}

#[test]
fn a_steady_scene_allocates_nothing() {
    let (scene, camera) = (Scene::new(), Camera::top_down(Vec3::Y, 8.0).unwrap());
    let (mut raster, camera) = (raster_with(&white()), camera.with_clip(Rect::new(1, 1, 90, 70)));
    let mut allocations = || {
        let before = ALLOCATIONS.get();
        raster.draw(&scene, &camera).unwrap();
        ALLOCATIONS.get() - before
    };
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}
