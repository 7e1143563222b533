//! Trees and towns, which stand only near the traveller and fade in as they come into range.

use std::collections::BTreeMap;

use trompe::glam::{IVec2, Vec3Swizzles, Vec4, ivec2};
use trompe::prelude::*;
use trompe::{Handle, MeshBuilder};

use super::overworld::{Ground, Overworld, SIDE, TOWN_RADIUS, dice, ramp};
use crate::Outcome;
use crate::art::noise;

/// Trees come and go in squares of this many cells.
const PLOT: i32 = 4;

/// The distances at which things are gone, and at which they are whole.
const TREE_RANGE: [f32; 2] = [70.0, 52.0];
const TOWN_RANGE: [f32; 2] = [170.0, 135.0];

/// Things that fade together.
struct Group<T> {
    things: Vec<T>,
    opacity: u8,
}

pub(super) struct Scenery {
    overworld: Overworld,
    trees: Vec<Material>,
    /// Houses, then a tower.
    buildings: Vec<Mesh>,
    plots: BTreeMap<[i32; 2], Group<(Handle<Sprite>, usize)>>,
    towns: BTreeMap<[i32; 2], Group<Handle<Model>>>,
}

impl Scenery {
    pub fn new(overworld: Overworld) -> Outcome<Self> {
        let trees = [
            (true, 0x2f7a4a),
            (true, 0x3f8a4c),
            (false, 0x5da844),
            (false, 0x86b844),
            (false, 0xdfa03c),
        ];
        let houses = [(0xf6ecd8, 0xcf5a3c), (0xf0dcb4, 0xb5483a), (0xfaf6ee, 0x5b7ba6)];
        let mut buildings: Vec<_> =
            houses.map(|colors| building(vec3(0.7, 0.8, 0.5), 0.55, 0.75, colors)).into();
        buildings.push(building(vec3(0.5, 2.8, 0.5), 1.5, 0.0, (0xe9e4da, 0x4a68a0)));
        Ok(Self {
            overworld,
            trees: trees
                .into_iter()
                .map(|(pine, leaf)| tree(pine, leaf))
                .collect::<Outcome<_>>()?,
            buildings: buildings.into_iter().collect::<Outcome<_>>()?,
            plots: BTreeMap::new(),
            towns: BTreeMap::new(),
        })
    }

    /// Brings what is in `scene` up to date for an eye.
    pub fn follow(&mut self, scene: &mut Scene, eye: Vec3) -> Outcome {
        let opacity = |cell: [i32; 2], [gone, whole]: [f32; 2]| {
            (ramp(IVec2::from(cell).as_vec2().distance(eye.xz()), gone, whole) * 255.0) as u8
        };
        let (here, reach) = (eye.xz().as_ivec2(), TREE_RANGE[0] as i32 / PLOT + 1);
        for step in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| ivec2(x, z))) {
            let plot = ((here / PLOT + step) * PLOT).to_array();
            if opacity(plot, TREE_RANGE) > 0 && !self.plots.contains_key(&plot) {
                self.plots
                    .insert(plot, Group { things: self.plant(scene, plot.into())?, opacity: 255 });
            }
        }
        for &town in &self.overworld.towns {
            let town = (here + ((town - here + SIDE / 2) & (SIDE - 1)) - SIDE / 2).to_array();
            if opacity(town, TOWN_RANGE) > 0 && !self.towns.contains_key(&town) {
                self.towns
                    .insert(town, Group { things: self.build(scene, town.into())?, opacity: 255 });
            }
        }

        self.plots.retain(|&plot, group| {
            group.fade(opacity(plot, TREE_RANGE), |&(handle, kind), tint| match tint.a {
                0 => drop(scene.remove(handle)),
                _ => scene.get_mut(handle).into_iter().for_each(|tree| {
                    tree.set_art(self.trees[kind].clone().with_tint(tint), 0.0);
                }),
            })
        });
        self.towns.retain(|&town, group| {
            group.fade(opacity(town, TOWN_RANGE), |&handle, tint| match tint.a {
                0 => drop(scene.remove(handle)),
                _ => scene.get_mut(handle).into_iter().for_each(|house| house.set_tint(tint)),
            })
        });
        Ok(())
    }

    fn plant(&self, scene: &mut Scene, plot: IVec2) -> Outcome<Vec<(Handle<Sprite>, usize)>> {
        let mut trees = Vec::new();
        for cell in (0..PLOT * PLOT).map(|index| plot + ivec2(index % PLOT, index / PLOT)) {
            let chance = match self.overworld.ground(cell) {
                Ground::Forest => 0.22,
                Ground::Meadow | Ground::Farm => 0.012,
                Ground::Rock | Ground::Town => 0.0,
            };
            let foot =
                standing(scene, cell.as_vec2() + 0.4 + 0.2 * vec2(dice(cell, 71), dice(cell, 72)));
            if dice(cell, 70) < chance && foot.y > 0.45 {
                let is_pine = foot.y + 6.0 * dice(cell, 73) > 5.5;
                let kind = if is_pine { 2.0 * dice(cell, 74) } else { 2.0 + 2.2 * dice(cell, 74) }
                    as usize;
                let size = vec2(1.5, 2.25) * (0.75 + 0.5 * dice(cell, 75));
                let tree = Sprite::standing(foot - Vec3::Y * 0.05, size, &self.trees[kind])?;
                trees.push((scene.add(tree.with_shadows(false)), kind));
            }
        }
        Ok(trees)
    }

    fn build(&self, scene: &mut Scene, town: IVec2) -> Outcome<Vec<Handle<Model>>> {
        // Houses stand between the lanes, which follow every third row and column.
        let middle = town - (town & (SIDE - 1)) % 3 + 2;
        let mut houses = Vec::new();
        for step in (0..25).map(|index| (ivec2(index % 5, index / 5) - 2) * 3) {
            let (lot, is_tower) = (middle + step, step == IVec2::ZERO);
            if is_tower
                || ((lot - town).as_vec2().length() < TOWN_RADIUS - 0.5 && dice(lot, 80) < 0.85)
            {
                let mesh =
                    &self.buildings[if is_tower { 3 } else { (dice(lot, 81) * 2.5) as usize }];
                let turn = Quat::from_rotation_y(
                    (dice(lot, 82) * 2.0).floor() * std::f32::consts::FRAC_PI_2,
                );
                let (scale, foot) =
                    (Vec3::splat(0.9 + 0.35 * dice(lot, 83)), standing(scene, lot.as_vec2()));
                let placement =
                    Affine3A::from_scale_rotation_translation(scale, turn, foot - Vec3::Y * 0.05);
                houses.push(scene.add(Model::new(mesh, foot)?.with_transform(placement)?));
            }
        }
        Ok(houses)
    }
}

