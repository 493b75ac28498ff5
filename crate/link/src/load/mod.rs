//! Loading: all the work on one object that a relink need not repeat.

pub mod arrays;
mod digest;
pub mod glsl;
mod needs;
pub mod payloads;
pub mod size;
mod slot;
mod unit;

pub use digest::digest_edited;
pub use glsl::Dialect;
pub use slot::{Slot, global_name};
pub use unit::*;

use digest::digest;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Editor, Inst, Module, Object, Position, Section, view};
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
        let errors = self.unit.as_ref().err().map_or(&[][..], |errors| errors);
        all.extend(errors.iter().map(|error| error.clone().in_input(index)));
        all
    }
}

impl From<Object> for Loaded {
    fn from(object: Object) -> Self {
        Self::new(object)
    }
}

fn load(object: &Arc<Object>) -> Result<Unit, Vec<Diagnostic>> {
    let module = &object.module;
    let mut strays: Vec<_> = module.strays().collect();
    // An `OpUndef` may stand in either place, so only its uses can show that a fragment meant it for the module.
    let undefs = || {
        let bodies = module.functions().iter().filter(|_| module.contains(Op::Undef));
        bodies.flat_map(|function| module.insts_in(function.range())).filter(|inst| inst.op() == Op::Undef)
    };
    let is_fragment = !strays.is_empty() || !module.contains(Op::MemoryModel);
    if !is_fragment {
        let unit = tidy(object, &[]);
        if unit.is_ok() || undefs().next().is_none() {
            return unit;
        }
    }
    strays.extend(undefs());
    strays.sort_by_key(|inst| inst.offset);
    tidy(object, &strays)
}

/// Lifts `strays` out of their functions, and adds the `DebugInfoNone` that will stand for a dropped function.
fn tidy(object: &Arc<Object>, strays: &[Inst]) -> Result<Unit, Vec<Diagnostic>> {
    let module = &object.module;
    let mut editor = Editor::new(module);
    for &stray in strays {
        let function = module.function_containing(stray.offset).map_or(stray.offset, |function| function.start.index());
        editor.copy(Position::Before(module.inst_at(function)), stray);
        editor.remove(stray);
    }
    if let Some(user) = debug_function_without_none(module) {
        let operands = [user.type_id(), editor.fresh_id(), user.set(), crate::debug_info::NONE];
        editor.add(Position::EndOf(Section::Functions), user.offset, Op::ExtInst, &operands);
    }
    if editor.has_edits() {
        digest_edited(editor, object, None)
    } else {
        digest(object.clone(), object.clone(), None, None)
    }
}

fn debug_function_without_none(module: &Module) -> Option<view::Extended<'_>> {
    let names_functions = |id| module.extended_set(id).is_some_and(|set| set.is_debug_info() && !set.is_non_semantic());
    if !module.extended_sets().any(names_functions) {
        return None;
    }
    let debug_info = module.all::<view::Extended>().filter(|inst| names_functions(inst.set()));
    let first =
        |name| debug_info.clone().find(|inst| module.debug_inst(inst.0).is_some_and(|entry| entry.name == name));
    first("DebugFunction").filter(|_| first("DebugInfoNone").is_none())
}
