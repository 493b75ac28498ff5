//! Functions, instruction by instruction, and their control flow.

use super::Role;
use super::composites::rewrite_composite;
use super::draft::Draft;
use super::handles::rewrite_handle;
use super::images::rewrite_image;
use super::integers::rewrite_integer;
use super::literals::declare_literals;
use super::pointers::{rewrite_pointer, usable_pointer};
use super::selection::is_debug;
use super::stand_ins::replace_lacking;
use super::switches::rewrite_switch;
use crate::failure::Result;
use spvld_analysis::Flow;
use spvld_spv::spirv::Op;
use spvld_spv::{FunctionSpan, Id, Inst, view};
use std::cell::LazyCell;

/// The function that stands for `OpDemoteToHelperInvocation`.
#[derive(Clone, Copy)]
pub(super) struct Demote {
    function: Id,
    label: Id,
    origin: usize,
}

pub(super) fn function(draft: &mut Draft, span: FunctionSpan) -> Result<()> {
    let module = draft.module;
    // The merge and continue blocks of the constructs that are open, innermost last.
    let (mut exits, flow) = (Vec::new(), LazyCell::new(|| Flow::new(module, span)));
    for inst in module.insts_in(span.range()).filter(|&inst| !is_debug(module, inst)) {
        draft.origin = inst.offset;
        let is_first_label = inst.op() == Op::Label && draft.block < span.start.index();
        match inst.op() {
            Op::Label => {
                draft.block = inst.offset;
                exits.retain(|&exit| exit != inst.id());
            }
            Op::SelectionMerge => exits.push(view::Merge(inst).merge()),
            Op::LoopMerge => exits.extend(
                module.uses(inst).map(|(_, exit)| exit).filter(|&exit| module.def_offset(exit) > Some(inst.offset)),
            ),
            Op::Function | Op::FunctionParameter | Op::Variable => draft.name_like(inst.id(), inst.id()),
            _ => {}
        }
        if let Some(switch) = inst.view() {
            rewrite_switch(draft, switch, &exits, &flow)?;
            continue;
        }
        let is_rewritten = rewrite_control(draft, inst)
            || replace_lacking(draft, inst)
            || rewrite_handle(draft, inst)?
            || rewrite_image(draft, inst)?
            || rewrite_pointer(draft, inst)?
            || rewrite_composite(draft, inst)?
            || rewrite_integer(draft, inst);
        if !is_rewritten {
            let words = usable_words(draft, inst)?;
            draft.copy_code(
                Inst { words: &words, ..inst },
                if words == inst.words { Role::Verbatim } else { Role::Rewritten },
            );
        }
        if is_first_label {
            declare_literals(draft, span);
        }
    }
    Ok(())
}

/// The words of `inst`, with each operand in a form that naga can use here.
pub(super) fn usable_words<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<Vec<u32>> {
    let mut words = inst.words.to_vec();
    for (index, id) in draft.module.uses(inst) {
        words[index] = usable(draft, id, inst)?;
    }
    Ok(words)
}

pub(super) fn usable(draft: &mut Draft, id: Id, user: Inst) -> Result<Id> {
    if draft.handles.contains_key(&id) {
        return Err(draft.unsupported(format!("naga cannot follow an image or a sampler through {}", user.name())));
    }
    if user.op() == Op::Phi { Ok(id) } else { usable_pointer(draft, id, user) }
}

fn rewrite_control(draft: &mut Draft, inst: Inst) -> bool {
    match inst.op() {
        Op::TerminateInvocation => draft.emit(Op::Kill, &[]),
        Op::DemoteToHelperInvocation => discard(draft),

        Op::ExpectKHR => draft.give(inst, view::Unary(inst).value()),
        Op::AssumeTrueKHR => {}
        // naga trips over one among other instructions.
        Op::Undef => draft.copy_global(inst),
        _ => return false,
    }
    true
}

/// naga's kill is WGSL's `discard`, which demotes. In a function of its own it ends no block of the caller's.
fn discard(draft: &mut Draft) {
    let demote = draft.demote.unwrap_or_else(|| {
        let (function, label) = (draft.editor.fresh_id(), draft.editor.fresh_id());
        draft.name(function, "demote");
        Demote { function, label, origin: draft.origin }
    });
    draft.demote = Some(demote);
    draft.value(Op::FunctionCall, entry_signature(draft)[0], &[demote.function]);
}

/// After all other code.
pub(super) fn define_demote(draft: &mut Draft) {
    let Some(Demote { function, label, origin }) = draft.demote else { return };
    let [void, signature] = entry_signature(draft);
    draft.origin = origin;
    draft.emit(Op::Function, &[void, function, 0, signature]);
    draft.emit(Op::Label, &[label]);
    draft.emit(Op::Kill, &[]);
    draft.emit(Op::FunctionEnd, &[]);
}

/// The void type, and that of a function with no parameters.
pub(super) fn entry_signature(draft: &Draft) -> [Id; 2] {
    draft.module.def(draft.entry.function()).map_or([0; 2], |it| [it.type_id(), view::Function(it).signature()])
}
