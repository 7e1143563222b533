//! Wavefront OBJ models.

mod materials;
mod statement;

use std::io::Read;
use std::path::Path;

use trompe_core::glam::{Vec2, Vec3, vec2};
use trompe_core::{Mesh, MeshBuilder, MeshVertex};

use crate::error::{Fault, quoted};
use crate::{Error, Loader, limits};
use materials::{Library, Surface};
use statement::{numbers, statements};

/// Reads an OBJ model with its materials and textures, in its own coordinates. A material's `Kd` is
/// its tint. Faces are one-sided until [`Mesh::two_sided`] says otherwise.
///
/// If its MTL file is missing, the model is white; [`Loader::warnings`] says so.
///
/// ```no_run
/// let car = trompe_import::obj("car.obj")?.two_sided();
/// # Ok::<(), trompe_import::Error>(())
/// ```
///
/// # Errors
/// The model or a texture is missing, a file is broken or past a limit, or no face has an area.
pub fn obj(path: impl AsRef<Path>) -> Result<Mesh, Error> {
    Loader::new().obj(path)
}

impl Loader<'_> {
    /// Reads an OBJ model with its materials and textures.
    ///
    /// # Errors
    /// As for [`obj()`].
    pub fn obj(&mut self, path: impl AsRef<Path>) -> Result<Mesh, Error> {
        let path = path.as_ref();
        let text = self.model_text(path, None)?;
        read(self, &text, path).map_err(|fault| fault.in_file(path))
    }

    fn model_text(&mut self, path: &Path, wanted_by: Option<&Path>) -> Result<String, Error> {
        self.read_text(path, wanted_by, |file| {
            let mut bytes = Vec::new();
            file.take(limits::MODEL_BYTES.max() + 1)
                .read_to_end(&mut bytes)
                .map_err(Fault::invalid)?;
            limits::MODEL_BYTES.check(bytes.len())?;
            String::from_utf8(bytes).map_err(Fault::invalid)
        })
    }
}

fn read(loader: &mut Loader<'_>, text: &str, path: &Path) -> Result<Mesh, Fault> {
    let (mut library, mut vertices) = (Library::new(), Vertices::default());
    // Faces come second, so that they can use what the file declares after them.
    statements(text, |keyword, rest| match keyword {
        "mtllib" => library.add(loader, path, rest),
        _ => vertices.add(keyword, rest),
    })?;

    let (mut builder, mut surface, mut so_far) = (MeshBuilder::new(), Surface::default(), [0; 3]);
    statements(text, |keyword, rest| {
        match keyword {
            "v" => so_far[0] += 1,
            "vt" => so_far[1] += 1,
            "vn" => so_far[2] += 1,
            "usemtl" => surface = library.surface(loader, path, rest)?,
            "f" => {
                let corners = rest.split_whitespace().take(MeshBuilder::MAX_CORNERS + 1);
                let corners = corners.map(|corner| vertices.corner(corner, so_far, &surface));
                let corners = corners.collect::<Result<Vec<_>, _>>()?;
                if corners.len() < 3 {
                    return Err(Fault::invalid("a face has fewer than three corners"));
                }
                builder.face(corners, &surface.material)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(builder.build()?)
}

#[derive(Default)]
struct Vertices {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl Vertices {
    fn add(&mut self, keyword: &str, rest: &str) -> Result<(), Fault> {
        match keyword {
            "v" => self.positions.push(numbers(rest, 3)?.into()),
            "vt" => self.uvs.push(numbers(rest, 1)?.into()),
            "vn" => self.normals.push(numbers(rest, 3)?.into()),
            _ => {}
        }
        Ok(())
    }

    /// A corner written `v`, `v/vt`, `v//vn` or `v/vt/vn`. Negative indices count back from
    /// `so_far`, the number of each that comes before the face.
    fn corner(
        &self,
        text: &str,
        so_far: [usize; 3],
        surface: &Surface,
    ) -> Result<MeshVertex, Fault> {
        let mut indices = text.split('/');
        let mut next = || indices.next().filter(|index| !index.is_empty());
        let position = pick(&self.positions, next().unwrap_or(""), so_far[0], "vertex")?;
        let uv = next().map(|index| pick(&self.uvs, index, so_far[1], "texture coordinate"));
        let normal = next().map(|index| pick(&self.normals, index, so_far[2], "normal"));
        // OBJ counts v from the bottom of the image.
        let uv = uv.transpose()?.unwrap_or_default() * surface.uv_scale + surface.uv_offset;
        let vertex = MeshVertex::new(position, vec2(uv.x, 1.0 - uv.y));
        Ok(vertex.with_normal(normal.transpose()?.unwrap_or_default()))
    }
}

fn pick<T: Copy>(list: &[T], text: &str, so_far: usize, what: &str) -> Result<T, Fault> {
    let index = text.parse().ok().and_then(|index: isize| match index {
        1.. => Some(index as usize - 1),
        0 => None,
        _ => so_far.checked_add_signed(index),
    });
    index.and_then(|index| list.get(index).copied()).ok_or_else(|| {
        Fault::Invalid(format!(
            "a face uses {what} {}, but the file has {}",
            quoted(text),
            list.len()
        ))
    })
}
