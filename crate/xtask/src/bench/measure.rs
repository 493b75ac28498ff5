//! Times whole processes.

use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use wait4::Wait4;

const MIN_RUNS: usize = 3;

/// A slow command stops repeating once it has had this long.
const BUDGET: Duration = Duration::from_secs(4);

pub struct Measured {
    /// The median wall time.
    pub ms: f64,
    /// The largest resident set of any run.
    pub peak_mb: f64,
}

/// Runs the commands in turn, so that a slow spell of the machine falls on all of them.
pub fn side_by_side(mut commands: Vec<Command>, runs: usize) -> Result<Vec<Measured>> {
    let mut samples = vec![Vec::new(); commands.len()];
    for command in &mut commands {
        // Not counted: it fills the caches.
        run_once(command)?;
    }
    for _ in 0..runs {
        for (command, samples) in commands.iter_mut().zip(&mut samples) {
            if samples.len() < MIN_RUNS || samples.iter().map(|&(time, _)| time).sum::<Duration>() < BUDGET {
                samples.push(run_once(command)?);
            }
        }
    }
    Ok(samples.into_iter().map(summarise).collect())
}

fn summarise(mut samples: Vec<(Duration, u64)>) -> Measured {
    samples.sort();
    let peak = samples.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0);
    Measured { ms: samples[samples.len() / 2].0.as_secs_f64() * 1e3, peak_mb: peak as f64 / 1e6 }
}

fn run_once(command: &mut Command) -> Result<(Duration, u64)> {
    let start = Instant::now();
    let used = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?.wait4()?;
    let time = start.elapsed();
    ensure!(used.status.success(), "{} failed: {}", command.get_program().display(), used.status);
    Ok((time, used.rusage.maxrss))
}
