//! From 1.4 on, a `Uniform` variable of a `BufferBlock` is a `StorageBuffer` variable of a `Block`.

use super::Refusals;
use hashbrown::{HashMap, HashSet};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{ArrayType, Chain, PointerType, Variable};
use spvld_spv::{Editor, Id, Inst, Module, Position, Section};

const STORAGE_BUFFER: u32 = StorageClass::StorageBuffer as u32;

/// The blocks, arrays of them, and `Uniform` pointers to either. These change in place.
fn buffer_types(module: &Module) -> HashSet<Id> {
    let mut types = HashSet::new();
    for inst in module.module_level() {
        let is_buffer = match inst.op() {
            Op::TypeStruct => module.has_decoration(inst.id(), Decoration::BufferBlock),
            Op::TypeArray | Op::TypeRuntimeArray => types.contains(&ArrayType(inst).element()),
            Op::TypePointer if PointerType(inst).storage() == StorageClass::Uniform => {
                PointerType(inst).pointee().is_some_and(|pointee| types.contains(&pointee))
            }
            _ => false,
        };
        if is_buffer {
            types.insert(inst.id());
        }
    }
    types
}

fn derives_pointer(inst: Inst) -> bool {
    matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::CopyObject)
}

pub fn upgrade<'a>(editor: &mut Editor<'a>, refusals: &mut Refusals<'a>) {
    let module = editor.module;
    let whole = buffer_types(module);
    let is_whole_pointer = |ty: Id| module.op_of(ty) == Op::TypePointer && whole.contains(&ty);
    // A pointer into a buffer shares its type with pointers into uniform blocks, so it gets a twin.
    let (mut interior, mut twins) = (HashSet::new(), HashMap::new());
    let derived: Vec<_> =
        editor.remaining().filter(|&inst| derives_pointer(inst) && !whole.contains(&inst.type_id())).collect();
    for inst in derived {
        let base = Chain(inst).base();
        if interior.contains(&base) || is_whole_pointer(module.type_id_of(base)) {
            interior.insert(inst.id());
            editor.patch(inst)[Inst::TYPE] =
                *twins.entry(inst.type_id()).or_insert_with(|| twin(editor, inst.type_id()));
        }
    }
    for inst in module.insts() {
        match inst.op() {
            Op::Decorate
                if let Some(found) = Decorated::written_by(inst).filter(|it| it.is(Decoration::BufferBlock)) =>
            {
                editor.patch(inst)[found.first_argument - 1] = Decoration::Block as u32;
            }
            Op::TypePointer if whole.contains(&inst.id()) => editor.patch(inst)[PointerType::STORAGE] = STORAGE_BUFFER,
            Op::Variable if whole.contains(&inst.type_id()) => editor.patch(inst)[Variable::STORAGE] = STORAGE_BUFFER,
            Op::FunctionCall | Op::Phi | Op::Select | Op::ReturnValue
                if module.uses(inst).any(|(_, id)| interior.contains(&id)) =>
            {
                refusals.push((inst, format!("{} passes on a pointer into a BufferBlock", inst.name())));
            }
            _ => {}
        }
    }
}

/// The pointer type `ty`, but into `StorageBuffer`.
fn twin(editor: &mut Editor, ty: Id) -> Id {
    let (module, twin) = (editor.module, editor.fresh_id());
    if let Some((pointer, pointee)) = module.def(ty).zip(module.pointee(ty)) {
        editor.add(Position::After(pointer), pointer.offset, Op::TypePointer, &[twin, STORAGE_BUFFER, pointee]);
    }
    if let Some(stride) = module.decoration(ty, Decoration::ArrayStride) {
        let operands = [twin, stride.kind.word(), stride.value()];
        editor.add(Position::EndOf(Section::Annotations), stride.inst.offset, Op::Decorate, &operands);
    }
    twin
}
