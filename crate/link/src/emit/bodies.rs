//! Writes the function definitions, which are most of a module: a copy, then one store for each ID.

use super::writer::{Writer, set_opcode};
use crate::graph::{Input, NodeId, NodeRef};
use crate::header::Models;
use crate::linked::Plan;
use crate::parallel;
use spvld_spv::spirv::{AddressingModel, Op};
use std::ops::Range;

/// One input's functions, each with the words of the `OpLine` or `OpNoLine` before it.
struct Job<'a> {
    input: Input<'a>,
    functions: Vec<(NodeRef<'a>, Range<usize>)>,
    len: usize,
}

pub fn write(out: &mut Writer, definitions: &[NodeId], models: Models) {
    let (plan, head_len) = (out.plan, out.words.len());
    let mut jobs: Vec<Job> = Vec::new();
    // Until the copy, `out.words` holds the head and then only the line instructions.
    let mut function_words = 0;
    for function in definitions.iter().map(|&node| plan.graph.node(node)) {
        let (line_start, traced) = (out.words.len(), out.origins.len());
        out.set_line(function.input, function.line);
        out.assume_line(function.input, 0);
        out.origins[traced..].iter_mut().for_each(|origin| origin.output += function_words as u32);
        out.trace(out.words.len() + function_words, function.into(), true);
        function_words += function.words.range().len();
        if jobs.last().is_none_or(|job| job.input.index != function.input.index) {
            jobs.push(Job { input: function.input, functions: vec![], len: 0 });
        }
        if let Some(job) = jobs.last_mut() {
            job.functions.push((function, line_start..out.words.len()));
            job.len += out.words.len() - line_start + function.words.range().len();
        }
    }

    let mut words = vec![0; out.words.len() + function_words];
    let (head, mut rest) = words.split_at_mut(head_len);
    head.copy_from_slice(&out.words[..head_len]);
    let shares: Vec<_> = jobs.iter().filter_map(|job| Some((job, rest.split_off_mut(..job.len)?))).collect();
    parallel::for_each(shares, function_words, |table, (job, share)| job.run(plan, models, &out.words, table, share));
    out.words = words;
}

impl Job<'_> {
    fn run(&self, plan: &Plan, models: Models, lines: &[u32], table: &mut Vec<u32>, mut share: &mut [u32]) {
        let module = self.input.module();
        // The output ID of each ordinal.
        table.clear();
        table.push(0);
        for node in self.input.nodes() {
            table.extend(plan.id(node.id)..plan.id(node.id) + node.ordinals.len());
        }
        let casts_pointers = models.addressing != AddressingModel::Logical as u32 && module.contains(Op::Bitcast);
        for (function, line) in &self.functions {
            let (before, rest) = share.split_at_mut(line.len());
            before.copy_from_slice(&lines[line.clone()]);
            let range = function.words.range();
            let (body, rest) = rest.split_at_mut(range.len());
            body.copy_from_slice(&module.words()[range.clone()]);
            module.for_each_id(range.clone(), |word| {
                let word = &mut body[word - range.start];
                *word = table[module.ordinal(*word) as usize];
            });
            if casts_pointers || module.contains(Op::CopyLogical) {
                settle_conversions(plan, *function, body);
            }
            share = rest;
        }
    }
}

/// A conversion between two types that have merged is no longer allowed, and is a plain copy.
fn settle_conversions(plan: &Plan, function: NodeRef, body: &mut [u32]) {
    let (input, module) = (function.input, function.input.module());
    for inst in
        module.insts_in(function.words.range()).filter(|inst| matches!(inst.op(), Op::CopyLogical | Op::Bitcast))
    {
        let from = module.def(inst.word(3)).and_then(|value| value.result_type()).filter(|&from| from != inst.word(1));
        if from.is_some_and(|from| plan.output_id(input, from) == plan.output_id(input, inst.word(1))) {
            set_opcode(&mut body[inst.offset - function.words.start as usize], Op::CopyObject);
        }
    }
}
