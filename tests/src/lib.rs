//! What the test suites share: test data, the oracles, and the `spvld` binary.
//!
//! Everything here panics on failure, since a test cannot go on without it.

pub mod cli;
mod data;
pub mod lavapipe;
pub mod oracle;
mod process;

pub use data::{Input, Set, corpus, data, files_in, read, root, sets, shared};
pub use process::{Output, run};
pub use tempfile::{TempDir, tempdir};

/// The words of a binary module.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}

pub fn bytes(words: &[u32]) -> &[u8] {
    bytemuck::cast_slice(words)
}

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryManual;
