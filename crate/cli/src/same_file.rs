//! Tells when two paths are one file, so that one output never takes the place of another.

use crate::failure::{Failure, Outcome};
use crate::output::follow_symlinks;
use std::path::{Path, PathBuf};

#[derive(PartialEq)]
enum Identity {
    /// A device and an inode.
    #[cfg(unix)]
    Existing(u64, u64),
    Named(PathBuf),
}

/// `option` names `path`, which must be neither `output` nor one of `inputs`.
pub fn refuse(option: &str, path: &Path, output: &Path, inputs: &[PathBuf]) -> Outcome {
    let Some(ours) = identity(path) else { return Ok(()) };
    let inputs = inputs.iter().filter(|&input| input != "-").map(|input| ("input", input.as_path()));
    for (role, other) in [("output", output)].into_iter().chain(inputs) {
        if identity(other).as_ref() == Some(&ours) {
            let (path, other) = (path.display(), other.display());
            return Err(Failure::Call(format!("{option} {path} is the same file as the {role} {other}; name another")));
        }
    }
    Ok(())
}

/// `None` for a terminal or `/dev/null`, which take any number of outputs, and for a path that cannot be written.
fn identity(path: &Path) -> Option<Identity> {
    #[cfg(unix)]
    if let Ok(found) = metadata(path) {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        return (!found.file_type().is_char_device()).then(|| Identity::Existing(found.dev(), found.ino()));
    }
    let target = std::path::absolute(follow_symlinks(path).ok()??).ok()?;
    Some(Identity::Named(target.parent()?.canonicalize().ok()?.join(target.file_name()?)))
}

#[cfg(unix)]
fn metadata(path: &Path) -> std::io::Result<std::fs::Metadata> {
    use std::os::fd::AsFd;
    if path == "-" {
        return std::fs::File::from(std::io::stdout().as_fd().try_clone_to_owned()?).metadata();
    }
    path.metadata()
}
