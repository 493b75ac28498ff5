//! Everything that a change must pass.

use crate::setup::CONDA_INSTALLER;
use crate::{Tools, site};
use anyhow::Result;
use clap::ValueEnum;
use xshell::cmd;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Stage {
    /// rustfmt, clippy, the JavaScript linter and tsc
    Lint,
    /// cargo test
    Rust,
    /// Instruction counts and peak memory on extreme inputs
    Growth,
    /// Playwright, on the built site
    Browser,
}

pub fn run(tools: &Tools, stages: &[Stage]) -> Result<()> {
    let runs = |stage| stages.is_empty() || stages.contains(&stage);
    let sh = &tools.sh;

    // A tool that cannot be had should stop the run before its long part.
    if runs(Stage::Rust) || runs(Stage::Browser) {
        tools.oracles()?;
    }
    if runs(Stage::Growth) {
        tools.python()?;
        tools.valgrind()?;
    }
    if runs(Stage::Browser) {
        tools.npm_packages()?;
        tools.chromium()?;
    }

    // The type check reads the declarations that wasm-pack writes.
    if runs(Stage::Lint) || runs(Stage::Browser) {
        site::build(tools, false)?;
    }
    if runs(Stage::Lint) {
        lint(tools)?;
    }
    if runs(Stage::Rust) {
        // The tests that read files in ../shared are the ignored ones.
        let with_shared = sh.path_exists("../shared/corpus").then_some("--include-ignored");
        cmd!(sh, "cargo test --locked --workspace --no-fail-fast -- {with_shared...}").run()?;
    }
    if runs(Stage::Growth) {
        cmd!(sh, "cargo build --locked --workspace --example counted").run()?;
        let spvld = build_cli(tools, "dev")?;
        cmd!(sh, "python3 -B tests/tools/growth.py {spvld} --quick").run()?;
    }
    if runs(Stage::Browser) {
        sh.set_var("SPVLD", build_cli(tools, "dev")?);
        cmd!(sh, "npm test").run()?;
    }
    Ok(())
}

fn lint(tools: &Tools) -> Result<()> {
    let sh = &tools.sh;
    tools.linters()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo fmt --manifest-path {CONDA_INSTALLER}/Cargo.toml --check").run()?;
    cmd!(sh, "cargo fmt --manifest-path tests/fuzz/Cargo.toml --check").run()?;
    cmd!(sh, "npm run lint").run()?;
    cmd!(sh, "npm run typecheck").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(sh, "cargo clippy --manifest-path tests/fuzz/Cargo.toml --no-default-features --all-targets -- -D warnings")
        .run()?;
    Ok(tools.conda_installer("clippy").args(["--", "-D", "warnings"]).run()?)
}

/// Builds `spvld` and returns where Cargo put it.
pub fn build_cli(tools: &Tools, profile: &str) -> Result<String> {
    let build = cmd!(tools.sh, "cargo build --package spvld --profile {profile}");
    let messages = build.arg("--message-format=json-render-diagnostics").read()?;
    let executable = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().rev().find_map(executable).ok_or_else(|| anyhow::anyhow!("Cargo built no binary"))
}
