//! Appends renumbered instructions, and notes where each came from.

use super::Frame;
use crate::graph::{Input, NodeId, NodeRef};
use crate::linked::Plan;
use crate::load::LineInForce;
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, Offset, Origins, Run, push_inst};

/// The input instruction that an added one is traced to.
#[derive(Clone, Copy, Default)]
pub struct Cause {
    input: u16,
    offset: Offset,
}

impl From<Option<(Input<'_>, Inst<'_>)>> for Cause {
    fn from(from: Option<(Input, Inst)>) -> Self {
        from.map_or(Self::default(), |(input, inst)| Self {
            input: input.index as u16,
            offset: Offset::new(inst.offset),
        })
    }
}

impl From<NodeRef<'_>> for Cause {
    fn from(node: NodeRef) -> Self {
        Self { input: node.input.index as u16, offset: Offset::new(node.words.range().start) }
    }
}

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub words: Vec<u32>,
    pub origins: Vec<Run>,
    gaps: Vec<(NodeId, u32)>,
    /// The words of the gaps so far.
    missing: usize,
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
        Self { plan, words: Vec::new(), origins: Vec::new(), gaps: Vec::new(), missing: 0, line: None }
    }

    /// One writer with what all of `parts` wrote.
    pub fn join(plan: &'a Plan, parts: &[&Self]) -> Self {
        let mut whole = Self::new(plan);
        whole.words.reserve(parts.iter().map(|part| part.words.len()).sum());
        whole.origins.reserve(parts.iter().map(|part| part.origins.len()).sum());
        parts.iter().for_each(|part| whole.append(part));
        whole
    }

    fn append(&mut self, other: &Self) {
        let (output, frame) = (self.words.len() + self.missing, self.words.len() as u32);
        self.origins
            .extend(other.origins.iter().map(|&run| Run { start: Offset::new(run.start.index() + output), ..run }));
        self.gaps.extend(other.gaps.iter().map(|&(function, at)| (function, at + frame)));
        self.words.extend_from_slice(&other.words);
        self.missing += other.missing;
    }

    pub fn finish(self, has_pointer_casts: bool) -> (Frame, Origins) {
        (Frame { words: self.words, gaps: self.gaps, missing: self.missing, has_pointer_casts }, Origins(self.origins))
    }

    fn trace(&mut self, Cause { input, offset }: Cause, is_copy: bool) {
        self.origins.push(Run { start: Offset::new(self.words.len() + self.missing), source: offset, input, is_copy });
    }

    /// Leaves a gap for a function definition.
    pub fn skip(&mut self, function: NodeRef) {
        self.set_line(function.input, function.line);
        self.trace(function.into(), true);
        self.gaps.push((function.id, self.words.len() as u32));
        self.missing += function.words.range().len();
        self.line = None;
    }

    pub fn add(&mut self, cause: Cause, op: Op, operands: &[u32]) {
        self.trace(cause, false);
        push_inst(&mut self.words, op, operands);
    }

    #[inline]
    pub fn copy(&mut self, input: Input, inst: Inst) {
        let start = self.words.len();
        self.trace(Some((input, inst)).into(), true);
        self.words.extend_from_slice(inst.words);
        input.module().for_each_id(inst.range(), |word| {
            let word = &mut self.words[start + word - inst.offset];
            *word = self.plan.output_id(input, *word);
        });
    }

    fn line_operands(&self, input: Input, line: LineInForce) -> Option<[u32; 3]> {
        let line = line.get(input.module())?;
        Some([self.plan.output_id(input, line.file()), line.row(), line.column()])
    }

    /// Puts in force a line of `input`, or none, so that no other object's line leaks on.
    #[inline]
    pub fn set_line(&mut self, input: Input, line: LineInForce) {
        let wanted = self.line_operands(input, line);
        match line.get(input.module()) {
            _ if wanted == self.line => {}
            Some(line) => self.copy(input, line.0),
            None => self.add(Cause::default(), Op::NoLine, &[]),
        }
        self.line = wanted;
    }

    pub fn assume_line(&mut self, input: Input, line: LineInForce) {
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
