//! The locations and components that inputs and outputs consume (Vulkan, "Location and Component Assignment").

use crate::{IoDecorations, MatrixLayout, Member, Types, Vectors};
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::{Id, Inst, limits};

/// An input or output variable, or one member of one that is a block.
#[derive(Clone, Debug)]
pub struct IoPart<'a> {
    pub variable: Id,
    /// The block's type, and the member.
    pub member: Option<(Id, Member<'a>)>,
    /// Without the per-vertex and per-view array levels.
    pub ty: Id,
    /// The per-vertex (or per-primitive) array type, where the stage has that level.
    pub arrayed: Option<Id>,
    /// With the location that a member takes from its variable or from the member before it.
    pub io: IoDecorations,
}

/// The components of one location that one scalar or vector fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub location: u32,
    /// The first 32-bit component, and how many.
    pub component: u32,
    pub count: u32,
    /// The scalar or vector type.
    pub ty: Id,
}

impl Cell {
    /// A bit for each component.
    pub fn mask(self) -> u8 {
        (((1u32 << self.count.min(4)) - 1) << self.component.min(4)) as u8 & 0xf
    }
}

impl<'a> Types<'a> {
    /// How many locations a value of `ty` consumes.
    pub fn locations(&self, ty: Id) -> u32 {
        self.facts(ty).locations
    }

    pub(crate) fn count_locations(&self, ty: Inst) -> u32 {
        match ty.op() {
            Op::TypeStruct => ty.tail(2).iter().fold(0, |sum, &member| sum.saturating_add(self.locations(member))),
            Op::TypeMatrix => self.locations(ty.word(2)).saturating_mul(ty.word(3)),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = self.array_length(ty.word(1)).unwrap_or(1).try_into().unwrap_or(u32::MAX);
                self.locations(ty.word(2)).saturating_mul(length)
            }
            _ => self.components(ty.word(1)).div_ceil(4),
        }
    }

    /// How many 32-bit components a scalar or vector consumes. A narrower scalar takes a whole one.
    pub fn components(&self, ty: Id) -> u32 {
        let count = |Vectors { components, bytes, .. }| components.saturating_mul(if bytes > 4 { 2 } else { 1 });
        self.vectors(ty, MatrixLayout::default()).map_or(0, count)
    }

    /// The Input or Output `variable` of an entry point with the execution model `model`, a block by its members.
    pub fn io_parts(&self, model: u32, variable: Inst) -> Vec<IoPart<'a>> {
        let Some(whole) = self.pointee(variable) else { return Vec::new() };
        let io = IoDecorations::of(self.module, variable.word(2));
        let first_member = self.members(self.innermost(whole)).first().map_or(io, |member| member.io.within(io));
        let has_level = is_arrayed(model, variable.word(3), IoDecorations { builtin: io.builtin, ..first_member });
        let element = self.element(whole).filter(|_| has_level);
        let (ty, arrayed) = (element.unwrap_or(whole), element.map(|_| whole));
        let part = IoPart { variable: variable.word(2), member: None, ty, arrayed, io };
        let members = self.members(ty);
        let is_block = self.module.decoration(ty, Decoration::Block).is_some()
            || members.iter().any(|member| member.io.location.or(member.io.builtin).is_some());
        if !is_block {
            return vec![IoPart { ty: self.for_one_view(ty, io), ..part }];
        }
        let mut next = io.location;
        let of_member = |member: Member<'a>| {
            let location = member.io.location.or(next).filter(|_| member.io.builtin.is_none());
            let io = IoDecorations { location, ..member.io.within(io) };
            let held = self.for_one_view(member.ty, io);
            next = location.map(|location| location.saturating_add(self.locations(held))).or(next);
            IoPart { ty: held, io, member: Some((ty, member)), ..part }
        };
        members.into_iter().map(of_member).collect()
    }

    /// The views of a `PerViewNV` output share its locations.
    fn for_one_view(&self, ty: Id, io: IoDecorations) -> Id {
        self.element(ty).filter(|_| io.has(Decoration::PerViewNV) && io.builtin.is_none()).unwrap_or(ty)
    }

    /// What `part` fills, in order of location. It stops after [`limits::MAX_LOCATIONS`].
    pub fn cells(&self, part: &IoPart) -> Vec<Cell> {
        let Some(mut location) = part.io.location else { return Vec::new() };
        let mut cells = Vec::new();
        let mut stack = vec![(part.ty, 0)];
        // Nesting alone fills nothing, so it needs a bound of its own.
        for _ in 0..limits::MAX_LOCATIONS * 16 {
            let Some((ty, index)) = stack.pop().filter(|_| cells.len() < limits::MAX_LOCATIONS) else { break };
            if matches!(self.op(ty), Op::TypeStruct | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray) {
                let has_more = self.locations(ty) > 0 && index < self.constants.part_count(ty).unwrap_or(1);
                if let Some(inner) = self.constants.part_type(ty, index as usize).filter(|_| has_more) {
                    stack.extend([(ty, index + 1), (inner, 0)]);
                }
                continue;
            }
            let (mut component, mut left) = (part.io.component.unwrap_or(0).min(3), self.components(ty).min(8));
            for _ in 0..left.div_ceil(4) {
                let count = left.min(4 - component);
                cells.push(Cell { location, component, count, ty });
                (location, component, left) = (location.saturating_add(1), 0, left - count);
            }
        }
        cells
    }
}

/// Whether a variable's outermost array level counts vertices or primitives, and consumes no locations.
fn is_arrayed(model: u32, storage: u32, io: IoDecorations) -> bool {
    use ExecutionModel::*;
    let is_input = storage == StorageClass::Input as u32;
    let is_per_patch = io.has(Decoration::Patch)
        || matches!(io.builtin.and_then(BuiltIn::from_u32), Some(BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter));
    match ExecutionModel::from_u32(model) {
        Some(TessellationControl) => !is_per_patch,
        Some(TessellationEvaluation) => is_input && !is_per_patch,
        Some(Geometry) => is_input,
        Some(MeshEXT | MeshNV) => !is_input && !io.has(Decoration::PerTaskNV),
        Some(Fragment) => is_input && io.has(Decoration::PerVertexKHR),
        _ => false,
    }
}
