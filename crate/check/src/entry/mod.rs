//! Entry points: their declarations, their modes, and what they reach.

mod interface;
mod modes;
mod stage_limits;

use crate::context::{Context, storage_of};
use crate::report::{Checked, Explain, Report};
use crate::wording::storage_name;
use hashbrown::{HashMap, HashSet};
pub use modes::Modes;
use spvld_reflect::Reach;
use spvld_spv::spirv::{ExecutionModel, Op, StorageClass};
use spvld_spv::{EntryPoint, Version};

pub fn check_declarations(c: &Context, report: &mut Report) {
    let (mut names, mut seen) = (HashMap::new(), HashSet::new());
    let are_sound = report.passes(|report| {
        for entry in c.module.entry_points() {
            let first = *names.entry((entry.model(), entry.0.string_bytes(3))).or_insert(entry.0.offset);
            report.run(|| is_unique(entry, first));
            if seen.insert((entry.function(), entry.model())) {
                report.run_on(entry.0, || function(c, entry));
            }
            report.run_on(entry.0, || listed_variables(c, entry));
        }
    });
    if are_sound {
        modes::check(c, report);
    }
}

/// Every other rule has passed.
pub fn check_reach(c: &Context, report: &mut Report) {
    if c.module.entry_points().next().is_some() {
        let (reach, modes) = (Reach::new(c.module), Modes::new(c));
        stage_limits::check(c, &reach, &modes, report);
        interface::check(c, &reach, &modes, report);
    }
}

fn is_unique(entry: EntryPoint, first: usize) -> Checked {
    if first == entry.0.offset {
        return Ok(());
    }
    let error = error!(ENTRY_POINT, entry.0.offset, "{} is declared twice", entry.title(); "give one another name");
    Err(error.also(first, "the first"))
}

fn function(c: &Context, entry: EntryPoint) -> Checked {
    let (function, word) = (c.def_at(entry.0, 2, Op::Function, "a function")?, entry.0.offset + 2);
    let signature = c.def(function.word(4));
    let takes_nothing = signature.tail(3).is_empty() || entry.model() == ExecutionModel::Kernel as u32;
    ensure!(
        takes_nothing && c.def(signature.word(2)).op() == Op::TypeVoid, ENTRY_POINT, word,
        "{} is {}, so it cannot be an entry point", c.label(entry.function()), c.object.type_name(function.word(4));
        "an entry point returns void, and only a kernel has parameters; use Input and Output variables"
    );
    ensure!(
        c.options.is_link_input || c.module.linkage(entry.function()).is_none(), LINKAGE, word,
        "{} is an entry point, so it cannot be imported or exported", c.label(entry.function());
        "remove its LinkageAttributes"
    );
    Ok(())
}

fn listed_variables(c: &Context, entry: EntryPoint) -> Checked {
    let (inst, mut seen) = (entry.0, HashSet::new());
    let lists_all = c.version >= Version::V1_4;
    for (&id, index) in entry.interface().iter().zip(inst.after_string(3)..) {
        let (variable, word) = (c.def(id), inst.offset + index);
        if !variable.is_variable() || storage_of(variable) == Some(StorageClass::Function) {
            return Err(c.wrong_kind(inst, index, "a global variable"));
        }
        ensure!(
            lists_all || matches!(storage_of(variable), Some(StorageClass::Input | StorageClass::Output)),
            INTERFACE, word,
            "before SPIR-V 1.4 an interface lists only Input and Output, and {} is {}", c.label(id),
            storage_name(variable.word(3));
            "remove it from the OpEntryPoint"
        );
        ensure!(
            seen.insert(id) || !lists_all, INTERFACE, word, "the interface lists {} twice", c.label(id);
            "remove one"
        );
    }
    Ok(())
}
