//! Every ID is defined, before its use, and in a place that the use can see (specification, 2.4).

use crate::report::{Checked, Explain};
use crate::{Context, Report};
use hashbrown::HashSet;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst, Section, view};

pub fn check(c: &Context, report: &mut Report) {
    let words = c.module.words();

    let mut announced = HashSet::new();
    let mut has_undefined = false;
    for inst in c.module.insts() {
        announced.extend(inst.view().map(view::ForwardPointer::pointer));
        let mut is_early = false;
        let result = inst.result_index().map(|index| inst.offset + index);
        c.module.for_each_id(inst.range(), |word| match c.module.def_offset(words[word]) {
            None => has_undefined = true,
            Some(def) if def < inst.offset || Some(word) == result => {}
            // An instruction that was moved up is early for all of its operands.
            Some(_) if is_early => {}
            Some(def) => {
                let rule = || forward_reference(c, inst, word, c.module.inst_at(def), &announced);
                is_early = !report.passes(|report| report.run(rule));
            }
        });
    }
    if let Some(ty) = c.types.cycle.filter(|_| c.options.is_link_input) {
        report.add(*error!(
            USE_BEFORE_DEFINITION, ty.offset, "the type {} is made of itself", c.label(ty.id());
            "a type can refer to itself only through a pointer that OpTypeForwardPointer announces"
        ));
    }
    if has_undefined {
        for fault in c.module.undefined_ids() {
            report.run(|| Err(fault.diagnostic(c.object, 0).into()));
        }
    }
}

fn forward_reference(c: &Context, inst: Inst, word: usize, def: Inst, announced: &HashSet<Id>) -> Checked {
    let (index, id) = (word - inst.offset, c.module.words()[word]);
    if may_refer_forward(c, inst, index, def) || inst.is_type() && announced.contains(&id) {
        return Ok(());
    }
    if def.offset == inst.offset && !(c.options.is_link_input && inst.is_type()) {
        fail!(USE_BEFORE_DEFINITION, word, "{} is used in its own definition", c.label(id));
    }
    let is_module_level =
        c.module.function_containing(def.offset).is_none() || c.module.section_of(def, true) != Section::Functions;
    if c.options.is_link_input && is_module_level {
        return Ok(());
    }
    let cure = match def.op() {
        Op::TypePointer if inst.is_type() => "move the definition up, or announce it with OpTypeForwardPointer",
        _ => "move the definition above its first use",
    };
    let error = error!(USE_BEFORE_DEFINITION, word, "{} is used before its definition", c.label(id); "{cure}");
    Err(error.also(def.offset, "defined here"))
}

fn may_refer_forward(c: &Context, inst: Inst, index: usize, def: Inst) -> bool {
    let section = inst.spec().map_or(Section::Functions, |spec| spec.section);
    match inst.op() {
        Op::Source => false,
        Op::GroupDecorate | Op::GroupMemberDecorate => index >= view::Group::TARGETS,
        _ if section < Section::Globals => true,
        Op::TypeForwardPointer | Op::GraphEntryPointARM => true,
        _ if index == Inst::TYPE && inst.result_type().is_some() => false,
        Op::Phi => true,
        Op::ExtInstWithForwardRefsKHR => index > view::Extended::SET,
        Op::ExtInst => c.module.set_of(inst).is_some_and(|set| !set.is_non_semantic()) && is_debug_link(c, inst, index),
        // Where a label or a function does not belong, the operand's own rule says so.
        _ => matches!(def.op(), Op::Label | Op::Function),
    }
}

/// The operands by which OpenCL's debug info may name a function or a member ahead of its definition.
fn is_debug_link(c: &Context, inst: Inst, index: usize) -> bool {
    c.module.debug_inst(inst).is_some_and(|entry| match entry.name {
        "DebugFunction" => index == 14,
        "DebugTypeComposite" => index >= 13,
        _ => false,
    })
}
