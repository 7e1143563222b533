//! Random worlds from random cameras.

use proptest::prelude::*;
use trompe::Color;
use trompe::glam::{Affine3A, Quat, UVec2, Vec3, dvec2, vec2, vec3};

use crate::maps::{Features, Map};
use crate::tracer::{Dice, Glow, Paint, Polygon, Viewpoint, seeded};
use crate::twin::{Pose, SIZE, Twin, cuboid};

/// A random map, the box around it, and a camera that is not inside it.
pub struct Town {
    pub twin: Twin,
    pub map: Map,
    pub low: Vec3,
    pub high: Vec3,
    pub viewpoint: Viewpoint,
}

impl Town {
    pub fn new(dice: &mut Dice, start: (u32, u32)) -> Self {
        let features = Features { slabs: true, pits: dice.one_in(2) };
        let (map, high) = Map::random(dice, start, features);
        let low = vec3(start.0 as f32, 0.0, start.1 as f32);
        let mut viewpoints = std::iter::repeat_with(|| {
            let eye = dice.point(low + vec3(-2.0, 0.5, -2.0), high + vec3(2.0, 7.0, 2.0));
            let target = dice.point(low, high.with_y(1.0));
            (eye, dice.viewpoint(eye, target))
        });
        // A wide lens has a near plane that reaches well to the side of its eye.
        let is_clear = |&(eye, viewpoint): &(Vec3, Viewpoint)| {
            let size = UVec2::from(SIZE).as_dvec2();
            let pixels = (0..9).map(|at| dvec2(f64::from(at % 3), f64::from(at / 3)) * size / 2.0);
            let rays = pixels.map(|pixel| viewpoint.ray(pixel, size));
            let near = rays.map(|ray| (ray.origin + ray.direction * ray.depths[0]).as_vec3());
            !near.chain([eye]).any(|point| map.crowds(point))
        };
        let (_, viewpoint) = viewpoints.find(is_clear).unwrap();
        Self { twin: Twin::from(&map).random(), viewpoint, map, low, high }
    }

    /// Boxes, loose triangles, panes and sprites, many of them flush with the grid or each other.
    pub fn add_things(&mut self, dice: &mut Dice, lit: bool) {
        for _ in 0..4 + dice.below(12) {
            let position = dice.point(self.low, self.high.with_y(2.0));
            let turn = if dice.one_in(2) { dice.rotation() } else { Quat::IDENTITY };
            let scale =
                dice.pick(&[Vec3::ONE, Vec3::ONE, vec3(2.0, 0.5, 1.0), vec3(-1.0, 1.0, 1.5)]);
            let transform = Affine3A::from_scale_rotation_translation(scale, turn, position);
            match dice.below(6) {
                // Nothing inside a closed mesh is shaded by it, so the eye stays out.
                0 if !lit || position.distance(self.viewpoint.camera().eye()) > 2.5 => {
                    self.twin
                        .add_model(cuboid(Vec3::ZERO, Vec3::ONE, || dice.art(0).into()), transform);
                }
                1 => {
                    let polygons = soup(dice, 4, 1.5);
                    let transform = if lit { lifted(&polygons, transform) } else { transform };
                    self.twin.add_model(polygons, transform);
                }
                2 => self.twin.add_model(
                    vec![
                        Polygon::quad(Vec3::Y, Vec3::X * 2.0, Vec3::NEG_Y, paint(dice)).two_sided(),
                    ],
                    transform,
                ),
                _ => {
                    let poses = [
                        Pose::Flat,
                        Pose::Upright,
                        Pose::Standing(self.viewpoint),
                        Pose::Facing(self.viewpoint),
                    ];
                    let pose = if lit { Pose::Flat } else { dice.pick(&poses) };
                    // Sprites cast no exact shadow, and nothing translucent casts any.
                    let paint = if lit {
                        Paint { tint: Color::WHITE.with_alpha(200), ..dice.art(3).into() }
                    } else {
                        paint(dice)
                    };
                    self.twin.add_sprite(
                        pose,
                        position,
                        vec2(dice.coordinate(0.5, 2.0), dice.coordinate(0.5, 2.0)),
                        paint,
                    );
                }
            }
        }
    }

