//! Writes the result. Every decision has been made by now.

mod annotations;
mod bodies;
mod directives;
mod writer;

pub use bodies::Frame;

use crate::entry_points::Entry;
use crate::graph::{NodeId, NodeRef};
use crate::header::{Features, Models};
use crate::linked::Plan;
use crate::order::{Global, Order};
use crate::parallel;
use crate::signatures::Bridge;
use crate::unit::{Kind, line_after};
use directives::Directives;
use hashbrown::HashSet;
use spvld_spv::spirv::{AddressingModel, Op};
use spvld_spv::{Origins, Section, Version, string_words};
use writer::Writer;

/// What the result declares besides its nodes.
pub struct Head<'a> {
    pub version: Version,
    pub models: Models,
    pub features: Features<'a>,
    pub entries: &'a [Entry<'a>],
    /// The nodes that keep their `LinkageAttributes`.
    pub symbols: HashSet<NodeId>,
}

pub fn emit(plan: &Plan, order: &Order, head: &Head) -> (Frame, Origins) {
    let ([start, after_names, code], annotated) = parallel::both(
        plan.graph.is_large(),
        || {
            let directives = Directives::passed_on(&plan.graph);
            [
                write_head(plan, order, head, &directives),
                write_after_names(plan, order, &directives),
                write_code(plan, order, &directives),
            ]
        },
        || annotations::write(plan, order, &head.symbols),
    );
    let names = annotated.iter().map(|part| &part.names);
    let decorations = annotated.iter().map(|part| &part.decorations);
    let sections: Vec<_> =
        [&start].into_iter().chain(names).chain([&after_names]).chain(decorations).chain([&code]).collect();
    Writer::join(plan, &sections).finish(head.models.addressing != AddressingModel::Logical as u32)
}

/// What stands between the names and the decorations.
fn write_after_names<'a>(plan: &'a Plan, order: &Order, directives: &Directives) -> Writer<'a> {
    let mut out = Writer::new(plan);
    directives.write(&mut out, Section::Processes);
    order.aliases.iter().for_each(|&node| write_node(&mut out, plan.graph.node(node)));
    out
}

/// Everything from the first type on.
fn write_code<'a>(plan: &'a Plan, order: &Order, directives: &Directives) -> Writer<'a> {
    let mut out = Writer::new(plan);
    for &global in &order.globals {
        match global {
            Global::Node(node) => write_node(&mut out, plan.graph.node(node)),
            Global::ForwardPointer(pointer) => {
                let pointer = plan.graph.node(pointer);
                out.add(pointer.into(), Op::TypeForwardPointer, &[plan.id(pointer.id), pointer.inst().word(2)]);
            }
        }
    }
    order.declarations.iter().for_each(|&node| write_node(&mut out, plan.graph.node(node)));
    order.bridges.iter().for_each(|&bridge| write_bridge(&mut out, bridge));
    order.definitions.iter().for_each(|&node| out.skip(plan.graph.node(node)));
    directives.write(&mut out, Section::Functions);
    order.trailer.iter().for_each(|&node| write_node(&mut out, plan.graph.node(node)));
    out
}

/// Everything before the names.
fn write_head<'a>(plan: &'a Plan, order: &Order, head: &Head, directives: &Directives) -> Writer<'a> {
    let mut writer = Writer::new(plan);
    let out = &mut writer;
    out.words.extend(spvld_spv::header(head.version, plan.numbering.bound));
    for &(capability, from) in &head.features.capabilities {
        out.add(from.into(), Op::Capability, &[capability]);
    }
    directives.write(out, Section::Capabilities);
    for &(name, from) in &head.features.extensions {
        out.add(from.into(), Op::Extension, &string_words(name).collect::<Vec<_>>());
    }
    directives.write(out, Section::Extensions);
    order.sets.iter().for_each(|&node| write_node(out, plan.graph.node(node)));
    let first_model =
        plan.graph.inputs().find_map(|input| Some((input, input.unit.directives(Section::MemoryModel).next()?)));
    out.add(first_model.into(), Op::MemoryModel, &[head.models.addressing, head.models.memory]);
    directives.write(out, Section::MemoryModel);
    for entry in head.entries {
        let inst = entry.declared.0;
        let mut operands = inst.words[1..inst.after_string(3)].to_vec();
        operands[1] = plan.id(entry.function);
        operands.extend(entry.variables.iter().map(|&variable| plan.id(variable)));
        out.add(Some((entry.input, inst)).into(), Op::EntryPoint, &operands);
    }
    directives.write(out, Section::EntryPoints);
    directives.write(out, Section::ExecutionModes);
    for entry in head.entries {
        for mode in entry.missing_modes(&plan.graph) {
            out.add(
                Some((entry.input, entry.declared.0)).into(),
                Op::ExecutionMode,
                &[plan.id(entry.function), mode as u32],
            );
        }
    }
    order.strings.iter().for_each(|&node| write_node(out, plan.graph.node(node)));
    directives.write(out, Section::Sources);
    writer
}

fn write_node(out: &mut Writer, node: NodeRef) {
    out.set_line(node.input, node.line);
    let start = out.words.len();
    node.input.module().insts_in(node.words.range()).for_each(|inst| out.copy(node.input, inst));
    match node.kind {
        Kind::Function => out.assume_line(node.input, line_after(node.input.module(), node.words.range(), node.line)),
        Kind::Debug | Kind::Note => settle_references(out.plan, node, &mut out.words[start..]),
        _ => {}
    }
}

/// Names `DebugInfoNone` in place of dropped code, and claims forward references only while there are some.
fn settle_references(plan: &Plan, node: NodeRef, words: &mut [u32]) {
    let mut refers_forward = false;
    for (index, id) in node.input.module().uses(node.inst()) {
        words[index] = plan.id(plan.live.resolve(&plan.classes, node, node.input.node_of(id).id));
        refers_forward |= words[index] >= words[2];
    }
    if !refers_forward {
        writer::set_opcode(&mut words[0], Op::ExtInst);
    }
}

fn write_bridge(out: &mut Writer, bridge: Bridge) {
    let (plan, import) = (out.plan, out.plan.graph.node(bridge.import));
    out.set_line(import.input, 0);
    let header = import.input.module().insts_in(import.words.range());
    header.filter(|inst| inst.result().is_some()).for_each(|inst| out.copy(import.input, inst));
    let mut next_id = plan.id(import.id) + import.ordinals.len();
    let mut value = |out: &mut Writer, op, ty: Option<NodeId>, operands: &[u32]| {
        let head = ty.map(|ty| plan.id(ty)).into_iter().chain([next_id]);
        out.add(import.into(), op, &head.chain(operands.iter().copied()).collect::<Vec<_>>());
        next_id += 1;
        next_id - 1
    };
    value(out, Op::Label, None, &[]);
    let types = bridge.types(&plan.graph, &plan.classes);
    let mut call = vec![plan.id(bridge.definition)];
    for (parameter, &(ours, theirs)) in (plan.id(import.id) + 1..).zip(&types[1..]) {
        call.push(if ours == theirs { parameter } else { value(out, Op::Bitcast, Some(theirs), &[parameter]) });
    }
    let (ours, theirs) = types[0];
    let mut result = value(out, Op::FunctionCall, Some(theirs), &call);
    if ours != theirs {
        result = value(out, Op::Bitcast, Some(ours), &[result]);
    }
    match plan.graph.node(ours).inst().op() {
        Op::TypeVoid => out.add(import.into(), Op::Return, &[]),
        _ => out.add(import.into(), Op::ReturnValue, &[result]),
    }
    out.add(import.into(), Op::FunctionEnd, &[]);
}
