//! Loading: all the work on one object that a relink need not repeat.

use crate::rewrite::Rewriter;
use crate::unit::{Unit, digest};
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Inst, Module, Object};
use std::sync::Arc;

/// An object that is ready to link. Cloning is cheap, and objects can be loaded on several threads.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub(crate) object: Arc<Object>,
    /// Errors are placed in object 0.
    pub(crate) unit: Result<Arc<Unit>, Arc<[Diagnostic]>>,
}

impl Loaded {
    /// Never fails: what is wrong with the object is reported by the link.
    pub fn new(object: impl Into<Arc<Object>>) -> Self {
        let object = object.into();
        let unit = if object.is_readable() { load(&object) } else { Err(vec![]) };
        Self { object, unit: unit.map(Arc::new).map_err(Arc::from) }
    }

    pub fn object(&self) -> &Arc<Object> {
        &self.object
    }

    /// What is wrong with this object by itself, placed in input number `index`.
    pub fn diagnostics(&self, index: usize) -> Vec<Diagnostic> {
        let mut all = self.object.diagnostics(index);
        all.extend(placed_in(index, self.unit.as_ref().err().map_or(vec![], |errors| errors.to_vec())));
        all
    }
}

impl From<Object> for Loaded {
    fn from(object: Object) -> Self {
        Self::new(object)
    }
}

pub(crate) fn placed_in(index: usize, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.iter_mut().flat_map(Diagnostic::places_mut).for_each(|place| place.object = index);
    diagnostics
}

fn load(object: &Arc<Object>) -> Result<Unit, Vec<Diagnostic>> {
    let module = &object.module;
    let lacks_none = debug_function_without_none(module);
    let mut strays: Vec<_> = module.strays().collect();
    let is_fragment = !strays.is_empty() || !module.contains(Op::MemoryModel);
    // An `OpUndef` may stand in either place, so only its uses can show that a fragment meant it for the module.
    let undefs = || {
        let bodies = module.functions().iter().filter(|_| module.contains(Op::Undef));
        bodies.flat_map(|function| module.insts_in(function.range())).filter(|inst| inst.op() == Op::Undef)
    };
    if !is_fragment {
        let unit =
            if lacks_none.is_some() { tidy(object, &[], lacks_none) } else { digest(object.clone(), None, false) };
        if unit.is_ok() || undefs().next().is_none() {
            return unit;
        }
    }
    strays.extend(undefs());
    strays.sort_by_key(|inst| inst.offset);
    match (strays.is_empty(), lacks_none) {
        (true, None) => digest(object.clone(), None, false),
        _ => tidy(object, &strays, lacks_none),
    }
}

/// A copy with `strays` lifted out of their functions, and with the `DebugInfoNone` that `lacks_none` will need if its
/// function is dropped.
fn tidy(object: &Object, strays: &[Inst], lacks_none: Option<Inst>) -> Result<Unit, Vec<Diagnostic>> {
    let module = &object.module;
    let mut lifted = strays.iter().copied().peekable();
    let mut copy = Rewriter::of_object(object);
    let mut functions = module.functions().iter().peekable();
    let mut skipped = lifted.clone();
    for inst in module.insts() {
        if let Some(function) = functions.next_if(|function| function.start as usize == inst.offset) {
            while let Some(stray) = lifted.next_if(|stray| stray.offset < function.end as usize) {
                copy.keep(stray);
            }
        }
        if skipped.next_if(|stray| stray.offset == inst.offset).is_none() {
            copy.keep(inst);
        }
    }
    if let Some(user) = lacks_none {
        let id = copy.fresh_id();
        copy.add(user, Op::ExtInst, &[user.word(1), id, user.word(3), crate::debug_info::NONE]);
    }
    copy.finish()
}

fn debug_function_without_none(module: &Module) -> Option<Inst<'_>> {
    let names_functions = |id| module.extended_set(id).is_some_and(|set| set.is_debug_info() && !set.is_non_semantic());
    if !module.extended_sets().any(names_functions) {
        return None;
    }
    let debug_info = module.module_level().filter(|inst| inst.is_ext_inst() && names_functions(inst.word(3)));
    let first = |name| debug_info.clone().find(|&inst| module.debug_inst(inst).is_some_and(|entry| entry.name == name));
    first("DebugFunction").filter(|_| first("DebugInfoNone").is_none())
}
