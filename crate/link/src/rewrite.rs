//! Edited copies of an object. Each rare change is made this way, so that the link proper copies functions verbatim.

use crate::unit::{Unit, digest};
use spvld_spv::limits::MAX_INSTRUCTION_WORDS;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, HEADER_WORDS, Id, Inst, Module, Object, Origins, Place, Run, push_inst};
use std::sync::Arc;

/// Builds the copy instruction by instruction. IDs keep their numbers, and module-level order does not matter.
pub struct Rewriter<'a> {
    object: &'a Object,
    /// The unit of `object`, if that is itself a copy.
    from: Option<&'a Unit>,
    words: Vec<u32>,
    origins: Vec<Run>,
    errors: Vec<Diagnostic>,
}

impl<'a> Rewriter<'a> {
    pub fn of_object(object: &'a Object) -> Self {
        let mut words = Vec::with_capacity(object.module.words().len());
        words.extend_from_slice(&object.module.words()[..HEADER_WORDS]);
        Self { object, from: None, words, origins: vec![], errors: vec![] }
    }

    pub fn new(unit: &'a Unit) -> Self {
        Self { from: Some(unit), ..Self::of_object(&unit.object) }
    }

    pub fn fresh_id(&mut self) -> Id {
        self.words[3] += 1;
        self.words[3] - 1
    }

    fn original(&self, offset: usize) -> usize {
        self.from.map_or(offset, |unit| unit.original_offset(offset))
    }

    fn record(&mut self, cause: Inst) {
        self.origins.push(Run {
            start: self.words.len() as u32,
            source: self.original(cause.offset) as u32,
            input: 0,
            is_copy: false,
        });
    }

    /// Copies `inst`, and returns the copy for patching.
    pub fn keep(&mut self, inst: Inst) -> &mut [u32] {
        self.record(inst);
        let start = self.words.len();
        self.words.extend_from_slice(inst.words);
        &mut self.words[start..]
    }

    /// Adds an instruction, which diagnostics and views will trace to `cause`.
    pub fn add(&mut self, cause: Inst, op: Op, operands: &[u32]) {
        if operands.len() >= MAX_INSTRUCTION_WORDS {
            let name = Inst { words: &[op as u32], offset: 0 }.name();
            let message = format!("{name} would be longer than {MAX_INSTRUCTION_WORDS} words");
            return self.refuse(cause, Diagnostic::error(crate::codes::RESULT_TOO_LARGE, message));
        }
        self.record(cause);
        push_inst(&mut self.words, op, operands);
    }

    pub fn refuse(&mut self, inst: Inst, error: Diagnostic) {
        if self.errors.len() < spvld_spv::limits::MAX_DIAGNOSTICS {
            self.errors.push(error.at(Place::word(0, self.original(inst.offset)), ""));
        }
    }

    /// Errors are placed in object 0.
    pub fn finish(self) -> Result<Unit, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        let origins = Some(Origins(self.origins));
        let object = Arc::new(Object {
            typed_names: self.object.typed_names.clone(),
            version_is_open: self.object.version_is_open,
            ..Object::new(&self.object.name, Module::from_words(self.words))
        });
        if object.is_readable() {
            return digest(object, origins, self.from.is_some());
        }
        let mut errors = object.diagnostics(0);
        let copy = Unit { origins, ..Unit::default() };
        errors.iter_mut().for_each(|error| copy.relocate(error));
        Err(errors)
    }
}