    pub fn add_sun(&mut self, dice: &mut Dice) {
        let slant = dice.direction().with_y(-dice.between(0.2, 1.5));
        let direction = dice.pick(&[
            slant,
            slant,
            slant.with_y(-0.02),
            Vec3::NEG_Y,
            vec3(1.0, -1.0, 0.0),
            vec3(-1.0, -1.0, 1.0),
            Vec3::Z,
        ]);
        self.twin.world.ambient = Color::rgb(60, 70, 80);
        self.twin.world.lights.push((
            Glow::Sun(direction),
            Color::rgb(255, 240, 220),
            dice.between(0.3, 0.9),
        ));
    }

    /// Lower than walls, level with their tops, in line with their faces or inside them.
    pub fn add_lamps(&mut self, dice: &mut Dice) {
        for _ in 0..1 + dice.below(3) {
            let (position, radius) = (
                dice.point(self.low + Vec3::Y * 0.25, self.high + Vec3::Y),
                dice.between(2.0, 14.0),
            );
            let glow = match dice.one_in(4) {
                true => Glow::Spot {
                    position,
                    direction: dice.direction() - Vec3::Y * 0.5,
                    radius,
                    angle: dice.between(0.3, 1.3),
                },
                false => Glow::Lamp { position, radius },
            };
            self.twin.world.lights.push((glow, dice.color(), dice.between(0.5, 2.0)));
        }
    }
}

/// Keeps `polygons` above the ground, which has no underside to shade what hangs beneath it.
fn lifted(polygons: &[Polygon], transform: Affine3A) -> Affine3A {
    let corners = polygons.iter().flat_map(|polygon| &polygon.corners);
    let heights = corners.map(|corner| transform.transform_point3(corner.0.as_vec3()).y);
    Affine3A::from_translation(Vec3::NEG_Y * heights.fold(0.0, f32::min)) * transform
}

/// Opaque, with holes, translucent or additive.
fn paint(dice: &mut Dice) -> Paint {
    match dice.below(6) {
        0 => dice.color().into(),
        1 => dice.art(3).into(),
        2 => dice.color().with_alpha(60 + dice.below(150) as u8).into(),
        3 => Paint { additive: true, tint: Color::WHITE.with_alpha(90), ..dice.art(0).into() },
        _ => dice.art(0).into(),
    }
}

/// Triangles that cross each other, within `reach` of the origin, with art that repeats.
fn soup(dice: &mut Dice, count: u32, reach: f32) -> Vec<Polygon> {
    let two_sided = dice.one_in(2);
    let triangle = |_| {
        let corners = [vec2(0.0, 0.0), vec2(0.3, 1.0), vec2(dice.pick(&[1.0, 2.5]), -0.2)];
        let corners =
            corners.map(|uv| (Vec3::from_array([(); 3].map(|()| dice.between(-reach, reach))), uv));
        Polygon { two_sided, ..Polygon::new(corners, paint(dice)) }
    };
    (0..count).map(triangle).collect()
}

fn in_sunlight(seed: u64) {
    let dice = &mut Dice(seed);
    let mut town = Town::new(dice, (3, 5));
    town.add_things(dice, true);
    town.add_sun(dice);
    town.twin.assert_exact(town.viewpoint);
}

fn with_a_mirror(seed: u64) {
    let dice = &mut Dice(seed);
    let mut town = Town::new(dice, (0, 0));
    town.add_things(dice, false);
    town.twin.world.mirror = Some((dice.pick(&[0.0, 0.0, 0.0, 1.0]), dice.pick(&[0.0, 0.4, 1.0])));
    town.twin.assert_exact(town.viewpoint);
}

fn with_sun_lamps_and_mirror(seed: u64) {
    let dice = &mut Dice(seed);
    let mut town = Town::new(dice, (3, 5));
    town.add_things(dice, true);
    town.add_sun(dice);
    town.add_lamps(dice);
    town.twin.world.mirror = Some((0.0, 0.4));
    town.twin.assert_exact(town.viewpoint);
}

