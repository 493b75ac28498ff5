//! Times a cold link in the library against replacing one object and linking again.
//!
//! `WORKLOADS` names a folder that `workloads.py` wrote. Files are read beforehand, so neither figure includes I/O.

use spvld_link::{Linker, Module, Object, Options};
use std::{fs, hint::black_box, path::PathBuf, time::Instant};

const RUNS: usize = 101;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::var("WORKLOADS").map_err(|_| "run this through `cargo xtask bench`")?);
    let mut paths =
        fs::read_dir(folder.join("fragments"))?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "spv"));
    paths.sort();
    let files = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let object = |index: usize| Object::new(index.to_string(), Module::from_bytes(&files[index]));
    let link =
        |linker: &Linker| _ = black_box(linker.link(&Options::default()).expect("the workload links").into_words());

    let mut warm: Linker = (0..files.len()).map(object).collect();
    let (mut cold_times, mut warm_times) = (Vec::new(), Vec::new());
    for run in 0..RUNS {
        let (mut cold, index) = (Linker::new(), run * 37 % files.len());
        cold_times.push(milliseconds(|| {
            cold = (0..files.len()).map(object).collect();
            link(&cold);
        }));
        warm_times.push(milliseconds(|| {
            warm.replace(index, object(index));
            link(&warm);
        }));
    }
    let (cold, warm) = (median(cold_times), median(warm_times));
    println!(
        "| Library, {} objects | cold link, ms | replace one and relink, ms | ratio |\n|---|---|---|---|",
        files.len()
    );
    println!("| fragments | {cold:.2} | {warm:.2} | {:.2} |", warm / cold);
    Ok(())
}
