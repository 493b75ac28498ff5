//! `spvld link`.

use super::check::LayoutFlags;
use crate::failure::Outcome;
use crate::link_flags::LinkFlags;
use crate::output::{self, Staged};
use crate::{inputs, progress, render, same_file};
use spvld_inspect::{Inspection, Report};
use spvld_link::{Linker, Loaded};
use spvld_spv::{Diagnostic, output::Form};
use spvld_verdict::{Rules, Verdict};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld link main.spv lighting.spv -o shader.spv
  spvld link --create-library noise.spv shapes.spv -o library.spv
  spvld link --import square main.spv maths.spv -o shader.spv
  spvld link --rename-entry b.spv:main=blur a.spv b.spv --emit c -o shaders.h

The command lines of spirv-link work unchanged.")]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// [default: out.spv, out.spvasm or out.h]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form of the output: spv, spvasm or c
    #[arg(long, value_name = "FORM", default_value = "spv")]
    emit: Form,
    /// Run the structural checks on the result, and write nothing if it fails them
    #[arg(long)]
    check: bool,
    /// Also write what `inspect --json` gives for this link
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    flags: LinkFlags,
    #[command(flatten)]
    layout: LayoutFlags,
}

pub fn run(args: &Args) -> Outcome {
    let path = args.output.clone().unwrap_or_else(|| format!("out.{}", args.emit.extension()).into());
    if args.emit == Form::Binary {
        output::refuse_terminal(&path)?;
    }
    if let Some(map) = &args.map {
        same_file::refuse("--map", map, &path, &args.inputs)?;
    }
    let inputs = progress::during("Reading", || inputs::load(&args.inputs, Loaded::new))?;
    let options = args.flags.options(&inputs.flags)?;
    // Ending the process frees these faster than their destructors would.
    let linker = ManuallyDrop::new(Linker::from_iter(inputs.objects));
    let outcome = progress::during("Linking", || linker.link(&options));
    let report = |diagnostics: &[Diagnostic]| render::report(diagnostics, linker.objects().map(AsRef::as_ref));
    let linked = match outcome {
        Ok(linked) => ManuallyDrop::new(linked),
        Err(error) => return report(&error.diagnostics),
    };
    report(linked.warnings())?;
    if args.check {
        let rules = Rules::of_result(&options, args.layout.choice());
        report(&progress::during("Checking", || Verdict::on_result(&linked.to_traced(), rules).faults()))?;
    }
    let known_size = if args.emit == Form::Binary { linked.byte_len() } else { 0 };
    let module = Staged::of_size(&path, known_size, |out| match args.emit {
        Form::Binary => linked.write_to(out),
        form => out.write_all(&form.write(&linked.to_object(""), &path.to_string_lossy())),
    })?;
    if let Some(path) = &args.map {
        let inspection = || Inspection::new(Linker::clone(&linker), options, Ok(ManuallyDrop::into_inner(linked)));
        let map = progress::during("Mapping", || Report::of_link(&inspection()));
        Staged::new(path, output::json(&map))?.commit()?;
    }
    module.commit()
}
