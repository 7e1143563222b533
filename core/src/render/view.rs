//! One pass over a scene: every face in view, lit, and back to front.

use glam::{Vec3A, Vec4};

use super::look::Look;
use super::output::{Output, Pass};
use crate::geometry::{Bounds, Corner, Facet, Plane};
use crate::grid::{Grid, Hidden, Lattice, PATCH_LEVEL, measured_from};
use crate::light::{Daylight, Lighting, Site, Surface};
use crate::order::{Block, Crowd};
use crate::projection::{Frustum, Overlap, Projection};
use crate::terrain::Survey;
use crate::{Scene, fingerprint};

/// What a pass keeps only to save allocating it again.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub crowd: Crowd,
    /// Indexed by the tags of the crowd.
    pub looks: Vec<Look>,
    pub hidden: Hidden,
    pub trail: Vec<u32>,
    pub corners: Vec<Corner>,
    pub daylight: Daylight,
}

/// Everything in a pass is measured from `origin`: the eye, or its image in the mirror.
pub(super) struct View<'a> {
    pub scene: &'a Scene,
    /// That of the real camera, which sprites turn to even in the mirror.
    pub projection: &'a Projection,
    pub origin: Vec3A,
    pub eye: Vec4,
    pub frustum: Frustum,
    pub lighting: &'a mut Lighting,
    pub scratch: &'a mut Scratch,
    pub output: Output<'a>,
    /// The origin of the site at hand, in the world and in the pass.
    pub site_origin: Vec3A,
    pub site_offset: Vec3A,
    pub lattice: Lattice,
    /// The levels of detail, if the grid is a terrain that is drawn with approximations.
    pub survey: Option<Survey<'a>>,
}

/// Where a face goes once it is lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    /// Its turn has come.
    Out,
    /// Into the crowd's open run, with a rank.
    Crowd(u32),
}

