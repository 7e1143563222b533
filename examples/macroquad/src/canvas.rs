//! A Trompe canvas on macroquad's screen, under its default camera.

use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use trompe::CoreError;
use trompe::canvas::{
    Batch, Blend, Canvas, Capabilities, DrawList, Filter, Rect, TextureId, Upload,
};

/// macroquad cuts a mesh short at 5,000 indices.
const TRIANGLES_PER_MESH: usize = 1600;

pub struct MacroquadCanvas {
    textures: HashMap<TextureId, (Texture2D, u64)>,
    additive: Material,
}

impl MacroquadCanvas {
    pub fn new() -> Result<Self, macroquad::Error> {
        // macroquad has no additive blend, except in a material with a shader of its own.
        let vertex = "#version 100
            attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
            uniform mat4 Projection; varying vec2 uv; varying vec4 tint;
            void main() {
                gl_Position = Projection * vec4(position, 1); uv = texcoord; tint = color0;
            }";
        let fragment = "#version 100
            precision highp float; uniform sampler2D Texture; varying vec2 uv; varying vec4 tint;
            void main() { gl_FragColor = texture2D(Texture, uv) * tint / 255.0; }";
        let source_alpha = BlendFactor::Value(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, source_alpha, BlendFactor::One));
        let pipeline_params = PipelineParams { color_blend, ..Default::default() };
        let params = MaterialParams { pipeline_params, ..Default::default() };
        let additive = load_material(ShaderSource::Glsl { vertex, fragment }, params)?;
        Ok(Self { textures: HashMap::new(), additive })
    }

    fn paint_batch(&self, batch: &Batch<'_>, texture: &Texture2D) {
        let [width, height] = self.size();
        let clip = batch.brush.clip.intersection(Rect::new(0, 0, width, height));
        // SAFETY: this is macroquad's thread, and nothing else holds its context.
        let gl = || unsafe { get_internal_gl() };
        gl().quad_gl.scissor(Some((clip.x as _, clip.y as _, clip.width as _, clip.height as _)));
        if batch.brush.blend == Blend::Additive {
            gl_use_material(&self.additive);
        }
        texture.set_filter(match batch.brush.filter {
            Filter::Nearest => FilterMode::Nearest,
            Filter::Bilinear => FilterMode::Linear,
        });
        for triangles in batch.triangles.chunks(TRIANGLES_PER_MESH) {
            let vertex = |&index: &u32| {
                let trompe::canvas::Vertex { position, uv, color, .. } =
                    batch.vertices[index as usize];
                Vertex::new2(Vec2::from(position).extend(0.0), uv.into(), color.into())
            };
            let vertices: Vec<_> = triangles.as_flattened().iter().map(vertex).collect();
            let indices = (0..vertices.len() as u16).collect();
            draw_mesh(&Mesh { vertices, indices, texture: Some(texture.clone()) });
        }
        // macroquad defers its drawing, and the next batch or upload may change this texture.
        gl().flush();
        gl().quad_gl.scissor(None);
        gl_use_default_material();
    }
}

impl Canvas for MacroquadCanvas {
    fn size(&self) -> [u32; 2] {
        [screen_width() as u32, screen_height() as u32]
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::new(2048)
    }

    fn stamp(&self, texture: TextureId) -> Option<u64> {
        self.textures.get(&texture).map(|&(_, stamp)| stamp)
    }

    fn upload(&mut self, upload: &Upload<'_>) -> Result<(), CoreError> {
        let [width, height] = upload.size.map(|side| side as u16);
        let texture = match self.textures.remove(&upload.texture) {
            Some((held, _)) if held.size() == vec2(width.into(), height.into()) => held,
            _ => Texture2D::from_image(&Image::gen_image_color(width, height, BLANK)),
        };
        let Rect { x, y, width, height } = upload.region;
        let part = Image { bytes: upload.rgba.to_vec(), width: width as _, height: height as _ };
        texture.update_part(&part, x as _, y as _, width as _, height as _);
        self.textures.insert(upload.texture, (texture, upload.stamp));
        Ok(())
    }

    fn free(&mut self, texture: TextureId) {
        self.textures.remove(&texture);
    }

    fn paint(&mut self, list: &DrawList) -> Result<(), CoreError> {
        if let Some([r, g, b]) = list.clear_color() {
            clear_background(Color::from_rgba(r, g, b, 255));
        }
        for batch in list.batches() {
            let held = self.textures.get(&batch.brush.texture);
            let (texture, _) = held.ok_or_else(|| CoreError::Canvas("no such texture".into()))?;
            self.paint_batch(&batch, texture);
        }
        Ok(())
    }
}
