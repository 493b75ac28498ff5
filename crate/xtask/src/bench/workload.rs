//! Seeded link workloads, generated once and kept under `target/bench`.

use crate::Tools;
use anyhow::Result;
use std::path::PathBuf;
use xshell::cmd;

pub const SHAPES: [&str; 5] = ["tiny", "fragments", "libraries", "types", "lines"];

pub struct Workload {
    /// Holds a folder for each shape of this seed and scale.
    pub parent: PathBuf,
    pub folder: PathBuf,
    /// File names, in link order.
    pub objects: Vec<PathBuf>,
    pub mb: f64,
}

impl Workload {
    pub fn get(tools: &Tools, shape: &str, seed: u32, scale: f64) -> Result<Self> {
        let sh = &tools.sh;
        let parent = crate::root().join(format!("target/bench/seed-{seed}-scale-{scale}"));
        let folder = parent.join(shape);
        if !folder.exists() {
            // Generated aside, so that an interrupted run leaves no half workload.
            let scratch = tempfile::tempdir_in(sh.create_dir(&parent)?)?;
            let (out, seed, scale) = (scratch.path(), seed.to_string(), scale.to_string());
            cmd!(sh, "python3 tests/tools/workloads.py {out} {shape} --seed {seed} --scale {scale}").run()?;
            std::fs::rename(out.join(shape), &folder)?;
        }
        let mut paths = sh.read_dir(&folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "spv"));
        let bytes = paths.iter().map(|path| Ok(path.metadata()?.len())).sum::<Result<u64>>()?;
        let objects = paths.iter().filter_map(|path| path.file_name().map(PathBuf::from)).collect();
        Ok(Self { parent, folder, objects, mb: bytes as f64 / 1e6 })
    }
}
