//! Runs the `spvld` binary.

use crate::{Output, root, run};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The binary of this checkout, built on first use: Cargo builds only a package's own binaries for its tests.
pub fn binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| {
        let mut build = Command::new(env!("CARGO"));
        build.current_dir(root()).args(["build", "--package=spvld", "--message-format=json-render-diagnostics"]);
        let messages = run(&mut build, b"").exits(0).text();
        let executable =
            |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
        messages.lines().rev().find_map(executable).expect("the package has a binary")
    })
}

/// `spvld`, to be run in `tests/data`.
pub fn command() -> Command {
    let mut command = Command::new(binary());
    command.current_dir(crate::data("")).env_remove("CLICOLOR_FORCE");
    command
}

/// Runs `spvld` in `tests/data`, with nothing on standard input.
pub fn spvld(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
    run(command().args(args), b"")
}
