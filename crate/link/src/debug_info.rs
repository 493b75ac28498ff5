//! What the link must know about the debug info instruction sets.

use crate::codes;
use crate::graph::{Graph, Input, NodeId, NodeRef};
use crate::load::Kind;
use crate::report::{Report, offer};
use spvld_spv::Diagnostic;
use spvld_spv::spirv::Op;

/// The number of `DebugInfoNone`, in each of the sets.
pub const NONE: u32 = 0;

fn name(node: NodeRef) -> &'static str {
    node.input.module().debug_inst(node.inst()).map_or("", |entry| entry.name)
}

/// When a debug instruction stays although nothing refers to it.
pub enum Stays {
    Always,
    With(NodeId),
    Never,
}

pub fn stays(node: NodeRef) -> Stays {
    // The first two operands are the result type and the set.
    let mut operands = node.operands().skip(2).map(|operand| node.input.node_by_id(operand));
    let subject = match name(node) {
        "DebugEntryPoint" | "DebugTypeTemplate" => operands.next(),
        "DebugFunction" => operands.find(|operand| operand.is_code()),
        "DebugGlobalVariable" => {
            return operands.find(|operand| operand.is_code()).map_or(Stays::Always, |code| Stays::With(code.id));
        }
        "DebugCompilationUnit"
        | "DebugSource"
        | "DebugSourceContinued"
        | "DebugBuildIdentifier"
        | "DebugStoragePath"
        | "DebugMacroDef"
        | "DebugMacroUndef"
        | "DebugImportedEntity"
        | "" => return Stays::Always,
        _ => None,
    };
    subject.map_or(Stays::Never, |subject| Stays::With(subject.id))
}

/// The object's `DebugInfoNone`, which stands in for code that went.
pub fn none_of(input: Input) -> Option<NodeId> {
    input.nodes().find(|&node| node.kind == Kind::Debug && name(node) == "DebugInfoNone").map(|node| node.id)
}

/// The errors of debug info that stripping would cure.
pub fn report_faulty(graph: &Graph, report: &mut Report) {
    for input in graph.inputs() {
        let error = unreadable(input).or_else(|| refers_forward(graph, input));
        report.extend(error.map(|error| offer(error, "strip-debug", "drop the debug info")));
    }
}

fn faulty(input: Input, why: &str) -> Diagnostic {
    Diagnostic::error(codes::FAULTY_DEBUG_INFO, format!("the debug info of {} is invalid: {why}", input.name()))
}

fn unreadable(input: Input) -> Option<Diagnostic> {
    let fault = input.module().debug_faults().first()?;
    Some(faulty(input, &fault.diagnostic(input.object(), 0).message).at(input.place(fault.word), ""))
}

/// Debug info that refers forward where it may not, in an object that is otherwise in order, is a compiler's fault.
/// Sorting would not make it valid, since such records are seldom wrong in that way alone.
fn refers_forward(graph: &Graph, input: Input) -> Option<Diagnostic> {
    if !input.unit.has_debug_info {
        return None;
    }
    let is_early = |user: NodeRef, operand: NodeRef| {
        operand.id >= user.id && operand.kind != Kind::Function && !may_refer_forward(user, operand)
    };
    let early_operand = |user: NodeRef<'_>| user.operands().find(|&operand| is_early(user, input.node_by_id(operand)));
    let mut debug_nodes = input.nodes().filter(|node| node.kind == Kind::Debug);
    let (user, operand) = debug_nodes.find_map(|user| Some((user, graph.node(early_operand(user)?))))?;
    let mut others = input.nodes().filter(|node| matches!(node.kind, Kind::Debug | Kind::Constant | Kind::Variable));
    let is_shuffled = others.any(|node| {
        node.operands().any(|id| id > node.id && !matches!(graph.node(id).kind, Kind::Debug | Kind::Function))
    });
    let error = faulty(input, &format!("a {} refers forward to a {}", name(user), name(operand)));
    (!is_shuffled).then(|| error.at(user.place(), "").at(operand.place(), "defined later"))
}

/// Whether `user` may come before its operand `operand`.
pub fn may_refer_forward(user: NodeRef, operand: NodeRef) -> bool {
    if user.inst().op() == Op::ExtInstWithForwardRefsKHR {
        return operand.id >= user.id;
    }
    user.kind == Kind::Debug
        && user.input.module().set_of(user.inst()).is_some_and(|set| !set.is_non_semantic())
        && name(user) == "DebugTypeComposite"
        && matches!(
            name(operand),
            "DebugTypeMember" | "DebugFunction" | "DebugFunctionDeclaration" | "DebugTypeInheritance"
        )
}
