//! Share links, repro zips and bug reports.

mod golden;
mod length;
mod links;
mod text_stays_text;

use spvld_share::{Input, Project};

fn input(name: &str, bytes: impl Into<Vec<u8>>) -> Input {
    Input { name: name.into(), bytes: bytes.into(), enabled: true }
}

fn project(inputs: impl IntoIterator<Item = Input>) -> Project {
    Project::new(inputs.into_iter().collect(), vec![])
}
