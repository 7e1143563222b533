//! Trompe side by side with its peers.
//!
//! To add a benchmark, write one file in `cases` and give it a line in [`cases::ALL`].

mod cases;
mod growth;
mod llvmpipe;
mod picture;
mod race;
mod recording;
mod stage;
mod town;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use serde_json::{Map, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The width and height of every frame, in pixels.
const FRAME: [u32; 2] = [1920, 1080];

/// Times Trompe and a peer in turn, after checking that they agree. A ratio is the peer's median
/// time over Trompe's, so more is better.
#[derive(Parser)]
#[command(name = "trompe-benches")]
struct Arguments {
    /// The benchmarks to run [default: all]
    #[arg(value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(cases::ALL.iter().map(|case| case.name)))]
    names: Vec<String>,
    /// Print one JSON object, with times in milliseconds, instead of a table
    #[arg(long)]
    json: bool,
    /// Time ten times the usual sprites, lamps, triangles, models and pixels instead
    #[arg(long, conflicts_with_all = ["names", "json"])]
    growth: bool,
}

fn main() -> ExitCode {
    // SAFETY: no other thread has been started.
    #[allow(unsafe_code)]
    unsafe {
        llvmpipe::choose_driver();
    }
    let arguments = Arguments::parse();
    if arguments.growth { run_growth() } else { run(&arguments) }.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

/// A case that fails is reported, and does not stop the others.
fn run(Arguments { names, json, .. }: &Arguments) -> Result<ExitCode> {
    let mut out = io::stdout();
    let (mut results, mut status) = (Map::new(), ExitCode::SUCCESS);
    if !json {
        writeln!(out, "name               ours ms   peer ms   ratio   floor    goal  peer")?;
    }
    for case in cases::ALL {
        let cases::Case { name, peer: against, floor, goal, run } = *case;
        if !names.is_empty() && !names.iter().any(|wanted| wanted == name) {
            continue;
        }
        match run() {
            Ok(race::Times { ours, peer }) => {
                let ratio = peer / ours;
                results.insert(name.into(), json!({ "ours": ours, "peer": peer, "ratio": ratio }));
                if !json {
                    let times = format!("{ours:>10.2}{peer:>10.2}{ratio:>8.2}");
                    writeln!(out, "{name:<16}{times}{floor:>8}{goal:>8}  {against}")?;
                }
            }
            Err(error) => {
                eprintln!("error: {name}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if *json {
        writeln!(out, "{}", serde_json::Value::Object(results))?;
    }
    Ok(status)
}

fn run_growth() -> Result<ExitCode> {
    let mut out = io::stdout();
    writeln!(out, "of                 usual        ms  ms at 10x   growth")?;
    for (name, usual, flight) in growth::ALL {
        let race::Times { ours: tenfold, peer: once } = growth::run(usual, flight)?;
        writeln!(out, "{name:<16}{usual:>8}{once:>10.2}{tenfold:>11.2}{:>9.2}", tenfold / once)?;
    }
    Ok(ExitCode::SUCCESS)
}
