//! Writes the function definitions, which are most of a module: a copy, then one store for each ID.

use super::writer::set_opcode;
use crate::graph::{Input, NodeId, NodeRef};
use crate::linked::Plan;
use crate::parallel;
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, view};
use std::io;

/// A batch holds whole inputs, and closes at about this many words, which still fit in the cache.
const BATCH_WORDS: usize = 1 << 15;

const BATCHES_AT_ONCE: usize = 4;

/// The result without its function definitions, and where each belongs.
#[derive(Debug, Default)]
pub struct Frame {
    pub words: Vec<u32>,
    /// Each definition, with the index in `words` that it comes before.
    pub gaps: Vec<(NodeId, u32)>,
    /// The words of all definitions.
    pub missing: usize,
    pub has_pointer_casts: bool,
}

/// Some gaps with the frame that precedes each.
struct Batch<'a> {
    frame_start: usize,
    gaps: &'a [(NodeId, u32)],
    len: usize,
}

impl Frame {
    pub fn len(&self) -> usize {
        self.words.len() + self.missing
    }

    /// The frame before the first gap, the batches, and the frame after the last.
    fn parts(&self, plan: &Plan) -> (&[u32], Vec<Batch<'_>>, &[u32]) {
        let head_end = self.gaps.first().map_or(0, |gap| gap.1 as usize);
        let (mut batches, mut first, mut len) = (Vec::new(), 0, 0);
        let mut frame_start = head_end;
        for (index, &(function, at)) in self.gaps.iter().enumerate() {
            let function = plan.graph.node(function);
            len += function.words.range().len();
            let next = self.gaps.get(index + 1);
            if next.is_none_or(|next| len >= BATCH_WORDS && plan.graph.node(next.0).input.index != function.input.index)
            {
                batches.push(Batch {
                    frame_start,
                    gaps: &self.gaps[first..=index],
                    len: len + at as usize - frame_start,
                });
                (frame_start, first, len) = (at as usize, index + 1, 0);
            }
        }
        (&self.words[..head_end], batches, &self.words[frame_start..])
    }

    pub fn to_words(&self, plan: &Plan) -> Vec<u32> {
        let (head, batches, tail) = self.parts(plan);
        let mut words = vec![0; self.len()];
        words[..head.len()].copy_from_slice(head);
        words[self.len() - tail.len()..].copy_from_slice(tail);
        let mut rest = &mut words[head.len()..];
        let shares = batches.iter().filter_map(|batch| Some((batch, rest.split_off_mut(..batch.len)?)));
        parallel::map(shares.collect(), |(batch, share)| self.fill(plan, batch, share));
        words
    }

    /// Never holds the whole result: a few batches are filled while those before are written.
    pub fn write_to(&self, plan: &Plan, out: &mut dyn io::Write) -> io::Result<()> {
        let (head, batches, tail) = self.parts(plan);
        let filled = |batch: &Batch| {
            let mut words = vec![0; batch.len];
            self.fill(plan, batch, &mut words);
            words
        };
        let rounds = batches.chunks(BATCHES_AT_ONCE).map(|round| parallel::map(round.iter().collect(), filled));
        parallel::ahead(rounds, |rounds| {
            out.write_all(bytemuck::cast_slice(head))?;
            for words in rounds.flatten() {
                out.write_all(bytemuck::cast_slice(&words))?;
            }
            out.write_all(bytemuck::cast_slice(tail))
        })
    }

    fn fill(&self, plan: &Plan, batch: &Batch, mut share: &mut [u32]) {
        let (mut frame_at, mut table, mut table_input) = (batch.frame_start, Vec::new(), usize::MAX);
        for &(function, at) in batch.gaps {
            let (function, before) = (plan.graph.node(function), &self.words[frame_at..at as usize]);
            let (module, range) = (function.input.module(), function.words.range());
            if std::mem::replace(&mut table_input, function.input.index) != function.input.index {
                output_ids_by_ordinal(plan, function.input, &mut table);
            }
            share[..before.len()].copy_from_slice(before);
            let (body, rest) = share[before.len()..].split_at_mut(range.len());
            body.copy_from_slice(&module.words()[range.clone()]);
            module.for_each_id(range.clone(), |word| {
                let word = &mut body[word - range.start];
                *word = table[module.ordinal(*word)];
            });
            if module.contains(Op::CopyLogical) || self.has_pointer_casts && module.contains(Op::Bitcast) {
                settle_conversions(plan, function, body);
            }
            (share, frame_at) = (rest, at as usize);
        }
    }
}

fn output_ids_by_ordinal(plan: &Plan, input: Input, table: &mut Vec<u32>) {
    table.clear();
    table.reserve(input.unit.owners.len());
    table.push(0);
    for node in input.nodes() {
        table.extend(plan.id(node.id)..plan.id(node.id) + node.id_count);
    }
}

/// A conversion between two types that have merged is no longer allowed, and is a plain copy.
fn settle_conversions(plan: &Plan, function: NodeRef, body: &mut [u32]) {
    let (input, module) = (function.input, function.input.module());
    for inst in
        module.insts_in(function.words.range()).filter(|inst| matches!(inst.op(), Op::CopyLogical | Op::Bitcast))
    {
        let from =
            module.def(view::Unary(inst).value()).and_then(Inst::result_type).filter(|&from| from != inst.type_id());
        if from.is_some_and(|from| plan.output_id(input, from) == plan.output_id(input, inst.type_id())) {
            set_opcode(&mut body[inst.offset - function.words.start as usize], Op::CopyObject);
        }
    }
}
