//! Deals a module's functions out to several objects, as separate compilation would have.

use spvld_link::{Module, Object};
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op};
use spvld_spv::{HEADER_WORDS, Id, Inst, Section, push_inst, string_words};

/// Function or variable number `n` goes to object `deal[n % deal.len()]`; the other objects import it.
///
/// Each object repeats all types and constants, and declares its own variable for every built-in and location.
pub fn split(module: &Module, deal: &[usize]) -> Vec<Object> {
    let count = deal.iter().max().unwrap() + 1;
    (0..count)
        .map(|part| Object::new(format!("part{part}"), Module::from_words(one_part(module, deal, part))))
        .collect()
}

fn one_part(module: &Module, deal: &[usize], part: usize) -> Vec<u32> {
    let is_entry = |id| module.entry_points().any(|entry| entry.function() == id);
    let is_own = |id: Id| if is_entry(id) { part == 0 } else { deal[module.ordinal(id).index() % deal.len()] == part };
    let is_repeated = |inst: Inst| {
        [Decoration::BuiltIn, Decoration::Location].iter().any(|&kind| module.decoration(inst.word(2), kind).is_some())
    };
    let is_symbol = |inst: Inst| {
        inst.op() == Op::Function && !is_entry(inst.word(2)) || is_global_variable(module, inst) && !is_repeated(inst)
    };
    let is_cut = |id| {
        let def = module.def(id).unwrap();
        let owner = module.function_containing(def.offset).filter(|function| !is_own(function.id));
        owner.is_some_and(|function| is_entry(function.id) || !matches!(def.op(), Op::Function | Op::FunctionParameter))
    };

    let mut words = module.words()[..HEADER_WORDS].to_vec();
    push_inst(&mut words, Op::Capability, &[Capability::Linkage as u32]);
    for inst in module.insts() {
        let function = module.function_containing(inst.offset).filter(|function| !is_own(function.id));
        let is_header = matches!(inst.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd);
        let annotates = matches!(module.section_of(inst, false), Section::Names | Section::Annotations);
        let starts = matches!(module.section_of(inst, false), Section::EntryPoints | Section::ExecutionModes);
        if function.is_some_and(|function| is_entry(function.id) || !is_header)
            || annotates && is_cut(inst.word(1))
            || starts && part != 0
        {
            continue;
        }
        if is_symbol(inst) {
            let linkage = if is_own(inst.word(2)) { LinkageType::Export } else { LinkageType::Import };
            let mut operands = vec![inst.word(2), Decoration::LinkageAttributes as u32];
            operands.extend(string_words(format!("symbol{}", inst.word(2)).as_bytes()).chain([linkage as u32]));
            push_inst(&mut words, Op::Decorate, &operands);
        }
        match inst.op() {
            Op::Variable if is_symbol(inst) && !is_own(inst.word(2)) => {
                push_inst(&mut words, Op::Variable, &inst.words[1..4])
            }
            _ => words.extend_from_slice(inst.words),
        }
    }
    words
}

fn is_global_variable(module: &Module, inst: Inst) -> bool {
    inst.op() == Op::Variable && module.function_containing(inst.offset).is_none()
}
