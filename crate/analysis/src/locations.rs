//! The locations and components that inputs and outputs consume (Vulkan, "Location and Component Assignment").

use crate::{IoDecorations, MatrixLayout, Member, Types, Vectors};
use spvld_spv::Diagnostic;
use spvld_spv::codes::shared::PARTLY_CHECKED;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::view::{ArrayType, MatrixType, StructType, Variable};
use spvld_spv::{Id, Inst, Model, Module, Storage, limits};

/// An input or output variable, or one member of one that is a block.
#[derive(Clone, Debug)]
pub struct IoPart<'a> {
    pub variable: Id,
    pub storage: Storage,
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

/// One 32-bit component among an entry point's inputs or outputs. No two variables may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seat {
    pub storage: Storage,
    /// Patch variables and each blending index have locations of their own.
    pub is_patch: bool,
    pub index: u32,
    pub location: u32,
    pub component: u32,
}

impl IoPart<'_> {
    /// Each component of its [`Types::cells`].
    pub fn seats(&self, cells: &[Cell]) -> impl Iterator<Item = Seat> {
        let (storage, is_patch, index) = (self.storage, self.io.has(Decoration::Patch), self.io.index.unwrap_or(0));
        cells.iter().flat_map(move |&Cell { location, component, count, .. }| {
            (component..component + count).map(move |component| Seat { storage, is_patch, index, location, component })
        })
    }
}

/// The warning, with no place yet, that [`Types::cells`] gave fewer than the `count` locations from `first` on.
pub fn past_limit(first: Option<u32>, count: u32, cells: usize) -> Option<Diagnostic> {
    let message = || format!("of this variable's {count} locations, only the first {cells} are compared with others");
    (first.is_some() && cells < count as usize).then(|| Diagnostic::warning(PARTLY_CHECKED, message()))
}

impl<'a> Types<'a> {
    /// How many locations a value of `ty` consumes.
    pub fn locations(&self, ty: Id) -> u32 {
        self.get(ty).map_or(0, |ty| ty.locations)
    }

    pub(crate) fn count_locations(&self, ty: Inst) -> u32 {
        match ty.op() {
            Op::TypeStruct => {
                StructType(ty).members().iter().fold(0, |sum, &member| sum.saturating_add(self.locations(member)))
            }
            Op::TypeMatrix => self.locations(MatrixType(ty).column()).saturating_mul(MatrixType(ty).count()),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = self.array_length(ty.id()).unwrap_or(1).try_into().unwrap_or(u32::MAX);
                self.locations(ArrayType(ty).element()).saturating_mul(length)
            }
            _ => self.components(ty.id()).div_ceil(4),
        }
    }

    /// How many 32-bit components a scalar or vector consumes. A narrower scalar takes a whole one.
    pub fn components(&self, ty: Id) -> u32 {
        let count = |Vectors { components, bytes, .. }| components.saturating_mul(if bytes > 4 { 2 } else { 1 });
        self.vectors(ty, MatrixLayout::default()).map_or(0, count)
    }

    /// The Input or Output `variable` of an entry point with the execution model `model`, a block by its members.
    pub fn io_parts(&self, model: Model, variable: Variable) -> Vec<IoPart<'a>> {
        let Some(whole) = variable.pointee(self.module) else { return Vec::new() };
        let io = IoDecorations::of(self.module, variable.id());
        let element = self.array_element(whole).filter(|_| self.is_arrayed(model, variable));
        let (ty, arrayed) = (element.unwrap_or(whole), element.map(|_| whole));
        let part = IoPart { variable: variable.id(), storage: variable.storage(), member: None, ty, arrayed, io };
        let members = self.members(ty);
        let is_block = self.module.has_decoration(ty, Decoration::Block)
            || members.iter().any(|member| member.io.location.is_some() || member.io.builtin.is_some());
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
        self.array_element(ty).filter(|_| io.has(Decoration::PerViewNV) && io.builtin.is_none()).unwrap_or(ty)
    }

    /// What `part` fills, in order of location. It stops after [`limits::MAX_LOCATIONS`].
    pub fn cells(&self, part: &IoPart) -> Vec<Cell> {
        let Some(mut location) = part.io.location else { return Vec::new() };
        let mut cells = Vec::new();
        let mut stack = vec![(part.ty, 0)];
        // Nesting alone fills nothing, so it needs a bound of its own.
        for _ in 0..limits::MAX_LOCATIONS * 16 {
            let Some((ty, index)) = stack.pop().filter(|_| cells.len() < limits::MAX_LOCATIONS) else { break };
            if matches!(self.module.op_of(ty), Op::TypeStruct | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray) {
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

    /// The decorations of `variable`, with the qualifiers of its block's first member.
    pub fn io_of(&self, variable: Variable) -> IoDecorations {
        let own = IoDecorations::of(self.module, variable.id());
        let members = variable.pointee(self.module).map(|ty| self.members(self.innermost(ty))).unwrap_or_default();
        members.first().map_or(own, |first| IoDecorations { builtin: own.builtin, ..first.io.within(own) })
    }

    /// Whether the outermost array level of `variable` counts vertices or primitives, and consumes no locations.
    pub fn is_arrayed(&self, model: Model, variable: Variable) -> bool {
        use ExecutionModel::*;
        let (io, is_input) = (self.io_of(variable), variable.storage() == StorageClass::Input);
        let is_per_patch =
            io.has(Decoration::Patch) || io.is(BuiltIn::TessLevelInner) || io.is(BuiltIn::TessLevelOuter);
        match model.known() {
            Some(TessellationControl) => !is_per_patch,
            Some(TessellationEvaluation) => is_input && !is_per_patch,
            Some(Geometry) => is_input,
            Some(MeshEXT | MeshNV) => !is_input && !io.has(Decoration::PerTaskNV),
            Some(Fragment) => is_input && io.has(Decoration::PerVertexKHR),
            _ => false,
        }
    }
}

/// The type of `variable` under the one array level that [`Types::is_arrayed`] finds in some stage or other.
pub fn block_of(module: &Module, variable: Variable) -> Id {
    let pointee = variable.pointee(module).unwrap_or(0);
    module.get(pointee).map_or(pointee, ArrayType::element)
}
