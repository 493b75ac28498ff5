//! Makes a [`Unit`] of an object.

mod nodes;
mod refs;
mod roles;

use super::size::DeclaredSize;
use super::{Dialect, LocalNode, Unit, arrays, needs};
use crate::codes;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Edited, Editor, Id, Inst, Module, Object, Origins, Place};
use std::sync::Arc;

struct Digester<'a> {
    object: &'a Object,
    module: &'a Module,
    unit: Unit,
    /// By owner: the last function that was seen to refer to it.
    stamps: Vec<LocalNode>,
    /// The pointer types that `OpTypeForwardPointer` names.
    announced: Vec<Id>,
    /// A rewrite leaves annotations with no target behind when it removes something.
    was_cut: bool,
    saw_undefined: bool,
    errors: Vec<Diagnostic>,
}

/// Digests a readable object whose functions hold no module-level instruction. Errors are placed in object 0.
///
/// `object` is `named` or a copy of it. `earlier` is the unit that a rewrite started from.
pub fn digest(
    object: Arc<Object>,
    named: Arc<Object>,
    origins: Option<Origins>,
    earlier: Option<&Unit>,
) -> Result<Unit, Vec<Diagnostic>> {
    let unit = Unit { object: object.clone(), named, origins, ..Unit::default() };
    let mut digester = Digester {
        object: &object,
        module: &object.module,
        unit,
        stamps: vec![],
        announced: vec![],
        was_cut: earlier.is_some(),
        saw_undefined: false,
        errors: vec![],
    };
    digester.cut_into_nodes();
    digester.attach_annotations();
    digester.find_refs();
    digester.check_directives();
    digester.finish(earlier)
}

/// Writes and digests an edited copy of `object`. `earlier` is the unit of `object`, if it has one.
pub fn digest_edited(editor: Editor, object: &Arc<Object>, earlier: Option<&Unit>) -> Result<Unit, Vec<Diagnostic>> {
    let Edited { words, origins, .. } = editor.finish().map_err(|too_long| {
        let place = earlier.map_or(Place::word(0, too_long.cause), |unit| unit.place(0, too_long.cause));
        vec![Diagnostic::error(codes::RESULT_TOO_LARGE, too_long.to_string()).at(place, "")]
    })?;
    let origins = Some(origins.through(words.len(), |_| earlier?.origins.as_ref()));
    let copy = Object {
        typed_names: object.typed_names.clone(),
        version_is_open: object.version_is_open,
        ..Object::new(&object.name, Module::from_words(words))
    };
    if copy.is_readable() {
        return digest(Arc::new(copy), earlier.map_or(object, |unit| &unit.named).clone(), origins, earlier);
    }
    let (mut errors, unit) = (copy.diagnostics(0), Unit { origins, ..Unit::default() });
    errors.iter_mut().for_each(|error| unit.relocate(error));
    Err(errors)
}

impl Digester<'_> {
    fn report(&mut self, error: Diagnostic, inst: Inst) {
        if self.errors.len() < MAX_DIAGNOSTICS {
            self.errors.push(error.at(self.unit.place(0, inst.offset), ""));
        }
    }

    fn finish(mut self, earlier: Option<&Unit>) -> Result<Unit, Vec<Diagnostic>> {
        if self.saw_undefined {
            let mut undefined: Vec<_> =
                self.module.undefined_ids().iter().map(|fault| fault.diagnostic(self.object, 0)).collect();
            undefined.iter_mut().for_each(|error| self.unit.relocate(error));
            self.errors.splice(..0, undefined);
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        self.unit.dialect = earlier.map_or_else(|| Dialect::of(&self.unit), |unit| unit.dialect);
        self.unit.declared_size = earlier.map_or_else(|| DeclaredSize::of(&self.unit), |unit| unit.declared_size);
        self.find_slots();
        self.root_lone_strings();
        needs::unroot_extension_sets(&mut self.unit);
        self.unit.roots =
            (0..self.unit.nodes.len()).map(LocalNode::new).filter(|&node| self.unit.nodes[node].is_root).collect();
        self.unit.has_open_array = arrays::has_open(&self.unit);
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
