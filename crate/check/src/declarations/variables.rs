//! Variables, global and local.

use crate::context::{Context, is_constant, storage_of};
use crate::operations::{pointers, same_type, small_types};
use crate::report::{Checked, Explain};
use crate::type_table::{Ty, holds};
use crate::wording::storage_name;
use spvld_spv::Inst;
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op, StorageClass, StorageClass::*};

pub fn check(c: &Context, inst: Inst, is_local: bool) -> Checked {
    let is_untyped = inst.op() == Op::UntypedVariableKHR;
    storage_class(c, inst, pointers::result(c, inst, is_untyped)?, is_local)?;
    if is_untyped && inst.words.len() > 4 {
        c.type_at(inst, 4)?;
    }
    let (Some(ty), Some(storage)) = (c.types.held_by(inst), storage_of(inst)) else { return Ok(()) };
    let initializer_at = if is_untyped { 5 } else { 4 };
    if inst.words.len() > initializer_at {
        initializer(c, inst, initializer_at, ty, storage)?;
    }
    if ty.holds(holds::BOOL) {
        bool_is_private(c, inst, ty, storage)?;
    }
    pointers::may_be_held(c, inst, ty)?;
    small_types::variable(c, inst, ty, storage)?;
    if c.is_vulkan { vulkan_type(c, inst, ty, storage) } else { Ok(()) }
}

fn storage_class(c: &Context, inst: Inst, pointer: &Ty, is_local: bool) -> Checked {
    let (word, storage, name) = (inst.offset + 3, || storage_name(inst.word(3)), || c.label(inst.word(2)));
    if pointer.inst.word(2) != inst.word(3) {
        let error = error!(
            STORAGE_CLASS, inst.offset + 1,
            "{} is {}, but its type points into {}", name(), storage(), storage_name(pointer.inst.word(2));
            "use one storage class in the variable and in its pointer type"
        );
        return Err(error.also(pointer.inst.offset + 2, "the type's storage class"));
    }
    ensure!(
        is_local || storage_of(inst) != Some(Function), STORAGE_CLASS, word,
        "{} is a Function variable outside any function", name();
        "move it to the top of a function's first block, or make it Private"
    );
    ensure!(
        !matches!(storage_of(inst), Some(Generic | PhysicalStorageBuffer)),
        STORAGE_CLASS,
        word,
        "no variable can be {}: only pointers can",
        storage()
    );
    Ok(())
}

fn initializer(c: &Context, inst: Inst, index: usize, ty: &Ty, storage: StorageClass) -> Checked {
    let (value, word, name) = (c.def(inst.word(index)), inst.offset + index, || c.label(inst.word(2)));
    if !(is_constant(value) || value.is_variable() && storage_of(value) != Some(Function)) {
        return Err(c.wrong_kind(inst, index, "a constant or a global variable"));
    }
    same_type(c, inst, index, ty, "the variable holds")?;
    let may = match storage {
        Output | Private | Function => true,
        Workgroup => !c.is_vulkan || value.op() == Op::ConstantNull,
        Input | PushConstant | TaskPayloadWorkgroupEXT | RayPayloadKHR | IncomingRayPayloadKHR => false,
        HitAttributeKHR | CallableDataKHR | IncomingCallableDataKHR | ShaderRecordBufferKHR => false,
        _ => !c.is_vulkan,
    };
    ensure!(
        may, STORAGE_CLASS, word, "{} is {}, so it cannot have this initializer", name(), storage_name(storage as u32);
        "remove the initializer"
    );
    let is_import = c.module.linkage(inst.word(2)).is_some_and(|(_, kind)| kind == LinkageType::Import as u32);
    ensure!(
        !is_import, LINKAGE, word, "{} is imported, so it cannot have an initializer", name();
        "initialize it where it is exported"
    );
    Ok(())
}

/// A bool has no size or bit pattern, so nothing outside the shader can see one.
fn bool_is_private(c: &Context, inst: Inst, ty: &Ty, storage: StorageClass) -> Checked {
    match storage {
        Input | Output if c.module.decoration(inst.word(2), Decoration::BuiltIn).is_none() => {}
        Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR | AtomicCounter | Image => {}
        _ => return Ok(()),
    }
    let (mut holder, mut inner) = (None, ty);
    while inner.op != Op::TypeBool && c.spend(inner.inst.words.len()) {
        let mut parts = (2..inner.inst.words.len()).filter_map(|at| Some((at, c.types.get(inner.inst.word(at))?)));
        let Some((index, part)) = parts.find(|(_, part)| part.holds(holds::BOOL)) else { break };
        holder = if inner.op == Op::TypeStruct { Some((inner, index)) } else { holder };
        inner = part;
    }
    let place = holder.map(|(ty, at)| format!(" in {}", c.member_label(ty.id, at as u32 - 2))).unwrap_or_default();
    let error = error!(
        VISIBLE_BOOL, inst.offset,
        "{} holds a bool{place}, but {} memory is visible outside the shader", c.label(inst.word(2)),
        storage_name(storage as u32);
        "store a 32-bit integer instead, and compare it with 0 (OpINotEqual) after loading it"
    );
    Err(match holder {
        Some((ty, index)) => error.also(ty.inst.offset + index, "the member with the bool"),
        None => error,
    })
}

fn vulkan_type(c: &Context, inst: Inst, ty: &Ty, storage: StorageClass) -> Checked {
    use Op::{TypeAccelerationStructureKHR, TypeRuntimeArray, TypeStruct, TypeTensorARM};
    let element = c.types.without_array(ty);
    let subject = || format!("{} is {}", c.label(inst.word(2)), storage_name(storage as u32));
    let is_handle = element.is_image_or_sampler() || matches!(element.op, TypeAccelerationStructureKHR | TypeTensorARM);
    let (fits, wanted) = match storage {
        UniformConstant => {
            (is_handle, "images, samplers or acceleration structures; plain data goes in a Uniform block")
        }
        Uniform | StorageBuffer => (element.op == TypeStruct, "a struct decorated Block, or an array of them"),
        PushConstant => (ty.op == TypeStruct, "a struct decorated Block"),
        _ => (true, ""),
    };
    ensure!(
        fits, STORAGE_CLASS, inst.offset, "{}, so in Vulkan it cannot hold {}", subject(), c.type_name(ty);
        "it must hold {wanted}"
    );
    let is_open = |id: &u32| c.types.get(*id).is_some_and(|ty| ty.op == TypeRuntimeArray && !c.link_sizes(ty));
    let ends_open = is_open(&ty.id) || ty.op == TypeStruct && ty.inst.tail(2).last().is_some_and(is_open);
    ensure!(
        !ends_open || matches!(storage, StorageBuffer | Uniform | UniformConstant),
        RUNTIME_ARRAY, inst.offset,
        "{}, so it cannot hold a runtime array", subject();
        "give the array a length, or use a storage buffer"
    );
    if ty.op == TypeRuntimeArray {
        c.need(&[Capability::RuntimeDescriptorArray], inst.offset, format_args!("a runtime array of descriptors"))?;
    }
    Ok(())
}
