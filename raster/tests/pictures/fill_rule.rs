//! Which pixels a triangle gets.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::*;

/// A list that adds 1 to the blue of every pixel of every polygon.
fn tally(polygons: &[Vec<[f32; 2]>]) -> DrawList {
    let mut list = DrawList::new();
    for polygon in polygons {
        let corners: Vec<_> = polygon.iter().map(|&at| corner(at, [0, 0, 1, 255])).collect();
        list.push_polygon(Brush { blend: Blend::Additive, ..BRUSH }, &corners, false);
    }
    list
}

/// Asserts that the polygons paint `area` exactly once, and nothing else.
fn assert_tiles(polygons: &[Vec<[f32; 2]>], area: Rect) {
    for (count, index) in painted(&tally(polygons), &white()).into_iter().zip(0..) {
        let pixel = Rect::new(index % SIZE[0], index / SIZE[0], 1, 1);
        assert_eq!(count, u32::from(!area.intersection(pixel).is_empty()), "at {pixel:?}");
    }
}

/// Often on or next to a pixel's centre, and sometimes far outside.
fn point() -> impl Strategy<Value = [f32; 2]> {
    let coordinate = |end: i32| {
        prop_oneof![
            4 => (-20..2 * end).prop_map(|halves| halves as f32 / 2.0),
            2 => (0..end, -2..3).prop_map(|(at, off)| at as f32 + 0.5 + off as f32 / 1024.0),
            3 => -10.0..end as f32,
            1 => -8000.0..8000.0f32,
        ]
    };
    [coordinate(150), coordinate(85)]
}

/// ```text
/// (0, 0) o-._______   one edge above,
///        |  `o-._  |  two below that meet at (5, 1.5)
///        |_______`-o (10, 3)
/// ```
#[test]
fn a_t_junction_leaves_no_gap_and_no_overlap() {
    let above = vec![[0.0, 0.0], [10.0, 0.0], [10.0, 3.0]];
    let below = vec![[0.0, 8.0], [0.0, 0.0], [5.0, 1.5], [10.0, 3.0], [10.0, 8.0]];
    assert_tiles(&[above, below], Rect::new(0, 0, 10, 8));
}

#[test]
fn a_t_junction_on_an_edge_through_pixel_centres_is_as_tight() {
    for (run, rise) in [(3, 1), (7, 3), (1, 1), (11, 5), (5, 7), (13, 7)] {
        let along = |step: u32| [(step * run) as f32, (step * rise) as f32];
        let [right, bottom] = along(10);
        let above = vec![along(0), [right, 0.0], along(10)];
        let below = vec![[0.0, bottom], along(0), along(3), along(7), along(10)];
        assert_tiles(&[above, below], Rect::new(0, 0, 10 * run, 10 * rise));
    }
}

#[test]
fn a_centre_on_the_border_belongs_to_the_top_and_the_left() {
    let square = vec![[62.5, 62.5], [66.5, 62.5], [66.5, 65.5], [62.5, 65.5]];
    assert_tiles(&[square], Rect::new(62, 62, 4, 3));
}

#[test]
fn a_stray_corner_loses_only_its_own_triangle() {
    for stray in [f32::NAN, f32::INFINITY, -1.0e30, 500_001.0] {
        let first = vec![[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, stray]];
        let second = vec![[0.0, 0.0], [stray, 0.0], [9.0, 9.0], [0.0, 9.0]];
        assert_tiles(&[first, second], Rect::new(0, 0, 9, 9));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_fan_gets_exactly_the_oracles_pixels(polygons in vec(vec(point(), 3..7), 1..4)) {
        prop_assert!(worst_error(&tally(&polygons), &white()) < 1e-6);
    }

    #[test]
    fn triangles_around_any_hub_tile_the_canvas(hub in point(), reach in 9_000.0..500_000.0f32) {
        let rim = [[-reach, -reach], [reach, -9_000.0], [reach, reach], [-9_000.0, reach]];
        let spokes: Vec<_> = (0..4).map(|i| vec![hub, rim[i], rim[(i + 1) % 4]]).collect();
        assert_tiles(&spokes, BRUSH.clip);
    }
}
