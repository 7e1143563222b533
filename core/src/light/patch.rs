//! The light that is kept for each site.

use std::ops::Range;

use glam::{Vec3, vec2, vec4};

use super::shader::Rig;
use crate::fingerprint::{self, QuickMap};
use crate::geometry::{Corner, Faces, Plane};

/// A patch that has been out of sight for this many views may be given to another site.
const PATIENCE: u64 = 120;

#[derive(Clone, Debug, Default)]
pub(super) struct Patches {
    list: Vec<Patch>,
    by_site: QuickMap<u64, usize>,
    current: usize,
    /// Goes round the list, looking for a patch to use again.
    hand: usize,
    now: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    /// Stands for the whole scene as it was when `key` was last found to hold.
    pub stamp: u64,
    pub faces: QuickMap<u64, Lit>,
    pub pieces: Faces,
    pub rig: Rig,
    rig_is_built: bool,
    key: u64,
    site: u64,
    last_seen: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Lit {
    Even(Vec3),
    Pieces(Range<u32>),
}

impl Patches {
    pub fn tick(&mut self) {
        self.now += 1;
    }

    /// Makes the patch of `site` the current one. A patch that was another site's has another key.
    pub fn open(&mut self, site: u64) -> &mut Patch {
        self.current = self.by_site.get(&site).copied().unwrap_or_else(|| {
            let index = self.abandoned().unwrap_or_else(|| {
                self.list.push(Patch::default());
                self.list.len() - 1
            });
            self.by_site.insert(site, index);
            (self.list[index].site, self.list[index].stamp, self.list[index].key) = (site, 0, 0);
            index
        });
        self.list[self.current].last_seen = self.now;
        self.current()
    }

    fn abandoned(&mut self) -> Option<usize> {
        let index = (0..self.list.len().min(16)).find_map(|_| {
            self.hand = (self.hand + 1) % self.list.len();
            (self.list[self.hand].last_seen + PATIENCE < self.now).then_some(self.hand)
        })?;
        self.by_site.remove(&self.list[index].site)
    }

    #[inline]
    pub fn current(&mut self) -> &mut Patch {
        &mut self.list[self.current]
    }
}

impl Patch {
    /// Forgets its light unless `key` is the one that it was worked out for.
    pub fn confirm(&mut self, stamp: u64, key: u64) {
        self.stamp = stamp;
        if std::mem::replace(&mut self.key, key) != key {
            self.faces.clear();
            self.pieces.clear();
            self.rig_is_built = false;
        }
    }

    /// The rig, emptied, if the caller has to build it.
    pub fn unbuilt_rig(&mut self) -> Option<&mut Rig> {
        (!std::mem::replace(&mut self.rig_is_built, true)).then(|| {
            self.rig.beams.clear();
            self.rig.feet.clear();
            &mut self.rig
        })
    }
}

/// Names a face by what it is, so that no world has to number its faces.
#[inline]
pub(super) fn face_key(corners: impl Iterator<Item = Corner>, plane: Plane) -> u64 {
    // Six numbers folded into the spare fourth, by weights with no simple ratios.
    let rest = |corner: &Corner| {
        corner.uv.dot(vec2(1.0, 2.719)) + corner.color.dot(vec4(0.577, 1.414, 3.359, 4.669))
    };
    let corners = corners.map(|corner| corner.position.extend(rest(&corner)));
    fingerprint::of_floats(corners.chain([plane.normal().extend(0.0)]))
}
