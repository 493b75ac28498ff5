//! One object while the passes edit it.

use crate::load::{Unit, digest_edited};
use spvld_spv::{Diagnostic, Editor, Inst, Module, Place};

/// Every pass reads the object as it was loaded, and adds to the one editor.
pub struct Rewrite<'a> {
    pub unit: &'a Unit,
    pub module: &'a Module,
    pub editor: Editor<'a>,
    /// Among the inputs.
    pub index: usize,
}

impl<'a> Rewrite<'a> {
    pub fn new(index: usize, unit: &'a Unit) -> Self {
        Self { unit, module: unit.module(), editor: Editor::new(unit.module()), index }
    }

    pub fn place(&self, inst: Inst) -> Place {
        self.unit.place(self.index, inst.offset)
    }

    pub fn finish(self) -> Result<Unit, Vec<Diagnostic>> {
        let place = |errors: Vec<Diagnostic>| errors.into_iter().map(|error| error.in_input(self.index)).collect();
        digest_edited(self.editor, &self.unit.object, Some(self.unit)).map_err(place)
    }
}
