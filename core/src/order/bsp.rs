//! A binary space partition: built once, it orders its faces for any eye.

use glam::Vec4;

use super::splitter::{self, SAMPLE, spread};
use crate::Error;
use crate::geometry::{Bounds, Face, Faces, Plane, Side, Tolerance};

/// Faces may be cut into this many pieces, and into [`PIECES_PER_FACE`] more for each of them.
/// Models need two or three a face; only thousands of faces that all cross each other need more.
const SPARE_PIECES: usize = 1 << 20;
const PIECES_PER_FACE: usize = 8;

/// Trees can be thousands deep, so neither building nor walking recurses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bsp {
    /// Grouped by node, and by rank within a node.
    faces: Faces,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    plane: Plane,
    /// The range of the faces that lie in the plane.
    faces: [u32; 2],
    /// Behind, then in front. The root is nobody's child, so 0 means none.
    children: [u32; 2],
}

impl Bsp {
    /// `remoteness` is how far the origin of `source` lies from that of the user's coordinates.
    pub fn new(mut source: Faces, remoteness: f32) -> Result<Self, Error> {
        let tolerance = Tolerance::new(Bounds::of(source.all_corners()).magnitude(), remoteness);
        let mut cuts_left = SPARE_PIECES + PIECES_PER_FACE * source.list.len();
        let mut bsp = Self::default();
        let (mut sample, mut spare) = (Vec::new(), Vec::new());
        let mut pending = vec![(std::mem::take(&mut source.list), None)];

        while let Some((list, parent)) = pending.pop() {
            if list.is_empty() {
                continue;
            }
            sample.clear();
            sample.extend(spread(&list, SAMPLE));
            let plane = splitter::choose(&source, &sample, list.iter(), tolerance);

            let mut sides: [Vec<Face>; 3] = Default::default();
            for &face in &list {
                source.divide(face, plane, tolerance, &mut spare, |side, piece, _| {
                    sides[side as usize].push(piece);
                });
            }
            let cuts = sides.iter().map(Vec::len).sum::<usize>() - list.len();
            cuts_left = cuts_left.checked_sub(cuts).ok_or(Error::Invalid(
                "too many faces cross each other: ordering them takes over a million cuts",
            ))?;

            let index = bsp.nodes.len();
            if let Some((parent, side)) = parent {
                let parent: &mut Node = &mut bsp.nodes[parent];
                parent.children[side] = index as u32;
            }
            bsp.push_node(plane, &source, &mut sides[Side::Flush as usize]);
            let [back, _, front] = sides;
            pending.extend([(back, Some((index, 0))), (front, Some((index, 1)))]);
        }
        Ok(bsp)
    }

    fn push_node(&mut self, plane: Plane, source: &Faces, flush: &mut [Face]) {
        let start = self.faces.list.len() as u32;
        flush.sort_by_key(|face| face.rank);
        for &face in &*flush {
            let corners = source.corners(face).iter().copied();
            self.faces.push(corners, face.plane, face.material, face.rank);
        }
        let faces = [start, self.faces.list.len() as u32];
        self.nodes.push(Node { plane, faces, children: [0; 2] });
    }

    /// Every piece, in no useful order.
    pub fn faces(&self) -> &Faces {
        &self.faces
    }

    /// Visits the index of every piece, back to front as seen from `eye`. `trail` is scratch space.
    #[inline]
    pub fn walk(&self, eye: Vec4, trail: &mut Vec<u32>, mut visit: impl FnMut(usize)) {
        // Each entry of the trail is a node whose far side is being walked, and the side of the
        // eye.
        trail.clear();
        let mut next = (!self.nodes.is_empty()).then_some(0);
        let child = |node: &Node, side: u32| Some(node.children[side as usize]).filter(|&c| c != 0);
        loop {
            while let Some(index) = next {
                let node = &self.nodes[index as usize];
                let near = u32::from(node.plane.faces(eye));
                trail.push(index << 1 | near);
                next = child(node, 1 - near);
            }
            let Some(entry) = trail.pop() else { return };
            let node = &self.nodes[(entry >> 1) as usize];
            (node.faces[0] as usize..node.faces[1] as usize).for_each(&mut visit);
            next = child(node, entry & 1);
        }
    }
}
