//! The known ways for a pixel to be wrong, which `docs/developing.md` lists.

use trompe::glam::{DVec2, DVec3};

use super::polygon::unit;
use super::shade::Ray;
use super::{Leeway, Paint, Reference, Tracer, Viewpoint};

pub struct Limits<'a> {
    tracer: Tracer<'a>,
    /// It takes faces for coplanar that are as close as coordinates round.
    rounded: Tracer<'a>,
    /// How far apart two layers of the picture may put one edge, in pixels.
    hair: f64,
    background: DVec3,
}

impl<'a> Limits<'a> {
    pub fn of(world: &'a Reference, viewpoint: Viewpoint, leeway: Leeway) -> Self {
        let remoteness = f64::from(viewpoint.camera().eye().abs().max_element());
        let mut rounded = Tracer::new(world);
        rounded.coplanar += 2e-6 * (remoteness + 100.0);
        rounded.mirror_slack += 2e-6 * 100.0;
        let hair = if leeway == Leeway::Affine { 0.5 } else { 1.0 / 16.0 };
        Self {
            tracer: Tracer::new(world),
            rounded,
            hair,
            background: unit(world.background).truncate(),
        }
    }

    /// Whether they explain a pixel that shows a colour. `ray` takes an offset from its centre.
    pub fn explain(&self, shown: DVec3, ray: impl Fn(DVec2) -> Ray) -> bool {
        let is_like = |a: DVec3, b: DVec3| a.abs_diff_eq(b, 3.5 / 255.0);
        let ring = (0..16).map(|step| ray(DVec2::from_angle(f64::from(step) / 2.5) * self.hair));
        if shown == self.background {
            // The edge of a hole moves with its art, and so apart from the edges of whole faces.
            let has_gap = |is_whole: bool| {
                let is_of_kind = |paint: &Paint| paint.is_opaque_all_over() == is_whole;
                !ring.clone().all(|ray| self.tracer.is_covered_by(ray, is_of_kind))
            };
            return has_gap(true) && has_gap(false);
        }
        let centre = ray(DVec2::ZERO);
        let (own, layers) = (self.tracer.color(centre), self.tracer.blended_layers(centre));
        // Among blended layers, an edge counts even where its two sides happen to look alike.
        let is_across_edge = |ray: Ray| {
            !is_like(self.tracer.color(ray), own) || self.tracer.blended_layers(ray) != layers
        };
        ring.clone().any(is_across_edge)
            || self.rounded.is_at_crease(centre, ring)
            || is_like(self.rounded.color(centre), shown)
    }

    /// Whether a pixel shows what is behind a translucent face.
    pub fn is_pinhole(&self, shown: DVec3, ray: Ray) -> bool {
        self.tracer.color_behind(ray).is_some_and(|it| it.abs_diff_eq(shown, 8.5 / 255.0))
    }
}
