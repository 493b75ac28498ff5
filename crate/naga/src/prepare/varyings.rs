//! Inputs and outputs. naga takes one scalar or vector at each location, and only unsigned built-ins.
//!
//! Any other variable becomes private, and a new entry function copies it from or to plain ones.

use super::draft::{Draft, Numeric};
use super::pointers::Chain;
use super::{Role, Target};
use crate::failure::{Failure, Result};
use hashbrown::HashSet;
use spvld_reflect::{IoDecorations, IoPart, ScalarKind};
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::{Id, Inst, limits};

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

fn is(io: IoDecorations, builtin: BuiltIn) -> bool {
    io.builtin == Some(builtin as u32)
}

fn class_of(variable: Inst) -> StorageClass {
    if variable.word(3) == StorageClass::Input as u32 { StorageClass::Input } else { StorageClass::Output }
}

impl<'a> Draft<'a> {
    pub fn plan_varyings(&mut self) -> Result<()> {
        let listed =
            self.selection.interface.iter().filter_map(|&id| self.module.def(id)).filter(|inst| inst.is_variable());
        let mut variables = Vec::new();
        let mut packed = HashSet::new();
        let mut count = 0;
        for variable in listed {
            let parts = self.types.io_parts(self.entry.model(), variable);
            for part in parts.iter().filter(|part| part.io.builtin.is_none()) {
                let locations = self.types.locations(part.ty) as usize;
                count += locations.max(1);
                if count > limits::MAX_LOCATIONS * 8
                    || locations.saturating_add(part.io.location.unwrap_or(0) as usize) > limits::MAX_LOCATIONS
                {
                    return Err(Failure::too_large("the locations are too many or too high", variable.offset));
                }
                let cells = self.types.cells(part).into_iter().filter(|cell| cell.component > 0);
                packed.extend(cells.map(|cell| (variable.word(3), cell.location)));
            }
            variables.push((variable, parts));
        }
        for (variable, parts) in variables {
            self.origin = variable.offset;
            self.varyings.has_position |= parts.iter().any(|part| is(part.io, BuiltIn::Position));
            let is_packed = |part: &IoPart| part.io.location.is_some_and(|at| packed.contains(&(variable.word(3), at)));
            if variable.words.len() > 4 || parts.iter().any(|part| is_packed(part) || !self.is_plain(variable, part)) {
                self.varyings.private.insert(variable.word(2));
                parts.iter().try_for_each(|part| self.plan_part(variable, part))?;
            }
        }
        Ok(())
    }

    fn is_plain(&self, variable: Inst, part: &IoPart) -> bool {
        let kind = self.numeric(self.types.innermost(part.ty)).map(|ty| ty.scalar.kind);
        match part.io.builtin {
            _ if part.member.is_some() || is(part.io, BuiltIn::PointSize) => false,
            Some(builtin) if self.lacks_builtin(builtin, class_of(variable)) => false,
            Some(_) => kind != Some(ScalarKind::Signed) && !is(part.io, BuiltIn::SampleMask),
            None => part.arrayed.is_some() || !self.is_aggregate(part.ty),
        }
    }

