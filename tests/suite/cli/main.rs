//! The `spvld` binary, as scripts and people use it.

mod caps;
mod commands;
mod files;
mod messages;
mod repetition;
mod sharing;
mod threads;

use spvld_tests::{Output, TempDir, cli, data, files_in, oracle, read, run, tempdir};
use std::path::PathBuf;

/// A scratch folder to run `spvld` in.
struct Folder(TempDir);

impl Folder {
    /// Holds `main.spv` and `maths.spv`, which link.
    fn new() -> Self {
        let folder = Self(tempdir().unwrap());
        folder.copy("objects/glsl-compute-affine", &["main.spv", "maths.spv"]);
        folder
    }

    fn copy(&self, from: &str, names: &[&str]) {
        names.iter().for_each(|name| self.write(name, read(data(from).join(name))));
    }

    /// Also holds a shape of `growth.py`, as `SHAPE-0.spvasm` and so on.
    fn with_shape(shape: &str, size: usize) -> Self {
        let (folder, size) = (Self::new(), format!("--size={size}"));
        run(oracle::script("growth.py").args(["spvld", shape, &size, "--write"]).arg(folder.path("")), b"").exits(0);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        read(self.path(name))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        files_in(self.path(folder)).iter().map(|path| path.file_name().unwrap().display().to_string()).collect()
    }

    /// Runs a line of bash, in which `spvld` is the binary under test.
    fn sh(&self, line: &str) -> Output {
        let path = format!("{}:{}", cli::binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(self.0.path()).env("PATH", path).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        run(bash.args(["-o", "pipefail", "-c", line]), b"")
    }

    fn linked(&self) -> Vec<u8> {
        self.sh("spvld link main.spv maths.spv -o -").exits(0).stdout
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
