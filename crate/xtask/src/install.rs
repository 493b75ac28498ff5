//! Installs spvld in each way that users can, outside the checkout, and has each link real objects.

use crate::{Tools, root, site};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::path::{Path, PathBuf};
use xshell::{Cmd, cmd};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Check {
    /// cargo install from the last commit, by a git URL
    Git,
    /// The crates that cargo package builds: the command, and the library as a dependency
    Crates,
    /// The npm package: its types, in Node, and through a bundler
    Npm,
    /// web/dist on a plain static server, in Chromium
    Site,
    /// The same in Firefox
    Firefox,
}

const OBJECTS: [&str; 2] =
    ["tests/data/objects/glsl-compute-affine/main.spv", "tests/data/objects/glsl-compute-affine/maths.spv"];

struct Outside<'a> {
    tools: &'a Tools,
    folder: &'a Path,
    objects: [PathBuf; 2],
    /// What the checkout's own command links them to.
    expected: Vec<u8>,
}

pub fn run(tools: &Tools, checks: &[Check]) -> Result<()> {
    let checks = if checks.is_empty() { Check::value_variants() } else { checks };
    let (spvld, objects) = (crate::test::build_cli(tools, "dev")?, OBJECTS.map(|path| root().join(path)));
    let expected = cmd!(tools.sh, "{spvld} link --check -o -").args(&objects).output()?.stdout;
    if checks.iter().any(|check| !matches!(check, Check::Git | Check::Crates)) {
        site::build(tools, false)?;
    }
    let folder = tempfile::tempdir()?;
    let outside = Outside { tools, folder: folder.path(), objects, expected };
    for check in checks {
        match check {
            Check::Git => outside.git(),
            Check::Crates => outside.crates(),
            Check::Npm => outside.npm(),
            Check::Site => tools.chromium().and_then(|()| outside.site("chromium")),
            Check::Firefox => tools.firefox().and_then(|()| outside.site("firefox")),
        }
        .with_context(|| format!("the check {check:?} failed"))?;
        println!("{check:?}: linked the same bytes as the checkout");
    }
    Ok(())
}

impl Outside<'_> {
    /// Runs a command that takes the objects and prints their link.
    fn links(&self, command: Cmd) -> Result<()> {
        let mut command = std::process::Command::from(command.args(&self.objects));
        let output = command.stderr(std::process::Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{command:?} failed");
        ensure!(output.stdout == self.expected, "{command:?} gave another module");
        Ok(())
    }

    /// Dependencies are built once for all the checks.
    fn cargo(&self, subcommand: &str) -> Cmd<'_> {
        let cargo = cmd!(self.tools.sh, "cargo {subcommand} --quiet").env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo.env("CARGO_TARGET_DIR", root().join("target/install"))
    }

    fn git(&self) -> Result<()> {
        let sh = &self.tools.sh;
        let (url, commit) = (format!("file://{}", root().display()), cmd!(sh, "git rev-parse HEAD").read()?);
        let _folder = sh.push_dir(self.folder);
        self.cargo("install")
            .args(["--locked", "--debug", "--root=git", "--git", &url, "--rev", &commit, "spvld"])
            .run()?;
        let spvld = self.folder.join("git/bin/spvld");
        self.links(cmd!(sh, "{spvld} link -o -"))
    }

    fn crates(&self) -> Result<()> {
        let sh = &self.tools.sh;
        let metadata: serde_json::Value =
            serde_json::from_str(&cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?)?;
        let published =
            metadata["packages"].as_array().into_iter().flatten().filter(|package| package["publish"].is_null());
        let names: Vec<_> = published.filter_map(|package| package["name"].as_str()).collect();
        self.cargo("package")
            .args(["--no-verify", "--allow-dirty"])
            .args(names.iter().map(|name| format!("--package={name}")))
            .run()?;

        // The unpacked crates stand in for a registry that has them.
        let _folder = sh.push_dir(self.folder);
        let (version, mut patches) = (env!("CARGO_PKG_VERSION"), "[patch.crates-io]\n".to_owned());
        for name in names {
            let archive = root().join(format!("target/install/package/{name}-{version}.crate"));
            cmd!(sh, "tar -xzmf {archive}").run()?;
            patches += &format!("{name} = {{ path = \"{name}-{version}\" }}\n");
        }
        // Paths in a configuration file count from the folder above its own.
        sh.write_file("registry/patches.toml", patches)?;
        let config = "--config=registry/patches.toml";
        self.cargo("install").args([config, "--debug", "--root=crates", &format!("--path=spvld-{version}")]).run()?;
        let spvld = self.folder.join("crates/bin/spvld");
        self.links(cmd!(sh, "{spvld} link -o -"))?;

        let manifest =
            format!("[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\nspvld-link = \"{version}\"\n");
        sh.write_file("user/Cargo.toml", manifest)?;
        sh.write_file("user/src/main.rs", sh.read_file(root().join("tests/install/library.rs"))?)?;
        self.links(self.cargo("run").args([config, "--manifest-path=user/Cargo.toml", "--"]))
    }

    fn npm(&self) -> Result<()> {
        let sh = &self.tools.sh;
        self.tools.chromium()?;
        let user = sh.create_dir(self.folder.join("npm"))?;
        for file in sh.read_dir("tests/install/npm")? {
            sh.copy_file(file, &user)?;
        }
        let archive = cmd!(sh, "npm pack --silent ./web/pkg/core --pack-destination {user}").read()?;
        let (bin, visit) = (root().join("node_modules/.bin"), root().join("tests/install/bundle.js"));
        let _folder = sh.push_dir(&user);
        cmd!(sh, "npm install --silent --offline ./{archive}").run()?;
        cmd!(sh, "{bin}/tsc --strict --module nodenext --target esnext link.ts").run()?;
        self.links(cmd!(sh, "node node.js"))?;
        cmd!(sh, "{bin}/vite build --logLevel warn --base ./").run()?;
        self.links(cmd!(sh, "node {visit} dist"))
    }

    fn site(&self, browser: &str) -> Result<()> {
        let (sh, copy) = (&self.tools.sh, self.folder.join(browser));
        cmd!(sh, "cp -R web/dist {copy}").run()?;
        self.links(cmd!(sh, "node tests/install/site.js {browser} {copy}"))
    }
}
