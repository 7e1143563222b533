//! llvmpipe as a 3D engine would use it: a depth test, chunks in static indexed buffers that are
//! culled to the frustum and drawn from near to far, and no back faces. It draws no shadows.

use glow::HasContext;
use trompe::Camera;
use trompe::canvas::Filter;
use trompe::glam::{Mat4, Vec2, Vec3, Vec4, vec4};

use super::objects::Geometry;
use super::{Atlas, Faces, Llvmpipe};
use crate::{FRAME, Result};

/// Light is worked out at vertices, as Trompe does it. At each pixel it would take longer.
const VERTEX_SHADER: &str = "
    uniform mat4 to_clip;
    uniform vec3 ambient, sun;
    uniform vec4 lamps[LAMPS + 1];
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 uv;
    layout(location = 2) in vec3 normal;
    out vec2 at;
    out vec3 light;
    void main() {
        gl_Position = to_clip * vec4(position, 1);
        at = uv;
        light = ambient + max(0, dot(normal, sun));
        for (int i = 0; i < LAMPS; i++) {
            vec3 way = lamps[i].xyz - position;
            float d2 = dot(way, way), h = max(0, dot(way, normal));
            float falloff = max(0, 1 - d2 * (1 / lamps[i].w));
            light += falloff * falloff * h * inversesqrt(h * h + (d2 + lamps[i].w / 16) / 9);
        }
    }";

const PIXEL_SHADER: &str = "
    uniform sampler2D art;
    in vec2 at;
    in vec3 light;
    out vec4 pixel;
    void main() {
        pixel = texture(art, at);
        if (CUTOUT && pixel.a < 0.5) discard;
        if (LIT) pixel.rgb *= min(light, 1);
    }";

/// Light that casts no shadow.
#[derive(Clone, Copy)]
pub struct Lighting {
    /// Red, green and blue from 0 to 1.
    pub ambient: Vec3,
    /// The way to the sun, as long as the sun is strong.
    pub sun: Vec3,
    /// The number of white lamps of strength 1.
    pub lamps: usize,
}

/// What changes from frame to frame.
#[derive(Default)]
pub struct Movers<'a> {
    /// The position and radius of each lamp.
    pub lamps: &'a [(Vec3, f32)],
    /// From [`WorldPeer::model`], each with its transform. They are for unlit worlds.
    pub models: &'a [(Geometry, Mat4)],
    /// Faces with holes in their art, sent afresh each frame.
    pub sprites: Option<&'a Faces>,
}

pub struct WorldPeer {
    pub llvmpipe: Llvmpipe,
    chunks: Vec<([Vec3; 2], Geometry)>,
    sprites: Geometry,
    solid: glow::Program,
    cutout: glow::Program,
    lighting: Option<Lighting>,
}

impl WorldPeer {
    /// A world over black. With no lighting, art shows as it is.
    pub fn new(atlas: &Atlas, chunks: &[Faces], lighting: Option<Lighting>) -> Result<Self> {
        let llvmpipe = Llvmpipe::new(FRAME)?;
        llvmpipe.attach(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24)?;
        llvmpipe.texture(&atlas.image, Filter::Nearest)?;
        let (lit, lamps) = (lighting.is_some(), lighting.map_or(0, |lighting| lighting.lamps));
        let [solid, cutout] = [false, true].map(|cutout| {
            let header =
                format!("const bool LIT = {lit}, CUTOUT = {cutout}; const int LAMPS = {lamps};");
            llvmpipe.program(&header, VERTEX_SHADER, PIXEL_SHADER)
        });
        // SAFETY: the context is current.
        unsafe {
            llvmpipe.gl.enable(glow::DEPTH_TEST);
            llvmpipe.gl.enable(glow::CULL_FACE);
            // The picture's top is at row 0, which mirrors it.
            llvmpipe.gl.front_face(glow::CW);
        }
        let sprites = llvmpipe.geometry(&Faces::LAYOUT, &[], &[])?;
        let (solid, cutout) = (solid?, cutout?);
        let mut peer = Self { llvmpipe, chunks: Vec::new(), sprites, solid, cutout, lighting };
        for faces in chunks {
            if let Some(bounds) = faces.bounds() {
                peer.chunks.push((bounds, peer.model(faces)?));
            }
        }
        Ok(peer)
    }

