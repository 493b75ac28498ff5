//! Finds the tools that the tasks run, and installs those that are missing. Nothing here needs root.

mod oracles;
mod toolchain;

use crate::root;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

/// The installer for conda-forge packages, which has a workspace of its own.
pub const CONDA_INSTALLER: &str = "crate/xtask/conda";

/// Where tools are installed, from the top of the checkout.
const HOME: &str = "target/tools";

pub struct Tools {
    /// At the top of the checkout, with the installed tools first on its `PATH`.
    pub sh: Shell,
}

impl Tools {
    pub fn new() -> Result<Self> {
        let tools = Self { sh: Shell::new()? };
        tools.sh.change_dir(root());
        for folder in ["conda/bin", "bin", "pypi/ziglang"] {
            tools.add_to_path(&home().join(folder))?;
        }
        Ok(tools)
    }

    fn add_to_path(&self, folder: &Path) -> Result<()> {
        let path = self.sh.var_os("PATH").unwrap_or_default();
        let folders = [folder.to_owned()].into_iter().chain(std::env::split_paths(&path));
        self.sh.set_var("PATH", std::env::join_paths(folders)?);
        Ok(())
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.sh.var_os("PATH"), root()).ok()
    }

    /// Adds conda-forge packages to the environment `name`, and returns its folder.
    fn conda(&self, name: &str, wanted: &[&str]) -> Result<PathBuf> {
        let prefix = home().join(name);
        let list = prefix.join("requested.txt");
        let before = self.sh.read_file(&list).unwrap_or_default();
        // The installer removes whatever it is not asked for.
        let mut specs: Vec<_> = before.lines().collect();
        specs.extend(wanted.iter().filter(|&&spec| !before.lines().any(|known| known == spec)));
        if specs.len() > before.lines().count() {
            eprintln!("Installing {} from conda-forge (the first time, this takes minutes)", wanted.join(", "));
            let specs = &specs;
            self.conda_installer("run").arg("--").arg(&prefix).args(specs).run()?;
            self.sh.write_file(&list, specs.join("\n"))?;
        }
        Ok(prefix)
    }

    /// A Cargo subcommand on the installer.
    pub fn conda_installer(&self, subcommand: &str) -> Cmd<'_> {
        let manifest = format!("{CONDA_INSTALLER}/Cargo.toml");
        cmd!(self.sh, "cargo {subcommand} --locked --manifest-path {manifest} --target-dir {HOME}/build")
    }

    /// Builds a tool from crates.io. Unoptimised, since building takes far longer than running.
    fn cargo_install(&self, package: &[&str]) -> Result<()> {
        let install = cmd!(self.sh, "cargo install --locked --debug --root {HOME} {package...}");
        let done = install.env("CARGO_PROFILE_DEV_DEBUG", "false").run();
        done.with_context(|| install_by_hand(package[0], &format!("cargo install --locked {}", package.join(" "))))
    }
}

fn home() -> PathBuf {
    root().join(HOME)
}

fn install_by_hand(what: &str, line: &str) -> String {
    format!("{what} is missing, and could not be installed. Run this, then try again:\n\n    {line}")
}

fn succeeds(command: Cmd) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}

/// The first dotted number that `command` prints, such as `[2026, 4]`. Empty if it does not run.
fn version(command: Cmd) -> Vec<u32> {
    first_version(&command.ignore_stderr().read().unwrap_or_default())
}

fn first_version(text: &str) -> Vec<u32> {
    let number = text.split(|c: char| !c.is_ascii_digit() && c != '.').find(|run| run.trim_matches('.').contains('.'));
    number.unwrap_or_default().split('.').filter_map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::first_version;

    #[test]
    fn versions_are_found_in_what_tools_print() {
        assert_eq!(first_version("SPIRV-Tools v2026.4 unknown hash, 2026-10-01"), [2026, 4]);
        assert_eq!(first_version("v20.20.2"), [20, 20, 2]);
        assert_eq!(first_version("Python 3.11.7"), [3, 11, 7]);
        assert!(first_version("not found.").is_empty());
    }
}
