//! Makes a [`Unit`] of an object.

mod nodes;
mod refs;
mod roles;

use super::{Unit, needs};
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Inst, Module, Object, Origins};
use std::sync::Arc;

/// The owner of an ID that nothing defines. Odd, so it is no node's own.
const UNDEFINED: u32 = 1;

struct Digester<'a> {
    object: &'a Object,
    module: &'a Module,
    unit: Unit,
    /// By owner: the last function that was seen to refer to it, plus one.
    stamps: Vec<u32>,
    was_cut: bool,
    saw_undefined: bool,
    errors: Vec<Diagnostic>,
}

/// Digests a readable object whose functions hold no module-level instruction. Errors are placed in object 0.
///
/// `was_cut` excuses annotations with no target, which a rewrite leaves behind when it removes something.
pub fn digest(object: Arc<Object>, origins: Option<Origins>, was_cut: bool) -> Result<Unit, Vec<Diagnostic>> {
    let unit = Unit { object: object.clone(), origins, ..Unit::default() };
    let mut digester = Digester {
        object: &object,
        module: &object.module,
        unit,
        stamps: vec![],
        was_cut,
        saw_undefined: false,
        errors: vec![],
    };
    digester.cut_into_nodes();
    digester.attach_annotations();
    digester.find_refs();
    digester.check_directives();
    digester.finish()
}

impl Digester<'_> {
    fn report(&mut self, error: Diagnostic, inst: Inst) {
        if self.errors.len() < MAX_DIAGNOSTICS {
            self.errors.push(error.at(self.unit.place(0, inst.offset), ""));
        }
    }

    fn finish(mut self) -> Result<Unit, Vec<Diagnostic>> {
        if self.saw_undefined {
            let mut undefined: Vec<_> =
                self.module.undefined_ids().iter().map(|fault| fault.diagnostic(self.object, 0)).collect();
            undefined.iter_mut().for_each(|error| self.unit.relocate(error));
            self.errors.splice(..0, undefined);
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        self.root_lone_strings();
        self.unit.roots =
            (0..).zip(&self.unit.nodes).filter(|(_, node)| node.is_root).map(|(index, _)| index).collect();
        // A copy has no spare room, and the next object reuses the original's.
        (self.unit.refs, self.unit.keys) = (self.unit.refs.clone(), self.unit.keys.clone());
        self.unit.stage_bound = needs::stage_bound(&self.unit);
        if self.object.version_is_open
            || !self.module.contains(Op::Capability)
            || !self.module.contains(Op::MemoryModel)
        {
            self.unit.needs = needs::of(self.module);
        }
        Ok(self.unit)
    }
}
