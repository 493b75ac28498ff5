//! The outside tools whose word the tests take.

use crate::{root, run};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where `cargo xtask setup` installs the oracles that the machine lacks.
pub(crate) fn prefix() -> PathBuf {
    root().join("target/tools/conda")
}

/// A program, such as `spirv-cross`: the one that `cargo xtask setup` installed, or else the one on `PATH`.
pub fn tool(name: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(name);
    command.env("PATH", search_path(None));
    command
}

pub(crate) fn search_path(first: Option<&Path>) -> OsString {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let ours = first.map(Path::to_owned).into_iter().chain([prefix().join("bin")]);
    std::env::join_paths(ours.chain(std::env::split_paths(&inherited))).unwrap()
}

/// A Python script in `tests/tools`, such as `mutate.py`.
pub fn script(name: &str) -> Command {
    let mut command = tool("python3");
    command.arg("-B").arg(root().join("tests/tools").join(name));
    command
}

/// `spirv-val`'s verdict for an environment such as `vulkan1.2` or `spv1.6`.
pub fn validate(module: &[u8], env: &str) -> Result<(), String> {
    validate_with(module, &["--target-env", env])
}

pub fn validate_with(module: &[u8], flags: &[&str]) -> Result<(), String> {
    run(tool("spirv-val").args(flags).arg("-"), module).result().map(drop)
}

#[track_caller]
pub fn assert_valid(module: &[u8], env: &str) {
    if let Err(why) = validate(module, env) {
        panic!("spirv-val --target-env {env}: {why}");
    }
}

/// `spirv-as`.
pub fn assemble(text: impl AsRef<[u8]>, flags: &[&str]) -> Result<Vec<u8>, String> {
    run(tool("spirv-as").args(flags).args(["-", "-o", "-"]), text.as_ref()).result()
}

/// `spirv-dis`.
pub fn disassemble(module: &[u8], flags: &[&str]) -> Result<String, String> {
    let text = run(tool("spirv-dis").args(flags).arg("-"), module).result()?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Writes one shape of `workloads.py` under `folder`, and lists its binaries in link order.
pub fn workload(folder: &Path, shape: &str, seed: u32, scale: f64) -> Vec<PathBuf> {
    let flags = [format!("--seed={seed}"), format!("--scale={scale}")];
    run(script("workloads.py").arg(folder).arg(shape).args(flags), b"").exits(0);
    let is_binary = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "spv");
    crate::files_in(folder.join(shape)).into_iter().filter(is_binary).collect()
}
