//! The `spvld` command. It reads files, calls the other crates, and writes what they return.

mod colours;
mod commands;
mod failure;
mod inputs;
mod interrupt;
mod link_flags;
mod output;
mod progress;
mod render;
mod same_file;

use clap::{CommandFactory, Parser};
use commands::{check, inspect, link, share, shrink, text};
use failure::Outcome;
use std::process::ExitCode;

/// Reading many small objects is many small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  spvld link main.spv lighting.spv -o shader.spv
  spvld check --target-env vulkan1.3 shader.spv
  spvld inspect main.spv lighting.spv
  spvld dis shader.spv | less

An input may be a binary, assembly, a zip, a C array or a hex dump. `-` is standard input or output.
Exit status: 0 success, 1 the input is at fault, 2 the call is.";

/// A SPIR-V linker that explains itself
#[derive(Parser)]
#[command(name = "spvld", version, propagate_version = true, after_help = EXAMPLES, max_term_width = 110)]
enum Command {
    /// Link objects into one module
    Link(link::Args),
    /// Assemble text, keeping its numeric IDs and its `; Version:` line
    As(text::AsArgs),
    /// Disassemble a module
    Dis(text::DisArgs),
    /// Check a module's structure, and ask naga about each entry point
    Check(check::Args),
    /// Show the layout, IDs, symbols and interface of a module or of a link
    Inspect(inspect::Args),
    /// Print a link to the page that holds the inputs and options
    Share(share::ShareArgs),
    /// Write the inputs of a link or a repro zip into a folder
    Open(share::OpenArgs),
    /// Find the smallest inputs that give the same diagnostic
    Shrink(shrink::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  spvld completions bash > ~/.local/share/bash-completion/completions/spvld")]
    Completions { shell: clap_complete::Shell },
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Link(args) => link::run(&args),
        Command::As(args) => text::assemble(&args),
        Command::Dis(args) => text::disassemble(&args),
        Command::Check(args) => check::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Share(args) => share::share(&args),
        Command::Open(args) => share::open(&args),
        Command::Shrink(args) => shrink::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "spvld", &mut script);
            output::print(|out| out.write_all(&script))
        }
    }
}

/// A panic in naga is part of the verdict, and needs no message of its own.
fn silence_naga() {
    let others = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(spvld_verdict::NAGA_THREAD) {
            others(panic);
        }
    }));
}

fn main() -> ExitCode {
    silence_naga();
    interrupt::survive_file_size_limit();
    run(Command::parse()).map_or_else(failure::Failure::exit, |()| ExitCode::SUCCESS)
}
