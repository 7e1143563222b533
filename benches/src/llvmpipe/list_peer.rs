//! llvmpipe as a rasteriser of Trompe's own 2D triangles.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glow::HasContext;
use trompe::canvas::{Blend, Brush, Canvas, Rect, Vertex};

use super::Llvmpipe;
use crate::Result;
use crate::recording::Recording;

const VERTEX_SHADER: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec3 uv_and_fog;
    layout(location = 2) in vec4 color;
    out vec3 at;
    out vec4 tint;
    void main() { gl_Position = position; at = uv_and_fog; tint = color; }";

const PIXEL_SHADER: &str = "
    uniform sampler2D art;
    uniform vec3 fog_color;
    in vec3 at;
    in vec4 tint;
    out vec4 pixel;
    void main() {
        pixel = texture(art, at.xy) * tint;
        if (FOG) pixel.rgb = mix(pixel.rgb, fog_color, at.z);
    }";

/// A shorter run of opaque triangles saves less by not blending than its own draw call costs.
const LEAST_OPAQUE_RUN: usize = 32;

/// A recorded frame in static buffers. It pays for fog and blending only where the list needs them.
pub struct ListPeer {
    pub llvmpipe: Llvmpipe,
    clear_color: Option<[u8; 3]>,
    fog_color: Option<glow::UniformLocation>,
    draws: Vec<Draw>,
}

struct Draw {
    brush: Brush,
    texture: glow::Texture,
    blended: bool,
    first_index: i32,
    indices: i32,
}

impl ListPeer {
    pub fn new(recording: &Recording) -> Result<Self> {
        let (list, [width, height]) = (recording.list(), recording.size());
        let llvmpipe = Llvmpipe::new([width, height])?;
        let images: HashMap<_, _> = recording.textures()?.into_iter().collect();
        let mut textures = HashMap::new();
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::<Draw>::new());
        for batch in list.batches() {
            let clip = batch.brush.clip.intersection(Rect::new(0, 0, width, height));
            let brush = Brush { clip, ..batch.brush };
            let image = images.get(&brush.texture).ok_or("a texture was never uploaded")?;
            let texture = match textures.entry((brush.texture, brush.filter)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => *entry.insert(llvmpipe.texture(image, brush.filter)?),
            };
            let mut first_index = indices.len() as i32;
            for run in batch.opaque.chunk_by(bool::eq) {
                let blended = !run[0] || run.len() < LEAST_OPAQUE_RUN.min(batch.opaque.len());
                let indices = run.len() as i32 * 3;
                match draws.last_mut() {
                    Some(last) if (last.brush, last.blended) == (brush, blended) => {
                        last.indices += indices;
                    }
                    _ => draws.push(Draw { brush, texture, blended, first_index, indices }),
                }
                first_index += indices;
            }
            let base = vertices.len() as u32;
            indices.extend(batch.triangles.as_flattened().iter().map(|index| base + index));
            vertices.extend(batch.vertices.iter().map(|vertex| floats(vertex, [width, height])));
        }
        llvmpipe.geometry(&[4, 3, 4], vertices.as_flattened(), &indices)?;
        let fog = list.batches().flat_map(|batch| batch.vertices).any(|vertex| vertex.fog != 0.0);
        let header = format!("const bool FOG = {fog};");
        let program = llvmpipe.program(&header, VERTEX_SHADER, PIXEL_SHADER)?;
        // SAFETY: the context is current.
        let fog_color = unsafe {
            llvmpipe.gl.use_program(Some(program));
            llvmpipe.gl.get_uniform_location(program, "fog_color")
        };
        Ok(Self { llvmpipe, clear_color: list.clear_color(), fog_color, draws })
    }

    /// Clears, draws and waits for the picture.
    pub fn paint(&self) -> Result<()> {
        let gl = &self.llvmpipe.gl;
        let unit = |color: [u8; 3]| color.map(|channel| f32::from(channel) / 255.0);
        // SAFETY: the context is current, and each draw lies within the bound indices.
        unsafe {
            let switch = |what, on| if on { gl.enable(what) } else { gl.disable(what) };
            if let Some([red, green, blue]) = self.clear_color.map(unit) {
                gl.disable(glow::SCISSOR_TEST);
                gl.clear_color(red, green, blue, 1.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
            for &Draw { brush, texture, blended, first_index, indices } in &self.draws {
                let Rect { x, y, width, height } = brush.clip;
                switch(glow::SCISSOR_TEST, [width as i32, height as i32] != self.llvmpipe.size);
                gl.scissor(x as i32, y as i32, width as i32, height as i32);
                switch(glow::BLEND, blended);
                let kept = match brush.blend {
                    Blend::Alpha => glow::ONE_MINUS_SRC_ALPHA,
                    Blend::Additive => glow::ONE,
                };
                gl.blend_func(glow::SRC_ALPHA, kept);
                gl.bind_texture(glow::TEXTURE_2D, Some(texture));
                gl.uniform_3_f32_slice(self.fog_color.as_ref(), &unit(brush.fog_color));
                gl.draw_elements(glow::TRIANGLES, indices, glow::UNSIGNED_INT, first_index * 4);
            }
        }
        self.llvmpipe.finish()
    }
}

/// A vertex in clip space, with the picture's top at OpenGL's row 0.
fn floats(vertex: &Vertex, size: [u32; 2]) -> [f32; 11] {
    let w = vertex.inv_w.recip();
    let [x, y] = [0, 1].map(|axis| (vertex.position[axis] / size[axis] as f32 * 2.0 - 1.0) * w);
    let [red, green, blue, alpha] = vertex.color.map(|channel| f32::from(channel) / 255.0);
    [x, y, 0.0, w, vertex.uv[0], vertex.uv[1], vertex.fog, red, green, blue, alpha]
}
