//! The header and the sections of the logical layout, by number.

use spvld_spv::{Inst, Module, Section};

pub(crate) const HEADER: usize = 0;
pub(crate) const FUNCTIONS: usize = Section::Functions as usize + 1;
pub(crate) const COUNT: usize = FUNCTIONS + 1;

pub(crate) const TITLES: [&str; COUNT] = [
    "Header",
    "Capabilities",
    "Extensions",
    "Instruction sets",
    "Memory model",
    "Entry points",
    "Execution modes",
    "Sources",
    "Names",
    "Processes",
    "Decorations",
    "Types and globals",
    "Functions",
];

/// Each instruction with the section that it stands in. Whatever stands inside a function counts with it.
pub(crate) fn sectioned(module: &Module) -> impl Iterator<Item = (Inst<'_>, usize)> {
    let mut functions = module.functions().iter().peekable();
    let (mut function_end, mut last) = (0, HEADER);
    module.insts().map(move |inst| {
        if let Some(function) = functions.next_if(|function| function.start.index() <= inst.offset) {
            function_end = function.end.index();
        }
        let is_between_functions = || last == FUNCTIONS && (inst.is_line() || inst.is_ext_inst());
        last = if inst.offset < function_end || is_between_functions() {
            FUNCTIONS
        } else {
            module.section_of(inst, false) as usize + 1
        };
        (inst, last)
    })
}
