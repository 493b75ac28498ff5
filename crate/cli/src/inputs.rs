//! Reads the files that a command names.

use crate::failure::{Failure, Outcome};
use rayon::{ThreadPoolBuilder, prelude::*};
use spvld_share::{Input, Project, repro};
use spvld_spv::limits::{MAX_INPUT_BYTES, MAX_OBJECTS};
use spvld_spv::{Object, input};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A file's bytes, held as words so that a binary module needs no copy.
pub struct File {
    name: String,
    words: Vec<u32>,
    len: usize,
}

impl File {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Outcome<Self> {
        let (name, read) = if path == "-" {
            ("<stdin>".into(), read_words(io::stdin().lock(), 0))
        } else {
            let sized = |file: std::fs::File| read_words(&file, file.metadata()?.len());
            (path.to_string_lossy().into_owned(), std::fs::File::open(path).and_then(sized))
        };
        match read {
            Ok((words, len)) => Ok(Self { name, words, len }),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_large(&name)),
            Err(error) => Err(Failure::io("read", path, &error)),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }
}

fn read_words(mut source: impl Read, size: u64) -> io::Result<(Vec<u32>, usize)> {
    if size > MAX_INPUT_BYTES as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    // One word more than the size, so that the read that finds the end needs no more room.
    let (mut words, mut len) = (vec![0u32; size as usize / 4 + 1], 0);
    while len <= MAX_INPUT_BYTES {
        if len == words.len() * 4 {
            words.resize((words.len() * 2).clamp(4096, MAX_INPUT_BYTES / 4 + 1), 0);
        }
        match source.read(&mut bytemuck::cast_slice_mut(&mut words)[len..]) {
            Ok(0) => return Ok((words, len)),
            // There was room for more, so this is the end, and asking again would only cost a system call.
            Ok(count) if (len + count) as u64 == size && len == 0 => return Ok((words, count)),
            Ok(count) => len += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}

fn too_large(what: &str) -> Failure {
    Failure::Input(format!("{what} is past the limit of {} MiB", MAX_INPUT_BYTES >> 20))
}

/// What a list of files holds.
pub struct Inputs<T> {
    pub objects: Vec<T>,
    /// The link options that repro zips among the files carry.
    pub flags: Vec<String>,
}

/// Reads files on every core, and passes each object through `digest` while it is still in the cache.
pub fn load<T: Send>(paths: &[PathBuf], digest: impl Fn(Object) -> T + Sync) -> Outcome<Inputs<T>> {
    let budget = Budget::new(paths)?;
    let load_one = |path: &PathBuf| -> Outcome<Inputs<T>> {
        // Once the limit is passed, the remaining files are not read.
        budget.spend(0)?;
        let file = File::read(path)?;
        budget.spend(file.len)?;
        let (objects, flags) = match repro::read(file.bytes()).transpose()? {
            None => (input::read_words(&file.name, file.words, file.len), Vec::new()),
            Some(project) => (project.objects().map_err(spvld_share::Error::from)?, project.flags),
        };
        // An archive holds more than its own size.
        budget
            .spend(objects.iter().map(|object| object.module.bytes().len()).sum::<usize>().saturating_sub(file.len))?;
        Ok(Inputs { objects: objects.into_iter().map(&digest).collect(), flags })
    };
    // One file is not worth starting threads for.
    let files: Vec<_> = if paths.len() > 1 && start_threads() {
        paths.par_iter().map(load_one).collect()
    } else {
        paths.iter().map(load_one).collect()
    };
    let mut all = Inputs { objects: Vec::with_capacity(paths.len()), flags: Vec::new() };
    for file in files {
        let Inputs { objects, flags } = file?;
        all.objects.extend(objects);
        all.flags.extend(flags);
    }
    Ok(all)
}

/// Says whether they started. If not, this thread becomes a pool of its own, which the linker then keeps to.
fn start_threads() -> bool {
    let has_started = ThreadPoolBuilder::new().build_global().is_ok();
    if !has_started {
        std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
    has_started
}

pub fn objects(paths: &[PathBuf]) -> Outcome<Vec<Object>> {
    Ok(load(paths, |object| object)?.objects)
}

/// The files byte for byte, without the folders that they are in: those are nobody else's business.
pub fn project(paths: &[PathBuf], flags: Vec<String>) -> Outcome<Project> {
    let budget = Budget::new(paths)?;
    let mut project = Project::new(Vec::new(), Vec::new());
    for path in paths {
        let file = File::read(path)?;
        let name = if path == "-" { "stdin".into() } else { file.name.clone() };
        let plain = || Project::new(vec![Input { name, bytes: file.bytes().into(), enabled: true }], Vec::new());
        let part = repro::read(file.bytes()).transpose()?.unwrap_or_else(plain);
        budget.spend(part.inputs.iter().map(|input| input.bytes.len()).sum())?;
        project.inputs.extend(part.inputs);
        project.flags.extend(part.flags);
    }
    project.flags.extend(flags);
    spvld_link::Options::from_args(&project.flags).map_err(Failure::Call)?;
    project.use_file_names();
    Ok(project)
}

/// The bytes read so far by all threads.
struct Budget(AtomicUsize);

impl Budget {
    fn new(paths: &[PathBuf]) -> Outcome<Self> {
        if paths.len() > MAX_OBJECTS {
            return Err(Failure::Input(format!("there are more inputs than the limit of {MAX_OBJECTS}")));
        }
        if paths.iter().filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Failure::Call("`-` can stand for only one input".into()));
        }
        Ok(Self(AtomicUsize::new(0)))
    }

    fn spend(&self, bytes: usize) -> Outcome {
        let total = self.0.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if total > MAX_INPUT_BYTES { Err(too_large("the size of all inputs")) } else { Ok(()) }
    }
}
