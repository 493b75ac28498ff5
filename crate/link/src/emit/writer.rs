//! Appends renumbered instructions, and notes where each came from.

use crate::graph::{Input, NodeRef};
use crate::linked::Plan;
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, push_inst};

/// Where a run of output words came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub output: u32,
    /// The offset in the input's unit, or 0 for what no input asked for.
    pub offset: u32,
    pub input: u16,
    /// The run matches the input word for word.
    pub is_copy: bool,
}

/// The input instruction that an added one is traced to.
#[derive(Clone, Copy, Default)]
pub struct Cause {
    input: u16,
    offset: u32,
}

impl From<Option<(Input<'_>, Inst<'_>)>> for Cause {
    fn from(from: Option<(Input, Inst)>) -> Self {
        from.map_or(Self::default(), |(input, inst)| Self { input: input.index as u16, offset: inst.offset as u32 })
    }
}

impl From<NodeRef<'_>> for Cause {
    fn from(node: NodeRef) -> Self {
        Self { input: node.input.index as u16, offset: node.words.start }
    }
}

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub words: Vec<u32>,
    pub origins: Vec<Origin>,
    /// The operands of the `OpLine` in force.
    line: Option<[u32; 3]>,
}

#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

pub fn set_opcode(first_word: &mut u32, op: Op) {
    *first_word = *first_word & 0xffff_0000 | op as u32;
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, words: Vec::new(), origins: Vec::new(), line: None }
    }

    pub fn trace(&mut self, output: usize, Cause { input, offset }: Cause, is_copy: bool) {
        self.origins.push(Origin { output: output as u32, offset, input, is_copy });
    }

    pub fn add(&mut self, cause: Cause, op: Op, operands: &[u32]) {
        self.trace(self.words.len(), cause, false);
        push_inst(&mut self.words, op, operands);
    }

    #[inline]
    pub fn copy(&mut self, input: Input, inst: Inst) {
        let start = self.words.len();
        self.trace(start, Some((input, inst)).into(), true);
        self.words.extend_from_slice(inst.words);
        input.module().for_each_id(inst.range(), |word| {
            let word = &mut self.words[start + word - inst.offset];
            *word = self.plan.output_id(input, *word);
        });
    }

    fn line_operands(&self, input: Input, line: u32) -> Option<[u32; 3]> {
        let inst = (line != 0).then(|| input.module().inst_at(line as usize))?;
        Some([self.plan.output_id(input, inst.word(1)), inst.word(2), inst.word(3)])
    }

    /// Puts in force the `OpLine` at offset `line` of `input`, or none, so that no other object's line leaks on.
    #[inline]
    pub fn set_line(&mut self, input: Input, line: u32) {
        let wanted = self.line_operands(input, line);
        match wanted {
            _ if wanted == self.line => {}
            Some(_) => self.copy(input, input.module().inst_at(line as usize)),
            None => self.add(Cause::default(), Op::NoLine, &[]),
        }
        self.line = wanted;
    }

    pub fn assume_line(&mut self, input: Input, line: u32) {
        self.line = self.line_operands(input, line);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.words.len(), self.origins.len())
    }

    pub fn since(&self, mark: Mark) -> &[u32] {
        &self.words[mark.0..]
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.words.truncate(mark.0);
        self.origins.truncate(mark.1);
    }
}
