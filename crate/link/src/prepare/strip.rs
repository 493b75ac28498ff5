//! `--strip-debug`.

use super::{Rewrite, kept_names};
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, Module, Section, view};

fn is_debug_set(module: &Module, id: u32) -> bool {
    module.extended_set(id).is_some_and(|set| set.is_debug_info() || set.name == "NonSemantic.Graph.DebugInfo.")
}

fn is_debug(module: &Module, inst: Inst) -> bool {
    match inst.op() {
        Op::Line | Op::NoLine => true,
        Op::ExtInstImport => is_debug_set(module, inst.id()),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => is_debug_set(module, view::Extended(inst).set()),
        _ => matches!(module.section_of(inst, false), Section::Sources | Section::Names | Section::Processes),
    }
}

/// Strings stay where something else needs them, such as the format of a `DebugPrintf`.
pub fn strip(Rewrite { unit, module, editor, .. }: &mut Rewrite, is_for_library: bool) {
    let named = if is_for_library { kept_names::named_for_linking(unit) } else { Default::default() };
    let has_other_sets = module
        .extended_sets()
        .any(|id| !is_debug_set(module, id) && module.extended_set(id).is_some_and(|set| set.is_non_semantic()));
    let mut needed = module.id_map::<bool>();
    if module.contains(Op::String) {
        let users = editor.remaining().filter(|&inst| !is_debug(module, inst));
        users.flat_map(|inst| module.uses(inst)).for_each(|(_, id)| needed.set(id, true));
    }
    for inst in module.insts() {
        let stays = match inst.op() {
            Op::String => needed.get(inst.id()),
            Op::Name | Op::MemberName => named.contains(&view::Annotate(inst).target()),
            Op::Extension if !has_other_sets => !matches!(
                view::Extension(inst).text(),
                b"SPV_KHR_non_semantic_info" | b"SPV_KHR_relaxed_extended_instruction"
            ),
            _ => !is_debug(module, inst),
        };
        if !stays {
            editor.remove(inst);
        }
    }
}
