//! Instructions, operands and types as the messages speak of them.

use crate::Context;
use spvld_analysis::Type;
use spvld_spv::spirv::Op;
use spvld_spv::{Action, At, Diagnostic, Id, Inst, Place};

impl Context<'_> {
    pub fn label(&self, id: Id) -> String {
        self.object.label(id)
    }

    pub fn typed(&self, id: Id) -> String {
        self.object.typed_label(id)
    }

    /// The bytes of `inst` in the user's text.
    pub fn text_of(&self, inst: Inst) -> Option<std::ops::Range<usize>> {
        self.object.text_range(&At::Word(inst.offset))
    }

    pub fn type_name(&self, ty: &Type) -> String {
        self.object.type_name(ty.id)
    }

    /// `found` and `wanted` by name, with their IDs where the names alone would read the same.
    pub fn contrast(&self, found: &Type, wanted: &Type) -> (String, String) {
        match (self.type_name(found), self.type_name(wanted)) {
            (a, b) if a == b => (format!("{a} ({})", self.typed(found.id)), format!("{b} ({})", self.typed(wanted.id))),
            names => names,
        }
    }

    /// Such as `%Light.colour` or `member 2 of %12`.
    pub fn member_label(&self, ty: Id, member: u32) -> String {
        match self.module.short_name(ty, Some(member)) {
            Some(name) => format!("{}.{name}", self.label(ty)),
            None => format!("member {member} of {}", self.label(ty)),
        }
    }

    /// Word `index` of `inst` names something other than `wanted`.
    #[cold]
    pub fn wrong_kind(&self, inst: Inst, index: usize, wanted: &str) -> Box<Diagnostic> {
        let id = inst.word(index);
        let word = inst.at(if index < inst.words.len() { index } else { 0 });
        let (name, role) = (self.module.operation_name(inst), self.role(inst, index));
        error!(ID_KIND, word, "{name} needs {wanted} as {role}, but {} is {}", self.label(id), self.kind_of(id))
    }

    /// What `id` is, such as `a label`.
    pub fn kind_of(&self, id: Id) -> String {
        let def = self.def(id);
        match (def.op(), def.result_type()) {
            _ if def.is_type() => format!("the type {}", self.object.type_name(id)),
            (Op::Function, _) => "a function".into(),
            (Op::Label, _) => "a label".into(),
            _ if def.is_variable() => "a variable".into(),
            _ if self.module.debug_inst(def).is_some() => format!("a {}", self.module.operation_name(def)),
            (_, Some(ty)) if def.is_constant() => format!("a constant of type {}", self.object.type_name(ty)),
            (_, Some(ty)) => format!("a value of type {}", self.object.type_name(ty)),
            _ => format!("an {}", def.name()),
        }
    }

    /// Word `index` of `inst` as the specification calls it, such as `its Coordinate`.
    pub fn role(&self, inst: Inst, index: usize) -> String {
        let mut name = "";
        let _ = self.module.for_each_operand(inst, |it| name = if it.index == index { it.name } else { name });
        match name {
            _ if index == Inst::TYPE && inst.result_type().is_some() => "its result type".into(),
            // A list's name spells out its first items.
            _ if name.is_empty() || name.contains([',', '+']) => "this operand".into(),
            _ => format!("its {name}"),
        }
    }

    /// Offers to add `line`, an instruction that begins with `op`, to the user's text.
    pub fn offer_line(&self, diagnostic: Diagnostic, op: Op, line: &str) -> Box<Diagnostic> {
        let section = spvld_spv::grammar::opcode(op as u16).map(|spec| spec.section);
        let next = self.module.insts().find(|inst| inst.spec().map(|spec| spec.section) >= section);
        let span = next.and_then(|next| self.text_of(next)).map(|text| text.start);
        Box::new(match span {
            Some(start) => diagnostic.fix(
                format!("add `{line}`"),
                Action::Replace { place: Place::text(0, start..start), text: format!("{line}\n") },
            ),
            None => diagnostic.note(format!("add `{line}`")),
        })
    }
}
