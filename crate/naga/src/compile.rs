//! From a prepared copy to a validated module of naga's.

use crate::failure::{Blame, Failure, Result};
use crate::mend;
use crate::prepare::Prepared;
use naga::front::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) struct Compiled {
    pub module: naga::Module,
    pub info: ModuleInfo,
}

/// The notes on a module that naga accepts.
pub(crate) fn judge(prepared: &Prepared, words_read: &AtomicUsize) -> Result<Vec<String>> {
    let module = read(prepared, words_read)?;
    let mut notes = prepared.remarks.notes.clone();
    if !prepared.remarks.lacks.is_empty() {
        notes.insert(
            0,
            format!("naga saw stand-ins for what it cannot express: {}.", prepared.remarks.lacks.join(", ")),
        );
    }
    if let Err(strict) = validate(&module, prepared, ValidationFlags::all(), Capabilities::all()) {
        if strict.blame != Blame::WebGpu {
            return Err(strict);
        }
        // WebGPU aligns more strictly than Vulkan, whose rules the structural checks apply.
        validate(&module, prepared, ValidationFlags::all() - ValidationFlags::STRUCT_LAYOUTS, Capabilities::all())?;
        notes.push(format!("wgpu would refuse a buffer's layout: {}.", strict.reason));
    }
    Ok(notes)
}

/// For a back end that has `capabilities`.
pub(crate) fn compile(prepared: &Prepared, capabilities: Capabilities) -> Result<Compiled> {
    let module = read(prepared, &AtomicUsize::new(0))?;
    let info = validate(&module, prepared, ValidationFlags::all(), capabilities)?;
    Ok(Compiled { module, info })
}

/// `words_read` follows naga's reader, whose errors and panics have no position of their own.
fn read(prepared: &Prepared, words_read: &AtomicUsize) -> Result<naga::Module> {
    let words = prepared.words.iter().zip(1..).map(|(&word, count)| {
        words_read.store(count, Relaxed);
        word
    });
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    let read = spv::Frontend::new(words, &options).parse();
    let mut module =
        read.map_err(|error| Failure::of_reader(&error, prepared.origin_after(words_read.load(Relaxed))))?;
    mend::mend(&mut module, prepared);
    Ok(module)
}

fn validate(
    module: &naga::Module,
    prepared: &Prepared,
    flags: ValidationFlags,
    capabilities: Capabilities,
) -> Result<ModuleInfo> {
    Validator::new(flags, capabilities).validate(module).map_err(|error| {
        let innermost = error.spans().filter_map(|&(span, _)| prepared.index_at(span)).last();
        Failure::of_validator(error.as_inner(), innermost.map_or(prepared.entry, |index| prepared.marks[index].origin))
    })
}
