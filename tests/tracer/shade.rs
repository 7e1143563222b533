//! The colour that a ray sees.

use trompe::glam::{DVec2, DVec3, Vec3, Vec4Swizzles};
use trompe::{Color, Effects, Fog, Light, Mirror, Scene};

use super::polygon::{Nest, Paint, Polygon, unit};

/// Hits this close along a ray are in one plane, and the later polygon shows.
const COPLANAR: f64 = 2e-5;

/// All that there is to see. Of polygons in one plane, the later shows.
#[derive(Clone, Debug)]
pub struct Reference {
    pub polygons: Vec<Polygon>,
    pub background: Color,
    pub ambient: Color,
    /// Each with its colour and its strength.
    pub lights: Vec<(Glow, Color, f32)>,
    /// The height, and the reflectivity of floors that have none of their own.
    pub mirror: Option<(f32, f32)>,
    /// The colour, the start and the end.
    pub fog: Option<(Color, f32, f32)>,
    /// A world made by chance is sure to meet the limits of exactness, and is judged within them.
    pub is_random: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Glow {
    /// The direction in which it travels.
    Sun(Vec3),
    Lamp {
        position: Vec3,
        radius: f32,
    },
    Spot {
        position: Vec3,
        direction: Vec3,
        radius: f32,
        angle: f32,
    },
}

/// Unlit, over a magenta that no test paints with, so that a crack shows.
impl Default for Reference {
    fn default() -> Self {
        let background = Color::hex(0xff00ff);
        Self {
            polygons: Vec::new(),
            background,
            ambient: Color::WHITE,
            lights: Vec::new(),
            mirror: None,
            fog: None,
            is_random: false,
        }
    }
}

impl Reference {
    /// Gives `scene` everything but the polygons, and turns its approximations off.
    pub fn dress(&self, scene: &mut Scene) {
        scene.set_effects(Effects::NONE);
        scene.set_background(self.background);
        scene.set_ambient(self.ambient);
        scene.set_mirror(self.mirror.map(|(height, share)| Mirror::new(height, share).unwrap()));
        scene.set_fog(self.fog.map(|(color, start, end)| Fog::new(color, start, end).unwrap()));
        for &(glow, color, strength) in &self.lights {
            let light = match glow {
                Glow::Sun(direction) => Light::sun(direction),
                Glow::Lamp { position, radius } => Light::lamp(position, radius),
                Glow::Spot { position, direction, radius, angle } => {
                    Light::spot(position, direction, radius, angle)
                }
            };
            scene.add(light.unwrap().with_color(color).with_strength(strength).unwrap());
        }
    }
}

/// A [`Reference`] that is ready for rays.
pub struct Tracer<'a> {
    world: &'a Reference,
    nest: Nest,
    normals: Vec<DVec3>,
    /// Faces this close along a ray are painted in the order given, and do not shade each other.
    pub coplanar: f64,
    /// A floor this close to the mirror is in it.
    pub mirror_slack: f64,
}

/// The points `origin + direction * depth`, for depths in a range.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
    pub depths: [f64; 2],
}

