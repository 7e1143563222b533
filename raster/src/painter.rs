//! A frame, from the draw list to the pixels, shared among threads.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{array, iter, mem, thread};

use fearless_simd::{Level, dispatch};
use rayon::{ThreadPool, ThreadPoolBuilder};
use trompe_core::canvas::{Batch, DrawList, Filter, TextureId};
use trompe_core::{Camera, Error, Scene, Stats};

use crate::Raster;
use crate::binning::Bins;
use crate::source::Source;
use crate::strip::{MAX_STRIPS, Strip, texture_of_strip};
use crate::texture::Textures;
use crate::tile::{Grid, SIDE};
use crate::worker::{Band, Frame, Worker};

const MAX_THREADS: usize = 256;
/// Every tile looks through the bins of every stretch, so more of them stop paying.
const MAX_STRETCHES: usize = 8;

/// Everything of a raster but its pixels.
pub(crate) struct Painter {
    pub textures: Textures,
    level: Level,
    /// As asked for: 0 is one for each core.
    threads: usize,
    /// Started by the first frame that needs it.
    crew: Option<Crew>,
    /// Empty between frames, and kept for its memory.
    sources: Vec<Source<'static>>,
    /// One for each thread that lists a scene.
    strips: Vec<Strip>,
}

struct Crew {
    /// The threads besides the caller's.
    pool: Option<ThreadPool>,
    bins: Vec<Bins>,
    workers: Vec<Worker>,
}

impl Painter {
    pub fn new() -> Self {
        let (textures, level) = (Textures::default(), Level::new());
        Self { textures, level, threads: 0, crew: None, sources: Vec::new(), strips: Vec::new() }
    }

    pub fn set_threads(&mut self, threads: usize) {
        if threads != self.threads {
            (self.threads, self.crew) = (threads, None);
        }
    }

    pub fn paint(
        &mut self,
        list: &DrawList,
        pixels: &mut [u32],
        size: [u32; 2],
    ) -> Result<(), Error> {
        let batches = || list.batches().map(|batch| (batch, batch.brush.texture));
        self.paint_batches(list.clear_color(), batches, pixels, size)
    }

    pub fn draw(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pixels: &mut [u32],
        size: [u32; 2],
    ) -> Result<Stats, Error> {
        let Crew { pool, workers, .. } = self.crew.get_or_insert_with(|| Crew::new(self.threads));
        let (mut strips, count) = (mem::take(&mut self.strips), workers.len().min(MAX_STRIPS));
        strips.resize_with(count, Strip::new);
        let textures = Mutex::new(&mut self.textures);
        let record =
            |index, strip: &mut Strip| strip.record([index, count], size, &textures, scene, camera);
        for_each(pool.as_ref(), &mut strips, record);

        let batches = || {
            let lists = strips.iter().map(|strip| &strip.list).enumerate();
            lists.flat_map(|(index, list)| {
                list.batches()
                    .map(move |batch| (batch, texture_of_strip(index, batch.brush.texture)))
            })
        };
        // Only a strip that is the whole picture clears it.
        let clear = strips.iter().find_map(|strip| strip.list.clear_color());
        let stats: Result<Stats, Error> = strips.iter().map(|strip| strip.outcome.clone()).sum();
        let outcome = stats
            .and_then(|stats| self.paint_batches(clear, batches, pixels, size).map(|()| stats));
        self.strips = strips;
        outcome
    }

    /// Each batch comes with the name that its texture has here.
    fn paint_batches<'a, I: Iterator<Item = (Batch<'a>, TextureId)>>(
        &mut self,
        clear: Option<[u8; 3]>,
        batches: impl Fn() -> I,
        pixels: &mut [u32],
        [width, height]: [u32; 2],
    ) -> Result<(), Error> {
        for (_, texture) in batches().filter(|(batch, _)| batch.brush.filter == Filter::Bilinear) {
            self.textures.prepare_filtering(texture);
        }
        let mut sources = recycle(mem::take(&mut self.sources));
        for (batch, texture) in batches() {
            sources.push(Source { batch, texture: self.textures.get(texture)? });
        }
        if !pixels.is_empty() {
            let crew = self.crew.get_or_insert_with(|| Crew::new(self.threads));
            crew.paint(self.level, clear, &sources, Grid { width, height }, pixels);
        }
        self.sources = recycle(sources);
        Ok(())
    }
}

impl Crew {
    fn new(threads: usize) -> Self {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = if threads == 0 { cores() } else { threads }.min(MAX_THREADS);
        let builder = ThreadPoolBuilder::new().num_threads(threads - 1);
        let builder = builder.thread_name(|index| format!("trompe-raster-{index}"));
        let pool = if threads > 1 { builder.build().ok() } else { None };
        let threads = 1 + pool.as_ref().map_or(0, ThreadPool::current_num_threads);
        let bins = (0..threads.min(MAX_STRETCHES)).map(|_| Bins::default()).collect();
        Self { pool, bins, workers: (0..threads).map(|_| Worker::new()).collect() }
    }

