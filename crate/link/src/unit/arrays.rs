//! The arrays among an object's inputs, outputs and own memory, which may be open: declared with no length.

use super::slot::slots_of;
use super::{Kind, Slot, Unit, block_of};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst, Module};

/// More than devices have locations for. Each access to a block visits all of its arrays.
const MOST_IN_A_BLOCK: usize = 64;

/// An array that is a variable's whole type, or a member of an input or output block.
#[derive(Clone, Copy)]
pub struct Array {
    pub ty: Id,
    pub variable: Id,
    /// The block and the member's index in it.
    pub member: Option<(Id, u32)>,
    /// Which index of an access chain from the variable is the array's.
    pub depth: usize,
    /// What other objects know it by.
    pub slot: Option<Slot>,
    /// `None` while it is open.
    pub length: Option<u32>,
    /// One more than the highest constant index into it; 0 if no code reaches it.
    pub reached: u32,
}

impl Array {
    pub fn key(&self) -> Option<(Slot, bool)> {
        Some((self.slot?, self.member.is_some()))
    }
}

pub fn has_open(module: &Module, variable: Inst) -> bool {
    module.contains(Op::TypeRuntimeArray) && arrays_in(module, variable).iter().any(|array| array.length.is_none())
}

pub fn of(unit: &Unit) -> Vec<Array> {
    let (module, variables) = (unit.module(), unit.nodes.iter().filter(|node| node.kind == Kind::Variable));
    with_reach(
        module,
        variables.flat_map(|node| arrays_in(module, module.inst_at(node.words.start as usize))).collect(),
    )
}

fn arrays_in(module: &Module, variable: Inst) -> Vec<Array> {
    use StorageClass::{Input, Output, Private, Workgroup};
    let (id, class) = (variable.word(2), variable.word(3));
    if !matches!(StorageClass::from_u32(class), Some(Input | Output | Private | Workgroup)) {
        return Vec::new();
    }
    let array = |ty: Id| {
        let length = match module.def(ty)? {
            sized if sized.op() == Op::TypeArray => Some(module.constant_bits(sized.word(3))? as u32),
            open if open.op() == Op::TypeRuntimeArray && module.decoration(ty, Decoration::ArrayStride).is_none() => {
                None
            }
            _ => return None,
        };
        Some(Array { ty, variable: id, member: None, depth: 0, slot: None, length, reached: 0 })
    };
    let (pointee, block) = (module.def(variable.word(1)).map_or(0, |pointer| pointer.word(3)), block_of(module, id));
    let whole = array(pointee).map(|array| Array { slot: slots_of(module, id, class).first().copied(), ..array });
    let is_varying = class == Input as u32 || class == Output as u32;
    let members = module
        .def(block)
        .filter(|block| is_varying && block.op() == Op::TypeStruct)
        .map_or(&[][..], |block| block.tail(2));
    let members = (0..).zip(members).filter_map(|(index, &ty)| {
        let (array, depth) = (array(ty)?, 1 + usize::from(block != pointee));
        let built_in =
            module.decorations(block).find(|found| found.member == Some(index) && found.is(Decoration::BuiltIn));
        let slot = built_in.map(|found| Slot::BuiltIn { class, built_in: found.value() });
        Some(Array { member: Some((block, index)), depth, slot, ..array })
    });
    whole.into_iter().chain(members.take(MOST_IN_A_BLOCK)).collect()
}

fn with_reach(module: &Module, mut arrays: Vec<Array>) -> Vec<Array> {
    arrays.sort_by_key(|array| array.variable);
    let functions = if arrays.is_empty() { &[] } else { module.functions() };
    for inst in functions.iter().flat_map(|function| module.insts_in(function.range())) {
        let is_chain = matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain);
        let index = |depth: usize| module.constant_bits(*inst.tail(4).get(depth).filter(|_| is_chain)?);
        for (_, id) in module.uses(inst) {
            let first = arrays.partition_point(|array| array.variable < id);
            for array in arrays[first..].iter_mut().take_while(|array| array.variable == id) {
                let chosen = array.member.and_then(|(_, member)| Some(index(array.depth - 1)? == member.into()));
                if chosen != Some(false) {
                    array.reached = array.reached.max((index(array.depth).unwrap_or(0) as u32).saturating_add(1));
                }
            }
        }
    }
    arrays
}
