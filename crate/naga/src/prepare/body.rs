//! Functions, instruction by instruction, and their control flow.

use super::Role;
use super::draft::Draft;
use super::selection::is_debug;
use crate::failure::Result;
use spvld_spv::spirv::Op;
use spvld_spv::{FunctionSpan, Id, Inst};

impl<'a> Draft<'a> {
    pub fn function(&mut self, span: FunctionSpan) -> Result<()> {
        let module = self.module;
        // The merge and continue blocks of the constructs that are open, innermost last.
        let mut exits = Vec::new();
        for inst in module.insts_in(span.range()).filter(|&inst| !is_debug(module, inst)) {
            self.origin = inst.offset;
            let is_first_label = inst.op() == Op::Label && self.block < span.start as usize;
            match inst.op() {
                Op::Label => {
                    self.block = inst.offset;
                    exits.retain(|&exit| exit != inst.word(1));
                }
                Op::SelectionMerge => exits.push(inst.word(1)),
                Op::LoopMerge => exits.extend(
                    [inst.word(1), inst.word(2)]
                        .into_iter()
                        .filter(|&exit| module.def_offset(exit) > Some(inst.offset)),
                ),
                Op::Function | Op::FunctionParameter | Op::Variable => self.name_like(inst.word(2), inst.word(2)),
                _ => {}
            }
            let is_rewritten = self.rewrite_control(inst, &exits)?
                || self.replace_lacking(inst)
                || self.rewrite_handle(inst)?
                || self.rewrite_image(inst)?
                || self.rewrite_pointer(inst)?
                || self.rewrite_composite(inst)?
                || self.rewrite_integer(inst);
            if !is_rewritten {
                self.copy_code(inst)?;
            }
            if is_first_label {
                self.declare_literals(span);
            }
        }
        Ok(())
    }

    fn copy_code(&mut self, inst: Inst<'a>) -> Result<()> {
        let words = self.usable_words(inst)?;
        self.code
            .copy(Inst { words: &words, ..inst }, if words == inst.words { Role::Verbatim } else { Role::Rewritten });
        Ok(())
    }

    /// The words of `inst`, with each operand in a form that naga can use here.
    pub fn usable_words(&mut self, inst: Inst<'a>) -> Result<Vec<u32>> {
        let mut words = inst.words.to_vec();
        for (index, id) in self.module.uses(inst) {
            words[index] = self.usable(id, inst)?;
        }
        Ok(words)
    }

    pub fn usable(&mut self, id: Id, user: Inst) -> Result<Id> {
        if self.handles.contains_key(&id) {
            return Err(self.unsupported(format!("naga cannot follow an image or a sampler through {}", user.name())));
        }
        if user.op() == Op::Phi { Ok(id) } else { self.usable_pointer(id, user) }
    }

    fn rewrite_control(&mut self, inst: Inst, exits: &[Id]) -> Result<bool> {
        match inst.op() {
            Op::TerminateInvocation => self.emit(Op::Kill, &[]),
            Op::DemoteToHelperInvocation => self.discard(),
            Op::Switch => self.switch(inst, exits)?,
            Op::ExpectKHR => self.give(inst, inst.word(3)),
            Op::AssumeTrueKHR => {}
            // naga trips over one among other instructions.
            Op::Undef => self.globals.copy(inst, Role::Rewritten),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// naga's kill is WGSL's `discard`, which demotes. In a function of its own it ends no block of the caller's.
    fn discard(&mut self) {
        let [void, signature] = self.entry_signature();
        let function = self.discard_function.unwrap_or_else(|| {
            let (function, label) = (self.fresh(), self.fresh());
            self.name(function, "demote");
            self.helpers.push(self.origin, Op::Function, &[void, function, 0, signature]);
            self.helpers.push(self.origin, Op::Label, &[label]);
            self.helpers.push(self.origin, Op::Kill, &[]);
            self.helpers.push(self.origin, Op::FunctionEnd, &[]);
            function
        });
        self.discard_function = Some(function);
        self.value(Op::FunctionCall, void, &[function]);
    }

    /// The void type, and that of a function with no parameters.
    pub fn entry_signature(&self) -> [Id; 2] {
        self.module.def(self.entry.function()).map_or([0; 2], |function| [function.word(1), function.word(4)])
    }
}
