//! Sizes the arrays that GLSL leaves for its linker to size, such as `gl_ClipDistance[]`.
//!
//! In a library, glslang writes them as runtime arrays, which Vulkan allows only in buffers and for descriptors.

use super::Rewrite;
use super::entries::Planned;
use super::modes::GEOMETRY_INPUTS;
use crate::load::Slot;
use crate::load::arrays::{Array, Arrays};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::{Modes, Types};
use spvld_spv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op};
use spvld_spv::view::{self, PointerType, StructType};
use spvld_spv::{Editor, Enumerant, Id, Inst, Position, Section};

pub fn close(objects: &mut [Rewrite], planned: &[Planned]) {
    let has_open = objects.iter().any(|object| object.unit.has_open_array && !object.unit.is_kernel());
    if !has_open || planned.is_empty() && objects.iter().all(|object| object.unit.entry_points().next().is_none()) {
        return;
    }
    let arrays: Vec<_> = objects.iter().map(reached_arrays).collect();
    let open_keys = arrays.iter().flatten().filter(|array| array.length.is_none()).filter_map(Array::key);
    let mut lengths: HashMap<_, _> = open_keys.map(|key| (key, 1)).collect();
    for array in arrays.iter().flatten() {
        if let Some(length) = array.key().and_then(|key| lengths.get_mut(&key)) {
            *length = array.length.unwrap_or(array.reached).max(*length);
        }
    }
    let mut users = HashMap::new();
    for key in
        arrays.iter().flatten().filter(|array| array.length.is_some() && array.reached > 0).filter_map(Array::key)
    {
        *users.entry(key).or_insert(0) += 1;
    }
    // With two shaders that use theirs, it is not known here which of them calls the library.
    let may_grow = |array: &Array| match array.key() {
        _ if array.reached == 0 => array.member.is_some(),
        Some(key @ (Slot::BuiltIn(_, built_in), _)) => {
            built_in.is_any(&[BuiltIn::ClipDistance, BuiltIn::CullDistance]) && !array.is_used_whole && users[&key] == 1
        }
        _ => false,
    };
    let vertices = geometry_vertices(objects, planned);
    for (object, arrays) in objects.iter_mut().zip(&arrays) {
        let geometry = object.unit.capability(Capability::Geometry).map(|_| Types::new(object.module));
        let mut resized = Vec::new();
        for array in arrays {
            let agreed = array.key().and_then(|key| lengths.get(&key)).copied().unwrap_or(1);
            let is_per_vertex = |types: &Types| {
                array.member.is_none()
                    && types.is_arrayed(ExecutionModel::Geometry.into(), array.variable)
                    && !object.module.has_decoration(array.variable.id(), Decoration::BuiltIn)
            };
            match array.length {
                None if geometry.as_ref().is_some_and(is_per_vertex) => resized.push((array, agreed.max(vertices))),
                None => resized.push((array, agreed.max(array.reached))),
                // A whole shader declares as many distances as it uses itself, and at least one.
                Some(own) if own < agreed && may_grow(array) => resized.push((array, agreed)),
                Some(_) => {}
            }
        }
        if !resized.is_empty() {
            let closed = resize(&mut object.editor, &resized);
            drop_open_descriptors(object, &closed);
        }
    }
}

fn reached_arrays<'a>(Rewrite { unit, module, editor, .. }: &Rewrite<'a>) -> Vec<Array<'a>> {
    let mut arrays = Arrays::of(unit);
    let code = module.functions().iter().flat_map(|function| module.insts_in(function.range()));
    arrays.follow(module, code.filter(|inst| !editor.is_removed(inst.offset)));
    arrays.all
}

/// The most vertices of a primitive that a geometry shader takes.
fn geometry_vertices(objects: &[Rewrite], planned: &[Planned]) -> u32 {
    let mut modes: Vec<Enumerant<ExecutionMode>> = Vec::new();
    for Rewrite { unit, module, .. } in objects {
        if let Some(entry) = unit.entry_points().find(|entry| entry.model() == ExecutionModel::Geometry) {
            modes.extend(Modes::new(module).of(entry.function()).iter().map(|mode| mode.kind()));
        }
    }
    for entry in planned.iter().filter(|entry| entry.asked.stage == ExecutionModel::Geometry) {
        modes.extend(entry.modes.iter().map(|&(mode, _)| Enumerant::from(mode)));
    }
    let taken = GEOMETRY_INPUTS.into_iter().filter(|&(input, _)| modes.contains(&input.into()));
    taken.map(|(_, vertices)| vertices).max().unwrap_or(0)
}

/// An open array changes in place. A sized one may share its type with others, so it gets a new one.
fn resize(editor: &mut Editor, resized: &[(&Array, u32)]) -> HashSet<Id> {
    let mut longest = HashMap::new();
    for &(array, length) in resized {
        let most = longest.entry(array.ty.id()).or_insert(length);
        *most = length.max(*most);
    }
    let mut closed = HashSet::new();
    for &(&Array { ty, variable, member, length: old, .. }, length) in resized {
        match member.filter(|_| old.is_some()).and_then(|(block, index)| Some((editor.module.def(block)?, index))) {
            Some((block, index)) => {
                let operands = [editor.fresh_id(), ty.element(), declare_length(editor, block, length)];
                editor.add(Position::Before(block), block.offset, Op::TypeArray, &operands);
                editor.patch(block)[StructType::MEMBERS + index as usize] = operands[0];
            }
            None if old.is_some() => {
                let (array, pointer, before) = (editor.fresh_id(), editor.fresh_id(), Position::Before(variable.0));
                let length = declare_length(editor, variable.0, length);
                editor.add(before, variable.offset, Op::TypeArray, &[array, ty.element(), length]);
                editor.add(before, variable.offset, Op::TypePointer, &[pointer, variable.storage().word(), array]);
                editor.patch(variable.0)[Inst::TYPE] = pointer;
            }
            None if closed.insert(ty.id()) => {
                let length = declare_length(editor, ty.0, longest[&ty.id()]);
                editor.replace(ty.0, Op::TypeArray, &[ty.id(), ty.element(), length]);
            }
            None => {}
        }
    }
    closed
}

fn declare_length(editor: &mut Editor, user: Inst, length: u32) -> Id {
    let (uint, constant) = (editor.fresh_id(), editor.fresh_id());
    editor.add(Position::Before(user), user.offset, Op::TypeInt, &[uint, 32, 0]);
    editor.add(Position::Before(user), user.offset, Op::Constant, &[uint, constant, length]);
    constant
}

/// glslang declares this capability for any open array, and it would ask a feature of the device for nothing.
fn drop_open_descriptors(Rewrite { unit, module, editor, .. }: &mut Rewrite, closed: &HashSet<Id>) {
    const CAPABILITY: Capability = Capability::RuntimeDescriptorArray;
    let is_still_open = |ty: Id| module.op_of(ty) == Op::TypeRuntimeArray && !closed.contains(&ty);
    if module.all().filter_map(PointerType::pointee).any(is_still_open) {
        return;
    }
    let (own, others): (Vec<_>, Vec<_>) = unit.capabilities().partition(|declared| declared.kind() == CAPABILITY);
    own.into_iter().for_each(|declared| editor.remove(declared.0));
    for extension in unit.directives::<view::Extension>(Section::Extensions) {
        let brings = |capability: Enumerant<Capability>| {
            capability
                .entry()
                .is_some_and(|it| it.requires.extensions.iter().any(|name| name.as_bytes() == extension.text()))
        };
        if brings(CAPABILITY.into()) && !others.iter().any(|other| brings(other.kind())) {
            editor.remove(extension.0);
        }
    }
}
