//! Finding what stands between a light and a place, and turning it into shadows.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3A, Vec4};

use super::Site;
use crate::canvas::Blend;
use crate::geometry::{Bounds, BoxTree, Corner, Faces, Facet, Plane, as_rectangle};
use crate::grid::measured_from;
use crate::image::Opacity;
use crate::mesh::Edges;
use crate::order::Eye;
use crate::shadow::{Shaft, Volumes};
use crate::{Handle, Model, Scene, Sprite, fingerprint};

/// The things of a scene that cast shadows, besides its world.
#[derive(Clone, Debug, Default)]
pub(super) struct Casters {
    /// Each with its fingerprint.
    things: BoxTree<(Caster, u64)>,
    listed: Vec<(Bounds, (Caster, u64))>,
    fingerprint: u64,
}

#[derive(Clone, Copy, Debug)]
enum Caster {
    Model(Handle<Model>),
    Sprite(Handle<Sprite>),
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Workbench {
    pub trail: Vec<u32>,
    rectangles: Vec<Bounds>,
    pub moved: Vec<Corner>,
    parts: Faces,
    spare: Vec<Corner>,
}

impl Casters {
    /// Catches up with `scene`, and returns a fingerprint of all that casts.
    pub fn update(&mut self, scene: &Scene) -> u64 {
        let models = scene.all::<Model>().filter(|(_, model)| model.casts_shadow());
        self.listed.extend(models.map(|(handle, model)| {
            (
                model.bounds(),
                (Caster::Model(handle), fingerprint::of((handle, model.fingerprint()))),
            )
        }));
        let sprites = scene.all::<Sprite>().take_while(|_| scene.effects().sprite_shadows);
        self.listed.extend(sprites.filter(|(_, sprite)| sprite.casts_shadow()).map(
            |(handle, sprite)| {
                let body = sprite.body();
                (body, (Caster::Sprite(handle), fingerprint::of((handle, body.fingerprint()))))
            },
        ));
        let all = self.listed.iter().fold(0, |all: u64, (_, (_, one))| all.wrapping_add(*one));
        if std::mem::replace(&mut self.fingerprint, all) != all {
            self.things.rebuild(self.listed.iter().copied());
        }
        self.listed.clear();
        all
    }

    /// Changes whenever something in `shaft` does.
    pub fn fingerprint_in(&self, scene: &Scene, site: &Site, shaft: &Shaft) -> u64 {
        let meets = |bounds: Bounds| shaft.meets(bounds.translated(-site.origin));
        let mut sum = 0_u64;
        self.things.search(meets, |(_, one)| sum = sum.wrapping_add(*one));
        if let Some(grid) = scene.grid() {
            // A wall's height depends on the cell in front of it, which may be in the next patch.
            let touches = |bounds: Bounds| meets(bounds.grown(0.01));
            sum = sum.wrapping_add(grid.fingerprint_where(site.origin, touches));
        }
        sum
    }

    /// Whether a thing may be in `shaft`.
    pub fn any_in(&self, site: &Site, shaft: &Shaft) -> bool {
        let found = std::cell::Cell::new(false);
        let meets = |bounds: Bounds| !found.get() && shaft.meets(bounds.translated(-site.origin));
        self.things.search(meets, |_| found.set(true));
        found.get()
    }

    /// Adds to `volumes` the shadows of everything in `shaft`, measured from the site's origin.
    pub fn gather(
        &self,
        scene: &Scene,
        site: &Site,
        shaft: &Shaft,
        (light, with_grid): (Vec4, bool),
        bench: &mut Workbench,
        volumes: &mut Volumes,
    ) {
        let meets = |bounds: Bounds| shaft.meets(bounds.translated(-site.origin));
        let mut trail = std::mem::take(&mut bench.trail);
        let mut shadows = Shadows { shaft, light, bench, volumes };
        if let Some(grid) = scene.grid().filter(|_| with_grid) {
            // Only a thing that hangs under the world can be shaded by the back of the ground.
            let sunken = site.owner != 0 && site.bounds.min.y + site.origin.y < -1e-3;
            grid.search(site.origin, grid.leaf_level(), meets, |cell| {
                let offset = grid.lattice().offset(cell.min, site.origin);
                let from = if sunken { Eye::EVERYWHERE } else { measured_from(light, offset) };
                grid.casters(cell, from, &mut trail, &mut |facet| {
                    shadows.add_facet(
                        facet,
                        |point| point + offset,
                        facet.plane.translated(offset),
                    );
                });
            });
        }
        self.things.search(meets, |&(caster, _)| match caster {
            Caster::Model(handle) => {
                scene.get(handle).into_iter().for_each(|model| {
                    let simplify = scene.effects().simple_dense_light && model.mesh.is_dense();
                    shadows.add_model(model, site.origin, simplify, handle.serial() == site.owner);
                });
            }
            Caster::Sprite(handle) => {
                let others = scene.get(handle).filter(|_| handle.serial() != site.owner);
                others
                    .into_iter()
                    .for_each(|sprite| shadows.add_blob(sprite.body().translated(-site.origin)));
            }
        });
        volumes.add_rectangles(&mut bench.rectangles, light);
        bench.trail = trail;
    }
}

/// The shadows of one light on one site, as they are being added.
struct Shadows<'a> {
    shaft: &'a Shaft,
    light: Vec4,
    bench: &'a mut Workbench,
    volumes: &'a mut Volumes,
}

