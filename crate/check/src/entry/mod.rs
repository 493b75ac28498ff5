//! Entry points: their declarations, their modes, and what they reach.

mod interface;
mod modes;
mod stage_limits;

use crate::Context;
use crate::report::{Checked, Explain, Report};
use hashbrown::{HashMap, HashSet};
use spvld_spv::view;
use spvld_spv::view::{FunctionType, Variable};

use spvld_spv::spirv::{ExecutionModel, Op, StorageClass};
use spvld_spv::{EntryPoint, Version};

pub fn check_declarations(c: &Context, report: &mut Report) {
    let (mut names, mut seen) = (HashMap::new(), HashSet::new());
    let are_sound = report.passes(|report| {
        for entry in c.module.entry_points() {
            let first = *names.entry((entry.model(), entry.name_bytes())).or_insert(entry.offset);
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
        stage_limits::check(c, report);
        interface::check(c, report);
    }
}

fn is_unique(entry: EntryPoint, first: usize) -> Checked {
    if first == entry.offset {
        return Ok(());
    }
    let error = error!(ENTRY_POINT, entry.offset, "{} is declared twice", entry.title(); "give one another name");
    Err(error.also(first, "the first"))
}

fn function(c: &Context, entry: EntryPoint) -> Checked {
    let function = view::Function(c.def_at(entry.0, EntryPoint::FUNCTION, Op::Function, "a function")?);
    let (signature, word) = (FunctionType(c.def(function.signature())), entry.at(EntryPoint::FUNCTION));
    let takes_nothing = signature.parameters().is_empty() || entry.model() == ExecutionModel::Kernel;
    ensure!(
        takes_nothing && c.module.op_of(signature.returns()) == Op::TypeVoid, ENTRY_POINT, word,
        "{} is {}, so it cannot be an entry point", c.label(entry.function()), c.object.type_name(function.signature());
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
    for (&id, index) in entry.interface().iter().zip(entry.interface_at()..) {
        let variable = c.module.get::<Variable>(id).filter(|variable| variable.storage() != StorageClass::Function);
        let (variable, word) =
            (variable.ok_or_else(|| c.wrong_kind(inst, index, "a global variable"))?, inst.at(index));
        ensure!(
            lists_all || variable.storage().is_input_or_output(),
            INTERFACE, word,
            "before SPIR-V 1.4 an interface lists only Input and Output, and {} is {}", c.label(id),
            variable.storage();
            "remove it from the OpEntryPoint"
        );
        ensure!(
            seen.insert(id) || !lists_all, INTERFACE, word, "the interface lists {} twice", c.label(id);
            "remove one"
        );
    }
    Ok(())
}
