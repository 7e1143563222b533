//! What colour a pixel gets.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

type Polygon = (Brush, Vec<Vertex>, bool);

fn vertex() -> impl Strategy<Value = Vertex> {
    let position = [-40.0..180.0f32, -40.0..115.0f32];
    (position, [0.0..=1.0f32, 0.0..=1.0f32], any::<[u8; 4]>(), 0.1..2.0f32, 0.0..=1.0f32)
        .prop_map(|(position, uv, color, inv_w, fog)| Vertex { position, uv, color, inv_w, fog })
}

fn brush() -> impl Strategy<Value = Brush> {
    let part = (0..100u32, 0..70u32, 0..150u32, 0..80u32);
    let clip = prop_oneof![Just(BRUSH.clip), part.prop_map(|(x, y, w, h)| Rect::new(x, y, w, h))];
    let filter = select(&[Filter::Nearest, Filter::Bilinear]);
    let blend = select(&[Blend::Alpha, Blend::Alpha, Blend::Additive]);
    (filter, blend, clip).prop_map(|(filter, blend, clip)| Brush { filter, blend, clip, ..BRUSH })
}

/// Any fan, or a flat rectangle of art as a camera sees it.
fn outline() -> impl Strategy<Value = Vec<Vertex>> {
    let side = || [-90.0..90.0f32, -60.0..60.0f32, -0.3..0.9f32];
    let face = (vertex(), side(), side(), 0.02..0.5f32, any::<bool>()).prop_map(
        |(first, across, down, art, facing)| {
            let at = |[s, t]: [f32; 2]| {
                let [x, y, z] = [0, 1, 2].map(|axis| across[axis] * s + down[axis] * t);
                let inv_w = if facing { 1.0 } else { 1.0 / (1.0 + z) };
                let position = [(first.position[0] + x) * inv_w, (first.position[1] + y) * inv_w];
                let uv = [first.uv[0] / 2.0 + s * art, first.uv[1] / 2.0 + t * art];
                Vertex { position, uv, inv_w, ..first }
            };
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(at).to_vec()
        },
    );
    prop_oneof![vec(vertex(), 3..6), face]
}

/// Each fast path is taken when an attribute is the same at all corners.
fn polygon() -> impl Strategy<Value = Polygon> {
    (brush(), outline(), any::<[bool; 5]>()).prop_map(|(brush, mut corners, switches)| {
        let [plain, flat, even, clear, opaque] = switches;
        let (first, opaque) = (corners[0], opaque && brush.blend == Blend::Alpha);
        for corner in &mut corners {
            corner.uv = if plain && clear { first.uv } else { corner.uv };
            corner.inv_w = if flat && even { first.inv_w } else { corner.inv_w };
            corner.color = if even { first.color } else { corner.color };
            corner.fog = if flat { 0.0 } else { corner.fog };
            if opaque {
                (corner.uv[0], corner.color[3]) = (corner.uv[0] * 0.45, 255);
            }
        }
        (brush, corners, opaque)
    })
}

fn list_of(polygons: &[Polygon]) -> DrawList {
    let mut list = DrawList::new();
    list.reset(Some([10, 120, 240]));
    for (brush, corners, opaque) in polygons {
        list.push_polygon(*brush, corners, *opaque);
    }
    list
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Half a level is rounding, and filtering weighs texels in steps of 1/128.
    #[test]
    fn one_polygon_is_within_rounding_of_the_oracle(polygon in polygon()) {
        let allowed = if polygon.0.filter == Filter::Nearest { 0.6 } else { 1.8 };
        // The triangles of a fan may overlap.
        let layers = if polygon.2 { 1 } else { polygon.1.len() - 2 };
        prop_assert!(worst_error(&list_of(&[polygon]), &noise()) < allowed * layers as f64);
    }

    #[test]
    fn layers_stay_within_two_levels_of_the_oracle(polygons in vec(polygon(), 2..9)) {
        prop_assert!(worst_error(&list_of(&polygons), &noise()) < 2.0);
    }

    #[test]
    fn no_number_makes_it_panic(
        polygons in vec(polygon(), 1..5),
        faults in vec((0..6usize, prop::num::f32::ANY), 20),
    ) {
        let mut polygons = polygons;
        let corners = polygons.iter_mut().flat_map(|polygon| &mut polygon.1);
        for (corner, (field, value)) in corners.step_by(2).zip(faults) {
            let Vertex { position: [x, y], uv: [u, v], inv_w, fog, .. } = corner;
            *[x, y, u, v, inv_w, fog][field] = value;
        }
        prop_assert!(painted(&list_of(&polygons), &noise()).iter().all(|pixel| pixel >> 24 == 0));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn threads_do_not_change_the_picture(
        mut polygons in vec(polygon(), 1..40),
        one_batch: bool,
        threads in 2..12usize,
    ) {
        if one_batch {
            polygons.iter_mut().for_each(|polygon| polygon.0 = BRUSH);
        }
        let (list, mut raster) = (list_of(&polygons), raster_with(&noise()));
        raster.set_threads(threads);
        raster.paint(&list).unwrap();
        prop_assert!(raster.pixels() == painted(&list, &noise()));
    }
}

#[test]
fn twenty_translucent_layers_are_not_biased() {
    let layer = |index: u8| {
        let at = |x, y, step: u8| {
            let shade = index.wrapping_mul(step);
            corner([x, y], [shade, shade.wrapping_mul(3), shade.wrapping_mul(7), 50 + shade / 3])
        };
        (BRUSH, vec![at(-9.0, -9.0, 37), at(400.0, -9.0, 101), at(-9.0, 200.0, 59)], false)
    };
    let errors = errors(&list_of(&(0..20).map(layer).collect::<Vec<_>>()), &white());
    assert!((errors.iter().sum::<f64>() / errors.len() as f64).abs() < 0.05);
    assert!(errors.iter().all(|error| error.abs() < 3.0));
}

#[test]
fn art_at_its_own_size_is_copied_exactly() {
    let art = noise();
    let at = |u: f32, v: f32| Vertex {
        uv: [u / 2.0, v],
        ..corner([55.0 + u * 19.0, 50.0 + v * 21.0], [255; 4])
    };
    for filter in [Filter::Nearest, Filter::Bilinear] {
        let corners = vec![at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)];
        let mut raster = raster_with(&art);
        raster.paint(&list_of(&[(Brush { filter, ..BRUSH }, corners, false)])).unwrap();
        let copy = raster.to_image().unwrap().crop(Rect::new(55, 50, 19, 21));
        assert_eq!(copy, art.crop(Rect::new(0, 0, 19, 21)));
    }
}
