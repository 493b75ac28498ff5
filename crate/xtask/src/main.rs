//! `cargo xtask`: every chore of the project. Each task installs what it lacks, under `target/tools`.

mod bench;
mod grammar;
mod install;
mod setup;
mod site;
mod test;

use anyhow::Result;
use clap::Parser;
use setup::Tools;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Builds, serves, tests and benchmarks spvld. Missing tools are installed under target/tools.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the page and serve it on loopback
    Serve {
        #[arg(long, default_value_t = 4173)]
        port: u16,
        /// Build the wasm unoptimised, and reload the page when its sources change
        #[arg(long)]
        dev: bool,
    },
    /// Write the static site to web/dist
    Build {
        /// Build the wasm unoptimised, which is quicker
        #[arg(long)]
        dev: bool,
    },
    /// Build only the wasm modules, into web/pkg
    Wasm {
        /// Build them unoptimised, which is quicker
        #[arg(long)]
        dev: bool,
        /// Default: all
        modules: Vec<site::WasmModule>,
    },
    /// Run the linters, the type check, the Rust tests, the growth test and the browser tests
    Test {
        /// Default: all
        stages: Vec<test::Stage>,
    },
    /// Install spvld in each supported way outside the checkout, and run a link with each
    TestInstall {
        /// Default: all
        checks: Vec<install::Check>,
    },
    /// Time spvld beside spirv-link, Zig and SPIRV-Tools, and print Markdown tables
    Bench(bench::Settings),
    /// Install the tests' oracles, so that plain `cargo test` finds them
    Setup,
    /// Regenerate the grammar tables
    Grammar {
        /// A folder with the JSON grammars and spir-v.xml of SPIRV-Headers
        #[arg(default_value = grammar::SOURCE)]
        source: PathBuf,
    },
}

/// The top of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in crate/xtask")
}

fn run(task: Task) -> Result<()> {
    let tools = &Tools::new()?;
    match task {
        Task::Serve { port, dev } => site::serve(tools, port, dev),
        Task::Build { dev } => site::build(tools, dev),
        Task::Wasm { dev, modules } => site::build_wasm(tools, &modules, dev),
        Task::Test { stages } => test::run(tools, &stages),
        Task::TestInstall { checks } => install::run(tools, &checks),
        Task::Bench(settings) => bench::run(tools, &settings),
        Task::Setup => tools.oracles(),
        Task::Grammar { source } => {
            Ok(tools.sh.write_file(grammar::TABLES, grammar::generate(&root().join(source))?)?)
        }
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Causes first, so that the line to run comes last.
            error.chain().rev().for_each(|cause| eprintln!("error: {cause}"));
            ExitCode::FAILURE
        }
    }
}
