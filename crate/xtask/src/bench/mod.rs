//! Whole-process benchmarks beside the other tools, printed as Markdown with the goal for each figure.

mod commands;
mod measure;
mod workload;

use crate::{Tools, root, site, test::build_cli};
use anyhow::{Result, ensure};
use measure::{Measured, side_by_side};
use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use workload::{SHAPES, Workload};
use xshell::cmd;

#[derive(clap::Args)]
pub struct Settings {
    /// Run only the benchmarks whose name contains one of these: link/SHAPE, module/dis, module/as, module/check,
    /// commands, library, page. The shapes are tiny, fragments, libraries, types and lines
    filters: Vec<String>,
    /// Of the workload generator
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Multiplies the number of objects; may be repeated
    #[arg(long, default_values_t = [1.0, 10.0])]
    scale: Vec<f64>,
    /// The most runs of one command; a slow one gets as few as three
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

impl Settings {
    fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

struct Bench<'a> {
    tools: &'a Tools,
    settings: &'a Settings,
    spvld: String,
    scratch: tempfile::TempDir,
}

pub fn run(tools: &Tools, settings: &Settings) -> Result<()> {
    let shapes: Vec<_> = SHAPES.into_iter().filter(|shape| settings.wants(&format!("link/{shape}"))).collect();
    let jobs: Vec<_> = MODULE_JOBS.iter().filter(|job| settings.wants(&format!("module/{}", job.name))).collect();
    let [commands, library, page] = ["commands", "library", "page"].map(|name| settings.wants(name));
    ensure!(
        !shapes.is_empty() || !jobs.is_empty() || commands || library || page,
        "no benchmark has such a name; see --help"
    );

    tools.spirv_tools()?;
    tools.python()?;
    let spvld = build_cli(tools, "release")?;
    let bench = Bench { tools, settings, spvld, scratch: tempfile::tempdir_in(tools.sh.create_dir("target")?)? };
    if !shapes.is_empty() {
        tools.zig()?;
        bench.links(&shapes)?;
    }
    if !jobs.is_empty() {
        bench.module(&jobs)?;
    }
    if commands {
        bench.commands()?;
    }
    if library {
        let folder = bench.workload("fragments", settings.scale[0])?.parent;
        println!("\n### Library\n");
        cmd!(tools.sh, "cargo bench --quiet --package spvld-link").env("WORKLOADS", folder).run()?;
    }
    if page {
        let folders = settings.scale.iter().map(|&scale| bench.page_workloads(scale)).collect::<Result<Vec<_>>>()?;
        site::build(tools, false)?;
        tools.chromium()?;
        println!("\n### Page\n");
        cmd!(tools.sh, "npm run --silent bench -- {folders...}").env("SPVLD", &bench.spvld).run()?;
    }
    Ok(())
}

/// A command on one module, with its peer from SPIRV-Tools and how many times faster it should be.
struct ModuleJob {
    name: &'static str,
    ours: &'static str,
    theirs: &'static str,
    goal: f64,
}

const MODULE_JOBS: [ModuleJob; 3] = [
    ModuleJob { name: "dis", ours: "dis in.spv -o out.spvasm", theirs: "spirv-dis in.spv -o out.spvasm", goal: 6.0 },
    ModuleJob { name: "as", ours: "as in.spvasm -o out.spv", theirs: "spirv-as in.spvasm -o out.spv", goal: 4.0 },
    ModuleJob {
        name: "check",
        ours: "check --no-naga --target-env vulkan1.2 in.spv",
        theirs: "spirv-val --target-env vulkan1.2 in.spv",
        goal: 10.0,
    },
];

impl Bench<'_> {
    fn workload(&self, shape: &str, scale: f64) -> Result<Workload> {
        Workload::get(self.tools, shape, self.settings.seed, scale)
    }

    fn page_workloads(&self, scale: f64) -> Result<PathBuf> {
        self.workload("fragments", scale)?;
        Ok(self.workload("libraries", scale)?.parent)
    }

