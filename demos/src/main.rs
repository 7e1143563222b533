//! The `trompe` command.

use std::process::ExitCode;

use clap::Parser;
use trompe_demos::Options;

fn main() -> ExitCode {
    match trompe_demos::run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("trompe: {failure}");
            ExitCode::FAILURE
        }
    }
}