impl<T> Group<T> {
    /// Hands `tint` each thing if the opacity has changed, and returns whether any of it is left.
    fn fade(&mut self, opacity: u8, mut tint: impl FnMut(&T, Color)) -> bool {
        if std::mem::replace(&mut self.opacity, opacity) != opacity {
            self.things.iter().for_each(|thing| tint(thing, Color::WHITE.with_alpha(opacity)));
        }
        opacity > 0
    }
}

fn standing(scene: &Scene, at: Vec2) -> Vec3 {
    vec3(at.x, scene.terrain().and_then(|terrain| terrain.height_at(at)).unwrap_or(0.0), at.y)
}

/// Walls that reach `half` from the middle of the floor, under a roof whose ridge is `2 * ridge`
/// long.
fn building(half: Vec3, rise: f32, ridge: f32, (wall, roof): (u32, u32)) -> Outcome<Mesh> {
    let (wall, roof) = (Material::from(Color::hex(wall)), Material::from(Color::hex(roof)));
    let (ridge, mut builder) = (ridge.min(half.x), MeshBuilder::new());
    for turn in [Vec3::ONE, vec3(-1.0, 1.0, -1.0)] {
        let eave = |x: f32, z: f32| half * vec3(x, 1.0, z) * turn;
        let foot = |x, z| eave(x, z).with_y(0.0);
        let top = |x: f32| vec3(x * ridge, half.y + rise, 0.0) * turn;
        builder.face([foot(-1.0, 1.0), foot(1.0, 1.0), eave(1.0, 1.0), eave(-1.0, 1.0)], &wall)?;
        builder.face([foot(1.0, 1.0), foot(1.0, -1.0), eave(1.0, -1.0), eave(1.0, 1.0)], &wall)?;
        let slope = [eave(-1.0, 1.0), eave(1.0, 1.0), top(1.0), top(-1.0)];
        builder.face(slope.into_iter().take(if ridge > 0.0 { 4 } else { 3 }), &roof)?;
        builder.face(
            [eave(1.0, 1.0), eave(1.0, -1.0), top(1.0)],
            if ridge > 0.0 { &wall } else { &roof },
        )?;
    }
    let floor = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    builder.face(floor.map(|(x, z)| half * vec3(x, 0.0, z)), &wall)?;
    Ok(builder.build()?)
}

/// Tiers of needles, or lobes of leaves, on a trunk.
fn tree(is_pine: bool, leaf: u32) -> Outcome<Material> {
    let lobes = [(-0.2, 0.6, 0.29), (0.2, 0.62, 0.29), (0.0, 0.92, 0.33), (-0.03, 0.56, 0.26)];
    let art = Image::from_fn(32, 48, |x, y| {
        let at = vec2(x as f32 - 15.5, 47.5 - y as f32) / 32.0;
        let shade = if is_pine {
            let tiers = [(0.88, 0.62, 0.28), (0.52, 0.7, 0.39), (0.18, 0.75, 0.5)];
            tiers.into_iter().find_map(|(foot, height, width): (f32, f32, f32)| {
                let up = (at.y - foot + 0.06 * (1.0 - (at.x / width).powi(2))) / height;
                (up > 0.0 && at.x.abs() < width * (1.0 - up))
                    .then_some(1.02 - at.x * 0.7 - up * 0.3)
            })
        } else {
            lobes.into_iter().rev().find_map(|(x, y, radius)| {
                let spoke = (at - vec2(x, y)) / radius;
                (spoke.length() < 1.0).then_some(0.9 + 0.17 * (spoke.y - spoke.x * 0.7))
            })
        };
        let dapple = 0.95 + 0.1 * noise(x / 2, y / 2, leaf);
        match shade {
            Some(shade) => {
                Color::from(Vec4::from(Color::hex(leaf)) * shade * dapple).with_alpha(255)
            }
            None if at.x.abs() < 0.06 && at.y < 0.5 => {
                Color::hex(0x6b4a32).scaled(1.0 - 3.0 * at.x)
            }
            None => Color::TRANSPARENT,
        }
    })?;
    Ok(art.into())
}
