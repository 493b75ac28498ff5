//! Inputs and outputs. naga takes one scalar or vector at each location, and only unsigned built-ins.
//!
//! Any other variable becomes private, and a new entry function copies it from or to plain ones.

use super::Target;
use super::body::entry_signature;
use super::draft::{Draft, Numeric};
use super::pointers::{Chain, write_chain};
use super::stand_ins::lacks_builtin;
use crate::failure::{Failure, Result};
use hashbrown::HashSet;
use spvld_analysis::{IoDecorations, IoPart, ScalarKind, demands};
use spvld_spv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Enumerant, Id, limits};

#[derive(Default)]
pub(super) struct Varyings {
    private: HashSet<Id>,
    slots: Vec<Slot>,
    has_position: bool,
}

/// A new variable for one location or built-in.
struct Slot {
    class: StorageClass,
    io: IoDecorations,
    name: String,
    /// The offset of the first real variable in it.
    origin: usize,
    pieces: Vec<Piece>,
}

/// A part of a real variable.
struct Piece {
    variable: Id,
    path: Vec<u32>,
    ty: Id,
    /// Where it starts in its slot.
    lane: u32,
    /// `None` for an array of distances, which fills its slot as it is.
    numeric: Option<Numeric>,
}

impl Piece {
    fn lanes(&self) -> std::ops::Range<u32> {
        self.lane..self.lane + self.numeric.map_or(4, |ty| ty.lanes)
    }
}

fn class_of(variable: Variable) -> StorageClass {
    if variable.storage() == StorageClass::Input { StorageClass::Input } else { StorageClass::Output }
}

pub(super) fn plan_varyings(draft: &mut Draft) -> Result<()> {
    let listed = draft.selection.interface.iter().filter_map(|&id| draft.module.get::<Variable>(id));
    let mut variables = Vec::new();
    let mut packed = HashSet::new();
    let mut count = 0;
    for variable in listed {
        let parts = draft.types.io_parts(draft.entry.model(), variable);
        for part in parts.iter().filter(|part| part.io.builtin.is_none()) {
            let locations = draft.types.locations(part.ty) as usize;
            count += locations.max(1);
            if count > limits::MAX_LOCATIONS * 8
                || locations.saturating_add(part.io.location.unwrap_or(0) as usize) > limits::MAX_LOCATIONS
            {
                return Err(Failure::too_large("the locations are too many or too high", variable.offset));
            }
            let cells = draft.types.cells(part).into_iter().filter(|cell| cell.component > 0);
            packed.extend(cells.map(|cell| (variable.storage(), cell.location)));
        }
        variables.push((variable, parts));
    }
    for (variable, parts) in variables {
        draft.origin = variable.offset;
        draft.varyings.has_position |= parts.iter().any(|part| part.io.is(BuiltIn::Position));
        let is_packed = |part: &IoPart| part.io.location.is_some_and(|at| packed.contains(&(variable.storage(), at)));
        if variable.initializer().is_some()
            || parts.iter().any(|part| is_packed(part) || !is_plain(draft, variable, part))
        {
            draft.varyings.private.insert(variable.id());
            parts.iter().try_for_each(|part| plan_part(draft, variable, part))?;
        }
    }
    Ok(())
}

fn is_plain(draft: &Draft, variable: Variable, part: &IoPart) -> bool {
    let kind = draft.numeric(draft.types.innermost(part.ty)).map(|ty| ty.scalar.kind);
    match part.io.builtin {
        _ if part.member.is_some() || part.io.is(BuiltIn::PointSize) => false,
        Some(builtin) if lacks_builtin(draft, builtin, variable.storage()) => false,
        Some(_) => kind != Some(ScalarKind::Signed) && !part.io.is(BuiltIn::SampleMask),
        None => part.arrayed.is_some() || !draft.is_aggregate(part.ty),
    }
}

fn plan_part(draft: &mut Draft, variable: Variable, part: &IoPart) -> Result<()> {
    let member = part.member.as_ref().map(|(_, member)| member);
    let name = member.and_then(|member| member.name()).or_else(|| draft.source.object.name_of(part.variable));
    let name = name.unwrap_or_default().into_owned();
    let slot = |io, piece| Slot {
        class: class_of(variable),
        io,
        name: name.clone(),
        origin: variable.offset,
        pieces: vec![piece],
    };
    let path: Vec<_> = member.iter().map(|member| member.index).collect();
    if part.io.builtin.is_some() {
        let piece = builtin_piece(draft, variable, part, path);
        draft.varyings.slots.extend(piece.map(|piece| slot(part.io, piece)));
        return Ok(());
    }
    if part.io.location.is_none() {
        return Err(Failure::doubtful("an input or output has no Location", variable.offset));
    }
    let (cells, mut leaves) = (draft.types.cells(part), Vec::new());
    find_leaves(draft, part.ty, path, &mut leaves)?;
    if cells.len() != leaves.len() || part.arrayed.is_some() {
        return Err(draft.unsupported("naga cannot take this input or output apart by location"));
    }
    for (cell, (ty, path)) in cells.into_iter().zip(leaves) {
        let numeric =
            draft.numeric(ty).ok_or_else(|| Failure::doubtful("an input or output is not numeric", draft.origin))?;
        let lane = cell.component / numeric.scalar.width.div_ceil(32).max(1);
        let mut io = part.io;
        io.location = Some(cell.location);
        place_slot(draft, slot(io, Piece { variable: part.variable, path, ty, lane, numeric: Some(numeric) }));
    }
    Ok(())
}

