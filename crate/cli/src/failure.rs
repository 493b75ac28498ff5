//! How a command ends.

use crate::render;
use std::{io, path::Path, process::ExitCode};

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// The input is at fault, and diagnostics have said why.
    Reported,
    /// The input is at fault.
    Input(String),
    /// The call is at fault: its options, or a file that cannot be read or written.
    Call(String),
}

impl Failure {
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::Call(format!("cannot {verb} {}: {error}", path.display()))
    }

    pub fn exit(self) -> ExitCode {
        if let Self::Input(message) | Self::Call(message) = &self {
            render::error(message);
        }
        ExitCode::from(if matches!(self, Self::Call(_)) { 2 } else { 1 })
    }
}

impl From<spvld_share::Error> for Failure {
    fn from(error: spvld_share::Error) -> Self {
        Self::Input(error.to_string())
    }
}
