//! `trace`: pushes a sphere against an OBJ model and prints its path.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use clap::Args;
use trompe::prelude::*;
use trompe::slide::Body;

use crate::Outcome;
use crate::options::{numbers, point, positive};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "trace")]
pub(crate) struct Trace {
    /// The sphere's centre and radius
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = ball, allow_hyphen_values = true)]
    ball: Option<Body>,
    /// Its velocity, in units a second
    #[arg(long, value_name = "VX,VY,VZ", value_parser = point, allow_hyphen_values = true)]
    push: Option<Vec3>,
    /// Steps a second
    #[arg(long, value_name = "HZ", value_parser = positive)]
    rate: Option<f32>,
    /// How many steps to take
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
}

impl Trace {
    pub fn any(&self) -> bool {
        self.ball.is_some() || self.push.is_some() || self.rate.is_some() || self.steps.is_some()
    }

    /// Prints the centre after each step. There is no gravity, step-up or slope limit.
    pub fn run(&self, file: Option<&Path>) -> Outcome {
        let needs = |what| format!("trace needs {what}");
        let file = file.ok_or(needs("an OBJ file"))?;
        let mut ball = self.ball.ok_or(needs("--ball X,Y,Z,RADIUS"))?;
        let push = self.push.ok_or(needs("--push VX,VY,VZ"))?;
        let rate = self.rate.ok_or(needs("--rate HZ"))?;
        let steps = self.steps.ok_or(needs("--steps N"))?;

        let mut scene = Scene::new();
        scene.add(Model::new(&trompe::import::obj(file)?, Vec3::ZERO)?);
        let mut out = BufWriter::new(io::stdout().lock());
        for _ in 0..steps {
            ball.slide(&scene, push / rate).map_err(|why| format!("--push and --rate: {why}"))?;
            // What rounds to zero has no sign.
            let [x, y, z] =
                ball.center().to_array().map(|it| if it.abs() <= 5e-7 { 0.0 } else { it });
            if !is_read(writeln!(out, "{x:.6} {y:.6} {z:.6}"))? {
                return Ok(());
            }
        }
        is_read(out.flush()).map(drop)
    }
}

/// A reader such as `head` may stop early, which is no failure.
fn is_read(written: io::Result<()>) -> Outcome<bool> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        other => Ok(other.map(|()| true)?),
    }
}

fn ball(text: &str) -> Result<Body, String> {
    let [x, y, z, radius] = numbers(text)?;
    Body::sphere(vec3(x, y, z), radius).map_err(|why| why.to_string())
}
