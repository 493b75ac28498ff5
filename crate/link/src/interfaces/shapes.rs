//! The types of inputs and outputs, worked out only for the objects that need it.

use crate::graph::NodeRef;
use hashbrown::HashMap;
use spvld_analysis::Types;
use spvld_analysis::locations::block_of;
use spvld_spv::Diagnostic;
use spvld_spv::limits::MAX_REACH_STEPS;

/// Reading a member costs about this many steps of following calls.
const STEPS_PER_MEMBER: usize = 4;

/// Many variables may hold one large block, so the work is counted.
#[derive(Default)]
pub struct Shapes<'a> {
    types: HashMap<usize, Types<'a>>,
    steps: usize,
}

impl<'a> Shapes<'a> {
    /// `None` past the limit.
    pub fn of(&mut self, variable: NodeRef<'a>) -> Option<&Types<'a>> {
        let module = variable.input.module();
        let block = block_of(module, variable.variable());
        self.steps += STEPS_PER_MEMBER * (module.annotations_of(block).len() + module.def(block)?.words.len());
        (self.steps <= MAX_REACH_STEPS)
            .then(|| &*self.types.entry(variable.input.index).or_insert_with(|| Types::new(module)))
    }

    pub fn past_limit(&self) -> Option<Diagnostic> {
        let message = || {
            format!("the inputs and outputs have too many members: comparing them takes over {MAX_REACH_STEPS} steps")
        };
        (self.steps > MAX_REACH_STEPS).then(|| Diagnostic::error(spvld_spv::codes::LIMIT, message()))
    }
}
