//! Every command by itself, on a tiny and a large input.

use super::Bench;
use super::measure::side_by_side;
use anyhow::Result;
use xshell::cmd;

/// `OBJECTS` stands for the workload's files. `in.spv` is their link, `in.spvasm` its text and `in.zip` their repro.
const COMMANDS: [&str; 11] = [
    "link OBJECTS -o out.spv",
    "link --strip-debug OBJECTS -o out.spv",
    "link --emit c OBJECTS -o out.h",
    "dis in.spv -o out.spvasm",
    "as in.spvasm -o out.spv",
    "check --no-naga in.spv",
    "check in.spv",
    "inspect OBJECTS",
    "inspect --json OBJECTS",
    "share OBJECTS",
    "open in.zip -d opened",
];

impl Bench<'_> {
    pub(super) fn commands(&self) -> Result<()> {
        let (sh, spvld) = (&self.tools.sh, &self.spvld);
        let mut columns = Vec::new();
        for shape in ["tiny", "libraries"] {
            let workload = self.workload(shape, self.settings.scale[0])?;
            let objects: &Vec<_> = &workload.objects.iter().map(|object| workload.folder.join(object)).collect();
            let _folder = sh.push_dir(sh.create_dir(self.scratch.path().join(shape))?);
            cmd!(sh, "{spvld} link {objects...} -o in.spv").quiet().run()?;
            cmd!(sh, "{spvld} dis in.spv -o in.spvasm").quiet().run()?;
            cmd!(sh, "{spvld} share {objects...} --zip in.zip").quiet().ignore_stdout().ignore_stderr().run()?;
            let command = |line: &str| {
                let mut command = std::process::Command::from(cmd!(sh, "{spvld}"));
                for word in line.split(' ') {
                    if word == "OBJECTS" {
                        command.args(objects)
                    } else {
                        command.arg(word)
                    };
                }
                command.stderr(std::process::Stdio::null());
                command
            };
            columns.push(side_by_side(COMMANDS.map(command).into(), usize::from(self.settings.runs).min(7))?);
        }
        println!("\n### Every command, seed {}, scale {}\n", self.settings.seed, self.settings.scale[0]);
        println!("| Command | `tiny` ms | `libraries` ms | `libraries` peak MB |\n|---|--:|--:|--:|");
        for ((line, tiny), large) in COMMANDS.iter().zip(&columns[0]).zip(&columns[1]) {
            println!("| `{line}` | {:.1} | {:.0} | {:.0} |", tiny.ms, large.ms, large.peak_mb);
        }
        Ok(())
    }
}
