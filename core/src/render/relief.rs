//! The part of the walk that draws terrain with its approximations.

use glam::{IVec2, Vec3A, Vec4};

use super::look::Look;
use super::output::Pass;
use super::view::{Route, View};
use crate::geometry::{Bounds, Facet, Plane};
use crate::grid::measured_from;
use crate::light::{Daylight, Relief, Site, Surface};
use crate::order::Block;
use crate::projection::Projection;
use crate::terrain::{Exposure, Leaf, Quads, Sheet, Survey};
use crate::{Scene, fingerprint};

/// A reflection is faint, and does with quads this many times as wide.
const IN_THE_MIRROR: f32 = 1.75;

/// A leaf, ready to be put out in whatever parts the things on it call for.
struct Ground<'a> {
    sheet: Sheet<'a>,
    exposures: &'a [Exposure],
    daylight: &'a Daylight,
    look: Look,
    /// Its least corner, from the origin of the site.
    offset: Vec3A,
    smooth: bool,
    emissive: bool,
    /// Whether there is more than daylight on it.
    disturbed: bool,
}

/// How `scene`'s terrain is to be drawn, unless it has none or is drawn like any other grid.
pub(super) fn survey<'a>(
    scene: &'a Scene,
    projection: &Projection,
    pass: Pass,
) -> Option<Survey<'a>> {
    let effects = scene.effects();
    let terrain = scene.terrain().filter(|_| effects.distant_terrain || effects.horizon_shading)?;
    let coarseness = if pass == Pass::Mirrored { IN_THE_MIRROR } else { 1.0 };
    Some(Survey::new(terrain, projection, effects.distant_terrain.then_some(coarseness)))
}

impl View<'_> {
    /// Puts out a leaf and the `party` of things in the space around it.
    pub fn leaf(
        &mut self,
        survey: &Survey,
        block: Block,
        leaf: Leaf,
        bounds: Bounds,
        party: usize,
    ) {
        let origin = bounds.centre().with_y(0.0).round();
        let site = Site {
            id: fingerprint::of((
                block.min,
                block.max,
                !leaf.is_exact && self.output.pass == Pass::Mirrored,
            )),
            owner: 0,
            content: if leaf.is_exact { 0 } else { survey.fingerprint() },
            origin,
            bounds: bounds.translated(-origin),
        };
        let relief = if leaf.is_exact { Relief::Exact } else { Relief::Coarse };
        self.site_offset = origin - self.origin;

        let (daylight, art) = (std::mem::take(&mut self.scratch.daylight), survey.terrain.art());
        let smooth = self.scene.effects().smooth_normals;
        let (sheet, exposures) = survey.sheet(leaf, &daylight.skyward, smooth);
        let ground = Ground {
            sheet,
            exposures: &exposures,
            daylight: &daylight,
            look: self.output.look(art, self.scene.time()),
            offset: self.lattice.offset(block.min, origin),
            smooth,
            emissive: art.emissive,
            disturbed: !art.emissive && self.lighting.enter_relief(self.scene, &site, relief),
        };
        self.quads(&ground, Leaf::QUADS, party);
        self.scratch.daylight = daylight;
    }

    /// The tree goes on inside a leaf for as long as there are things to place.
    fn quads(&mut self, ground: &Ground<'_>, [first, end]: Quads, party: usize) {
        if party == self.scratch.crowd.len() {
            return self.sheet(ground, [first, end], Route::Out);
        }
        if end - first == IVec2::ONE {
            self.scratch.crowd.begin_run();
            self.sheet(ground, [first, end], Route::Crowd(0));
            self.scratch.crowd.end_run();
            return self.drain(party);
        }
        let axis = (end - first).max_position();
        let (mut low, mut high) = ([first, end], [first, end]);
        let middle = first[axis].midpoint(end[axis]);
        (low[1][axis], high[0][axis]) = (middle, middle);
        let at = (self.site_offset + ground.offset)[2 * axis] + middle as f32 * ground.sheet.pitch;
        let plane = Plane::across(2 * axis, at);
        let [near_half, far_half] = if plane.faces(self.eye) { [high, low] } else { [low, high] };
        let [flush, far] = self.scratch.crowd.split(party, plane);
        self.quads(ground, far_half, far);
        self.drain(flush);
        self.quads(ground, near_half, party);
    }

    fn sheet(&mut self, ground: &Ground<'_>, quads: Quads, route: Route) {
        let &Ground { ref sheet, exposures, daylight, ref look, offset, smooth, disturbed, .. } =
            ground;
        let emissive = ground.emissive;
        let color = |post: Option<usize>, normal: Vec3A| {
            let split = match post.map(|post| exposures[post]) {
                _ if emissive => return Vec4::ONE,
                Some(post) => daylight.split(if smooth { post.normal } else { normal }, post.open),
                None => daylight.split(normal, Vec4::ONE),
            };
            if disturbed { split } else { daylight.joined(split) }
        };
        let eye = measured_from(self.eye, self.site_offset + offset);
        sheet.faces(quads, eye, color, |facet: Facet<'_>| match disturbed {
            true => self.face(facet, offset, look, Surface { smooth: true, small: false }, route),
            false => self.unlit_face(facet.corners, facet.plane, offset, look, route),
        });
    }
}
