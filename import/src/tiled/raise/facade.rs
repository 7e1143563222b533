//! Folds the fronts that top-down art paints onto buildings down onto their south walls.
//!
//! A building keeps its cells, so that the map plays as it did. The roof has to grow by as many
//! rows as the front took, and does so by repeating its middle one:
//!
//! ```text
//!  flat:  ridge       from above:  ridge      from the south:
//!         tiles                    tiles
//!         eaves                    tiles
//!         window                   tiles          window
//!         door                     eaves          door
//! ```

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use trompe_core::glam::uvec2;

use super::cell::lay;
use super::heap::Heaps;
use super::piece::{Form, Height, Piece};
use crate::error::Fault;
use crate::tiled::art::{Clip, Painter, mean, pixels, solidified};
use crate::tiled::{Role, TiledMap};

/// A cell that is part of a building.
#[derive(Clone)]
struct Part {
    /// The building's piece, with all that is painted on it.
    piece: Piece,
    /// The pieces that have nothing to do with it.
    others: Vec<u32>,
}

pub(super) fn fold(map: &TiledMap, heaps: &mut Heaps, painter: &mut Painter) -> Result<(), Fault> {
    if !heaps.any_piece(|piece| piece.form.facade > 0) {
        return Ok(());
    }
    let mut parts: FxHashMap<u32, Option<Part>> = FxHashMap::default();
    let mut folded: FxHashMap<Vec<u32>, Vec<u32>> = FxHashMap::default();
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
            if !folded.contains_key(&key) {
                let pieces = building(&run_parts, painter)?;
                folded.insert(
                    key.clone(),
                    pieces.into_iter().map(|piece| heaps.number(piece)).collect(),
                );
            }
            for ((&(index, _), part), &roof) in run.iter().zip(run_parts).zip(&folded[&key]) {
                heaps.cells[index] = Heaps::EMPTY;
                let (under, above): (Vec<u32>, Vec<u32>) = part
                    .others
                    .iter()
                    .partition(|&&other| heaps.piece(other).form.role == Role::Floor);
                under
                    .into_iter()
                    .chain([roof])
                    .chain(above)
                    .try_for_each(|piece| heaps.drop_on(index, piece))?;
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
    let (mut art, mut others) = (None, numbers[..first].to_vec());
    for &number in &numbers[first..] {
        let piece = heaps.piece(number);
        match piece.form.role {
            Role::Floor | Role::Solid if !piece.form.lifts => lay(&mut art, &piece.art, painter)?,
            _ => others.push(number),
        }
    }
    let form = heaps.piece(numbers[first]).form.clone();
    Ok(art.map(|art| Part { piece: Piece { art, form }, others }))
}

/// The pieces that replace one column of a building, from north to south.
fn building(run: &[&Part], painter: &mut Painter) -> Result<Vec<Piece>, Fault> {
    let form = &run[run.len() - 1].piece.form;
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

    let middle = roof.len().saturating_sub(1) / 2;
    let piece = |row: usize| {
        let source = if row <= middle { row } else { row.saturating_sub(rows).max(middle) };
        let mut art = roof.get(source).map_or(&plain, |part| &part.piece.art).clone();
        // Only the far edge of a roof can keep its outline: the rest has the front to carry.
        if row > 0 && !art.fills_cell() || row + 1 == run.len() {
            art = painter.map(&art, solidified)?;
        }
        let front = (row + 1 == run.len()).then(|| wall.clone());
        Ok(Piece { art, form: Form { height, front, ..form.clone() } })
    };
    (0..run.len()).map(piece).collect()
}
