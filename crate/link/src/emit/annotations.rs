//! Writes names and decorations, in the order of their targets. Decoration groups are written out in full.

use super::writer::Writer;
use crate::graph::{NodeId, NodeRef};
use crate::order::Order;
use crate::unit::Kind;
use hashbrown::{HashMap, HashSet};
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::spirv::{Decoration, Op};

fn own(node: NodeRef) -> impl Iterator<Item = Annotation> {
    node.input.module().annotations()[node.annotations.range()].iter().copied()
}

fn of_locals(node: NodeRef) -> impl Iterator<Item = Annotation> {
    let unit = node.input.unit;
    let range = if node.kind == Kind::Function { unit.local_annotations_of(&node) } else { 0..0 };
    unit.local_annotations[range].iter().map(|&(_, index)| unit.module().annotations()[index as usize])
}

pub fn write_names(out: &mut Writer, order: &Order) {
    let (graph, classes) = (&out.plan.graph, &out.plan.classes);
    // A node with no name takes that of the first node that merged into it.
    let mut donors = HashMap::new();
    for node in graph.nodes().filter(|node| node.has_names && !classes.is_representative(node.id)) {
        if !graph.node(classes.of(node.id)).has_names {
            donors.entry(classes.of(node.id)).or_insert(node);
        }
    }
    for node in order.nodes().map(|node| graph.node(node)) {
        let named = if node.has_names { node } else { donors.get(&node.id).copied().unwrap_or(node) };
        for (input, annotation) in
            own(named).map(|name| (named.input, name)).chain(of_locals(node).map(|name| (node.input, name)))
        {
            let inst = input.module().inst_at(annotation.offset as usize);
            if inst.opcode() == Op::Name as u16 || inst.opcode() == Op::MemberName as u16 {
                out.copy(input, inst);
            }
        }
    }
}

pub fn write_decorations(out: &mut Writer, order: &Order, symbols: &HashSet<NodeId>) {
    let graph = &out.plan.graph;
    for node in order.nodes().map(|node| graph.node(node)) {
        for annotation in own(node).chain(of_locals(node)) {
            match annotation.decoration(node.input.module()) {
                Some(linkage) if linkage.is(Decoration::LinkageAttributes) && !symbols.contains(&node.id) => {}
                Some(direct) if direct.inst.word(1) == annotation.target => out.copy(node.input, direct.inst),
                Some(grouped) => write_grouped(out, node, annotation, grouped),
                None => {}
            }
        }
    }
}

fn write_grouped(out: &mut Writer, node: NodeRef, annotation: Annotation, decoration: Decorated) {
    let (input, inst) = (node.input, decoration.inst);
    let op = match (annotation.member(), inst.op()) {
        (Some(_), Op::DecorateString) => Op::MemberDecorateString,
        (Some(_), Op::DecorateId) => Op::MemberDecorateIdEXT,
        (Some(_), _) => Op::MemberDecorate,
        (None, op) => op,
    };
    let renumbered = |index: usize| match input.module().is_id(inst.offset + index) {
        true => out.plan.output_id(input, inst.word(index)),
        false => inst.word(index),
    };
    let target = [out.plan.output_id(input, annotation.target)].into_iter().chain(annotation.member());
    let rest = (decoration.first_argument - 1..inst.words.len()).map(renumbered);
    let operands: Vec<_> = target.chain(rest).take(spvld_spv::limits::MAX_INSTRUCTION_WORDS - 1).collect();
    out.add(Some((input, inst)).into(), op, &operands);
}