    /// spvld, Zig and, up to scale 1, spirv-link: beyond that it takes minutes.
    fn linkers(&self, workload: &Workload, scale: f64) -> Result<Vec<Measured>> {
        let Self { tools: Tools { sh }, spvld, .. } = self;
        let _folder = sh.push_dir(&workload.folder);
        let (objects, out) = (&workload.objects, self.scratch.path());
        sh.write_file(out.join("empty.zig"), "")?;
        let target = "-target spirv32-vulkan -mcpu vulkan_v1_2 -fno-llvm".split(' ');
        let zig = cmd!(sh, "zig build-exe {out}/empty.zig {objects...} {target...} -femit-bin={out}/zig.spv");
        let cache = root().join("target/bench/zig-cache");
        let mut commands = vec![
            cmd!(sh, "{spvld} link {objects...} -o {out}/spvld.spv"),
            zig.env("ZIG_GLOBAL_CACHE_DIR", &cache).env("ZIG_LOCAL_CACHE_DIR", &cache),
        ];
        commands.extend((scale <= 1.0).then(|| cmd!(sh, "spirv-link {objects...} -o {out}/spirv-link.spv")));
        let measured = side_by_side(commands.into_iter().map(Command::from).collect(), self.settings.runs.into())?;
        if scale <= 1.0 {
            cmd!(sh, "spirv-val --target-env vulkan1.2 {out}/spvld.spv").quiet().run()?;
        }
        Ok(measured)
    }

    fn links(&self, shapes: &[&str]) -> Result<()> {
        let mut first_ms = HashMap::new();
        for &scale in &self.settings.scale {
            let workloads = shapes.iter().map(|shape| self.workload(shape, scale)).collect::<Result<Vec<_>>>()?;
            println!("\n### Link, seed {}, scale {scale}\n", self.settings.seed);
            let last = if scale <= 1.0 { "spirv-link ms | Times spirv-link" } else { "First scale ms | Growth" };
            println!("| Workload | Input MB | spvld ms | Zig ms | Times Zig | {last} | spvld peak MB | Zig peak MB |");
            println!("|---{}|", "|--:".repeat(8));
            for (&shape, workload) in shapes.iter().zip(workloads) {
                let measured = self.linkers(&workload, scale)?;
                let (ours, zig) = (&measured[0], &measured[1]);
                let before = *first_ms.entry(shape).or_insert(ours.ms);
                let last = match measured.get(2) {
                    Some(peer) => {
                        let goal = (shape == "libraries" && scale == 1.0).then_some(100.0);
                        format!("{:.0} | {}", peer.ms, at_least(peer.ms / ours.ms, goal))
                    }
                    None => {
                        format!("{before:.1} | {}", at_most(ours.ms / before, 1.2 * scale / self.settings.scale[0]))
                    }
                };
                let times_zig = at_least(zig.ms / ours.ms, (shape != "tiny").then_some(3.0));
                let peak = at_most(ours.peak_mb, 4.0 * workload.mb + 32.0);
                let times = format!("{:.1} | {:.1} | {times_zig}", ours.ms, zig.ms);
                println!("| {shape} | {:.1} | {times} | {last} | {peak} | {:.1} |", workload.mb, zig.peak_mb);
            }
        }
        Ok(())
    }

    fn module(&self, jobs: &[&ModuleJob]) -> Result<()> {
        let Self { tools: Tools { sh }, spvld, settings, .. } = self;
        let Workload { folder, objects, .. } = self.workload("libraries", settings.scale[0])?;
        let _folder = sh.push_dir(self.scratch.path());
        let objects = objects.iter().map(|object| folder.join(object));
        cmd!(sh, "{spvld} link {objects...} -o in.spv").quiet().run()?;
        cmd!(sh, "spirv-dis in.spv -o in.spvasm").quiet().run()?;
        println!("\n### The linked `libraries` module, seed {}, scale {}\n", settings.seed, settings.scale[0]);
        println!("| Command | spvld ms | SPIRV-Tools ms | Times faster | spvld peak MB | SPIRV-Tools peak MB |");
        println!("|---{}|", "|--:".repeat(5));
        for job in jobs {
            let (peer, args) = job.theirs.split_once(' ').unwrap_or_default();
            let commands = [cmd!(sh, "{spvld}").args(job.ours.split(' ')), cmd!(sh, "{peer}").args(args.split(' '))];
            let measured = side_by_side(commands.map(Command::from).into(), settings.runs.into())?;
            let (ours, theirs) = (&measured[0], &measured[1]);
            let times =
                format!("{:.1} | {:.0} | {}", ours.ms, theirs.ms, at_least(theirs.ms / ours.ms, Some(job.goal)));
            println!("| {} | {times} | {:.1} | {:.1} |", job.name, ours.peak_mb, theirs.peak_mb);
        }
        Ok(())
    }
}

fn at_least(value: f64, goal: Option<f64>) -> String {
    goal.map_or(format!("{value:.1}"), |goal| beside_goal(value, value >= goal, '≥', goal))
}

fn at_most(value: f64, goal: f64) -> String {
    beside_goal(value, value <= goal, '≤', goal)
}

fn beside_goal(value: f64, is_met: bool, sign: char, goal: f64) -> String {
    format!("{value:.1} ({} {sign} {goal:.0})", if is_met { "goal" } else { "**missed**" })
}