impl View<'_> {
    pub fn run(mut self) {
        self.scratch.crowd.reset(self.eye, self.origin.abs().max_element());
        self.scratch.looks.clear();
        self.scratch.hidden.clear();
        if let Some(grid) = self.scene.grid().filter(|_| self.output.pass != Pass::Mirrored) {
            grid.find_hidden(self.projection, &self.frustum, &mut self.scratch.hidden);
        }
        self.gather_things();
        self.lighting.daylight(&mut self.scratch.daylight);
        let Some(grid) = self.scene.grid() else { return self.drain(0) };
        let coarsens = self.scene.effects().distant_terrain;
        let root = if coarsens { grid.root() } else { grid.root_near(self.origin) };
        self.walk(grid, root, 0, Overlap::Part, false);
    }

    /// Puts out `block` and the `party` of things in the space around it, which reaches as far as
    /// the planes that led here.
    fn walk(
        &mut self,
        grid: &dyn Grid,
        block: Block,
        party: usize,
        mut overlap: Overlap,
        mut on_site: bool,
    ) {
        let Some(world_bounds) = grid.bounds(block) else { return self.drain(party) };
        let bounds = world_bounds.translated(-self.origin);
        if overlap == Overlap::Part {
            overlap = self.frustum.overlap(bounds);
        }
        if overlap == Overlap::None || !self.output.may_show(bounds) {
            return self.drain(party);
        }

        // Whatever is clear of the block goes wholly before it or after it, and is cut no further.
        if let Some(side) = self.scratch.crowd.side_that_clears(party, bounds) {
            let [flush, far] = self.scratch.crowd.split(party, side);
            if side.faces(self.eye) {
                self.walk(grid, block, far, overlap, on_site);
                self.drain(flush);
                return self.drain(party);
            }
            self.drain(far);
            return self.walk(grid, block, party, overlap, on_site);
        }

        let mut is_site = !on_site && block.level() <= PATCH_LEVEL;
        if let Some(survey) = self.survey.as_ref().filter(|_| !on_site) {
            match survey.leaf(block) {
                Some(leaf) if !leaf.is_exact || self.scene.effects().horizon_shading => {
                    return self.leaf(&survey.clone(), block, leaf, world_bounds, party);
                }
                leaf => is_site = leaf.is_some(),
            }
        }
        if is_site {
            if self.scratch.hidden.contains_key(&block.min) {
                return self.drain(party);
            }
            let origin = self.lattice.offset(block.min, Vec3A::ZERO).round();
            let id = fingerprint::of(block.min);
            self.enter(&Site {
                id,
                owner: 0,
                content: 0,
                origin,
                bounds: world_bounds.translated(-origin),
            });
            on_site = true;
        }
        let Some(halves) = block.halves().filter(|_| block.level() > grid.leaf_level()) else {
            return self.cell(grid, block, party);
        };
        let at = self.lattice.offset(halves.blocks[1].min, self.origin);
        let plane = Plane::across(halves.axis, at[halves.axis]);
        let near = usize::from(plane.faces(self.eye));
        let alone = party == self.scratch.crowd.len();
        let [flush, far] = if alone { [party; 2] } else { self.scratch.crowd.split(party, plane) };
        self.walk(grid, halves.blocks[1 - near], far, overlap, on_site);
        self.drain(flush);
        self.walk(grid, halves.blocks[near], party, overlap, on_site);
    }

    /// The faces of a cell are in order, so among things they are one more run.
    #[inline]
    fn cell(&mut self, grid: &dyn Grid, cell: Block, party: usize) {
        let route = if party == self.scratch.crowd.len() { Route::Out } else { Route::Crowd(0) };
        let offset = self.lattice.offset(cell.min, self.site_origin);
        let eye = measured_from(self.eye, self.site_offset + offset);
        let mut trail = std::mem::take(&mut self.scratch.trail);
        self.scratch.crowd.begin_run();
        let shaded = self.scene.effects().contact_shading;
        let faces = if shaded { Grid::contact_shaded_faces } else { Grid::faces };
        faces(grid, cell, eye, &mut trail, &mut |facet| {
            let look = self.output.look(facet.material, self.scene.time());
            self.face(facet, offset, &look, Surface::default(), route);
        });
        self.scratch.trail = trail;
        if route != Route::Out {
            self.scratch.crowd.end_run();
            self.drain(party);
        }
    }

    pub fn enter(&mut self, site: &Site) {
        (self.site_origin, self.site_offset) = (site.origin, site.origin - self.origin);
        self.lighting.enter(self.scene, site);
    }

    pub fn can_see(&self, world_bounds: Bounds) -> bool {
        let bounds = world_bounds.translated(-self.origin);
        self.frustum.overlap(bounds) != Overlap::None && self.output.may_show(bounds)
    }

    /// Lights a face and sends its pieces on. `offset` measures it from the origin of the site.
    #[inline]
    pub fn face(
        &mut self,
        facet: Facet<'_>,
        offset: Vec3A,
        look: &Look,
        surface: Surface,
        route: Route,
    ) {
        if facet.material.emissive {
            return self.unlit_face(facet.corners, facet.plane, offset, look, route);
        }
        let (site_offset, plane) =
            (self.site_offset, facet.plane.translated(self.site_offset + offset));
        let route = Self::claim(&mut self.output, facet.corners, site_offset + offset, look, route);
        self.lighting.shade(
            self.scene,
            (facet.corners, facet.plane),
            offset,
            surface,
            |corners, offset, light| {
                Self::send(
                    self.scratch,
                    &mut self.output,
                    (corners, plane),
                    site_offset + offset,
                    &look.tinted(light),
                    route,
                );
            },
        );
    }

    #[inline]
    pub fn unlit_face(
        &mut self,
        corners: &[Corner],
        plane: Plane,
        offset: Vec3A,
        look: &Look,
        route: Route,
    ) {
        let offset = self.site_offset + offset;
        let route = Self::claim(&mut self.output, corners, offset, look, route);
        Self::send(
            self.scratch,
            &mut self.output,
            (corners, plane.translated(offset)),
            offset,
            look,
            route,
        );
    }

    /// The route of a face, or `None` if it lies in the mirror and needs no ordering.
    #[inline]
    fn claim(
        output: &mut Output<'_>,
        corners: &[Corner],
        offset: Vec3A,
        look: &Look,
        route: Route,
    ) -> Option<Route> {
        let rank = if let Route::Crowd(rank) = route { rank } else { 0 };
        (!output.begin_mirror_face(corners, offset, look, rank)).then_some(route)
    }

    #[inline]
    fn send(
        scratch: &mut Scratch,
        output: &mut Output<'_>,
        (corners, plane): (&[Corner], Plane),
        offset: Vec3A,
        look: &Look,
        route: Option<Route>,
    ) {
        match route {
            None => output.put_mirror_piece(corners, offset, look),
            Some(Route::Out) => output.put(corners, offset, look),
            Some(Route::Crowd(rank)) => {
                let tag = look.index_in(&mut scratch.looks);
                scratch.crowd.push(
                    corners.iter().map(|corner| corner.translated(offset)),
                    plane,
                    tag,
                    rank,
                );
            }
        }
    }

    #[inline]
    pub fn drain(&mut self, party: usize) {
        let Scratch { crowd, looks, .. } = &mut *self.scratch;
        if party < crowd.len() {
            crowd.drain(party, |corners, tag| {
                self.output.put(corners, Vec3A::ZERO, &looks[tag as usize])
            });
        }
    }
}
