//! What building the page takes: the wasm target, wasm-pack, wasm-bindgen and the npm packages.

use super::{Tools, first_version, install_by_hand, succeeds, version};
use crate::root;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::Path;
use xshell::cmd;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// For machines where rustup cannot add the target. A compiler takes only its own build of the standard library.
const CONDA_RUST: [&str; 2] = [
    concat!("rust=", env!("CARGO_PKG_RUST_VERSION")),
    concat!("rust-std-wasm32-unknown-unknown=", env!("CARGO_PKG_RUST_VERSION")),
];

impl Tools {
    /// Returns the `PATH` that wasm-pack is to run with.
    pub fn wasm_toolchain(&self) -> Result<OsString> {
        let sh = &self.sh;
        self.npm_packages()?;

        if version(cmd!(sh, "wasm-pack --version")) < vec![0, 15] {
            // The lock file of 0.15.2 names a release of webpki-roots that cannot be had.
            self.cargo_install(&["wasm-pack@0.15.1"])?;
        }
        // The tool reads a format that changes with every release of the crate.
        let locked = cmd!(sh, "cargo pkgid wasm-bindgen").read()?;
        let locked = locked.rsplit('@').next().unwrap_or_default();
        if version(cmd!(sh, "wasm-bindgen --version")) != first_version(locked) {
            self.cargo_install(&[
                &format!("wasm-bindgen-cli@{locked}"),
                "--bin=wasm-bindgen",
                "--no-default-features",
            ])?;
        }

        let mut folders = vec![root().join("node_modules/.bin")];
        let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
        if !Path::new(&libraries).is_dir() && cmd!(sh, "rustup target add {WASM_TARGET}").run().is_err() {
            let line = format!("rustup target add {WASM_TARGET}");
            folders
                .push(self.conda("rust", &CONDA_RUST).context(install_by_hand("The wasm target", &line))?.join("bin"));
        }
        folders.extend(std::env::split_paths(&sh.var("PATH")?));
        Ok(std::env::join_paths(folders)?)
    }

    pub fn linters(&self) -> Result<()> {
        for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
            if !succeeds(cmd!(self.sh, "cargo {subcommand} --version")) {
                let add = cmd!(self.sh, "rustup component add {component}");
                add.run().with_context(|| install_by_hand(component, &add.to_string()))?;
            }
        }
        Ok(())
    }

    pub fn npm_packages(&self) -> Result<()> {
        const STAMP: &str = "node_modules/.installed-lock.json";
        let sh = &self.sh;
        ensure!(version(cmd!(sh, "node --version")) >= vec![26], "the page needs Node.js 26 or newer on PATH");
        let lock = sh.read_file("package-lock.json")?;
        if sh.read_file(STAMP).ok().as_ref() != Some(&lock) {
            cmd!(sh, "npm ci --no-audit --no-fund").run().context(install_by_hand("An npm package", "npm ci"))?;
            sh.write_file(STAMP, lock)?;
        }
        Ok(())
    }
}