fn far_from_the_origin(seed: u64) {
    let dice = &mut Dice(seed);
    let start = dice.pick(&[(4000, 3), (5, 4000)]);
    let mut town = Town::new(dice, start);
    town.add_things(dice, true);
    town.add_sun(dice);
    town.twin.world.mirror = Some((0.0, 0.4));
    town.twin.assert_exact(town.viewpoint);
}

fn on_an_affine_canvas(seed: u64) {
    let dice = &mut Dice(seed);
    let mut town = Town::new(dice, (0, 0));
    town.add_things(dice, true);
    town.add_sun(dice);
    if dice.one_in(2) {
        town.add_lamps(dice);
    }
    town.twin.world.fog = dice.one_in(2).then(|| (dice.color(), 3.0, 11.0));
    town.twin.assert_exact_on_affine(town.viewpoint);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn ground_is_exact_from_any_eye_even_inside_it(seed: u64) {
        let dice = &mut Dice(seed);
        let pits = dice.one_in(2);
        let (map, high) = Map::random(dice, (0, 0), Features { slabs: false, pits });
        let eye = dice.point(vec3(-3.0, 0.5, -3.0), high + vec3(3.0, 5.0, 3.0));
        let target = dice.point(Vec3::ZERO, high);
        Twin::from(&map).random().assert_exact(dice.viewpoint(eye, target));
    }

    #[test]
    fn soups_of_crossing_triangles_are_exact(seed: u64) {
        let dice = &mut Dice(seed);
        let mut twin = Twin::default().random();
        let (meshes, triangles) = dice.pick(&[(1, 40), (40, 1), (5, 8)]);
        for _ in 0..meshes {
            let polygons = soup(dice, triangles, 2.0);
            twin.add_model(polygons, Affine3A::from_rotation_translation(dice.rotation(), dice.direction() * 0.5));
        }
        let eye = dice.direction() * dice.between(0.5, 6.0);
        twin.assert_exact(dice.viewpoint(eye, Vec3::ZERO));
    }

    #[test]
    fn things_among_tiles_are_exact(seed: u64) {
        let dice = &mut Dice(seed);
        let mut town = Town::new(dice, (0, 0));
        town.add_things(dice, false);
        town.twin.world.fog = dice.one_in(3).then(|| (dice.color(), 3.0, 11.0));
        town.twin.assert_exact(town.viewpoint);
    }

    #[test]
    fn sunlight_is_exact(seed: u64) {
        in_sunlight(seed);
    }

    #[test]
    fn reflections_are_exact(seed: u64) {
        with_a_mirror(seed);
    }

    #[test]
    fn a_sun_with_lamps_and_a_mirror_is_exact(seed: u64) {
        with_sun_lamps_and_mirror(seed);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_world_far_from_the_origin_is_exact(seed: u64) {
        far_from_the_origin(seed);
    }

    #[test]
    fn a_canvas_with_no_perspective_or_fog_is_exact(seed: u64) {
        on_an_affine_canvas(seed);
    }
}

#[test]
fn a_sprite_within_rounding_of_a_far_floor_is_lit_as_if_it_lay_on_it() {
    far_from_the_origin(2_305_079_988_803_694_461);
}

#[test]
fn a_hole_in_art_may_slip_past_the_edge_of_what_is_behind_it() {
    on_an_affine_canvas(14_183_061_803_187_650_112);
}

#[test]
fn a_floor_within_rounding_of_the_mirror_reflects() {
    with_sun_lamps_and_mirror(11_891_135_041_570_345_224);
    far_from_the_origin(3_976_957_462_918_242_056);
}

#[test]
fn an_edge_among_blended_layers_may_show_between_equal_colours() {
    in_sunlight(2_672_759_751_368_211_128);
    with_a_mirror(15_291_658_697_674_424_347);
}

#[test]
fn either_face_may_show_where_two_meet() {
    in_sunlight(17_511_985_350_499_385_713);
    with_a_mirror(8_107_121_277_148_387_346);
    far_from_the_origin(8_484_661_620_562_571_892);
}

#[test]
fn a_cut_through_a_translucent_face_may_leave_pinholes() {
    with_sun_lamps_and_mirror(8_350_137_382_840_127_948);
    with_sun_lamps_and_mirror(4_541_580_255_923_491_987);
}
