//! The grid walk and the tree.

use proptest::prelude::*;
use trompe_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trompe_core::order::{Eye, Tree, walk_grid};

use crate::{area, coordinate, crossing, point, samples, seeded, triangle};

fn walk(columns: u32, rows: u32, eye: impl Into<Eye>) -> Vec<(u32, u32)> {
    let mut cells = Vec::new();
    walk_grid(columns, rows, eye, |_, _| true, |column, row| cells.push((column, row)));
    cells
}

#[test]
fn the_tile_under_the_eye_comes_after_its_neighbour() {
    for eye in [vec3(0.6, 12.0, 5.5), vec3(0.5, 12.0, 5.5)] {
        let mut cells = walk(16, 16, eye);
        assert_eq!(cells.last(), Some(&(0, 5)));
        cells.sort_unstable();
        assert!(cells.into_iter().eq((0..256).map(|index| (index / 16, index % 16))));
    }
}

#[test]
fn a_view_costs_the_same_in_a_huge_grid() {
    let (mut asked, mut visited) = (0, 0);
    let in_view = |columns: std::ops::Range<u32>, rows: std::ops::Range<u32>| {
        asked += 1;
        columns.start < 40_010 && columns.end > 40_000 && rows.start < 30_010 && rows.end > 30_000
    };
    walk_grid(65_536, 65_536, Vec3::Y, in_view, |_, _| visited += 1);
    assert!(visited == 100 && asked < 400, "{asked}");
}

/// The faces of a ring, which hides much of itself.
fn torus(around: u32, through: u32) -> Vec<[Vec3; 4]> {
    let at = |i: u32, j: u32| {
        let [u, v] = [(i, around), (j, through)]
            .map(|(step, steps)| (step % steps) as f32 / steps as f32 * std::f32::consts::TAU);
        Quat::from_rotation_y(u) * vec3(2.0 + 0.7 * v.cos(), 0.7 * v.sin(), 0.0)
    };
    let face = |(i, j)| [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)];
    (0..around * through).map(|index| face((index / through, index % through))).collect()
}

#[test]
fn a_smooth_model_is_cut_little_even_far_from_the_origin() {
    for place in [Vec3::ZERO, vec3(5000.0, 0.0, -9000.0)] {
        let faces = torus(100, 25).into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        let pieces = Tree::new(faces.map(|face| face.map(|corner| corner + place)))
            .unwrap()
            .back_to_front(Vec3::Y)
            .len();
        assert!(pieces < 11_000, "{pieces}");
    }
}

#[test]
fn slivers_and_nearly_coplanar_sheets_neither_multiply_nor_overflow_the_stack() {
    let sheet = |index: u32| {
        let tilt = |salt: u32| ((index * salt) % 7) as f32 * 1e-7;
        let width = if index.is_multiple_of(2) { 1.0 } else { 1e-5 };
        [vec3(0.0, tilt(3), 0.0), vec3(0.0, tilt(5), width), vec3(1.0, tilt(11), 0.0)]
    };
    let stacked = |index: u32| sheet(0).map(|corner| corner + Vec3::Y * index as f32 * 0.01);
    for make in [&sheet as &dyn Fn(u32) -> [Vec3; 3], &stacked] {
        let pieces = Tree::new((0..20_000).map(make)).unwrap().back_to_front(Vec3::Y).len();
        assert!((20_000..22_000).contains(&pieces), "{pieces}");
    }
}

#[test]
fn of_coplanar_polygons_the_later_comes_later_from_both_sides() {
    let square = |side: f32| {
        [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X]
            .map(|corner| Quat::from_rotation_x(0.3) * corner * side)
    };
    let tree = Tree::new([square(0.1), square(30.0), [Vec3::ONE; 4], square(2.0)]).unwrap();
    for eye in [Vec3::Y, Vec3::NEG_Y] {
        assert!(tree.back_to_front(eye).map(|piece| piece.polygon).eq([0, 1, 3]));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_walk_visits_each_cell_once_and_before_any_that_can_hide_it(
        (columns, rows) in (1..12_u32, 1..12_u32),
        (x, z) in (coordinate(14.0), coordinate(14.0)),
        parallel: bool,
    ) {
        let eye = vec3(x, 3.0, z);
        let cells = walk(columns, rows, if parallel { Eye::Looking(-eye) } else { Eye::At(eye) });
        let turn_of = |cell| cells.iter().position(|&other| other == cell);
        prop_assert_eq!(cells.len() as u32, columns * rows);
        for (turn, &(column, row)) in cells.iter().enumerate() {
            prop_assert_eq!(turn_of((column, row)), Some(turn));
            let inside = dvec3(f64::from(column) + 0.331, 0.0, f64::from(row) + 0.577);
            let toward = if parallel { eye.as_dvec3() } else { eye.as_dvec3() - inside };
            let passed = (0..100).map(|step| (inside + toward * f64::from(step) / 100.0).floor().as_ivec3().as_uvec3());
            prop_assert!(passed.filter_map(|cell| turn_of((cell.x, cell.z))).all(|later| later >= turn));
        }
    }

    #[test]
    fn no_piece_comes_after_one_that_hides_it(triangles in prop::collection::vec(triangle(3.0), 1..14), eye in point(6.0)) {
        let tree = Tree::new(&triangles).unwrap();
        let pieces: Vec<_> = tree.back_to_front(eye).collect();
        for (index, &whole) in triangles.iter().enumerate() {
            let parts = pieces.iter().filter(|piece| piece.polygon == index);
            prop_assert!((parts.map(|piece| area(piece.corners)).sum::<f64>() - area(&whole)).abs() < 1e-3);
            for through in samples(whole).take(12) {
                let hit = |corners| crossing(corners, DVec3::from(eye), through).filter(|&(share, inset)| share > 0.0 && inset > 1e-3);
                let shares: Vec<f64> = pieces.iter().filter_map(|piece| Some(hit(piece.corners)?.0)).collect();
                prop_assert!(shares.is_sorted_by(|far, near| far + 1e-3 >= *near), "{:?}", shares);
            }
        }
    }
}
