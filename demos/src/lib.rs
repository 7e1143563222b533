//! The scenes of the `trompe` command, each on Trompe's public API alone.
//!
//! This library exists so that tests and benchmarks can run the same scenes. It makes no promise of
//! stability: depend on `trompe` instead.

#![doc(hidden)]

pub mod classic;

mod art;
mod demo;
mod hud;
mod options;
mod stage;
mod timings;

pub use demo::{Demo, Outcome};
pub use options::Options;

use options::SceneName;

/// Does what the command line asks.
pub fn run(options: &Options) -> Outcome {
    stage::play(open(options)?.as_mut(), options)
}

/// The scene that the command line names, ready for its first frame.
pub fn open(options: &Options) -> Outcome<Box<dyn Demo>> {
    options.check()?;
    Ok(match options.scene {
        SceneName::Topdown => match &options.file {
            Some(file) => return Err(format!("cannot read {}", file.display()).into()),
            None => Box::new(classic::Classic::new(options)?),
        },
    })
}
