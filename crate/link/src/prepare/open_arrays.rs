//! Sizes the arrays that GLSL leaves for its linker to size, such as `gl_ClipDistance[]`.
//!
//! In a library, glslang writes them as runtime arrays, which Vulkan allows only in buffers and for descriptors.

use super::modes::GEOMETRY_INPUTS;
use super::rewrite;
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::Unit;
use crate::unit::arrays::{self, Array};
use hashbrown::HashMap;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Capability, Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::{Id, Inst, Section};
use std::sync::Arc;

pub fn close(units: &mut [Arc<Unit>], report: &mut Report) {
    let has_open = |unit: &Arc<Unit>| unit.has_open_array && !unit.is_kernel();
    if !units.iter().any(has_open) || units.iter().all(|unit| unit.entry_points().next().is_none()) {
        return;
    }
    let arrays: Vec<_> = units.iter().map(|unit| arrays::of(unit)).collect();
    let open_keys = arrays.iter().flatten().filter(|array| array.length.is_none()).filter_map(Array::key);
    let mut lengths: HashMap<_, _> = open_keys.map(|key| (key, 1)).collect();
    for array in arrays.iter().flatten() {
        if let Some(length) = array.key().and_then(|key| lengths.get_mut(&key)) {
            *length = array.length.unwrap_or(array.reached).max(*length);
        }
    }
    let vertices = units.iter().filter_map(|unit| geometry_vertices(unit)).max().unwrap_or(0);
    for (index, arrays) in arrays.iter().enumerate() {
        let resized = arrays.iter().filter_map(|array| {
            let agreed = array.key().and_then(|key| lengths.get(&key)).copied().unwrap_or(1);
            match array.length {
                None if is_per_vertex(&units[index], array) => Some((array, agreed.max(vertices))),
                None => Some((array, agreed.max(array.reached))),
                // A whole shader declares the distances that it does not use, with one element.
                Some(own) => (own < agreed && array.reached == 0 && array.member.is_some()).then_some((array, agreed)),
            }
        });
        let resized: Vec<_> = resized.collect();
        if !resized.is_empty() {
            rewrite(units, index, report, |unit, copy| resize(unit, &resized, copy));
        }
    }
}

/// An input of a geometry shader, with an element for each vertex.
fn is_per_vertex(unit: &Unit, array: &Array) -> bool {
    let module = unit.module();
    array.member.is_none()
        && module.def(array.variable).is_some_and(|variable| variable.word(3) == StorageClass::Input as u32)
        && module.decoration(array.variable, Decoration::BuiltIn).is_none()
        && unit.capability(Capability::Geometry).is_some()
}

/// The vertices of the primitive that the object's geometry shader takes.
fn geometry_vertices(unit: &Unit) -> Option<u32> {
    let entry = unit.entry_points().find(|entry| entry.model() == ExecutionModel::Geometry as u32)?;
    let mut modes = unit.directives(Section::ExecutionModes).filter(|mode| mode.word(1) == entry.function());
    modes.find_map(|mode| Some(GEOMETRY_INPUTS.iter().find(|input| input.0 as u32 == mode.word(2))?.1))
}

/// An open array changes in place. A sized one may share its type with others, so its member gets a new one.
fn resize(unit: &Unit, resized: &[(&Array, u32)], copy: &mut Rewriter) {
    let module = unit.module();
    let (mut open, mut members) = (HashMap::new(), HashMap::<Id, Vec<_>>::new());
    for &(array, length) in resized {
        match array.member.filter(|_| array.length.is_some()) {
            Some((block, index)) => members.entry(block).or_default().push((index, array.ty, length)),
            None => _ = open.entry(array.ty).and_modify(|most: &mut u32| *most = length.max(*most)).or_insert(length),
        }
    }
    let is_still_open =
        |ty: Id| module.def(ty).is_some_and(|ty| ty.op() == Op::TypeRuntimeArray) && !open.contains_key(&ty);
    let has_open_descriptors =
        module.module_level().any(|inst| inst.op() == Op::TypePointer && is_still_open(inst.word(3)));
    for inst in module.insts().filter(|&inst| has_open_descriptors || !is_for_open_descriptors(unit, inst)) {
        match inst.op() {
            Op::TypeRuntimeArray if let Some(&length) = open.get(&inst.word(1)) => {
                declare_array(inst, [inst.word(1), inst.word(2), length], copy);
            }
            Op::TypeStruct if let Some(members) = members.get(&inst.word(1)) => {
                let mut operands = inst.tail(1).to_vec();
                for &(index, old, length) in members {
                    let (id, element) = (copy.fresh_id(), module.def(old).map_or(0, |old| old.word(2)));
                    declare_array(inst, [id, element, length], copy);
                    operands[1 + index as usize] = id;
                }
                copy.add(inst, Op::TypeStruct, &operands);
            }
            _ => _ = copy.keep(inst),
        }
    }
}

fn declare_array(cause: Inst, [id, element, length]: [u32; 3], copy: &mut Rewriter) {
    let (uint, constant) = (copy.fresh_id(), copy.fresh_id());
    copy.add(cause, Op::TypeInt, &[uint, 32, 0]);
    copy.add(cause, Op::Constant, &[uint, constant, length]);
    copy.add(cause, Op::TypeArray, &[id, element, constant]);
}

/// glslang declares this capability for any open array, and it would ask a feature of the device for nothing.
fn is_for_open_descriptors(unit: &Unit, inst: Inst) -> bool {
    const CAPABILITY: u32 = Capability::RuntimeDescriptorArray as u32;
    let comes_from_it = |number: u32| {
        let extensions = EnumId::CAPABILITY.get(number).map_or(&[][..], |entry| entry.requires.extensions);
        extensions.iter().any(|name| name.as_bytes() == inst.string_bytes(1))
    };
    let mut others = unit.directives(Section::Capabilities).map(|inst| inst.word(1)).filter(|&it| it != CAPABILITY);
    match inst.op() {
        Op::Capability => inst.word(1) == CAPABILITY,
        Op::Extension => comes_from_it(CAPABILITY) && !others.any(comes_from_it),
        _ => false,
    }
}
