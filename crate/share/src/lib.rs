//! What users keep and pass on: share links, repro zips and bug reports.
//!
//! The formats are frozen, and described in `docs/sharing.md`.

mod command;
pub mod link;

pub mod report;
pub mod repro;

pub use command::{command_line, quote};
pub use spvld_project::{Input, Project, VERSION};

use spvld_spv::limits::MAX_LINK_BYTES;

/// Why a link or a repro zip could not be made or opened.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not an spvld link: it has no `#spv1.` part")]
    NotALink,
    #[error("this was made by a newer spvld (format {0}); update spvld, or reload the page, to open it")]
    Newer(u32),
    #[error("the link was cut off{}; ask for the whole link, or for a repro zip", lost(*.missing))]
    CutOff {
        /// Characters, if enough is left to tell.
        missing: Option<usize>,
    },
    #[error("the link is damaged: some of its characters were changed; ask for it again, or for a repro zip")]
    Damaged,
    #[error("a link holds at most {} MiB of inputs; use a repro zip", MAX_LINK_BYTES >> 20)]
    LinkTooLarge,
    #[error(transparent)]
    TooLarge(#[from] spvld_project::TooLarge),
    #[error("the repro zip is damaged: {0}")]
    DamagedZip(String),
}

fn lost(missing: Option<usize>) -> String {
    match missing {
        None => String::new(),
        Some(1) => ": its last character is missing".into(),
        Some(count) => format!(": its last {count} characters are missing"),
    }
}