    fn plan_part(&mut self, variable: Inst, part: &IoPart) -> Result<()> {
        let member = part.member.as_ref().map(|(_, member)| member);
        let name = member.and_then(|member| member.name()).or_else(|| self.source.object.name_of(part.variable));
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
            let piece = self.builtin_piece(variable, part, path);
            self.varyings.slots.extend(piece.map(|piece| slot(part.io, piece)));
            return Ok(());
        }
        if part.io.location.is_none() {
            return Err(Failure::doubtful("an input or output has no Location", variable.offset));
        }
        let (cells, mut leaves) = (self.types.cells(part), Vec::new());
        self.leaves(part.ty, path, &mut leaves)?;
        if cells.len() != leaves.len() || part.arrayed.is_some() {
            return Err(self.unsupported("naga cannot take this input or output apart by location"));
        }
        for (cell, (ty, path)) in cells.into_iter().zip(leaves) {
            let numeric =
                self.numeric(ty).ok_or_else(|| Failure::doubtful("an input or output is not numeric", self.origin))?;
            let lane = cell.component / numeric.scalar.width.div_ceil(32).max(1);
            let mut io = part.io;
            io.location = Some(cell.location);
            self.place_slot(slot(io, Piece { variable: part.variable, path, ty, lane, numeric: Some(numeric) }));
        }
        Ok(())
    }

    /// `None` for a member of `gl_PerVertex` that the code leaves alone, and for one that stays private.
    fn builtin_piece(&mut self, variable: Inst, part: &IoPart, mut path: Vec<u32>) -> Option<Piece> {
        let is_reached = |member: Option<u64>| self.selection.used_members.contains(&(part.variable, member));
        let is_optional = class_of(variable) == StorageClass::Output && !is(part.io, BuiltIn::Position);
        if is_optional && path.first().is_some_and(|&member| !is_reached(Some(member.into())) && !is_reached(None)) {
            return None;
        }
        if let Some(builtin) = part.io.builtin.filter(|&builtin| self.lacks_builtin(builtin, class_of(variable))) {
            self.stand_in_for(&format!("the built-in {}", EnumId::BUILT_IN.name_of(builtin)));
            return None;
        }
        if is(part.io, BuiltIn::PointSize) && self.target == Target::WebGpu {
            self.note("WGSL has no point size, so that output is left out.");
            return None;
        }
        let first_mask = self.types.element(part.ty).filter(|_| is(part.io, BuiltIn::SampleMask));
        path.extend(first_mask.map(|_| 0));
        let ty = first_mask.unwrap_or(part.ty);
        Some(Piece { variable: part.variable, path, ty, lane: 0, numeric: self.numeric(ty) })
    }

    /// The scalars and vectors in `ty`, in the order of their locations.
    fn leaves(&mut self, ty: Id, path: Vec<u32>, found: &mut Vec<(Id, Vec<u32>)>) -> Result<()> {
        if !self.is_aggregate(ty) {
            found.push((ty, path));
            return Ok(());
        }
        let mut parts = self.parts(ty)?.into_iter().zip(0..);
        parts.try_for_each(|(part, index)| self.leaves(part, [&path[..], &[index]].concat(), found))
    }

    /// Joins `new` to the slot at its location. If they clash they stay apart, and naga reports the collision.
    fn place_slot(&mut self, mut new: Slot) {
        let piece = &new.pieces[0];
        let fits_beside = |other: &Piece| {
            let is_apart = other.lanes().end <= piece.lane || piece.lanes().end <= other.lane;
            is_apart && other.numeric.map(|ty| ty.scalar) == piece.numeric.map(|ty| ty.scalar)
        };
        let key = |slot: &Slot| (slot.class, slot.io.location, slot.io.index);
        match self.varyings.slots.iter_mut().find(|slot| key(slot) == key(&new) && slot.pieces.iter().all(fits_beside))
        {
            Some(slot) => slot.pieces.append(&mut new.pieces),
            None => self.varyings.slots.push(new),
        }
    }

    pub fn varying_variable(&mut self, inst: Inst) {
        let id = inst.word(2);
        if self.varyings.private.contains(&id) {
            self.globals.push(
                inst.offset,
                Op::Variable,
                &[&[inst.word(1), id, StorageClass::Private as u32], inst.tail(4)].concat(),
            );
        } else {
            let numeric = self.types.pointee(inst).and_then(|ty| self.numeric(ty));
            self.decorate_varying(id, class_of(inst), IoDecorations::of(self.module, id), numeric);
            self.globals.copy(inst, Role::Rewritten);
        }
    }

    fn decorate_varying(&mut self, id: Id, class: StorageClass, io: IoDecorations, ty: Option<Numeric>) {
        use Decoration::*;
        for (kind, value) in [(Location, io.location), (Index, io.index), (BuiltIn, io.builtin)] {
            value.into_iter().for_each(|value| self.decorate(id, kind, &[value]));
        }
        // In Vulkan only the fragment input decides on interpolation. naga wants it on both sides.
        let is_flat =
            io.has(Flat) || self.is_vertex() && class == StorageClass::Output && ty.is_some_and(Numeric::is_integer);
        let applies = |kind| if is_flat { kind == Flat } else { io.has(kind) };
        for kind in [Flat, NoPerspective, Centroid, Sample].into_iter().filter(|&kind| applies(kind)) {
            self.decorate(id, kind, &[]);
        }
        for kind in [Invariant, PerVertexKHR].into_iter().filter(|&kind| io.has(kind)) {
            self.decorate(id, kind, &[]);
        }
    }

    pub fn is_vertex(&self) -> bool {
        self.entry.model() == ExecutionModel::Vertex as u32
    }

    /// The entry function of the copy, and its interface.
    pub fn finish_varyings(&mut self) -> (Id, Vec<Id>) {
        let mut interface = self.selection.interface.clone();
        if self.is_vertex() && !self.varyings.has_position {
            let float4 = self.numeric_type(Numeric::UINT.with_kind(ScalarKind::Float).with_lanes(4));
            let position = self.new_variable(StorageClass::Output, float4);
            self.decorate(position, Decoration::BuiltIn, &[BuiltIn::Position as u32]);
            self.note("A position output is added, since naga demands one.");
            interface.push(position);
        }
        let slots = std::mem::take(&mut self.varyings.slots);
        if slots.is_empty() {
            return (self.entry.function(), interface);
        }
        let [void, signature] = self.entry_signature();
        let (function, label) = (self.value(Op::Function, void, &[0, signature]), self.fresh());
        self.name(function, "copy_and_call");
        self.emit(Op::Label, &[label]);
        let (inputs, outputs): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| slot.class == StorageClass::Input);
        interface.extend(inputs.into_iter().map(|slot| self.copy_in(slot)));
        self.origin = self.entry.0.offset;
        self.value(Op::FunctionCall, void, &[self.entry.function()]);
        interface.extend(outputs.into_iter().map(|slot| self.copy_out(slot)));
        self.emit(Op::Return, &[]);
        self.emit(Op::FunctionEnd, &[]);
        (function, interface)
    }

    /// Declares the variable. Gives it, its type, and what kind of scalar or vector that is.
    fn declare_slot(&mut self, slot: &Slot) -> (Id, Id, Option<Numeric>) {
        self.origin = slot.origin;
        let lanes = slot.pieces.iter().map(|piece| piece.lanes().end).max().unwrap_or(1);
        let unsigned = |ty: Numeric| {
            if slot.io.builtin.is_some() && ty.is_integer() { ty.with_kind(ScalarKind::Unsigned) } else { ty }
        };
        let numeric = slot.pieces[0].numeric.map(|ty| unsigned(ty).with_lanes(lanes));
        let ty = numeric.map_or(slot.pieces[0].ty, |numeric| self.numeric_type(numeric));
        let variable = self.new_variable(slot.class, ty);
        self.name(variable, &slot.name);
        self.decorate_varying(variable, slot.class, slot.io, numeric);
        (variable, ty, numeric)
    }

    fn piece_pointer(&mut self, piece: &Piece) -> Id {
        let indices = piece.path.iter().map(|&index| self.integer(Numeric::UINT, index)).collect();
        let ty = self.pointer_type(StorageClass::Private, piece.ty);
        self.write_chain(ty, &Chain { root: piece.variable, indices })
    }

    fn copy_in(&mut self, slot: &Slot) -> Id {
        let (variable, ty, numeric) = self.declare_slot(slot);
        let whole = self.value(Op::Load, ty, &[variable]);
        for piece in &slot.pieces {
            let value = numeric.zip(piece.numeric).map_or(whole, |(all, own)| {
                let lanes = self.lanes(whole, all, piece.lane, own.lanes);
                self.reinterpret(lanes, all.with_lanes(own.lanes), own.scalar.kind)
            });
            let pointer = self.piece_pointer(piece);
            self.emit(Op::Store, &[pointer, value]);
        }
        variable
    }

    fn copy_out(&mut self, slot: &Slot) -> Id {
        let (variable, ty, numeric) = self.declare_slot(slot);
        let mut values = Vec::new();
        let mut lane = 0;
        while lane < numeric.map_or(1, |all| all.lanes) {
            let piece = slot.pieces.iter().find(|piece| piece.lane == lane);
            values.push(match (piece, numeric) {
                (Some(piece), _) => {
                    let pointer = self.piece_pointer(piece);
                    let value = self.value(Op::Load, piece.ty, &[pointer]);
                    piece.numeric.zip(numeric).map_or(value, |(own, all)| self.reinterpret(value, own, all.scalar.kind))
                }
                (None, all) => {
                    let scalar = all.map_or(ty, |all| self.numeric_type(all.with_lanes(1)));
                    self.declare(Op::ConstantNull, Some(scalar), &[])
                }
            });
            lane = piece.map_or(lane + 1, |piece| piece.lanes().end);
        }
        let whole = if let [only] = values[..] { only } else { self.value(Op::CompositeConstruct, ty, &values) };
        self.emit(Op::Store, &[variable, whole]);
        variable
    }
}
