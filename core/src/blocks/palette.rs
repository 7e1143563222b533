//! The distinct blocks of a world, so that a cell is two bytes.

use super::Block;
use super::chunks::SIDE;
use super::side::Side;
use crate::canvas::Filter;
use crate::fingerprint::QuickMap;
use crate::image::Opacity;
use crate::material::Art;
use crate::{Image, Material};

/// An index into the palette.
pub(super) type Kind = u16;

pub(super) const AIR: Kind = 0;

/// The most texels along a side of a [`Sheet`].
const SHEET_TEXELS: u32 = 256;

/// Past this many kinds with sheets, the memory that one more takes is not worth its speed.
const MOST_SHEETED: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Palette {
    /// `None` for air, and for a place that was given up.
    entries: Vec<Option<Entry>>,
    /// Apart from the entries, since meshing asks for every cell.
    opaque: Vec<bool>,
    by_fingerprint: QuickMap<u64, Kind>,
    vacant: Vec<Kind>,
}

#[derive(Clone, Debug)]
struct Entry {
    block: Block,
    sheets: [Sheet; 6],
}

/// The art of a face, repeated `span` times each way. A canvas cannot repeat a texture, and with
/// this one rectangle can still cover many cells.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub material: Material,
    pub span: u8,
}

impl Palette {
    pub fn new() -> Self {
        let (by_fingerprint, vacant) = Default::default();
        Self { entries: vec![None], opaque: vec![false], by_fingerprint, vacant }
    }

    #[inline]
    pub fn block(&self, kind: Kind) -> Option<&Block> {
        self.entries[usize::from(kind)].as_ref().map(|entry| &entry.block)
    }

    #[inline]
    pub fn sheet(&self, kind: Kind, side: Side) -> Option<&Sheet> {
        self.entries[usize::from(kind)].as_ref().map(|entry| &entry.sheets[side as usize])
    }

    #[inline]
    pub fn is_opaque(&self, kind: Kind) -> bool {
        self.opaque[usize::from(kind)]
    }

    #[inline]
    pub fn is_solid(&self, kind: Kind) -> bool {
        self.block(kind).is_some_and(Block::is_solid)
    }

    /// Whether a block has a face toward a `neighbour`.
    #[inline]
    pub fn shows(&self, kind: Kind, neighbour: Kind) -> bool {
        kind != AIR && kind != neighbour && !self.is_opaque(neighbour)
    }

    /// The kind of `block`, which is added if it is new and there is room.
    #[inline]
    pub fn kind_of(&mut self, block: &Block) -> Option<Kind> {
        self.by_fingerprint.get(&block.fingerprint()).copied().or_else(|| self.add(block))
    }

    fn add(&mut self, block: &Block) -> Option<Kind> {
        if self.vacant.is_empty() {
            self.vacant.push(self.entries.len().try_into().ok()?);
            self.entries.push(None);
            self.opaque.push(false);
        }
        let kind = self.vacant.pop()?;
        let mut sheets: Vec<Sheet> = Vec::with_capacity(6);
        for side in Side::ALL {
            let art = block.art_of(side);
            let twin =
                Side::ALL.iter().zip(&sheets).find(|(other, _)| block.art_of(**other) == art);
            let sheet = twin.map(|(_, sheet)| sheet.clone());
            sheets.push(sheet.unwrap_or_else(|| Sheet::of(art, usize::from(kind) <= MOST_SHEETED)));
        }
        let entry = Entry { block: block.clone(), sheets: sheets.try_into().ok()? };
        self.entries[usize::from(kind)] = Some(entry);
        self.opaque[usize::from(kind)] = block.is_opaque();
        self.by_fingerprint.insert(block.fingerprint(), kind);
        Some(kind)
    }

    /// Gives up the place of every kind that is not among `used`.
    pub fn keep_only(&mut self, used: impl Iterator<Item = Kind>) {
        let mut is_used = vec![false; self.entries.len()];
        used.for_each(|kind| is_used[usize::from(kind)] = true);
        self.by_fingerprint.retain(|_, kind| is_used[usize::from(*kind)]);
        for (kind, entry) in self.entries.iter_mut().enumerate().rev() {
            if entry.take_if(|_| !is_used[kind]).is_some() {
                self.vacant.push(kind as Kind);
            }
        }
    }
}

impl Sheet {
    fn of(art: &Material, may_repeat: bool) -> Self {
        let single = Self { material: art.clone(), span: 1 };
        // Only opaque faces overlap on the screen, which closes the cracks between unequal ones.
        if art.opacity() != Opacity::Opaque || art.cutaway {
            return single;
        }
        match &art.image {
            None => Self { span: SIDE as u8, ..single },
            // A bilinear sample stops at the edge of its art, and would not at a repeat.
            Some(Art::Still(image)) if may_repeat && art.filter == Filter::Nearest => {
                let (width, height) = (image.width(), image.height());
                let span = (SHEET_TEXELS / width.max(height)).min(SIDE as u32);
                if span < 2 {
                    return single;
                }
                let texel = |x, y| image.texel(x % width, y % height);
                let image = Some(Art::Still(Image::generate(width * span, height * span, texel)));
                Self { material: Material { image, ..single.material }, span: span as u8 }
            }
            Some(_) => single,
        }
    }
}
