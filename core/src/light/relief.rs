//! Light on terrain that takes its sun shadows from its skylines.
//!
//! Most of it needs nothing more, and is never cached. Where a lamp or the shadow of a thing
//! reaches it, the shader is given its corners as [`Daylight::split`] colours them.

use glam::{Vec3A, Vec4};

use super::{Lighting, Site, shaft};
use crate::Scene;
use crate::terrain::Skyward;

/// The most suns that a skyline hides: one for each lane beside that of the sky.
const SHADED_SUNS: usize = 3;

/// What a site on a terrain leaves out of its shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relief {
    /// The terrain hides only lamps.
    Exact,
    /// Its shape is not the terrain's own, which would blotch it with shadows.
    Coarse,
}

/// The light that is the same everywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Daylight {
    ambient: Vec3A,
    /// The way to each sun, its power, and its lane in what a post sees.
    suns: Vec<(Vec3A, Vec3A, Option<usize>)>,
    pub skyward: Vec<Skyward>,
}

impl Daylight {
    /// The sunlight on a post that sees `open` of the suns and the sky, then its share of the sky.
    #[inline]
    pub fn split(&self, normal: Vec3A, open: Vec4) -> Vec4 {
        let shine = |&(way, power, lane): &(Vec3A, Vec3A, Option<usize>)| {
            power * (way.dot(normal).max(0.0) * lane.map_or(1.0, |lane| open[lane]))
        };
        self.suns.iter().map(shine).sum::<Vec3A>().extend(open.w)
    }

    /// The light that those two make, where nothing else comes into it.
    #[inline]
    pub fn joined(&self, split: Vec4) -> Vec4 {
        (Vec3A::from_vec4(split) + self.ambient * split.w).min(Vec3A::ONE).extend(1.0)
    }
}

impl Lighting {
    pub fn daylight(&self, Daylight { ambient, suns, skyward }: &mut Daylight) {
        *ambient = self.ambient;
        suns.clear();
        skyward.clear();
        for sun in &self.suns {
            let source = sun.seen_from(Vec3A::ZERO);
            let way = source.way_from(Vec3A::ZERO);
            let lane = (sun.shadows && skyward.len() < SHADED_SUNS).then_some(skyward.len());
            skyward.extend(lane.map(|_| Skyward::new(way)));
            suns.push((way, source.power, lane));
        }
    }

    /// Like [`enter`](Self::enter), unless daylight is all that matters on `site`. Returns whether
    /// it has entered.
    #[inline]
    pub fn enter_relief(&mut self, scene: &Scene, site: &Site, relief: Relief) -> bool {
        let mut disturbed = false;
        let bounds = site.bounds.translated(site.origin);
        self.lamps.search(|lamp| lamp.meets(bounds), |_| disturbed = true);
        let mut suns = self.suns.iter().filter(|sun| sun.shadows);
        disturbed = disturbed || suns.any(|sun| self.casters.any_in(site, &shaft(sun, site)));
        if disturbed {
            self.enter(scene, site);
            self.relief = Some(relief);
        }
        disturbed
    }
}
