//! Runs compute modules on Mesa's software Vulkan driver, through `tests/tools/run_compute.c`.

use crate::{Set, oracle, read, root, run};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// Dispatches one workgroup of `main` and returns the `count` uints at set 0, binding 0, which start as 0, 1, 2...
///
/// `constants` are pairs of a SpecId and its value.
pub fn run_compute(module: &[u8], count: usize, constants: &[(u32, u32)]) -> Vec<u32> {
    let mut command = Command::new(runner());
    command.args(["/dev/stdin", &count.to_string(), "1"]);
    command.args(constants.iter().map(|(id, value)| format!("{id}={value}")));
    select_driver(&mut command);
    numbers(&run(&mut command, module).exits(0).text())
}

/// A script in `tests/tools` that runs `run_compute` itself.
pub fn script(name: &str) -> Command {
    let mut command = oracle::script(name);
    select_driver(command.env("PATH", oracle::search_path(runner().parent())));
    command
}

fn select_driver(command: &mut Command) {
    // Never a real GPU, whose driver would make the results depend on the machine.
    command.env("VK_LOADER_DRIVERS_SELECT", "*lvp*").env("MESA_SHADER_CACHE_DISABLE", "true");
    let installed = oracle::prefix().join("share/vulkan/icd.d");
    if installed.is_dir() {
        command.env("VK_DRIVER_FILES", installed);
    }
}

/// One line of a set's `expected.txt`.
#[derive(Debug)]
pub struct Expected {
    pub constants: Vec<(u32, u32)>,
    pub buffer: Vec<u32>,
}

/// Empty for a set that does not run.
pub fn expected(set: &Set) -> Vec<Expected> {
    let path = set.folder().join("expected.txt");
    let text = if path.exists() { String::from_utf8(read(path)).unwrap() } else { String::new() };
    let parse = |line: &str| {
        let (constants, buffer) = line.split_once(':').unwrap();
        let pairs = constants.split(' ').filter_map(|pair| pair.split_once('='));
        let constants = pairs.map(|(id, value)| (id.parse().unwrap(), value.parse().unwrap())).collect();
        Expected { constants, buffer: numbers(buffer) }
    };
    text.lines().filter(|line| !line.starts_with('#')).map(parse).collect()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

fn runner() -> &'static Path {
    static RUNNER: OnceLock<PathBuf> = OnceLock::new();
    RUNNER.get_or_init(|| {
        let (prefix, target) = (oracle::prefix(), root().join("target"));
        std::fs::create_dir_all(&target).unwrap();
        // Built aside and renamed, since another test process may be running the old one.
        let scratch = tempfile::tempdir_in(&target).unwrap();
        let (built, runner) = (scratch.path().join("run_compute"), target.join("run_compute"));
        let mut cc = Command::new("cc");
        cc.arg(root().join("tests/tools/run_compute.c")).arg("-o").arg(&built);
        cc.arg("-I").arg(prefix.join("include")).arg("-L").arg(prefix.join("lib"));
        cc.args(["-lvulkan", "-Xlinker", "-rpath", "-Xlinker"]).arg(prefix.join("lib"));
        if let Err(why) = run(&mut cc, b"").result() {
            panic!("{why}\n`cargo xtask setup` installs Vulkan's headers, its loader and lavapipe");
        }
        std::fs::rename(built, &runner).unwrap();
        runner
    })
}