/// `None` for a member of `gl_PerVertex` that the code leaves alone, and for one that stays private.
fn builtin_piece(draft: &mut Draft, variable: Variable, part: &IoPart, mut path: Vec<u32>) -> Option<Piece> {
    let is_reached = |member: Option<u64>| draft.selection.used_members.contains(&(part.variable, member));
    let is_optional = class_of(variable) == StorageClass::Output && !part.io.is(BuiltIn::Position);
    if is_optional && path.first().is_some_and(|&member| !is_reached(Some(member.into())) && !is_reached(None)) {
        return None;
    }
    if let Some(builtin) = part.io.builtin.filter(|&builtin| lacks_builtin(draft, builtin, variable.storage())) {
        draft.stand_in_for(&format!("the built-in {builtin}"));
        return None;
    }
    if part.io.is(BuiltIn::PointSize) && draft.target == Target::WebGpu {
        draft.note("WGSL has no point size, so that output is left out.");
        return None;
    }
    let first_mask = draft.types.array_element(part.ty).filter(|_| part.io.is(BuiltIn::SampleMask));
    path.extend(first_mask.map(|_| 0));
    let ty = first_mask.unwrap_or(part.ty);
    Some(Piece { variable: part.variable, path, ty, lane: 0, numeric: draft.numeric(ty) })
}

/// The scalars and vectors in `ty`, in the order of their locations.
fn find_leaves(draft: &mut Draft, ty: Id, path: Vec<u32>, found: &mut Vec<(Id, Vec<u32>)>) -> Result<()> {
    if !draft.is_aggregate(ty) {
        found.push((ty, path));
        return Ok(());
    }
    let mut parts = draft.parts(ty)?.into_iter().zip(0..);
    parts.try_for_each(|(part, index)| find_leaves(draft, part, [&path[..], &[index]].concat(), found))
}

/// Joins `new` to the slot at its location. If they clash they stay apart, and naga reports the collision.
fn place_slot(draft: &mut Draft, mut new: Slot) {
    let piece = &new.pieces[0];
    let fits_beside = |other: &Piece| {
        let is_apart = other.lanes().end <= piece.lane || piece.lanes().end <= other.lane;
        is_apart && other.numeric.map(|ty| ty.scalar) == piece.numeric.map(|ty| ty.scalar)
    };
    let key = |slot: &Slot| (slot.class, slot.io.location, slot.io.index);
    match draft.varyings.slots.iter_mut().find(|slot| key(slot) == key(&new) && slot.pieces.iter().all(fits_beside)) {
        Some(slot) => slot.pieces.append(&mut new.pieces),
        None => draft.varyings.slots.push(new),
    }
}

pub(super) fn varying_variable(draft: &mut Draft, inst: Variable) {
    let id = inst.id();
    if draft.varyings.private.contains(&id) {
        draft.add(
            inst.offset,
            Op::Variable,
            &[&[inst.type_id(), id, StorageClass::Private as u32], inst.initializer().as_slice()].concat(),
        );
    } else {
        let numeric = inst.pointee(draft.module).and_then(|ty| draft.numeric(ty));
        decorate_varying(draft, id, class_of(inst), IoDecorations::of(draft.module, id), numeric);
        draft.copy_global(inst.0);
    }
}

fn decorate_varying(draft: &mut Draft, id: Id, class: StorageClass, io: IoDecorations, ty: Option<Numeric>) {
    use Decoration::*;
    for (kind, value) in [(Location, io.location), (Index, io.index), (BuiltIn, io.builtin.map(Enumerant::word))] {
        value.into_iter().for_each(|value| draft.decorate(id, kind, &[value]));
    }
    // In Vulkan only the fragment input decides on interpolation. naga wants it on both sides.
    let is_flat =
        io.has(Flat) || draft.is_vertex() && class == StorageClass::Output && ty.is_some_and(Numeric::is_integer);
    let applies = |kind| if is_flat { kind == Flat } else { io.has(kind) };
    for kind in demands::INTERPOLATIONS.into_iter().filter(|&kind| applies(kind)) {
        draft.decorate(id, kind, &[]);
    }
    for kind in [Invariant, PerVertexKHR].into_iter().filter(|&kind| io.has(kind)) {
        draft.decorate(id, kind, &[]);
    }
}

