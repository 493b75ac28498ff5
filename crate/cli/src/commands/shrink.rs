//! `spvld shrink`.

use super::share::Folder;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Shield;
use crate::link_flags::LinkFlags;
use crate::{inputs, progress, render};
use spvld_shrink::{Choice, Shrinker};
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld shrink main.spv lighting.spv -d small
  spvld shrink --code naga-unsupported --time-limit 30 shader.spv -d small

It keeps the first error, or else the first warning, that fits --code and --message.
Ctrl-C stops it and writes the best result so far.")]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    folder: Folder,
    /// Keep a diagnostic with this code
    #[arg(long)]
    code: Option<String>,
    /// Keep a diagnostic whose message contains this
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// Stop after this long, with the best result so far
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    #[command(flatten)]
    flags: LinkFlags,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let project = inputs::project(&args.inputs, args.flags.0.clone())?;
    // Better now than after the work.
    args.folder.refuse_taken(&project)?;
    let choice = Choice { code: args.code.clone(), message: args.message.clone() };
    let shrinker = progress::during("Examining", || Shrinker::new(project, Some(&choice)));
    let mut shrinker = shrinker.map_err(|error| Failure::Input(error.to_string()))?;
    if let Some(goal) = shrinker.diagnostic() {
        render::note(&format!("keeping {}: {}", goal.code.name, goal.message));
    }

    let shield = Shield::raise();
    let must_stop = || shield.is_hit() || args.time_limit.is_some_and(|limit| start.elapsed().as_secs_f64() >= limit);
    let (before, mut is_finished) = (shrinker.size(), false);
    progress::with_spinner("Shrinking", |spinner| {
        while !is_finished && !must_stop() {
            is_finished = !shrinker.step();
            spinner.set_message(format!("Shrinking: {}", shrinker.size()));
        }
    });
    shield.absorb();
    render::note(&format!(
        "{} {}, from {before}",
        if is_finished { "shrunk to" } else { "stopped at" },
        shrinker.size()
    ));
    args.folder.fill(&shrinker.best())
}
