//! Where ordered faces go: to the lens, at once or by way of the mirror.

use glam::{Vec3A, Vec4};

use super::lens::Lens;
use super::look::Look;
use super::mirror::Reflection;
use super::painter::Painter;
use crate::geometry::{Bounds, Corner};
use crate::projection::Projection;
use crate::{Cutaway, Material};

pub(super) struct Output<'a> {
    pub lens: &'a Lens,
    pub painter: &'a mut Painter,
    pub reflection: &'a mut Reflection,
    pub pass: Pass,
    pub clearing: Option<Clearing>,
    pub faded: &'a mut Vec<Corner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// There is no mirror, or the eye is not above it.
    Plain,
    /// What is in the mirror or above it has to wait for the reflection.
    BeforeMirror,
    /// The eye is the camera's image in the mirror.
    Mirrored,
}

impl Output<'_> {
    #[inline]
    pub fn look(&mut self, material: &Material, time: f64) -> Look {
        Look::of(material, time, &mut self.painter.atlas)
    }

    /// False only if this is the mirrored pass, and no floor reflects what is in `bounds`.
    #[inline]
    pub fn may_show(&self, bounds: Bounds) -> bool {
        self.pass != Pass::Mirrored || self.reflection.may_show(bounds)
    }

    /// Takes the next face in order. `offset` measures it from the eye.
    #[inline]
    pub fn put(&mut self, corners: &[Corner], offset: Vec3A, look: &Look) {
        let mut corners = corners;
        if let Some(clearing) = self.clearing.filter(|_| look.cutaway) {
            let fade =
                |corner: &Corner| Vec4::ONE.with_w(clearing.opacity(corner.position + offset));
            self.faded.clear();
            self.faded.extend(
                corners
                    .iter()
                    .map(|corner| Corner { color: corner.color * fade(corner), ..*corner }),
            );
            corners = self.faded;
        }
        let mut show = |corners: &[Corner], offset, look: &Look| {
            self.lens.show(self.painter, corners, offset, look)
        };
        match self.pass {
            Pass::Plain => show(corners, offset, look),
            Pass::BeforeMirror => self.reflection.sort(corners, offset, look, show),
            Pass::Mirrored => self.reflection.reflect(corners, offset, look),
        }
    }

    /// Whether a face lies in the mirror. If so, its pieces go to
    /// [`put_mirror_piece`](Self::put_mirror_piece), and not in order.
    #[inline]
    pub fn begin_mirror_face(
        &mut self,
        corners: &[Corner],
        offset: Vec3A,
        look: &Look,
        rank: u32,
    ) -> bool {
        self.pass == Pass::BeforeMirror && self.reflection.begin_floor(corners, offset, look, rank)
    }

    #[inline]
    pub fn put_mirror_piece(&mut self, corners: &[Corner], offset: Vec3A, look: &Look) {
        self.reflection.add_floor_piece(corners, offset, look);
    }
}

/// A [`Cutaway`], measured from the eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearing {
    point: Vec3A,
    to_eye: Vec3A,
    radius: f32,
}

impl Clearing {
    /// Enough to tell that there is a roof.
    const LEAST_OPACITY: f32 = 0.2;

    pub fn new(cutaway: Cutaway, projection: &Projection) -> Self {
        let (point, eye) =
            (Vec3A::from(cutaway.point) - projection.origin(), projection.local_eye());
        let to_eye = (Vec3A::from_vec4(eye) - point * eye.w).normalize_or(Vec3A::Y);
        Self { point, to_eye, radius: cutaway.radius }
    }

    fn opacity(self, at: Vec3A) -> f32 {
        let spoke = at - self.point;
        let distance = spoke.distance(self.to_eye * spoke.dot(self.to_eye).max(0.0));
        let outside = (2.0 * distance / self.radius - 1.0).clamp(0.0, 1.0);
        if spoke.y <= 0.0 {
            1.0
        } else {
            Self::LEAST_OPACITY + (1.0 - Self::LEAST_OPACITY) * outside
        }
    }
}
