//! `counted JOB...` reads, checks, links and inspects many sets of inputs in one process, since Valgrind is slow to start.
//!
//! A job is a file with one path or link option on each line. `counts.py` takes the instructions of each `run_job`.

use spvld_inspect::{Inspection, Report};
use spvld_link::{Linker, Options};
use spvld_spv::{dis, input};
use spvld_verdict::{BlockLayout, Rules, Verdict};
use std::hint::black_box;
use std::io::{Result, sink};

#[inline(never)]
fn run_job(job: &str) -> Result<()> {
    let (flags, paths): (Vec<_>, Vec<_>) = job.lines().partition(|line| line.starts_with("--"));
    let options = Options::from_args(flags).map_err(std::io::Error::other)?;
    let mut objects = Vec::new();
    for path in paths {
        objects.extend(input::read(path, &std::fs::read(path)?));
    }
    let linker = Linker::from_iter(objects);
    let outcome = linker.link(&options);
    let rules = Rules::of_module(options.target_env, BlockLayout::Standard);
    if let Some(first) = linker.objects().next() {
        dis::write(first, dis::Options::default(), &mut sink())?;
        black_box(Verdict::on_module(first.clone(), 0, rules).faults());
    }
    let report = Report::of_link(&Inspection::new(linker, options, outcome));
    Ok(serde_json::to_writer(sink(), &report)?)
}

fn main() -> Result<()> {
    for path in std::env::args().skip(1) {
        run_job(&std::fs::read_to_string(path)?)?;
    }
    Ok(())
}