    /// Puts faces in static buffers.
    pub fn model(&self, faces: &Faces) -> Result<Geometry> {
        self.llvmpipe.geometry(&Faces::LAYOUT, faces.vertices.as_flattened(), &faces.indices)
    }

    /// Draws what a perspective or top-down `camera` sees between two depths, and waits for it.
    pub fn draw(&mut self, camera: &Camera, depths: [f32; 2], movers: &Movers<'_>) -> Result<()> {
        let to_clip = to_clip(camera, depths);
        let mut visible: Vec<_> =
            self.chunks.iter().filter(|chunk| in_view(to_clip, chunk.0)).collect();
        let depth = |[min, max]: [Vec3; 2]| to_clip.row(3).dot(min.midpoint(max).extend(1.0));
        visible.sort_by(|a, b| depth(a.0).total_cmp(&depth(b.0)));

        // SAFETY: the context is current.
        unsafe { self.llvmpipe.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT) };
        for &(model, transform) in movers.models {
            self.choose(self.solid, to_clip * transform, movers.lamps);
            self.llvmpipe.draw(model);
        }
        self.choose(self.solid, to_clip, movers.lamps);
        visible.iter().for_each(|chunk| self.llvmpipe.draw(chunk.1));
        if let Some(faces) = movers.sprites {
            self.llvmpipe.refill(
                &mut self.sprites,
                faces.vertices.as_flattened(),
                &faces.indices,
            )?;
            self.choose(self.cutout, to_clip, movers.lamps);
            self.llvmpipe.draw(self.sprites);
        }
        self.llvmpipe.finish()
    }

    fn choose(&self, program: glow::Program, to_clip: Mat4, lamps: &[(Vec3, f32)]) {
        let gl = &self.llvmpipe.gl;
        let lamps = lamps.iter().flat_map(|(at, radius)| at.extend(radius * radius).to_array());
        // SAFETY: the context is current, and each slice holds whole values of its uniform's type.
        unsafe {
            gl.use_program(Some(program));
            let at = |name| gl.get_uniform_location(program, name);
            gl.uniform_matrix_4_f32_slice(at("to_clip").as_ref(), false, to_clip.as_ref());
            if let Some(Lighting { ambient, sun, .. }) = self.lighting {
                gl.uniform_3_f32_slice(at("ambient").as_ref(), ambient.as_ref());
                gl.uniform_3_f32_slice(at("sun").as_ref(), sun.as_ref());
                gl.uniform_4_f32_slice(at("lamps").as_ref(), &lamps.collect::<Vec<_>>());
            }
        }
    }
}

/// From the world to clip space, with the picture's top at OpenGL's row 0.
fn to_clip(camera: &Camera, [near, far]: [f32; 2]) -> Mat4 {
    let (right, forward) = (camera.right(), camera.forward());
    let down = forward.cross(right);
    // Half the view at a depth of 1, measured far off, where rounding matters least.
    let corner = camera.projection(FRAME).unproject(Vec2::ZERO, 1000.0);
    let corner = (camera.eye() - corner) / 1000.0;
    let from_eye = |axis: Vec3| axis.extend(-axis.dot(camera.eye()));
    let w = from_eye(forward);
    let z = (w * (far + near) - vec4(0.0, 0.0, 0.0, 2.0 * far * near)) / (far - near);
    let [x, y] = [right, down].map(|axis| from_eye(axis) / corner.dot(axis));
    Mat4::from_cols(x, y, z, w).transpose()
}

fn in_view(to_clip: Mat4, [min, max]: [Vec3; 2]) -> bool {
    let reaches = |plane: Vec4| {
        let farthest = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), max, min);
        plane.dot(farthest.extend(1.0)) >= 0.0
    };
    let w = to_clip.row(3);
    (0..3).all(|axis| reaches(w + to_clip.row(axis)) && reaches(w - to_clip.row(axis)))
}
