//! Finds a library's global that is read before anything has written it: `--no-link` drops initializers.

use super::Reached;
use crate::codes;
use crate::graph::{Classes, NodeId, NodeRef};
use crate::linker::Link;
use crate::load::{Dialect, Kind};
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::{Scalar, demands};
use spvld_spv::spirv::{Op, StorageClass};
use spvld_spv::view::{Chain, CopyMemory, Load};
use spvld_spv::{Diagnostic, Id, Inst};

pub fn report(link: Link, classes: &Classes, reached: &[Reached], report: &mut Report) {
    let graph = link.graph;
    let is_of_library = |node: NodeRef| node.input.unit.dialect == Dialect::GlslLibrary;
    let of_libraries = || reached.iter().filter(|(function, _)| is_of_library(*function));
    let used = of_libraries().flat_map(|(function, _)| function.operands().map(|it| function.input.node_by_id(it)));
    let mut unwritten: HashSet<_> = used.filter(|&it| starts_undefined(it)).map(|it| classes.of(it.id)).collect();
    // An exported one is for a later link to write.
    unwritten.retain(|&variable| link.symbols.linkage_of(variable).is_none());
    let is_about = |function: NodeRef, unwritten: &HashSet<NodeId>| {
        function
            .operands()
            .any(|it| function.input.node_by_id(it).kind == Kind::Variable && unwritten.contains(&classes.of(it)))
    };
    for function in graph.nodes().filter(|node| node.kind == Kind::Function) {
        if unwritten.is_empty() {
            break;
        }
        if is_about(function, &unwritten) {
            accesses(function, classes).initialized.iter().for_each(|variable| _ = unwritten.remove(variable));
        }
    }
    for &(function, entry) in of_libraries() {
        // An object with an entry point has had its initializers, and what it reads is its own affair.
        if function.input.index == entry.input.index && !function.input.unit.is_library() {
            continue;
        }
        let reads = if is_about(function, &unwritten) { accesses(function, classes).reads } else { Vec::new() };
        let (name, file, title) = (|| function.label(), function.input.name(), || entry.declared.title());
        for (variable, read) in reads.into_iter().filter(|(variable, _)| unwritten.remove(variable)) {
            let variable = graph.node(variable);
            let message = format!(
                "{} reaches {} of {file}, which reads {} before anything writes it",
                title(),
                name(),
                variable.label()
            );
            let error =
                Diagnostic::error(codes::UNWRITTEN_GLOBAL, message).at(function.input.place(read.offset), "read here");
            report.push(error.at(variable.place(), "has no initializer"));
        }
        if let Some(inst) = computes_with_undefined(function) {
            let message = format!(
                "{} reaches {} of {file}, which computes with an undefined value, as the optimizer leaves a global that nothing writes",
                title(),
                name()
            );
            report.push(Diagnostic::error(codes::UNWRITTEN_GLOBAL, message).at(function.input.place(inst.offset), ""));
        }
    }
}

/// A Workgroup block may be written through another.
fn starts_undefined(node: NodeRef) -> bool {
    node.kind == Kind::Variable
        && node.variable().storage().is_any(&[StorageClass::Private, StorageClass::Workgroup])
        && node.variable().initializer().is_none()
        && !demands::is_workgroup_block(node.input.module(), node.variable())
}

/// What one function does with global variables, each as its class.
#[derive(Default)]
struct Accesses<'a> {
    /// The first of each variable.
    reads: Vec<(NodeId, Inst<'a>)>,
    /// Those that it may write, without surely having read them first as `counter++` does.
    initialized: HashSet<NodeId>,
}

fn accesses<'a>(function: NodeRef<'a>, classes: &Classes) -> Accesses<'a> {
    let (input, module) = (function.input, function.input.module());
    let globals = function.operands().map(|it| input.node_by_id(it)).filter(|it| it.kind == Kind::Variable);
    let mut pointers: HashMap<Id, NodeRef> = globals.map(|variable| (variable.result(), variable)).collect();
    let (mut accesses, mut read, mut surely_read) = (Accesses::default(), HashSet::new(), HashSet::new());
    // Nothing in the first block is conditional.
    let mut is_sure = true;
    for inst in module.insts_in(function.words.range()) {
        is_sure &= !inst.ends_block();
        for (index, id) in module.uses(inst) {
            let Some(&variable) = pointers.get(&id) else { continue };
            let class = classes.of(variable.id);
            if inst.view::<Chain>().is_some() {
                pointers.insert(inst.id(), variable);
            } else if inst.view::<Load>().is_some()
                || inst.view::<CopyMemory>().is_some() && index == CopyMemory::SOURCE
            {
                accesses.reads.extend(read.insert(class).then_some((class, inst)));
                let is_scalar = Scalar::of(module, inst.type_id()).is_some() && id == variable.result();
                surely_read.extend((is_sure && is_scalar).then_some(class));
            } else if !surely_read.contains(&class) && module.set_of(inst).is_none_or(|set| !set.is_debug_info()) {
                accesses.initialized.insert(class);
            }
        }
    }
    accesses
}

/// An optimizer also leaves `OpUndef` where it does no harm, but not in arithmetic.
fn computes_with_undefined(function: NodeRef<'_>) -> Option<Inst<'_>> {
    let module = function.input.module();
    let is_arithmetic = |inst: &Inst| (Op::SNegate..=Op::Dot).contains(&inst.op());
    let code = module.insts_in(function.words.range()).take_while(|_| module.contains(Op::Undef));
    code.filter(is_arithmetic).find(|inst| inst.operands().iter().any(|&id| module.op_of(id) == Op::Undef))
}
