//! Folds the fronts that top-down art paints onto buildings down onto their south walls.
//!
//! Such art is an oblique view, in which the roof hides the ground behind the building. So the roof
//! slides south over the cells of the front, and gives that ground back:
//!
//! ```text
//!  flat:  ridge       from above:  (ground)      from the south:
//!         eaves                    (ground)
//!         window                   ridge             window
//!         door                     eaves             door
//! ```

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use trompe_core::glam::uvec2;

use super::cell::lay;
use super::heap::Heaps;
use super::piece::{Form, Height, Piece};
use crate::error::Fault;
use crate::tiled::art::{Clip, Painter, cover, mean, pixels, solidified};
use crate::tiled::{Role, TiledMap};

/// The least share of its cell that the foot of a building fills.
const WALL_COVER: f32 = 0.8;

/// A cell that is part of a building.
struct Part {
    /// The building's piece, with all that is painted on it.
    piece: Piece,
    /// The pieces that come before it, and the masks and over layers that come after.
    under: Vec<u32>,
    above: Vec<u32>,
}

pub(super) fn fold(map: &TiledMap, heaps: &mut Heaps, painter: &mut Painter) -> Result<(), Fault> {
    if !heaps.any_piece(|piece| piece.form.facade > 0) {
        return Ok(());
    }
    let mut parts: FxHashMap<u32, Option<Part>> = FxHashMap::default();
    let mut folded: FxHashMap<Vec<u32>, Vec<Option<u32>>> = FxHashMap::default();
    let width = map.size.x as usize;
    for column in 0..width {
        let cells: Vec<(usize, u32)> =
            heaps.cells.iter().copied().enumerate().skip(column).step_by(width).collect();
        for &(_, heap) in &cells {
            if let Entry::Vacant(new) = parts.entry(heap) {
                new.insert(part(heaps, heap, painter)?);
            }
        }
        let rows = |heap: u32| parts[&heap].as_ref().map(|part| part.piece.form.facade);
        for run in
            cells.chunk_by(|a, b| rows(a.1) == rows(b.1)).filter(|run| rows(run[0].1).is_some())
        {
            let key: Vec<u32> = run.iter().map(|&(_, heap)| heap).collect();
            let run_parts: Vec<&Part> = key.iter().flat_map(|heap| &parts[heap]).collect();
            let roofs = match folded.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let pieces = building(&run_parts, painter)?.into_iter();
                    new.insert(pieces.map(|piece| piece.map(|piece| heaps.number(piece))).collect())
                }
            };
            for ((&(index, _), part), &mut roof) in run.iter().zip(run_parts).zip(roofs) {
                heaps.cells[index] = Heaps::EMPTY;
                let mut pieces =
                    part.under.iter().copied().chain(roof).chain(part.above.iter().copied());
                pieces.try_for_each(|piece| heaps.drop_on(index, piece))?;
            }
        }
    }
    Ok(())
}

fn part(heaps: &Heaps, heap: u32, painter: &mut Painter) -> Result<Option<Part>, Fault> {
    let numbers = heaps.numbers(heap);
    let Some(first) = numbers.iter().position(|&number| heaps.piece(number).form.facade > 0) else {
        return Ok(None);
    };
    let (mut art, under, mut above) = (None, numbers[..first].to_vec(), Vec::new());
    for &number in &numbers[first..] {
        let piece = heaps.piece(number);
        match piece.form.role {
            Role::Floor | Role::Solid if !piece.form.lifts => lay(&mut art, &piece.art, painter)?,
            _ => above.push(number),
        }
    }
    let form = heaps.piece(numbers[first]).form.clone();
    Ok(art.map(|art| Part { piece: Piece { art, form }, under, above }))
}

/// The pieces that replace one column of a building, from north to south.
fn building(run: &[&Part], painter: &mut Painter) -> Result<Vec<Option<Piece>>, Fault> {
    let Piece { art: foot, form } = &run[run.len() - 1].piece;
    // A lamp post or a car on the same layer has no wall to fold onto.
    if cover(foot.first()) < WALL_COVER {
        return Ok(run.iter().map(|part| Some(part.piece.clone())).collect());
    }
    let rows = (form.facade as usize).min(run.len());
    let (roof, front) = run.split_at(run.len() - rows);

    let mut wall = front[0].piece.art.clone();
    for lower in &front[1..] {
        let size =
            uvec2(wall.first().width(), wall.first().height() + lower.piece.art.first().height());
        wall =
            painter.zip([&wall, &lower.piece.art], size, |a, b| [pixels(a), pixels(b)].concat())?;
    }
    // A wall that is all front is as high as its art, and has a plain top.
    let height = Height(form.height.0 * rows as f32 / form.facade as f32);
    let plain = <[u8; 4]>::from(mean(front[0].piece.art.first()));
    let plain: Clip = painter.map(&front[0].piece.art, |image| vec![plain; pixels(image).len()])?;

    let slide = rows.min(run.len() - 1);
    let piece = |row: usize| {
        // Where there is no ground to give back, the far edge of the roof repeats.
        if row < slide && !run[row].under.is_empty() {
            return Ok(None);
        }
        let art = roof.get(row.saturating_sub(slide)).map_or(&plain, |part| &part.piece.art);
        let front = (row + 1 == run.len()).then(|| wall.clone());
        let art = if front.is_some() { painter.map(art, solidified)? } else { art.clone() };
        Ok(Some(Piece { art, form: Form { height, front, ..form.clone() } }))
    };
    (0..run.len()).map(piece).collect()
}
