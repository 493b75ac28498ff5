use crate::grammar::EnumId;
use crate::{Id, Inst, Module, spirv::Op};
use std::borrow::Cow;

/// An `OpEntryPoint`, by its operands.
#[derive(Clone, Copy, Debug)]
pub struct EntryPoint<'a>(pub Inst<'a>);

impl<'a> EntryPoint<'a> {
    /// An `ExecutionModel` as a number.
    pub fn model(self) -> u32 {
        self.0.word(1)
    }

    /// Such as `Fragment`.
    pub fn stage(self) -> &'static str {
        EnumId::EXECUTION_MODEL.name_of(self.model())
    }

    pub fn function(self) -> Id {
        self.0.word(2)
    }

    pub fn name(self) -> Cow<'a, str> {
        self.0.string(3)
    }

    /// Such as `the Fragment entry point "main"`.
    pub fn title(self) -> String {
        format!("the {} entry point \"{}\"", self.stage(), self.name())
    }

    pub fn interface(self) -> &'a [Id] {
        self.0.tail(self.0.after_string(3))
    }
}

impl Module {
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> + Clone {
        self.module_level().filter(|inst| inst.op() == Op::EntryPoint).map(EntryPoint)
    }
}
