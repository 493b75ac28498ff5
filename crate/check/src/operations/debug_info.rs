//! The operands of source-level debug info, by the names that the grammar gives them.

use super::Operation;
use super::signature::{self, handle};
use crate::Context;
use crate::report::Checked;
use spvld_spv::grammar::ExtendedSet;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst};

pub fn check(c: &Context, it: Operation, set: &ExtendedSet) -> Checked {
    let inst = it.inst;
    signature::check_word(c, it, Inst::TYPE, handle(Op::TypeVoid))?;
    // The oldest set gives the same names to operands of other kinds.
    let Some(entry) = c.module.extended_inst(inst).filter(|_| set.name != "DebugInfo") else { return Ok(()) };
    for (operand, index) in entry.operands.iter().zip(it.first..inst.words.len()) {
        if c.module.is_id(inst.offset + index)
            && let (false, wanted) = admits(c, entry.name, operand.name, inst.word(index))
        {
            return Err(c.wrong_kind(inst, index, wanted));
        }
    }
    Ok(())
}

/// Whether `id` may be this operand of this instruction, and what may.
fn admits(c: &Context, instruction: &str, operand: &str, id: Id) -> (bool, &'static str) {
    let def = c.def(id);
    let kind = c.module.debug_inst(def).map_or("", |entry| entry.name);
    let is_scope = || {
        matches!(kind, "DebugCompilationUnit" | "DebugFunction" | "DebugTypeComposite" | "DebugModuleINTEL")
            || kind.starts_with("DebugLexicalBlock")
    };
    match (instruction, operand) {
        _ if kind == "DebugInfoNone" => (true, ""),
        (_, "Name" | "File" | "Text" | "Linkage Name") => (def.op() == Op::String, "an OpString"),
        (_, "Source") => (kind == "DebugSource", "a DebugSource"),
        (_, "Line" | "Column" | "Line Start" | "Line End" | "Column Start" | "Column End" | "Flags" | "Version") => {
            (c.fixed_integer(id).is_some(), "an integer constant")
        }
        (_, "Local Variable") => (kind == "DebugLocalVariable", "a DebugLocalVariable"),
        (_, "Expression") => (kind == "DebugExpression", "a DebugExpression"),
        ("DebugFunctionDefinition", "Function") => (kind == "DebugFunction", "a DebugFunction"),
        ("DebugFunctionDefinition", "Definition") => (def.op() == Op::Function, "a function"),
        ("DebugScope" | "DebugInlinedAt", "Scope") => (is_scope(), "a debug scope"),
        ("DebugLocalVariable" | "DebugLexicalBlock" | "DebugFunction" | "DebugGlobalVariable", "Parent") => {
            (is_scope(), "a debug scope")
        }
        ("DebugLocalVariable" | "DebugGlobalVariable" | "DebugFunction" | "DebugTypeMember", "Type")
        | (_, "Base Type") => (kind.starts_with("DebugType") || def.op() == Op::TypeVoid, "a debug type"),
        _ => (true, ""),
    }
}
