//! NVIDIA's ray tracing instructions name their payload by its `Location`, through a constant.

use hashbrown::HashMap;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Id, Inst, Module};

const NUMBERING: [Op; 3] = [Op::TraceNV, Op::TraceMotionNV, Op::ExecuteCallableNV];

/// Ray payloads and callable data are numbered apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Number {
    pub is_callable: bool,
    pub location: u32,
}

/// An instruction that names a payload in its last word.
pub struct Naming<'a> {
    pub inst: Inst<'a>,
    pub constant: Id,
    pub variable: Id,
}

pub fn are_numbered(module: &Module) -> bool {
    NUMBERING.into_iter().any(|op| module.contains(op))
}

pub fn number_of(module: &Module, variable: Variable) -> Option<Number> {
    use StorageClass::*;
    let is_callable = match variable.storage().known()? {
        RayPayloadKHR | IncomingRayPayloadKHR => false,
        CallableDataKHR | IncomingCallableDataKHR => true,
        _ => return None,
    };
    Some(Number { is_callable, location: module.decoration_value(variable.id(), Decoration::Location)? })
}

/// In file order.
pub fn namings(module: &Module) -> Vec<Naming<'_>> {
    if !are_numbered(module) {
        return Vec::new();
    }
    let variables: HashMap<_, _> =
        module.all().rev().filter_map(|it: Variable| Some((number_of(module, it)?, it.id()))).collect();
    let naming = |inst| {
        let &constant = Inst::operands(inst).last()?;
        let location = module.constant_bits(constant)? as u32;
        let &variable = variables.get(&Number { is_callable: inst.op() == Op::ExecuteCallableNV, location })?;
        Some(Naming { inst, constant, variable })
    };
    module.insts().filter(|inst| NUMBERING.contains(&inst.op())).filter_map(naming).collect()
}
