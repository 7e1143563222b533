//! MTL files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use trompe_core::glam::{Vec2, Vec3};
use trompe_core::{Color, Material};

use super::statement::{numbers, statements};
use crate::error::{Fault, quoted};
use crate::images::Images;
use crate::{Loader, limits};

/// How the faces after a `usemtl` look.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: Material,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
}

impl Default for Surface {
    fn default() -> Self {
        Self { material: Color::WHITE.into(), uv_scale: Vec2::ONE, uv_offset: Vec2::ZERO }
    }
}

/// A material as it is written. Its texture is read only if a face uses it.
struct Recipe {
    file: PathBuf,
    diffuse: Vec3,
    /// `d`, which wins over `Tr`: exporters disagree on which way that runs.
    opacity: Option<f32>,
    transparency: f32,
    texture: Option<String>,
}

pub(super) struct Library {
    recipes: HashMap<String, Recipe>,
    /// From a name in lower case to how it was last declared.
    spellings: HashMap<String, String>,
    files: HashSet<PathBuf>,
    is_complete: bool,
    images: Images,
}

impl Library {
    pub fn new() -> Self {
        let (recipes, spellings, files) = Default::default();
        Self { recipes, spellings, files, is_complete: true, images: Images::new() }
    }

    /// Adds what an `mtllib` names: one file, whose name may have spaces, or several.
    pub fn add(&mut self, loader: &mut Loader<'_>, model: &Path, names: &str) -> Result<(), Fault> {
        let is_list = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        let names = if is_list { names.split_whitespace().collect() } else { vec![names] };
        for name in names {
            let path = loader.resolve(model, name.trim_matches('"'));
            if !self.files.insert(path.clone()) {
                continue;
            }
            limits::LIBRARIES.check(self.files.len())?;
            if loader.optional(&path).is_some() {
                let text = loader.model_text(&path, Some(model))?;
                self.read(&text, &path).map_err(|fault| fault.in_file(&path))?;
            } else {
                self.is_complete = false;
                let (path, model) = (path.display(), model.display());
                loader.warn(format!(
                    "{path}, which {model} asks for, is missing, so its materials are white"
                ));
            }
        }
        Ok(())
    }

    fn read(&mut self, text: &str, path: &Path) -> Result<(), Fault> {
        let mut current = String::new();
        statements(text, |keyword, rest| {
            if keyword == "newmtl" {
                rest.clone_into(&mut current);
                let recipe = Recipe {
                    file: path.to_owned(),
                    diffuse: Vec3::ONE,
                    opacity: None,
                    transparency: 0.0,
                    texture: None,
                };
                self.recipes.insert(current.clone(), recipe);
                self.spellings.insert(current.to_lowercase(), current.clone());
                return limits::MATERIALS.check(self.recipes.len());
            }
            let Some(recipe) = self.recipes.get_mut(&current) else { return Ok(()) };
            let one = || numbers(rest.trim_start_matches("-halo"), 1).map(|[number]| number);
            match keyword {
                "kd" if rest.split_whitespace().count() == 1 => {
                    recipe.diffuse = Vec3::splat(one()?)
                }
                "kd" => recipe.diffuse = numbers(rest, 3)?.into(),
                "d" => recipe.opacity = Some(one()?),
                "tr" => recipe.transparency = one()?,
                "map_kd" if !rest.is_empty() => recipe.texture = Some(rest.to_owned()),
                _ => {}
            }
            Ok(())
        })
    }

    pub fn surface(
        &mut self,
        loader: &mut Loader<'_>,
        model: &Path,
        name: &str,
    ) -> Result<Surface, Fault> {
        let respelled = || self.recipes.get(self.spellings.get(&name.to_lowercase())?);
        let Some(recipe) = self.recipes.get(name).or_else(respelled) else {
            if self.is_complete && !matches!(name, "" | "None" | "(null)") {
                loader.warn(format!(
                    "{}: the material {} is not defined, so it is white",
                    model.display(),
                    quoted(name)
                ));
            }
            return Ok(Surface::default());
        };
        let mut surface = Surface::default();
        if let Some(statement) = &recipe.texture {
            let file = take_options(statement, &mut surface).trim_matches('"');
            surface.material = self.images.load(loader, &recipe.file, file, None)?.into();
        }
        let opacity = recipe.opacity.unwrap_or(1.0 - recipe.transparency);
        Ok(Surface {
            material: surface.material.with_tint(recipe.diffuse.extend(opacity).into()),
            ..surface
        })
    }
}

/// Applies the options before a texture's name, and gives the name.
fn take_options<'a>(mut text: &'a str, surface: &mut Surface) -> &'a str {
    let split = |text: &'a str| {
        text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
    };
    while let Some((option, rest)) = split(text).filter(|(word, _)| word.starts_with('-')) {
        // Every option has one value, and some have more numbers after it.
        let mut values = Vec::new();
        text = rest;
        while let Some((word, rest)) =
            split(text).filter(|(word, _)| values.is_empty() || word.parse::<f32>().is_ok())
        {
            values.push(word.parse().unwrap_or(0.0));
            text = rest;
        }
        let target = match option {
            "-s" => &mut surface.uv_scale,
            "-o" => &mut surface.uv_offset,
            _ => continue,
        };
        target.as_mut().iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
    }
    text
}
