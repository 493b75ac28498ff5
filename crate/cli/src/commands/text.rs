//! `spvld as` and `spvld dis`.

use crate::failure::{Failure, Outcome};
use crate::output::{self, Staged};
use crate::{colours, inputs, progress, render};
use spvld_spv::{Diagnostic, Severity, TargetEnv, codes, dis, printable};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  spvld as shader.spvasm -o shader.spv\n  spvld as pasted-from-a-bug-report.txt -o shader.spv"
)]
pub struct AsArgs {
    input: PathBuf,
    #[arg(short, long, value_name = "FILE", default_value = "out.spv")]
    output: PathBuf,
    /// Give text with no `; Version:` line the newest version that ENV takes
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
}

pub fn assemble(args: &AsArgs) -> Outcome {
    output::refuse_terminal(&args.output)?;
    let mut objects = progress::during("Assembling", || inputs::objects(std::slice::from_ref(&args.input)))?;
    let mut diagnostics = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let mut found = object.diagnostics(index);
        // As with spirv-as, sound text may spell out a broken module: that is how test inputs are made.
        if object.source.is_some() && !object.problems.iter().any(Diagnostic::is_error) {
            let harmless = found.iter_mut().filter(|fault| fault.code != codes::DUPLICATE_ID);
            harmless.for_each(|fault| fault.severity = Severity::Warning);
        }
        diagnostics.extend(found);
    }
    render::report(&diagnostics, &objects)?;
    if objects.len() != 1 {
        let (name, count) = (args.input.display(), objects.len());
        return Err(Failure::Input(format!(
            "{name} holds {count} modules, and `as` writes one; `spvld link` joins them"
        )));
    }
    let object = objects.remove(0);
    let mut words = object.module.into_words();
    if let Some(env) = args.target_env.filter(|_| object.version_is_open) {
        words[1] = env.version.to_word();
    }
    output::write(&args.output, bytemuck::cast_slice(&words))
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  spvld dis shader.spv\n  spvld dis --raw-id shader.spv -o shader.spvasm")]
pub struct DisArgs {
    #[arg(default_value = "-")]
    input: PathBuf,
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Show IDs as numbers, so that the text assembles to the very same words
    #[arg(long)]
    raw_id: bool,
    /// Leave out the comments that give the header
    #[arg(long)]
    no_header: bool,
    /// Start every line in the first column
    #[arg(long)]
    no_indent: bool,
    /// End each line with its byte offset
    #[arg(long)]
    offsets: bool,
}

pub fn disassemble(args: &DisArgs) -> Outcome {
    let &DisArgs { raw_id: raw_ids, no_header, no_indent, offsets, .. } = args;
    let objects = progress::during("Reading", || inputs::objects(std::slice::from_ref(&args.input)))?;
    let diagnostics: Vec<_> =
        objects.iter().enumerate().flat_map(|(index, object)| object.diagnostics(index)).collect();
    // A damaged binary is shown as far as it goes, but only on standard output: a failure replaces no file.
    if args.output.as_os_str() != "-" && diagnostics.iter().any(Diagnostic::is_error) {
        let failure = render::report(&diagnostics, &objects);
        if objects.iter().any(|object| object.source.is_none() && object.module.instruction_count() > 0) {
            render::note("without -o, `dis` shows what can be read of it");
        }
        return failure;
    }
    let staged = Staged::new(&args.output, |out| {
        for object in objects.iter().filter(|object| !object.problems.iter().any(Diagnostic::is_error)) {
            if objects.len() > 1 {
                writeln!(out, "; {}", printable(&object.name))?;
            }
            let options = dis::Options { raw_ids, no_header, no_indent, offsets };
            if args.output.as_os_str() == "-" && colours::are_wanted_on_stdout() {
                colours::write(&dis::disassemble(object, options), out)?;
            } else {
                dis::write(object, options, out)?;
            }
        }
        Ok(())
    })?;
    render::report(&diagnostics, &objects)?;
    staged.commit()
}