struct Hit {
    polygon: usize,
    depth: f64,
    uv: DVec2,
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a Reference) -> Self {
        let nest = Nest::new(&world.polygons, (0..world.polygons.len()).collect());
        let normals = world.polygons.iter().map(Polygon::normal).collect();
        Self { world, nest, normals, coplanar: COPLANAR, mirror_slack: 1e-6 }
    }

    /// Red, green and blue from 0 to 1.
    pub fn color(&self, ray: Ray) -> DVec3 {
        self.color_over(unit(self.world.background).xyz(), ray)
    }

    /// The corners of each polygon that a ray meets and their depths, nearest first.
    pub fn explain(&self, ray: Ray) -> String {
        let mut hits = self.hits(ray);
        hits.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let line = |Hit { polygon, depth, .. }: &Hit| {
            let corners = self.world.polygons[*polygon]
                .corners
                .iter()
                .map(|corner| format!("{:.3}", corner.0));
            format!(
                "\n  at {depth:.5}, polygon {polygon}: {}",
                corners.collect::<Vec<_>>().join(" ")
            )
        };
        let mut text: String = hits.iter().take(4).map(line).collect();
        if let Some(hit) = hits.iter().find(|hit| self.reflectivity(hit, ray) > 0.0) {
            text += "\n  and in the mirror:";
            text += &self.explain(bounce(ray, hit));
        }
        text
    }

    /// Whether the ray meets something opaque, from either side.
    pub fn is_blocked(&self, ray: Ray) -> bool {
        self.hits(ray).iter().any(|hit| self.is_opaque(hit))
    }

    /// Whether the ray meets something opaque from a side that is drawn.
    pub fn is_covered(&self, ray: Ray) -> bool {
        self.is_covered_by(ray, |_| true)
    }

    /// The same, among the polygons whose paint `counts`.
    pub fn is_covered_by(&self, ray: Ray, counts: impl Fn(&Paint) -> bool) -> bool {
        let covers =
            |hit: &Hit| self.is_opaque(hit) && counts(&self.world.polygons[hit.polygon].paint);
        self.visible_hits(ray).iter().any(covers)
    }

    /// The colour behind the nearest face, if that is not opaque.
    pub fn color_behind(&self, ray: Ray) -> Option<DVec3> {
        let nearest = self.visible_hits(ray).into_iter().min_by(|a, b| a.depth.total_cmp(&b.depth));
        let depth = nearest.filter(|hit| !self.is_opaque(hit))?.depth;
        Some(self.color(Ray { depths: [depth + COPLANAR, ray.depths[1]], ..ray }))
    }

    /// The polygons that a ray sees, if any of them is translucent or reflects.
    pub fn blended_layers(&self, ray: Ray) -> Vec<usize> {
        let mut hits = self.visible_hits(ray);
        let opaque = hits.iter().filter(|hit| self.is_opaque(hit));
        let end = opaque.map(|hit| hit.depth + self.coplanar).fold(f64::INFINITY, f64::min);
        hits.retain(|hit| hit.depth <= end);
        let blends =
            hits.iter().any(|hit| !self.is_opaque(hit) || self.reflectivity(hit, ray) > 0.0);
        let mut layers: Vec<_> = hits.iter().filter(|_| blends).map(|hit| hit.polygon).collect();
        layers.sort_unstable();
        layers
    }

    /// Whether a face that a ray sees is at an angle to the next, and their planes cross before one of the rays `around` it.
    pub fn is_at_crease(&self, ray: Ray, around: impl Iterator<Item = Ray> + Clone) -> bool {
        let mut hits = self.visible_hits(ray);
        hits.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let showing =
            hits.iter().position(|hit| self.is_opaque(hit)).map_or(hits.len(), |at| at + 1);
        hits.iter().zip(hits.iter().skip(1)).take(showing).any(|(near, far)| {
            let [a, b] = [near, far].map(|hit| self.normals[hit.polygon]);
            let depth = |hit: &Hit, normal: DVec3, other: Ray| {
                (ray.origin + ray.direction * hit.depth - other.origin).dot(normal)
                    / other.direction.dot(normal)
            };
            a.cross(b).length() > 0.01
                && around.clone().any(|it| depth(far, b, it) - depth(near, a, it) < self.coplanar)
        })
    }

    fn visible_hits(&self, ray: Ray) -> Vec<Hit> {
        let mut hits = self.hits(ray);
        hits.retain(|hit| {
            self.world.polygons[hit.polygon].two_sided
                || self.normals[hit.polygon].dot(ray.direction) < 0.0
        });
        hits
    }

    fn color_over(&self, backdrop: DVec3, ray: Ray) -> DVec3 {
        let mut hits = self.visible_hits(ray);
        hits.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        hits.chunk_by_mut(|a, b| a.depth - b.depth < self.coplanar)
            .for_each(|flush| flush.sort_by_key(|hit| hit.polygon));

        // Only the first floor that reflects does so. Later ones lie on it like rugs.
        let mirror = hits.iter().position(|hit| self.reflectivity(hit, ray) > 0.0);
        let last_opaque = hits.iter().rposition(|hit| self.is_opaque(hit)).unwrap_or(0);
        hits.iter().enumerate().skip(last_opaque).fold(backdrop, |behind, (index, hit)| {
            let own = self.paint_over(behind, hit, ray);
            if mirror != Some(index) {
                return own;
            }
            own.lerp(self.color_over(own, bounce(ray, hit)), self.reflectivity(hit, ray))
        })
    }

    fn hits(&self, Ray { origin, direction, depths }: Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        let slowness = direction.map(|speed| if speed == 0.0 { 1e30 } else { 1.0 / speed });
        self.nest.near_ray(origin, slowness, depths, &mut |polygon| {
            let met = self.world.polygons[polygon].meet(origin, direction);
            let met = met.filter(|(depth, _)| (depths[0]..=depths[1]).contains(depth));
            hits.extend(met.map(|(depth, uv)| Hit { polygon, depth, uv }));
        });
        hits
    }

    fn is_opaque(&self, hit: &Hit) -> bool {
        let polygon = &self.world.polygons[hit.polygon];
        !polygon.paint.additive && polygon.fade.is_none() && polygon.paint.at(hit.uv).w == 1.0
    }

    fn reflectivity(&self, hit: &Hit, ray: Ray) -> f64 {
        let Some((height, usual)) = self.world.mirror.filter(|_| ray.direction.y < 0.0) else {
            return 0.0;
        };
        let Polygon { corners, paint, .. } = &self.world.polygons[hit.polygon];
        let in_mirror =
            corners.iter().all(|corner| (corner.0.y - f64::from(height)).abs() < self.mirror_slack);
        if in_mirror && paint.is_opaque_all_over() {
            paint.reflectivity.unwrap_or(usual).into()
        } else {
            0.0
        }
    }

    fn paint_over(&self, behind: DVec3, hit: &Hit, ray: Ray) -> DVec3 {
        let (polygon, point) =
            (&self.world.polygons[hit.polygon], ray.origin + ray.direction * hit.depth);
        let texel = polygon.paint.at(hit.uv);
        let alpha = texel.w * polygon.fade.map_or(1.0, |fade| fade(point.z));
        let normal =
            self.normals[hit.polygon] * -self.normals[hit.polygon].dot(ray.direction).signum();
        let mut color = texel.xyz()
            * if polygon.paint.emissive { DVec3::ONE } else { self.light(point, normal) };
        if let Some((fog, start, end)) = self.world.fog {
            let amount = ((hit.depth - f64::from(start)) / f64::from(end - start)).clamp(0.0, 1.0);
            color = color
                .lerp(if polygon.paint.additive { DVec3::ZERO } else { unit(fog).xyz() }, amount);
        }
        if polygon.paint.additive {
            (behind + color * alpha).min(DVec3::ONE)
        } else {
            behind.lerp(color, alpha)
        }
    }

    /// The formula in the docs of `Light`.
    fn light(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let lamp = |position: Vec3, radius: f32| {
            let (way, radius) = (position.as_dvec3() - point, f64::from(radius));
            let (height, distance) = (way.dot(normal).max(0.0), way.length());
            let falloff = (1.0 - (distance / radius).powi(2)).max(0.0).powi(2);
            let facing =
                height / (height.powi(2) + (distance.powi(2) + radius.powi(2) / 16.0) / 9.0).sqrt();
            (way.normalize(), distance, facing * falloff)
        };
        let each = self.world.lights.iter().map(|&(glow, color, strength)| {
            let (direction, distance, share) = match glow {
                Glow::Sun(travel) => {
                    let toward = -travel.as_dvec3().normalize();
                    (toward, f64::INFINITY, toward.dot(normal).max(0.0))
                }
                Glow::Lamp { position, radius } => lamp(position, radius),
                Glow::Spot { position, direction, radius, angle } => {
                    let (toward, distance, share) = lamp(position, radius);
                    let edge = f64::from(angle).cos();
                    let t = ((-toward.dot(direction.as_dvec3().normalize()) - edge) / (1.0 - edge))
                        .max(0.0);
                    (toward, distance, share * t * t * (3.0 - 2.0 * t))
                }
            };
            let to_light =
                Ray { origin: point, direction, depths: [self.coplanar, distance - COPLANAR] };
            let hidden = share > 0.0 && self.is_blocked(to_light);
            if hidden { DVec3::ZERO } else { unit(color).xyz() * f64::from(strength) * share }
        });
        (unit(self.world.ambient).xyz() + each.sum::<DVec3>()).min(DVec3::ONE)
    }
}

/// The ray that a level mirror makes of one. Its depths go on from there.
fn bounce(ray: Ray, hit: &Hit) -> Ray {
    let direction = ray.direction * DVec3::new(1.0, -1.0, 1.0);
    let origin = ray.origin + (ray.direction - direction) * hit.depth;
    Ray { origin, direction, depths: [hit.depth + COPLANAR, ray.depths[1]] }
}
