//! Variables, global and local.

use crate::Context;
use crate::operations::{pointers, same_type, small_types};
use crate::report::{Checked, Explain};
use spvld_analysis::{Type, holds};
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{Capability, Decoration, Op, StorageClass};
use spvld_spv::view::{PointerType, StructType, Variable};
use spvld_spv::{Inst, Storage, view};

pub fn check(c: &Context, inst: Variable, is_local: bool) -> Checked {
    let is_untyped = inst.op() == Op::UntypedVariableKHR;
    storage_class(c, inst, pointers::result(c, inst.0, is_untyped)?, is_local)?;
    if inst.view().and_then(view::UntypedVariable::data_type).is_some() {
        c.type_at(inst.0, view::UntypedVariable::DATA_TYPE)?;
    }
    let (Some(ty), Some(storage)) = (c.types.held_by(inst), inst.storage().known()) else { return Ok(()) };
    if inst.initializer().is_some() {
        initializer(c, inst.0, inst.initializer_at(), ty, storage)?;
    }
    if ty.holds(holds::BOOL) {
        bool_is_private(c, inst, ty, storage)?;
    }
    pointers::may_be_held(c, inst, ty)?;
    small_types::variable(c, inst.0, ty, storage)?;
    if c.is_vulkan { vulkan_type(c, inst, ty, storage) } else { Ok(()) }
}

fn storage_class(c: &Context, inst: Variable, pointer: &Type, is_local: bool) -> Checked {
    let (word, storage, name) = (inst.at(Variable::STORAGE), inst.storage(), || c.label(inst.id()));
    if PointerType(pointer.inst).storage() != storage {
        let error = error!(
            STORAGE_CLASS, inst.at(Inst::TYPE),
            "{} is {}, but its type points into {}", name(), storage, PointerType(pointer.inst).storage();
            "use one storage class in the variable and in its pointer type"
        );
        return Err(error.also(pointer.inst.at(PointerType::STORAGE), "the type's storage class"));
    }
    ensure!(
        is_local || storage != Function, STORAGE_CLASS, word,
        "{} is a Function variable outside any function", name();
        "move it to the top of a function's first block, or make it Private"
    );
    let is_for_pointers = storage.is_any(&[Generic, PhysicalStorageBuffer]);
    ensure!(!is_for_pointers, STORAGE_CLASS, word, "no variable can be {storage}: only pointers can");
    Ok(())
}

fn initializer(c: &Context, inst: Inst, index: usize, ty: &Type, storage: StorageClass) -> Checked {
    let (value, word, name) = (c.def(inst.word(index)), inst.offset + index, || c.label(inst.id()));
    if !(value.is_constant() || value.view().is_some_and(|variable: Variable| variable.storage() != Function)) {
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
        may, STORAGE_CLASS, word, "{} is {}, so it cannot have this initializer", name(), Storage::from(storage);
        "remove the initializer"
    );

    ensure!(
        !c.module.is_import(inst.id()), LINKAGE, word, "{} is imported, so it cannot have an initializer", name();
        "initialize it where it is exported"
    );
    Ok(())
}

/// A bool has no size or bit pattern, so nothing outside the shader can see one.
fn bool_is_private(c: &Context, inst: Variable, ty: &Type, storage: StorageClass) -> Checked {
    match storage {
        Input | Output if !c.module.has_decoration(inst.id(), Decoration::BuiltIn) => {}
        Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR | AtomicCounter | Image => {}
        _ => return Ok(()),
    }
    let (mut holder, mut inner) = (None, ty);
    while inner.op != Op::TypeBool && c.spend(inner.inst.words.len()) {
        let mut parts = inner.inst.operands().iter().enumerate().filter_map(|(at, &id)| Some((at, c.types.get(id)?)));
        let Some((index, part)) = parts.find(|(_, part)| part.holds(holds::BOOL)) else { break };
        holder = if inner.op == Op::TypeStruct { Some((inner, index)) } else { holder };
        inner = part;
    }
    let place = holder.map(|(ty, at)| format!(" in {}", c.member_label(ty.id, at as u32))).unwrap_or_default();
    let error = error!(
        VISIBLE_BOOL, inst.offset,
        "{} holds a bool{place}, but {} memory is visible outside the shader", c.label(inst.id()),
        Storage::from(storage);
        "store a 32-bit integer instead, and compare it with 0 (OpINotEqual) after loading it"
    );
    Err(match holder {
        Some((ty, index)) => error.also(ty.inst.at(StructType::MEMBERS + index), "the member with the bool"),
        None => error,
    })
}

fn vulkan_type(c: &Context, inst: Variable, ty: &Type, storage: StorageClass) -> Checked {
    use Op::{TypeAccelerationStructureKHR, TypeRuntimeArray, TypeStruct, TypeTensorARM};
    let element = c.types.without_array(ty);
    let subject = || format!("{} is {}", c.label(inst.id()), Storage::from(storage));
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
    let ends_open = is_open(&ty.id) || ty.members().last().is_some_and(is_open);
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
