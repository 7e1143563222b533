//! What a surface looks like.

use crate::canvas::{Blend, Filter};
use crate::image::Opacity;
use crate::{Color, Image};

/// The look of a surface: an image times a tint. A [`Color`] or an [`Image`] converts into one.
///
/// ```
/// use trompe_core::{Color, Material};
///
/// let glass = Material::from(Color::rgba(160, 220, 255, 90));
/// assert!(glass.image().is_none());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    pub(crate) image: Option<Image>,
    pub(crate) tint: Color,
    pub(crate) filter: Filter,
    pub(crate) blend: Blend,
}

impl Material {
    /// Multiplies the image by `tint`, alpha included. The default is white.
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Chooses how the image is sampled. The default is [`Filter::Nearest`].
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Chooses how the surface combines with what is behind it. The default is [`Blend::Alpha`].
    #[must_use]
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// The image, unless the material is a plain colour.
    pub fn image(&self) -> Option<&Image> {
        self.image.as_ref()
    }

    /// The tint, which is the whole colour when there is no image.
    pub fn tint(&self) -> Color {
        self.tint
    }

    pub(crate) fn opacity(&self) -> Opacity {
        if self.tint.a < 255 || self.blend == Blend::Additive {
            return Opacity::Translucent;
        }
        match self.image.as_ref().map_or(Opacity::Opaque, Image::opacity) {
            Opacity::Cutout if self.filter == Filter::Bilinear => Opacity::Translucent,
            opacity => opacity,
        }
    }
}

impl From<Color> for Material {
    fn from(tint: Color) -> Self {
        Self { image: None, tint, filter: Filter::Nearest, blend: Blend::Alpha }
    }
}

impl From<Image> for Material {
    fn from(image: Image) -> Self {
        Self { image: Some(image), ..Color::WHITE.into() }
    }
}

impl From<&Image> for Material {
    fn from(image: &Image) -> Self {
        image.clone().into()
    }
}

impl From<&Material> for Material {
    fn from(material: &Material) -> Self {
        material.clone()
    }
}
