//! `spvld check`.

use crate::failure::Outcome;
use crate::{inputs, progress, render};
use spvld_spv::{Diagnostic, TargetEnv};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Add the rules of a client API, such as vulkan1.3
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// Run only the structural checks
    #[arg(long)]
    no_naga: bool,
    #[command(flatten)]
    rules: Rules,
}

#[derive(clap::Args)]
pub struct Rules {}

impl Rules {
    pub fn options(&self, target_env: Option<TargetEnv>) -> spvld_check::Options {
        spvld_check::Options { target_env, ..Default::default() }
    }
}

pub fn run(args: &Args) -> Outcome {
    let objects = progress::during("Reading", || inputs::objects(&args.inputs))?;
    let mut diagnostics = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let mut found =
            progress::during("Checking", || spvld_check::check(object, &args.rules.options(args.target_env)));
        found.iter_mut().flat_map(Diagnostic::places_mut).for_each(|place| place.object = index);
        diagnostics.extend(found);
    }
    render::report(&diagnostics, &objects)
}