    fn paint(
        &mut self,
        level: Level,
        clear: Option<[u8; 3]>,
        sources: &[Source<'_>],
        grid: Grid,
        pixels: &mut [u32],
    ) {
        let Self { pool, bins, workers } = self;
        let clear = clear.map(|[r, g, b]| u32::from_be_bytes([0, r, g, b]));
        let triangles: usize = sources.iter().map(|source| source.batch.triangles.len()).sum();
        let share = triangles.div_ceil(bins.len());
        let mut bands = pixels.chunks_mut((grid.width * SIDE) as usize);
        let bands: [Band<'_>; (Raster::MAX_SIDE / SIDE) as usize] =
            array::from_fn(|_| Mutex::new(bands.next().unwrap_or_default()));

        for_each(pool.as_ref(), bins, |index, bins| {
            let stretch = index * share..(index + 1) * share;
            dispatch!(level, simd => bins.fill(simd, grid, sources, stretch));
        });
        let frame = Frame { grid, clear, sources, bins, bands: &bands };
        // A thread starts in an upright strip of its own, whose pixels and triangles its cache
        // holds from before, and then helps with the others'.
        let strips = grid.columns().min(workers.len() as u32);
        let taken = [const { AtomicU32::new(0) }; MAX_THREADS];
        for_each(pool.as_ref(), workers, |index, worker| {
            for strip in (0..strips).map(|step| (index as u32 + step) % strips) {
                let [left, right] = [strip, strip + 1].map(|edge| edge * grid.columns() / strips);
                let take = || taken[strip as usize].fetch_add(1, Ordering::Relaxed);
                for turn in iter::repeat_with(take).take_while(|&turn| turn < grid.rows()) {
                    // Each strip starts at another height, so threads seldom want one band's lock.
                    let row = (turn + strip * grid.rows() / strips) % grid.rows();
                    for column in left..right {
                        dispatch!(level, simd => worker.paint_tile(simd, &frame, [column, row]));
                    }
                }
            }
        });
    }
}

/// The caller takes the first item itself. If it only waited, the system would often wake two
/// threads on one core and leave the caller's idle.
fn for_each<T: Send>(
    pool: Option<&ThreadPool>,
    items: &mut [T],
    work: impl Fn(usize, &mut T) + Sync,
) {
    let (Some(pool), [first, others @ ..]) = (pool, &mut *items) else {
        return items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    };
    let work = &work;
    pool.in_place_scope(|scope| {
        for (item, index) in others.iter_mut().zip(1..) {
            scope.spawn(move |_| work(index, item));
        }
        work(0, first);
    });
}

/// Empties a list and frees its memory for sources of another lifetime: `collect` reuses it.
fn recycle<'a>(sources: Vec<Source<'_>>) -> Vec<Source<'a>> {
    sources.into_iter().map_while(|_| None).collect()
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use fearless_simd::Simd;
    use trompe_core::canvas::{Blend, Brush, Rect, Upload, Vertex};
    use trompe_core::{Color, Image};

    use super::*;

    /// Overlapping quads with every filter and blend, with and without art.
    fn picture(level: Level) -> Vec<u32> {
        let (texture, clip) = (TextureId(0), Rect::new(3, 1, 190, 90));
        let art = Image::from_fn(30, 20, |x, y| Color::rgb(x as u8 * 8, y as u8 * 12, 99)).unwrap();
        let mut painter = Painter { level, threads: 1, ..Painter::new() };
        painter.textures.upload(&Upload::whole(texture, &art)).unwrap();
        let mut state = 1u32;
        let mut random = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) as f32 / (1 << 24) as f32
        };
        let mut list = DrawList::new();
        for index in 0..60 {
            let filter = [Filter::Nearest, Filter::Bilinear][index % 2];
            let blend = [Blend::Alpha, Blend::Additive][usize::from(index % 7 == 0)];
            let opaque = index % 3 == 0 && blend == Blend::Alpha;
            let corners = [(); 4].map(|()| Vertex {
                position: [random() * 220.0 - 10.0, random() * 120.0 - 10.0],
                uv: if index % 5 == 0 { [0.5; 2] } else { [random(), random()] },
                color: [(random() * 255.0) as u8, 200, 250, if opaque { 255 } else { 90 }],
                inv_w: random() + 0.1,
                fog: random() / 2.0,
            });
            let brush = Brush { texture, filter, blend, clip, fog_color: [9, 99, 199] };
            list.push_polygon(brush, &corners, opaque);
        }
        let mut pixels = vec![0; 200 * 100];
        painter.paint(&list, &mut pixels, [200, 100]).unwrap();
        pixels
    }

    /// Runs on as many of the instruction sets as this processor has.
    #[test]
    fn instruction_sets_agree() {
        let best = Level::new();
        let expected = picture(best);
        if let Some(avx2) = best.as_avx2() {
            assert!(picture(avx2.level()) == expected);
        }
        // These round a product before they add to it.
        let unfused = [best.as_sse4_2().map(Simd::level), best.as_sse2().map(Simd::level)];
        for level in unfused.into_iter().flatten() {
            let differing = picture(level).iter().zip(&expected).filter(|(a, b)| a != b).count();
            assert!(differing < expected.len() / 500, "{differing} pixels differ");
        }
    }

    /// Windows gives a program 1 MiB. Kernels come near that only when they are not optimised, as
    /// in a user's debug build, so `.ci/run` also runs this one that way.
    #[test]
    fn half_a_mebibyte_of_stack_is_enough() {
        // The narrowest vectors make the most temporaries.
        for level in [Level::new(), Level::baseline()] {
            let small = thread::Builder::new().stack_size(512 << 10);
            assert!(small.spawn(move || picture(level)).unwrap().join().unwrap() == picture(level));
        }
    }
}
