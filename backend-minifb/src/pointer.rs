//! Mouse look on a library that can neither hold nor move the pointer.

use trompe_core::glam::Vec2;

/// How far into the window the turning zone reaches, as a share of its width or height.
const EDGE: f32 = 0.08;
/// The motion made up for a pointer on or past an edge, in pixels a second.
const EDGE_SPEED: f32 = 700.0;

/// Reports plain motion, and more of it while the pointer rests near an edge, so that a view can
/// turn further than the screen is wide.
#[derive(Debug, Default)]
pub(crate) struct Capture {
    last: Option<Vec2>,
    /// A pointer that was left at an edge, or outside, must not spin the view from the start.
    has_been_inside: bool,
}

impl Capture {
    /// The motion for a pointer now `at` a pixel of a window of `size`, `dt` seconds after the
    /// last.
    pub(crate) fn motion(&mut self, at: Vec2, size: Vec2, dt: f32) -> Vec2 {
        let step = at - self.last.replace(at).unwrap_or(at);
        let zone = size.max(Vec2::ONE) * EDGE;
        let depth = (at - at.min(size - zone).max(zone)) / zone;
        self.has_been_inside |= depth == Vec2::ZERO;
        let speed = if self.has_been_inside { EDGE_SPEED } else { 0.0 };
        step + depth.clamp(Vec2::NEG_ONE, Vec2::ONE) * speed * dt
    }
}

#[cfg(test)]
mod tests {
    use trompe_core::glam::vec2;

    use super::*;

    const SIZE: Vec2 = vec2(640.0, 480.0);

    #[test]
    fn away_from_the_edges_motion_is_the_pointers_own() {
        let mut capture = Capture::default();
        assert_eq!(capture.motion(vec2(300.0, 200.0), SIZE, 0.1), Vec2::ZERO);
        assert_eq!(capture.motion(vec2(340.0, 190.0), SIZE, 0.1), vec2(40.0, -10.0));
        assert_eq!(capture.motion(vec2(340.0, 190.0), SIZE, 0.1), Vec2::ZERO);
    }

    #[test]
    fn resting_at_an_edge_keeps_turning_once_the_pointer_has_been_inside() {
        let (mut capture, outside) = (Capture::default(), vec2(-90.0, 200.0));
        assert_eq!(capture.motion(outside, SIZE, 0.5), Vec2::ZERO);
        capture.motion(SIZE / 2.0, SIZE, 0.5);
        capture.motion(outside, SIZE, 0.5);
        assert_eq!(capture.motion(outside, SIZE, 0.5), vec2(-EDGE_SPEED / 2.0, 0.0));
    }
}