/// The entry function of the copy, and its interface.
pub(super) fn finish_varyings(draft: &mut Draft) -> (Id, Vec<Id>) {
    let mut interface = draft.selection.interface.clone();
    if draft.is_vertex() && !draft.varyings.has_position {
        let float4 = draft.numeric_type(Numeric::UINT.with_kind(ScalarKind::Float).with_lanes(4));
        let position = draft.new_variable(StorageClass::Output, float4);
        draft.decorate(position, Decoration::BuiltIn, &[BuiltIn::Position as u32]);
        draft.note("A position output is added, since naga demands one.");
        interface.push(position);
    }
    let slots = std::mem::take(&mut draft.varyings.slots);
    if slots.is_empty() {
        return (draft.entry.function(), interface);
    }
    let [void, signature] = entry_signature(draft);
    let (function, label) = (draft.value(Op::Function, void, &[0, signature]), draft.editor.fresh_id());
    draft.name(function, "copy_and_call");
    draft.emit(Op::Label, &[label]);
    let (inputs, outputs): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| slot.class == StorageClass::Input);
    interface.extend(inputs.into_iter().map(|slot| copy_in(draft, slot)));
    draft.origin = draft.entry.offset;
    draft.value(Op::FunctionCall, void, &[draft.entry.function()]);
    interface.extend(outputs.into_iter().map(|slot| copy_out(draft, slot)));
    draft.emit(Op::Return, &[]);
    draft.emit(Op::FunctionEnd, &[]);
    (function, interface)
}

/// Declares the variable. Gives it, its type, and what kind of scalar or vector that is.
fn declare_slot(draft: &mut Draft, slot: &Slot) -> (Id, Id, Option<Numeric>) {
    draft.origin = slot.origin;
    let lanes = slot.pieces.iter().map(|piece| piece.lanes().end).max().unwrap_or(1);
    let unsigned = |ty: Numeric| {
        if slot.io.builtin.is_some() && ty.is_integer() { ty.with_kind(ScalarKind::Unsigned) } else { ty }
    };
    let numeric = slot.pieces[0].numeric.map(|ty| unsigned(ty).with_lanes(lanes));
    let ty = numeric.map_or(slot.pieces[0].ty, |numeric| draft.numeric_type(numeric));
    let variable = draft.new_variable(slot.class, ty);
    draft.name(variable, &slot.name);
    decorate_varying(draft, variable, slot.class, slot.io, numeric);
    (variable, ty, numeric)
}

fn piece_pointer(draft: &mut Draft, piece: &Piece) -> Id {
    let indices = piece.path.iter().map(|&index| draft.integer(Numeric::UINT, index)).collect();
    let ty = draft.pointer_type(StorageClass::Private, piece.ty);
    write_chain(draft, ty, &Chain { root: piece.variable, indices })
}

fn copy_in(draft: &mut Draft, slot: &Slot) -> Id {
    let (variable, ty, numeric) = declare_slot(draft, slot);
    let whole = draft.value(Op::Load, ty, &[variable]);
    for piece in &slot.pieces {
        let value = numeric.zip(piece.numeric).map_or(whole, |(all, own)| {
            let lanes = draft.lanes(whole, all, piece.lane, own.lanes);
            draft.reinterpret(lanes, all.with_lanes(own.lanes), own.scalar.kind)
        });
        let pointer = piece_pointer(draft, piece);
        draft.emit(Op::Store, &[pointer, value]);
    }
    variable
}

fn copy_out(draft: &mut Draft, slot: &Slot) -> Id {
    let (variable, ty, numeric) = declare_slot(draft, slot);
    let mut values = Vec::new();
    let mut lane = 0;
    while lane < numeric.map_or(1, |all| all.lanes) {
        let piece = slot.pieces.iter().find(|piece| piece.lane == lane);
        values.push(match (piece, numeric) {
            (Some(piece), _) => {
                let pointer = piece_pointer(draft, piece);
                let value = draft.value(Op::Load, piece.ty, &[pointer]);
                piece.numeric.zip(numeric).map_or(value, |(own, all)| draft.reinterpret(value, own, all.scalar.kind))
            }
            (None, all) => {
                let scalar = all.map_or(ty, |all| draft.numeric_type(all.with_lanes(1)));
                draft.declare(Op::ConstantNull, Some(scalar), &[])
            }
        });
        lane = piece.map_or(lane + 1, |piece| piece.lanes().end);
    }
    let whole = if let [only] = values[..] { only } else { draft.value(Op::CompositeConstruct, ty, &values) };
    draft.emit(Op::Store, &[variable, whole]);
    variable
}
