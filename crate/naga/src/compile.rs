//! From a prepared copy to a validated module of naga's.

use crate::failure::{Failure, Result};
use crate::mend;
use crate::prepare::Prepared;
use naga::front::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) struct Compiled {
    pub module: naga::Module,
    pub info: ModuleInfo,
}

/// `words_read` follows naga's reader, whose errors and panics have no position of their own.
pub(crate) fn compile(prepared: &Prepared, words_read: &AtomicUsize) -> Result<Compiled> {
    let words = prepared.words.iter().zip(1..).map(|(&word, count)| {
        words_read.store(count, Relaxed);
        word
    });
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    let read = spv::Frontend::new(words, &options).parse();
    let mut module =
        read.map_err(|error| Failure::of_reader(&error, prepared.origin_after(words_read.load(Relaxed))))?;
    mend::mend(&mut module, prepared);
    let info = validate(&module, prepared)?;
    Ok(Compiled { module, info })
}

fn validate(module: &naga::Module, prepared: &Prepared) -> Result<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(|error| {
        let innermost = error.spans().filter_map(|&(span, _)| prepared.index_at(span)).last();
        Failure::of_validator(error.as_inner(), innermost.map_or(prepared.entry, |index| prepared.marks[index].origin))
    })
}
