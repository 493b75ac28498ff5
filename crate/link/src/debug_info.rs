//! What the link must know about the debug info instruction sets.

use crate::graph::{Input, NodeId, NodeRef};
use crate::unit::Kind;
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
