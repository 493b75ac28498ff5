//! Write: all but the function definitions, which wait until the result is asked for. Every decision has been made by now.

mod annotations;
mod bodies;
mod copied_names;
mod directives;
pub mod features;
mod subgroups;
mod unused;
mod writer;

use crate::graph::{NodeId, NodeRef};
use crate::interfaces::Interfaces;
use crate::linked::Plan;
use crate::linker::Link;
use crate::load::{Kind, LineInForce};
use crate::mark::Linkage;
use crate::merge::signatures::Bridge;
use crate::order::{Global, Order};
use crate::prepare::header::{self, Header};
use crate::report::Report;
use crate::steps::Done;
use crate::{LinkError, parallel};
use bodies::Frame;
use directives::Directives;
use spvld_spv::spirv::{AddressingModel, Op};
use spvld_spv::view::PointerType;
use spvld_spv::wording::counted;
use spvld_spv::{Diagnostic, EntryPoint, Inst, Module, Object, Origins, Place, Section, string_words, view};
use writer::Writer;

#[derive(Debug)]
pub struct Written {
    pub frame: Frame,
    /// Into the units, which may be edited copies of the inputs.
    pub origins: Origins,
    /// See [`Traced::listed`](crate::Traced::listed).
    pub listed: Vec<usize>,
}

pub fn write(
    link: Link,
    plan: &Plan,
    order: &Order,
    mut interfaces: Interfaces,
    linkage: &Linkage,
    report: &mut Report,
) -> Result<Done<Written>, LinkError> {
    subgroups::report_varying(link, plan, report);
    let header = settle_features(link, plan, &mut interfaces, linkage);
    let ([start, after_names, code], annotated) = parallel::both(
        plan.graph.is_large(),
        || {
            let directives = Directives::passed_on(&plan.graph);
            [
                write_head(plan, order, header, &interfaces, &directives),
                write_after_names(plan, order, &directives),
                write_code(plan, order, &directives),
            ]
        },
        || annotations::write(plan, order, &linkage.symbols),
    );
    let names = annotated.iter().map(|part| &part.names);
    let decorations = annotated.iter().map(|part| &part.decorations);
    let sections: Vec<_> =
        [&start].into_iter().chain(names).chain([&after_names]).chain(decorations).chain([&code]).collect();
    let (frame, origins) = Writer::join(plan, &sections).finish(link.header.addressing != AddressingModel::Logical);
    if link.options.verify_ids {
        verify_ids(frame.to_words(plan), report);
        report.stop_on_errors()?;
    }
    let summary = format!("{}; function bodies are renumbered as they are read", counted(frame.len() * 4, "byte"));
    Ok(Done {
        value: Written { frame, origins, listed: interfaces.entries.iter().map(|it| it.listed).collect() },
        summary,
    })
}

/// Returns the header of the result.
fn settle_features(link: Link, plan: &Plan, interfaces: &mut Interfaces, linkage: &Linkage) -> Header {
    let (Link { mut header, options, .. }, Interfaces { entries, features }) = (link, interfaces);
    features.settle_linkage(linkage.is_needed);
    for &mode in entries.iter().flat_map(|entry| &entry.added_modes) {
        features.supply_mode(mode, header.version);
    }
    if !options.no_gc && (options.create_library || !entries.is_empty()) {
        features.trim(plan, &mut header);
    }
    header
}

fn verify_ids(words: Vec<u32>, report: &mut Report) {
    let result = Object::new("the result", Module::from_words(words));
    for fault in result.module.faults().iter().chain(&result.module.undefined_ids()) {
        let error = fault.diagnostic(&result, 0);
        report.push(Diagnostic::error(error.code, format!("in the result, {}", error.message)).at(Place::whole(0), ""));
    }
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
                let storage = PointerType(pointer.inst()).storage();
                out.add(pointer.into(), Op::TypeForwardPointer, &[plan.id(pointer.id), storage.word()]);
            }
        }
    }
    order.declarations.iter().for_each(|&node| write_declaration(&mut out, plan.graph.node(node)));
    order.bridges.iter().for_each(|&bridge| write_bridge(&mut out, bridge));
    order.definitions.iter().for_each(|&node| out.skip(plan.graph.node(node)));
    directives.write(&mut out, Section::Functions);
    order.trailer.iter().for_each(|&node| write_node(&mut out, plan.graph.node(node)));
    out
}

/// Everything before the names.
fn write_head<'a>(
    plan: &'a Plan,
    order: &Order,
    header: Header,
    Interfaces { entries, features }: &Interfaces,
    directives: &Directives,
) -> Writer<'a> {
    let mut writer = Writer::new(plan);
    let out = &mut writer;
    out.words.extend(spvld_spv::header(header.version, plan.numbering.bound));
    for &(capability, from) in &features.capabilities {
        out.add(from.into(), Op::Capability, &[capability.word()]);
    }
    directives.write(out, Section::Capabilities);
    for &(name, from) in &features.extensions {
        out.add(from.into(), Op::Extension, &string_words(name).collect::<Vec<_>>());
    }
    directives.write(out, Section::Extensions);
    order.sets.iter().for_each(|&node| write_node(out, plan.graph.node(node)));
    let first_model = header::declared::<view::Models>(&plan.graph).next().map(|(input, models)| (input, models.0));
    out.add(first_model.into(), Op::MemoryModel, &[header.addressing.word(), header.memory.word()]);
    directives.write(out, Section::MemoryModel);
    for entry in entries {
        let inst = entry.declared.0;
        let mut operands = vec![entry.declared.model().word(), plan.id(entry.function)];
        operands.extend(&inst.words[EntryPoint::NAME..entry.declared.interface_at()]);
        operands.extend(entry.variables.iter().map(|&variable| plan.id(variable)));
        out.add(Some((entry.input, inst)).into(), Op::EntryPoint, &operands);
    }
    directives.write(out, Section::EntryPoints);
    directives.write(out, Section::ExecutionModes);
    for entry in entries {
        for &mode in &entry.added_modes {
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
        Kind::Function => out.assume_line(node.input, node.line.after(node.input.module(), node.words.range())),
        Kind::Debug | Kind::Note => settle_references(out.plan, node, &mut out.words[start..]),
        _ => {}
    }
}

/// With no line: spirv-val takes one among the declarations for the start of the definitions.
fn write_declaration(out: &mut Writer, function: NodeRef) {
    out.set_line(function.input, LineInForce::default());
    let insts = function.input.module().insts_in(function.words.range());
    insts.filter(|inst| !inst.is_line()).for_each(|inst| out.copy(function.input, inst));
}

/// Names `DebugInfoNone` in place of dropped code, and claims forward references only while there are some.
fn settle_references(plan: &Plan, node: NodeRef, words: &mut [u32]) {
    let mut refers_forward = false;
    for (index, id) in node.input.module().uses(node.inst()) {
        words[index] = plan.id(plan.live.resolve(&plan.classes, node, node.input.node_of(id).id));
        refers_forward |= words[index] >= words[Inst::ID];
    }
    if !refers_forward {
        writer::set_opcode(&mut words[0], Op::ExtInst);
    }
}

fn write_bridge(out: &mut Writer, bridge: Bridge) {
    let (plan, import) = (out.plan, out.plan.graph.node(bridge.import));
    out.set_line(import.input, LineInForce::default());
    let header = import.input.module().insts_in(import.words.range());
    header.filter(|inst| inst.result().is_some()).for_each(|inst| out.copy(import.input, inst));
    let mut next_id = plan.id(import.id) + import.id_count;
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
