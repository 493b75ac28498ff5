//! `spvld check`.

use crate::failure::{Failure, Outcome};
use crate::{inputs, output, progress, render};
use serde_json::json;
use spvld_inspect::Problem;
use spvld_naga::Judgement;
use spvld_spv::{Diagnostic, Object, TargetEnv, printable};
use spvld_verdict::{BlockLayout, Rules, Verdict};
use std::{path::PathBuf, sync::Arc};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld check --target-env vulkan1.3 shader.spv
  spvld check --no-naga --json library.spv

The exit status is 1 only when a module is invalid. naga's `unsupported` says nothing about that.")]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Add the rules of a client API, such as vulkan1.3
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// Run only the structural checks
    #[arg(long)]
    no_naga: bool,
    /// Print the diagnostics and verdicts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    layout: LayoutFlags,
}

/// The device features that loosen Vulkan's rules for blocks, under `spirv-val`'s names.
#[derive(clap::Args)]
#[command(next_help_heading = "Block layout, for Vulkan's checks")]
pub struct LayoutFlags {
    /// Allow std430 in uniform buffers
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// Allow scalar alignment
    #[arg(long)]
    scalar_block_layout: bool,
    /// Do not check the layout of blocks
    #[arg(long)]
    skip_block_layout: bool,
}

impl LayoutFlags {
    pub fn choice(&self) -> BlockLayout {
        match self {
            Self { skip_block_layout: true, .. } => BlockLayout::Unchecked,
            Self { scalar_block_layout: true, .. } => BlockLayout::Scalar,
            Self { uniform_buffer_standard_layout: true, .. } => BlockLayout::Std430,
            _ => BlockLayout::Standard,
        }
    }
}

/// What became of one module.
struct Checked {
    diagnostics: Vec<Diagnostic>,
    verdicts: Vec<Judgement>,
}

fn check(index: usize, object: &Arc<Object>, args: &Args) -> Checked {
    let verdict = Verdict::on_module(object.clone(), index, Rules::of_module(args.target_env, args.layout.choice()));
    let mut verdicts = if args.no_naga { Vec::new() } else { verdict.naga() };
    let mut diagnostics = verdict.faults();
    diagnostics.extend(verdicts.iter_mut().filter_map(|verdict| verdict.diagnostic.take()));
    Checked { diagnostics, verdicts }
}

pub fn run(args: &Args) -> Outcome {
    let objects = progress::during("Reading", || inputs::load(&args.inputs, Arc::new))?.objects;
    let check_each = || objects.iter().enumerate().map(|(index, object)| check(index, object, args)).collect();
    let checked: Vec<_> = progress::during("Checking", check_each);
    let diagnostics: Vec<_> = checked.iter().flat_map(|checked| checked.diagnostics.clone()).collect();
    if args.json {
        let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
        let diagnostics: Vec<_> = diagnostics.iter().map(|diagnostic| Problem::new(diagnostic, &objects)).collect();
        let naga: Vec<_> = checked.iter().flat_map(|checked| &checked.verdicts).collect();
        output::print(output::json(&json!({ "valid": is_valid, "diagnostics": diagnostics, "naga": naga })))?;
        return if is_valid { Ok(()) } else { Err(Failure::Reported) };
    }
    let outcome = render::report(&diagnostics, objects.iter().map(AsRef::as_ref));
    output::print(|out| {
        for (object, Checked { diagnostics, verdicts }) in objects.iter().zip(&checked) {
            let is_invalid = diagnostics.iter().any(Diagnostic::is_error);
            writeln!(out, "{}: {}", printable(&object.name), if is_invalid { "invalid" } else { "no fault found" })?;
            for Judgement { stage, entry_point, verdict, notes, .. } in verdicts {
                writeln!(
                    out,
                    "  naga on {stage} `{}`: {}",
                    printable(entry_point),
                    format!("{verdict:?}").to_lowercase()
                )?;
                notes.iter().try_for_each(|note| writeln!(out, "    {}", printable(note)))?;
            }
        }
        Ok(())
    })?;
    outcome
}
