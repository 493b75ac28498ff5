//! Builds and serves the page.

use crate::Tools;
use anyhow::Result;
use clap::ValueEnum;
use xshell::cmd;

#[derive(Clone, Copy, ValueEnum)]
pub enum WasmModule {
    /// The linker and the views
    Core,
    /// The checks and naga, which the page loads after its first result
    Check,
    /// Links, repro zips and bug reports
    Share,
    /// C++ names, for links that have them
    Demangle,
}

pub fn build_wasm(tools: &Tools, modules: &[WasmModule], dev: bool) -> Result<()> {
    let path = tools.wasm_toolchain()?;
    let profile = if dev { "--dev" } else { "--profile=wasm" };
    for module in if modules.is_empty() { WasmModule::value_variants() } else { modules } {
        let (source, folder, name) = match module {
            WasmModule::Core => ("crate/wasm", "core", "spvld"),
            WasmModule::Check => ("crate/wasm-check", "check", "spvld_check"),
            WasmModule::Share => ("crate/wasm-share", "share", "spvld_share"),
            WasmModule::Demangle => ("crate/wasm-demangle", "demangle", "spvld_demangle"),
        };
        let out = crate::root().join("web/pkg").join(folder);
        let build =
            cmd!(tools.sh, "wasm-pack --log-level warn build {source} {profile} --target web --mode no-install");
        build.arg("--out-dir").arg(out).args(["--out-name", name]).env("PATH", &path).run()?;
    }
    Ok(())
}

pub fn build(tools: &Tools, dev: bool) -> Result<()> {
    build_wasm(tools, &[], dev)?;
    Ok(cmd!(tools.sh, "npm run build").run()?)
}

pub fn serve(tools: &Tools, port: u16, dev: bool) -> Result<()> {
    let script = if dev {
        build_wasm(tools, &[], dev)?;
        "dev"
    } else {
        build(tools, dev)?;
        "preview"
    };
    let port = port.to_string();
    Ok(cmd!(tools.sh, "npm run {script} -- --host 127.0.0.1 --port {port}").run()?)
}
