//! The rectangles of a chunk in a k-d tree, which orders them for any eye.

use glam::{U8Vec3, Vec4};

use super::chunks::SIDE;
use super::rectangles::Rectangle;

/// A cut adds a face to every frame, and an uneven tree adds next to nothing.
const CUT_COST: i32 = 16;

#[derive(Clone, Debug)]
pub(super) struct Shell {
    /// The corners of the box around it.
    pub extent: [U8Vec3; 2],
    pub rectangles: Vec<Rectangle>,
    /// The root is first.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    axis: u8,
    at: u8,
    /// Below the plane and above it, or 0 for none.
    children: [u16; 2],
    /// Where the rectangles in the plane start: those that face down the axis, those that face up
    /// it, and the end.
    starts: [u16; 3],
}

impl Shell {
    /// `None` if there are no rectangles.
    pub fn new(mut pending: Vec<Rectangle>) -> Option<Box<Self>> {
        let boxes = pending.iter().map(|rectangle| [rectangle.min, rectangle.max]);
        let extent = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let rectangles = Vec::with_capacity(pending.len());
        let mut shell = Self { extent, rectangles, nodes: Vec::new() };
        shell.grow(&mut pending, 0);
        shell.rectangles.shrink_to_fit();
        shell.nodes.shrink_to_fit();
        Some(Box::new(shell))
    }

    /// Makes a subtree of `pending[from..]`, which it removes. A chunk has 27 planes, and a branch
    /// uses each at most once.
    fn grow(&mut self, pending: &mut Vec<Rectangle>, from: usize) -> u16 {
        let Some((axis, at)) = best_plane(&pending[from..]) else { return 0 };
        let (index, end) = (self.nodes.len(), pending.len());
        self.nodes.push(Node::default());

        let mut starts = [self.rectangles.len() as u16; 3];
        for positive in [false, true] {
            let is_flush = |it: &&Rectangle| {
                (it.side.axis(), it.min[axis], it.side.is_positive()) == (axis, at, positive)
            };
            self.rectangles.extend(pending[from..].iter().filter(is_flush));
            starts[usize::from(positive) + 1] = self.rectangles.len() as u16;
        }
        let children = [false, true].map(|above| {
            for next in from..end {
                let mut part = pending[next];
                if above && part.max[axis] > at {
                    part.min[axis] = part.min[axis].max(at);
                    pending.push(part);
                } else if !above && part.min[axis] < at {
                    part.max[axis] = part.max[axis].min(at);
                    pending.push(part);
                }
            }
            self.grow(pending, end)
        });
        pending.truncate(from);
        self.nodes[index] = Node { axis: axis as u8, at, children, starts };
        index as u16
    }

    /// Hands `visit` the rectangles that a homogeneous `eye` is in front of, back to front.
    #[inline]
    pub fn walk(&self, eye: Vec4, mut visit: impl FnMut(&Rectangle)) {
        let (mut waiting, mut count) = ([(0_u16, false); 3 * (SIDE as usize + 1)], 0);
        let (eye, mut next) = (eye.to_array(), 0);
        loop {
            // Down the far sides, then back up to the first node with a near side.
            loop {
                let node = &self.nodes[usize::from(next)];
                let above = eye[usize::from(node.axis)] >= f32::from(node.at) * eye[3];
                (waiting[count], count) = ((next, above), count + 1);
                next = node.children[usize::from(!above)];
                if next == 0 {
                    break;
                }
            }
            while next == 0 {
                let Some(top) = count.checked_sub(1) else { return };
                let (index, above) = waiting[top];
                let (node, near) = (&self.nodes[usize::from(index)], usize::from(above));
                let [start, end] = [node.starts[near], node.starts[near + 1]].map(usize::from);
                self.rectangles[start..end].iter().for_each(&mut visit);
                (next, count) = (node.children[near], top);
            }
        }
    }
}

/// Of the planes that `rectangles` lie in, the one that cuts fewest and parts them most evenly.
fn best_plane(rectangles: &[Rectangle]) -> Option<(usize, u8)> {
    let mut best: Option<(i32, (usize, u8))> = None;
    for axis in 0..3 {
        // For each plane, the rectangles that lie in it, start at it and end at it.
        let mut counts = [[0; 3]; SIDE as usize + 1];
        for rectangle in rectangles {
            let [min, max] = [rectangle.min[axis], rectangle.max[axis]].map(usize::from);
            counts[min][usize::from(min != max)] += 1;
            counts[max][2] += i32::from(min != max);
        }
        let (mut below, mut cut) = (0, 0);
        for ([flush, starting, ending], at) in counts.into_iter().zip(0..) {
            (below, cut) = (below + ending, cut - ending);
            let above = rectangles.len() as i32 - below - cut - flush;
            let cost = CUT_COST * cut + (above - below).abs() - flush;
            if flush > 0 && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, (axis, at)));
            }
            (below, cut) = (below + flush, cut + starting);
        }
    }
    best.map(|(_, plane)| plane)
}
