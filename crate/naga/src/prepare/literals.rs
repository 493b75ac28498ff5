//! naga gives every function an expression for every constant in the module. In a large module, the copy therefore
//! declares plain numbers in the functions that use them, as placeholders that [`crate::mend`] makes literals.

use super::Role;
use super::draft::{CODE, Draft};
use super::selection::{Selection, is_debug};
use hashbrown::HashSet;
use spvld_analysis::Scalar;
use spvld_spv::spirv::Op;
use spvld_spv::{FunctionSpan, Id, Inst, Module, view};

/// Up to this many pairs of a function and a global, constants keep their names in translations.
const SMALL_MODULE: usize = 100_000;

/// Whether naga takes any expression for each operand of `inst`.
fn takes_literals(inst: Inst) -> bool {
    let class = inst.spec().map_or("", |spec| spec.class);
    matches!(class, "Arithmetic" | "Bit" | "Relational_and_Logical" | "Conversion" | "Composite")
        || matches!(inst.op(), Op::Store | Op::Phi | Op::FunctionCall | Op::ReturnValue | Op::ExtInst)
}

impl Selection<'_> {
    /// Moves constants from `globals` to `literals`.
    pub fn choose_literals(&mut self, module: &Module) {
        if self.functions.len().saturating_mul(self.globals.len()) <= SMALL_MODULE {
            return;
        }
        let is_plain = |inst: &&Inst| {
            let scalar = Scalar::of(module, inst.type_id()).filter(|scalar| scalar.width == 32);
            let is_finite =
                |scalar: Scalar| scalar.decode(view::Number(**inst).low().into()).is_none_or(f64::is_finite);
            inst.op() == Op::Constant && scalar.is_some_and(is_finite)
        };
        self.literals = self.globals.iter().filter(is_plain).map(|inst| inst.id()).collect();
        let code = self.functions.iter().flat_map(|span| module.insts_in(span.range()));
        for user in code.filter(|&inst| !takes_literals(inst)).chain(self.globals.iter().copied()) {
            for (_, id) in module.uses(user) {
                self.literals.remove(&id);
            }
        }
        self.globals.retain(|inst| inst.result().is_none_or(|id| !self.literals.contains(&id)));
    }
}

/// Goes right after the function's first label.
pub(super) fn declare_literals(draft: &mut Draft, function: FunctionSpan) {
    let (module, literals) = (draft.module, &draft.selection.literals);
    let code = module.insts_in(function.range()).take_while(|_| !literals.is_empty());
    let used = code.filter(|&inst| !is_debug(module, inst)).flat_map(|inst| module.uses(inst)).map(|(_, id)| id);
    let mut declared = HashSet::<Id>::new();
    for constant in used.filter(|id| literals.contains(id) && declared.insert(*id)).filter_map(|id| module.def(id)) {
        draft.editor.add(CODE, constant.offset, Op::Undef, &[constant.type_id(), constant.id()]);
        draft.editor.tag(Role::Literal(view::Number(constant).low()));
    }
}
