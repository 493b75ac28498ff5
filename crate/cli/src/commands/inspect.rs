//! `spvld inspect`.

use crate::failure::Outcome;
use crate::link_flags::LinkFlags;
use crate::{inputs, output, progress, render};
use spvld_inspect::{Inspection, Report};
use spvld_link::{Linker, Loaded, Object, Options};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld inspect shader.spv
  spvld inspect --json main.spv lighting.spv

One module is shown as it is. Several, or one with a link option, are linked first.")]
pub struct Args {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print everything as JSON; the text cuts long lists short
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: LinkFlags,
}

pub fn run(args: &Args) -> Outcome {
    let inputs = progress::during("Reading", || inputs::load(&args.inputs, Loaded::new))?;
    let options = args.flags.options(&inputs.flags)?;
    let linker = Linker::from_iter(inputs.objects);
    let objects: Vec<_> = linker.objects().cloned().collect();
    let (report, diagnostics) = progress::during("Inspecting", || match &objects[..] {
        [alone] if options == Options::default() => (Report::of_module(Object::clone(alone)), alone.diagnostics(0)),
        _ => {
            let outcome = linker.link(&options);
            let inspection = Inspection::new(linker, options, outcome);
            (Report::of_link(&inspection), inspection.diagnostics().to_vec())
        }
    });
    if args.json {
        output::print(output::json(&report))?;
    } else {
        output::print(|out| write!(out, "{report}"))?;
    }
    render::report(&diagnostics, objects.iter().map(AsRef::as_ref))
}
