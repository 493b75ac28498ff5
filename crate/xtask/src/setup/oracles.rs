//! What tests and benchmarks compare spvld with.

use super::{Tools, home, install_by_hand, succeeds, version};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use xshell::cmd;

/// Older validators lack rules that the tests rely on, and older assemblers lack syntax.
const SPIRV_TOOLS: [u32; 2] = [2026, 4];

const ZIG: &str = "0.17.1";

impl Tools {
    /// Everything that the Rust tests run.
    pub fn oracles(&self) -> Result<()> {
        self.spirv_tools()?;
        self.python()?;
        self.lavapipe()?;
        self.glslang()?;
        // Only the tests over Khronos's corpus use it, and conda-forge has no build of it.
        let is_needed = self.sh.path_exists("../shared/corpus");
        let line = "sudo apt-get install spirv-cross";
        ensure!(!is_needed || self.find("spirv-cross").is_some(), install_by_hand("SPIRV-Cross", line));
        Ok(())
    }

    pub fn spirv_tools(&self) -> Result<()> {
        let is_current = |tool| version(cmd!(self.sh, "spirv-{tool} --version"))[..] >= SPIRV_TOOLS[..];
        if !["val", "as", "dis", "link"].into_iter().all(is_current) {
            let spec = format!("spirv-tools>={}.{}", SPIRV_TOOLS[0], SPIRV_TOOLS[1]);
            let line = format!("conda install -c conda-forge '{spec}'");
            self.conda("conda", &[&spec]).context(install_by_hand("A current SPIRV-Tools", &line))?;
        }
        Ok(())
    }

    /// Its listings are one of the input forms.
    fn glslang(&self) -> Result<()> {
        if self.find("glslang").is_none() {
            let line = "conda install -c conda-forge glslang";
            self.conda("conda", &["glslang"]).context(install_by_hand("glslang", line))?;
        }
        Ok(())
    }

    /// For the scripts in `tests/tools`.
    pub fn python(&self) -> Result<()> {
        if version(cmd!(self.sh, "python3 --version")) < vec![3, 10] {
            let line = "sudo apt-get install python3";
            self.conda("conda", &["python=3.13"]).context(install_by_hand("Python 3.10 or newer", line))?;
        }
        Ok(())
    }

    /// It counts instructions for `growth.py`.
    pub fn valgrind(&self) -> Result<()> {
        if self.find("valgrind").is_none() {
            self.conda("conda", &["valgrind"]).context(install_by_hand("Valgrind", "sudo apt-get install valgrind"))?;
        }
        Ok(())
    }

    /// The driver, with the loader and the headers that `run_compute.c` is built against.
    fn lavapipe(&self) -> Result<()> {
        let is_lavapipe = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().contains("lvp"));
        let drivers = self.sh.read_dir("/usr/share/vulkan/icd.d").unwrap_or_default();
        let compiles = || succeeds(cmd!(self.sh, "cc tests/tools/run_compute.c -lvulkan -o /dev/null"));
        if !(drivers.iter().any(|path| is_lavapipe(path)) && compiles()) {
            let line = "sudo apt-get install mesa-vulkan-drivers libvulkan-dev";
            let packages = ["mesa-lavapipe", "libvulkan-loader", "libvulkan-headers"];
            self.conda("conda", &packages).context(install_by_hand("Lavapipe", line))?;
        }
        Ok(())
    }

    /// Sets `CHROMIUM` for Playwright: to the user's choice, a browser on `PATH`, or Playwright's own download.
    pub fn chromium(&self) -> Result<()> {
        let sh = &self.sh;
        let on_path = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(|name| self.find(name));
        let download = || -> Result<_> {
            let _folder = sh.push_env("PLAYWRIGHT_BROWSERS_PATH", home().join("browsers"));
            cmd!(sh, "npx playwright install --no-shell chromium").run()?;
            let script = "require('@playwright/test').chromium.executablePath()";
            Ok(cmd!(sh, "node --print {script}").read()?.into())
        };
        let found = sh.var_os("CHROMIUM").map(Into::into).or_else(on_path).map_or_else(download, Ok);
        let by_hand = || install_by_hand("Chromium", "sudo apt-get install chromium");
        let browser = found.with_context(by_hand)?;
        // A downloaded browser may lack system libraries.
        cmd!(sh, "{browser} --version").quiet().ignore_stdout().run().with_context(by_hand)?;
        sh.set_var("CHROMIUM", browser);
        Ok(())
    }

    /// Sets `FIREFOX`: to the user's choice, or a browser on `PATH`.
    pub fn firefox(&self) -> Result<()> {
        let on_path = || ["firefox-esr", "firefox"].into_iter().find_map(|name| self.find(name));
        let found = self.sh.var_os("FIREFOX").map(Into::into).or_else(on_path);
        self.sh.set_var("FIREFOX", found.context(install_by_hand("Firefox", "sudo apt-get install firefox-esr"))?);
        Ok(())
    }

    /// Zig's makers publish it on PyPI; conda-forge's is too old to link SPIR-V.
    pub fn zig(&self) -> Result<()> {
        let sh = &self.sh;
        if version(cmd!(sh, "zig version")) < super::first_version(ZIG) {
            let by_hand = || install_by_hand("Zig", &format!("pip install --target target/tools/pypi ziglang=={ZIG}"));
            if !succeeds(cmd!(sh, "python3 -m pip --version")) {
                self.conda("conda", &["python=3.13", "pip"]).with_context(by_hand)?;
            }
            let folder = home().join("pypi");
            cmd!(sh, "python3 -m pip install --upgrade --target {folder} ziglang=={ZIG}")
                .run()
                .with_context(by_hand)?;
        }
        Ok(())
    }
}
