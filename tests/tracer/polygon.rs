//! Polygons, their paint, and where rays meet them.

use trompe::canvas::{Blend, Filter};
use trompe::glam::{DVec2, DVec3, DVec4, Vec2, Vec3, dvec2};
use trompe::{Color, Image, Material};

/// What a polygon looks like.
#[derive(Clone, Debug)]
pub struct Paint {
    pub image: Option<Image>,
    pub tint: Color,
    pub bilinear: bool,
    pub additive: bool,
    pub emissive: bool,
    pub reflectivity: Option<f32>,
}

impl From<Color> for Paint {
    fn from(tint: Color) -> Self {
        Self {
            image: None,
            tint,
            bilinear: false,
            additive: false,
            emissive: false,
            reflectivity: None,
        }
    }
}

impl From<Image> for Paint {
    fn from(image: Image) -> Self {
        Self { image: Some(image), ..Color::WHITE.into() }
    }
}

impl Paint {
    /// The same paint, for the library.
    pub fn material(&self) -> Material {
        let material =
            self.image.as_ref().map_or(self.tint.into(), Material::from).with_tint(self.tint);
        let material =
            material.with_filter(if self.bilinear { Filter::Bilinear } else { Filter::Nearest });
        let material =
            material.with_blend(if self.additive { Blend::Additive } else { Blend::Alpha });
        let material = if self.emissive { material.with_emission() } else { material };
        self.reflectivity
            .map_or(material.clone(), |share| material.with_reflectivity(share).unwrap())
    }

    /// Red, green, blue and alpha from 0 to 1. The art repeats.
    pub(super) fn at(&self, uv: DVec2) -> DVec4 {
        let Some(image) = &self.image else { return unit(self.tint) };
        let size = dvec2(image.width().into(), image.height().into());
        let texel = |at: DVec2| {
            let at = at.floor().clamp(DVec2::ZERO, size - 1.0);
            unit(image.pixel(at.x as u32, at.y as u32).unwrap())
        };
        let at = (uv - uv.floor()) * size;
        let sampled = if self.bilinear {
            let (corner, share) = (at - 0.5, (at - 0.5) - (at - 0.5).floor());
            let row = |down: f64| {
                texel(corner + dvec2(0.0, down)).lerp(texel(corner + dvec2(1.0, down)), share.x)
            };
            row(0.0).lerp(row(1.0), share.y)
        } else {
            texel(at)
        };
        sampled * unit(self.tint)
    }

    pub(super) fn is_opaque_all_over(&self) -> bool {
        let texels = self.image.iter().flat_map(|image| image.rgba().chunks(4));
        self.tint.a == 255 && !self.additive && texels.into_iter().all(|texel| texel[3] == 255)
    }
}

pub(super) fn unit(color: Color) -> DVec4 {
    DVec4::from_array(<[u8; 4]>::from(color).map(f64::from)) / 255.0
}

/// A flat, convex polygon that is seen from where its corners run anticlockwise. Opaque points of
/// it block light from either side.
#[derive(Clone, Debug)]
pub struct Polygon {
    pub corners: Vec<(DVec3, DVec2)>,
    pub paint: Paint,
    pub two_sided: bool,
    /// Its opacity at each z, if it fades.
    pub fade: Option<fn(f64) -> f64>,
}

impl Polygon {
    /// A one-sided polygon from positions and UVs.
    pub fn new(corners: impl IntoIterator<Item = (Vec3, Vec2)>, paint: impl Into<Paint>) -> Self {
        let corners = corners.into_iter().map(|(at, uv)| (at.as_dvec3(), uv.as_dvec2())).collect();
        Self { corners, paint: paint.into(), two_sided: false, fade: None }
    }

    /// A one-sided parallelogram with one copy of its art, from the corner at the art's top left.
    pub fn quad(top_left: Vec3, right: Vec3, down: Vec3, paint: impl Into<Paint>) -> Self {
        let corner = |uv: DVec2| {
            (top_left.as_dvec3() + right.as_dvec3() * uv.x + down.as_dvec3() * uv.y, uv)
        };
        let corners = [DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X].map(corner).to_vec();
        Self { corners, paint: paint.into(), two_sided: false, fade: None }
    }

    pub fn two_sided(self) -> Self {
        Self { two_sided: true, ..self }
    }

    pub(super) fn normal(&self) -> DVec3 {
        let spoke = |index: usize| self.corners[index].0 - self.corners[0].0;
        (2..self.corners.len())
            .map(|index| spoke(index - 1).cross(spoke(index)))
            .sum::<DVec3>()
            .normalize_or_zero()
    }

    /// How far along `direction` a line from `origin` meets it, and at which UV.
    pub(super) fn meet(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec2)> {
        self.corners[1..].windows(2).find_map(|pair| {
            let [(a, uv_a), (b, uv_b), (c, uv_c)] = [self.corners[0], pair[0], pair[1]];
            // Cramer's rule, with a hair of grace so that no ray slips between two polygons.
            let (across, from_a) = (direction.cross(c - a), origin - a);
            let (determinant, along) = ((b - a).dot(across), from_a.cross(b - a));
            let (u, v) = (from_a.dot(across) / determinant, direction.dot(along) / determinant);
            let inside =
                determinant.abs() > 1e-13 && u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9;
            inside.then(|| {
                ((c - a).dot(along) / determinant, uv_a + (uv_b - uv_a) * u + (uv_c - uv_a) * v)
            })
        })
    }
}

/// Boxes in boxes, only so that the tests are quick.
pub(super) struct Nest {
    low: DVec3,
    high: DVec3,
    polygons: Vec<usize>,
    children: Vec<Nest>,
}

impl Nest {
    pub fn new(all: &[Polygon], mut polygons: Vec<usize>) -> Self {
        let points =
            polygons.iter().flat_map(|&index| all[index].corners.iter().map(|corner| corner.0));
        let (low, high) = (
            points.clone().fold(DVec3::MAX, DVec3::min) - 1e-6,
            points.fold(DVec3::MIN, DVec3::max) + 1e-6,
        );
        let mut children = Vec::new();
        if polygons.len() > 3 {
            let axis = (high - low).max_position();
            let middle =
                |&index: &usize| all[index].corners[0].0[axis] + all[index].corners[2].0[axis];
            polygons.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
            let upper = polygons.split_off(polygons.len() / 2);
            children = vec![Self::new(all, std::mem::take(&mut polygons)), Self::new(all, upper)];
        }
        Self { low, high, polygons, children }
    }

    /// Visits at least the polygons that a ray meets between two distances.
    pub fn near_ray(
        &self,
        origin: DVec3,
        slowness: DVec3,
        [from, to]: [f64; 2],
        visit: &mut impl FnMut(usize),
    ) {
        let (a, b) = ((self.low - origin) * slowness, (self.high - origin) * slowness);
        if a.min(b).max_element().max(from) <= a.max(b).min_element().min(to) {
            self.polygons.iter().for_each(|&index| visit(index));
            self.children
                .iter()
                .for_each(|child| child.near_ray(origin, slowness, [from, to], visit));
        }
    }
}