impl Shadows<'_> {
    /// Adds what is opaque of a face, once it is `moved` into `plane`.
    #[inline]
    fn add_facet(&mut self, facet: Facet<'_>, moved: impl Fn(Vec3A) -> Vec3A, plane: Plane) {
        let Workbench { rectangles, moved: corners, parts, spare, .. } = &mut *self.bench;
        corners.clear();
        corners.extend(
            facet
                .corners
                .iter()
                .map(|&corner| Corner { position: moved(corner.position), ..corner }),
        );
        let material = facet.material;
        if material.tint.a < 255
            || material.blend != Blend::Alpha
            || !self.shaft.meets(Bounds::of(corners))
        {
            return;
        }
        let mut add = |polygon: &[Corner]| match as_rectangle(polygon) {
            Some(rectangle) => rectangles.push(rectangle),
            None => self.volumes.add_polygon(polygon, plane, self.light),
        };
        let Some(image) = material.image().filter(|image| image.opacity() != Opacity::Opaque)
        else {
            return add(corners);
        };
        for solid in image.solid_parts() {
            parts.clear();
            parts.push(corners.iter().copied(), plane, 0, 0);
            let within = (0..4).try_fold(parts.list[0], |part, side| {
                let axis = side / 2;
                let inside = |corner: &Corner| {
                    [corner.uv[axis] - solid.min[axis], solid.max[axis] - corner.uv[axis]][side % 2]
                };
                parts.part(part, inside, 1e-6, spare)
            });
            within.into_iter().for_each(|part| add(parts.corners(part)));
        }
    }

    fn add_model(&mut self, model: &Model, origin: Vec3A, simplify: bool, is_receiver: bool) {
        let (shape, placement) = (&*model.mesh.shape, model.placement(origin));
        let inverse = placement.inverse();
        let local_light = glam::Mat4::from(inverse) * self.light;
        let moved = |point| placement.transform_point3a(point);
        let opaque = shape.materials.iter().all(|material| material.opacity() == Opacity::Opaque);
        let edges = (opaque && !simplify).then(|| shape.edges());

        match edges.and_then(|edges| Some((edges, edges.hull.as_ref()?))) {
            // A proxy is too rough to shade its own mesh, and a convex mesh never shades itself.
            hull if is_receiver && (simplify || hull.is_some()) => {}
            Some((edges, hull)) => self.add_hull(edges, hull, placement, local_light),
            None => {
                // The holes in art are known by UV, and only the tree's pieces have each one copy of it.
                let whole = if opaque { &shape.faces } else { shape.bsp.faces() };
                let faces = if simplify { shape.proxy() } else { whole };
                let closed = opaque && shape.edges().closed;
                for &face in
                    faces.list.iter().filter(|face| !closed || face.plane.faces(-local_light))
                {
                    let material =
                        if simplify { &SOLID } else { &shape.materials[face.material as usize] };
                    let facet = Facet { corners: faces.corners(face), plane: face.plane, material };
                    self.add_facet(facet, moved, face.plane.transformed(&inverse));
                }
            }
        }
    }

    /// A convex solid casts one volume: inside its silhouette, and behind its lit faces.
    fn add_hull(&mut self, edges: &Edges, hull: &[Plane], placement: Affine3A, light: Vec4) {
        // A lamp on the very surface is outside.
        let is_lit = |plane: &Plane| Vec4::from(*plane).dot(light) > -1e-6;
        let silhouette =
            edges.list.iter().filter(|edge| is_lit(&edge.planes[0]) != is_lit(&edge.planes[1]));
        // Between the lit face and the unlit one, there is one plane through the edge and the light.
        let sides = silhouette.map(|edge| {
            let [a, b] = edge.planes.map(Vec4::from);
            Plane::from_coefficients(-(a * b.dot(light).abs() + b * a.dot(light).abs()))
        });
        let caps = hull.iter().copied().filter(is_lit).map(|plane| -plane);
        let inverse = placement.inverse();
        self.volumes.add(sides.chain(caps).map(|plane| plane.transformed(&inverse)));
    }

    /// The outline of the egg that fills `body`, as the light sees it.
    fn add_blob(&mut self, body: Bounds) {
        const SIDES: usize = 12;
        let (centre, radii) = (body.centre(), body.size() * 0.5);
        let toward = (Vec3A::from_vec4(self.light) - centre * self.light.w) / radii;
        // Whoever carries a lamp would otherwise black out half the world.
        if self.light.w != 0.0 && toward.length() < 1.5 {
            return;
        }
        let (u, v) = toward.normalize().any_orthonormal_pair();
        let rim: [Vec3A; SIDES] = std::array::from_fn(|index| {
            let turn = Vec2::from_angle(index as f32 * TAU / SIDES as f32);
            centre + radii * (u * turn.x + v * turn.y)
        });
        self.volumes.add_polygon(
            &rim,
            Plane::through(centre, (toward / radii).normalize()),
            self.light,
        );
    }
}

static SOLID: crate::Material = crate::Material::plain(crate::Color::WHITE);
