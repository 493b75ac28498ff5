//! Writes a file whole or not at all.

use crate::failure::{Failure, Outcome};
use crate::interrupt::Shield;
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many links as Linux follows.
const MAX_SYMLINKS: usize = 40;

/// Output that is written, but has not yet taken the old file's place. Dropping it leaves the old file as it was.
#[must_use]
pub struct Staged(Option<Replacement>);

/// A temporary file in the folder of its target. The fields drop in order, so the file is gone before a signal acts.
struct Replacement {
    file: NamedTempFile,
    target: PathBuf,
    shield: Shield,
}

impl Staged {
    /// `-` is standard output. That, a device or a pipe cannot be replaced, so it is written at once.
    pub fn new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<Self> {
        Self::of_size(path, 0, write)
    }

    /// Faster, for a `write` that is known to give at least `bytes`.
    pub fn of_size(path: &Path, bytes: usize, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<Self> {
        let staged =
            if path == "-" { stream(io::stdout().lock(), write).map(|()| None) } else { stage(path, bytes, write) };
        staged.map(Self).map_err(|error| Failure::io("write", path, &error))
    }

    pub fn commit(self) -> Outcome {
        let Some(replacement) = self.0 else { return Ok(()) };
        if replacement.shield.is_hit() {
            return Err(Failure::io("write", &replacement.target, &io::ErrorKind::Interrupted.into()));
        }
        let persisted = replacement.file.persist(&replacement.target);
        persisted.map(drop).map_err(|failed| Failure::io("write", &replacement.target, &failed.error))
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    Staged::new(path, |out| out.write_all(bytes))?.commit()
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    Staged::new(Path::new("-"), write)?.commit()
}

pub fn json(value: &impl serde::Serialize) -> impl FnOnce(&mut dyn Write) -> io::Result<()> {
    move |out| {
        // A buffer whose type is known here makes the many small writes cheap.
        let mut out = BufWriter::new(out);
        serde_json::to_writer_pretty(&mut out, value)?;
        writeln!(out)?;
        out.flush()
    }
}

pub fn refuse_terminal(path: &Path) -> Outcome {
    if path == "-" && io::stdout().is_terminal() {
        return Err(Failure::Call(
            "binary output would garble the terminal; name a file with -o, or use a pipe".into(),
        ));
    }
    Ok(())
}

/// A reader that has seen enough, such as `head`, is no error.
fn stream(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn stage(
    path: &Path,
    bytes: usize,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<Replacement>> {
    let old = fs::metadata(path).ok();
    let Some(target) = follow_symlinks(path)?.filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file)) else {
        return stream(fs::File::options().append(true).open(path)?, write).map(|()| None);
    };
    let replacement = Replacement::of(target)?;
    let file = replacement.file.as_file();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    reserve(file, bytes);
    stream(file, write)?;
    Ok(Some(replacement))
}

/// Without its blocks, ext4 starts to flush a file as it is renamed over another. A refusal only costs that time.
#[cfg(target_os = "linux")]
fn reserve(file: &fs::File, bytes: usize) {
    _ = rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes as u64);
}

#[cfg(not(target_os = "linux"))]
fn reserve(_: &fs::File, _: usize) {}

/// The file that `path` leads to, which need not exist. `None` for a descriptor that is already open, as `/dev/stdout` is.
pub fn follow_symlinks(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            return Ok(None);
        }
        let Ok(next) = path.read_link() else { return Ok(Some(path)) };
        path = path.parent().unwrap_or(&path).join(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Writes a file in the place of whatever has its name. A symbolic link is not followed, since it may lead anywhere.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    let written = Replacement::of(path.into()).and_then(|mut new| new.file.write_all(bytes).map(|()| new));
    Staged(Some(written.map_err(|error| Failure::io("write", path, &error))?)).commit()
}

impl Replacement {
    /// With the permissions of any new file, and not those of a secret.
    fn of(target: PathBuf) -> io::Result<Self> {
        let (shield, folder) = (Shield::raise(), target.parent().unwrap_or(&target));
        let file = tempfile::Builder::new().prefix(".spvld-").make_in(folder, |path| fs::File::create_new(path))?;
        Ok(Self { file, target, shield })
    }
}
