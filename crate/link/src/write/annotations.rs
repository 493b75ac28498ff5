//! Writes names and decorations, in the order of their targets. Decoration groups are written out in full.

use super::copied_names;
use super::writer::Writer;
use crate::graph::{NodeId, NodeRef};
use crate::linked::Plan;
use crate::load::Kind;
use crate::order::Order;
use crate::parallel;
use hashbrown::{HashMap, HashSet};
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::{Id, view::Annotate};

/// The nodes that one thread annotates at a time.
const NODES_PER_PART: usize = 2048;

/// The names and the decorations of some consecutive nodes.
pub struct Part<'a> {
    pub names: Writer<'a>,
    pub decorations: Writer<'a>,
}

/// `symbols` are the nodes that keep their `LinkageAttributes`.
pub fn write<'a>(plan: &'a Plan, order: &Order, symbols: &HashSet<NodeId>) -> Vec<Part<'a>> {
    let (donors, nodes) = (name_donors(plan), order.nodes().collect::<Vec<_>>());
    parallel::map(nodes.chunks(NODES_PER_PART).collect(), |nodes| {
        let mut part = Part { names: Writer::new(plan), decorations: Writer::new(plan) };
        for node in nodes.iter().map(|&node| plan.graph.node(node)) {
            let donor = donors.get(&node.id).copied();
            if let Some(donor) = donor {
                own(donor).filter(|&it| is_name(donor, it)).for_each(|name| part.lend_name(donor, name, node));
            }
            let mut seen = HashSet::new();
            let all = own(node).filter(|&it| donor.is_none() || !is_name(node, it)).chain(of_locals(node));
            for annotation in all.filter(|&it| !node.input.module().has_groups() || is_first(node, it, &mut seen)) {
                part.annotate(node, annotation, symbols);
            }
            for (kind, argument) in plan.supplied.added_to(node.id) {
                let operands = [&[plan.id(node.id), kind as u32], argument.as_slice()].concat();
                part.decorations.add(node.into(), Op::Decorate, &operands);
            }
        }
        part
    })
}

fn own(node: NodeRef) -> impl Iterator<Item = Annotation> {
    node.input.module().annotations()[node.annotations.range()].iter().copied()
}

fn is_name(node: NodeRef, annotation: Annotation) -> bool {
    annotation.inst(node.input.module()).is_name()
}

/// Groups may give a target one decoration twice, which written out would be an error.
fn is_first<'a>(
    node: NodeRef<'a>,
    annotation: Annotation,
    seen: &mut HashSet<(Id, Option<u32>, u32, &'a [u32])>,
) -> bool {
    let found = annotation.decoration(node.input.module());
    found.is_none_or(|found| seen.insert((annotation.target, found.member, found.kind.word(), found.arguments())))
}

fn of_locals(node: NodeRef) -> impl Iterator<Item = Annotation> {
    let unit = node.input.unit;
    let range = if node.kind == Kind::Function { unit.local_annotations_of(&node) } else { 0..0 };
    unit.local_annotations[range].iter().map(|&(_, index)| unit.module().annotations()[index as usize])
}

/// A node with no name takes that of the first node that merged into it.
fn name_donors(plan: &Plan) -> HashMap<NodeId, NodeRef<'_>> {
    let mut donors = HashMap::new();
    for node in plan.graph.nodes().filter(|node| !plan.classes.is_representative(node.id) && node.has_names) {
        if !plan.graph.node(plan.classes.of(node.id)).has_names {
            donors.entry(plan.classes.of(node.id)).or_insert(node);
        }
    }
    copied_names::add_donors(plan, &mut donors);
    donors
}

impl Part<'_> {
    fn lend_name(&mut self, donor: NodeRef, name: Annotation, node: NodeRef) {
        let start = self.names.words.len();
        self.names.copy(donor.input, name.inst(donor.input.module()).0);
        self.names.words[start + Annotate::TARGET] = self.names.plan.id(node.id);
    }
    #[inline]
    fn annotate(&mut self, node: NodeRef, annotation: Annotation, symbols: &HashSet<NodeId>) {
        let module = node.input.module();
        match annotation.decoration(module) {
            None => self.names.copy(node.input, annotation.inst(module).0),
            Some(linkage) if linkage.is(Decoration::LinkageAttributes) && !symbols.contains(&node.id) => {}
            Some(found) if self.names.plan.supplied.is_removed(node.id, found.kind) => {}
            Some(direct) if direct.written_target() == annotation.target => {
                self.decorations.copy(node.input, direct.inst)
            }
            // Only a variable may have this hint, but OpenCL's conformance tests give it to parameters through a group.
            Some(hint) if hint.is(Decoration::Constant) && module.op_of(annotation.target) == Op::FunctionParameter => {
            }
            Some(grouped) => write_grouped(&mut self.decorations, node, annotation, grouped),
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
    let operands: Vec<_> = target.chain(rest).collect();
    out.add(Some((input, inst)).into(), op, &operands);
}
