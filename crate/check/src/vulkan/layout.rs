//! Explicit layout (Vulkan, "Offset and Stride Assignment"), and the memory that must have none.

use crate::operations::composites::part_count;
use crate::report::{Checked, Explain};
use crate::{BlockLayout, Context};
use hashbrown::HashSet;
use spvld_analysis::{MatrixLayout, Member, Rules, Type, holds};
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{ArrayType, StructType, Variable};
use spvld_spv::{Id, Inst, Storage, Version};

/// A type as it lies in memory. Of its offset, only the place within 16 bytes matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    ty: Id,
    rules: Rules,
    phase: u32,
    matrix: MatrixLayout,
}

pub struct Layouts<'c, 'a> {
    c: &'c Context<'a>,
    /// Vectors need only their scalar's alignment, as from Vulkan 1.1.
    is_relaxed: bool,
    seen: HashSet<Placed>,
    pending: Vec<Placed>,
}

impl<'c, 'a> Layouts<'c, 'a> {
    pub fn new(c: &'c Context<'a>) -> Self {
        let is_relaxed = c.options.target_env.is_some_and(|env| env.version > Version::V1_0);
        Self { c, is_relaxed, seen: HashSet::new(), pending: Vec::new() }
    }

    pub fn variable(&mut self, variable: Variable) -> Checked {
        let c = self.c;
        let (Some(ty), Some(storage)) = (c.types.held_by(variable), variable.storage().known()) else { return Ok(()) };
        let is_barred = match storage {
            Uniform | StorageBuffer | PushConstant => {
                return self.start(variable.0, c.types.without_array(ty), storage);
            }
            Workgroup if ty.block.is_some() => return self.start(variable.0, ty, storage),
            Workgroup | UniformConstant => true,
            Function | Private => c.version > Version::V1_4,
            _ => false,
        };
        ensure!(
            !(is_barred && ty.holds(holds::LAYOUT)), EXPLICIT_LAYOUT, variable.at(Inst::TYPE),
            "{} is {}, so its type {} cannot have offsets or strides", c.label(variable.id()),
            Storage::from(storage), c.type_name(ty);
            "declare the type again without them, and convert with OpCopyLogical"
        );
        Ok(())
    }

    /// `inst` gives a value of type `ty`.
    pub fn physical_pointer(&mut self, inst: Inst, ty: &Type) -> Checked {
        let pointee = self.c.types.pointee(ty).filter(|_| ty.storage() == Some(PhysicalStorageBuffer));
        pointee.map_or(Ok(()), |pointee| self.start(inst, pointee, PhysicalStorageBuffer))
    }

    fn start(&mut self, user: Inst, ty: &Type, storage: StorageClass) -> Checked {
        let rules = match self.c.options.block_layout {
            BlockLayout::Unchecked => return Ok(()),
            BlockLayout::Scalar => Rules::Scalar,
            BlockLayout::Standard if storage == Uniform && ty.block != Some(Decoration::BufferBlock) => Rules::Extended,
            _ => Rules::Base,
        };
        self.pending = vec![Placed { ty: ty.id, rules, phase: 0, matrix: MatrixLayout::default() }];
        while let Some(it) = self.pending.pop() {
            let checked = match self.c.types.get(it.ty).filter(|ty| ty.lanes == 0 && self.seen.insert(it)) {
                Some(ty) if ty.op == Op::TypeStruct && self.c.spend(ty.inst.words.len()) => self.structure(ty, it),
                Some(ty) if ty.is_array() && self.c.spend(1) => self.array(ty, it),
                _ => Ok(()),
            };
            checked.map_err(|error| error.also(user.offset, &format!("used as {} memory", Storage::from(storage))))?;
        }
        Ok(())
    }

    fn alignment(&self, ty: Id, matrix: MatrixLayout, rules: Rules) -> u32 {
        let (types, op) = (self.c.types, |ty| self.c.def(ty).op());
        let scalar = types.alignment(ty, matrix, Rules::Scalar);
        match rules {
            _ if self.is_relaxed && op(ty) == Op::TypeVector => scalar,
            // A struct's own members are each held to their place in memory, which is what its alignment is for.
            Rules::Base if self.is_relaxed && op(types.innermost(ty)) == Op::TypeStruct => scalar,
            Rules::Extended if self.is_relaxed && op(types.innermost(ty)) == Op::TypeStruct => scalar.max(16),
            _ => types.alignment(ty, matrix, rules),
        }
    }

    /// An array whose length can be specialized has no size yet.
    fn size(&self, ty: Id, matrix: MatrixLayout) -> u64 {
        let length = self.c.module.get(ty).and_then(ArrayType::length);
        let is_open = length.is_some_and(|length| self.c.fixed_integer(length).is_none());
        if is_open { 0 } else { self.c.types.size(ty, matrix) }
    }

    fn structure(&mut self, ty: &Type, it: Placed) -> Checked {
        let c = self.c;
        // Offsets that are IDs are known only once the pipeline is made.
        if c.module.decorations(ty.id).any(|found| found.is(Decoration::OffsetIdEXT)) {
            return Ok(());
        }
        let mut members = c.types.members(ty.id);
        members.sort_by_key(|member| member.offset);
        let (mut free, mut previous) = (0, 0);
        for member in &members {
            let (word, name) =
                (ty.inst.at(StructType::MEMBERS + member.index as usize), || c.member_label(ty.id, member.index));
            let offset = self.member(ty, member, it)?;
            ensure!(
                u64::from(offset) >= free, EXPLICIT_LAYOUT, word,
                "{} is at offset {offset}, inside {}, which ends at {free}", name(), c.member_label(ty.id, previous);
                "{}", cure(it.rules, "raise its Offset")
            );
            let op = c.def(member.ty).op();
            let has_columns = op == Op::TypeMatrix && member.matrix.row_major != Some(true);
            let is_padded = it.rules != Rules::Scalar && (has_columns || matches!(op, Op::TypeArray | Op::TypeStruct));
            let padding = if is_padded { self.alignment(member.ty, member.matrix, it.rules) } else { 1 };
            let end = self.size(member.ty, member.matrix).saturating_add(offset.into());
            (free, previous) = (end.checked_next_multiple_of(padding.into()).unwrap_or(end), member.index);
            self.pending.push(Placed {
                ty: member.ty,
                phase: (it.phase + offset % 16) % 16,
                matrix: member.matrix,
                ..it
            });
        }
        Ok(())
    }

    /// Returns its offset.
    fn member(&self, ty: &Type, member: &Member, it: Placed) -> Checked<u32> {
        let (c, word) = (self.c, ty.inst.at(StructType::MEMBERS + member.index as usize));
        let name = || c.member_label(ty.id, member.index);
        let lacks = |what: &str| {
            error!(
                EXPLICIT_LAYOUT, word, "{} has no {what}", name();
                "add `OpMemberDecorate {} {} {what}`", c.typed(ty.id), member.index
            )
        };
        let offset = member.offset.ok_or_else(|| lacks("Offset"))?;
        let innermost = c.types.innermost(member.ty);
        if let Some(vectors) =
            c.types.vectors(innermost, member.matrix).filter(|_| c.def(innermost).op() == Op::TypeMatrix)
        {
            member.matrix.row_major.ok_or_else(|| lacks("ColMajor"))?;
            let stride = member.matrix.stride.ok_or_else(|| lacks("MatrixStride"))?;
            let (least, alignment) =
                (vectors.components * vectors.bytes, self.alignment(innermost, member.matrix, it.rules));
            ensure!(
                stride >= least && stride % alignment == 0, EXPLICIT_LAYOUT, word,
                "{} has the MatrixStride {stride}, and needs a multiple of {alignment} from {least} up", name();
                "{}", cure(it.rules, "change it")
            );
        }
        let alignment = self.alignment(member.ty, member.matrix, it.rules);
        ensure!(
            offset % alignment == 0 && it.phase.is_multiple_of(alignment), EXPLICIT_LAYOUT, word,
            "{} is at offset {offset}, but {} aligns to {alignment}", name(), c.object.type_name(member.ty);
            "{}", cure(it.rules, "round its Offset up")
        );
        if self.is_relaxed && it.rules != Rules::Scalar && c.def(member.ty).op() == Op::TypeVector {
            let (start, size) = (u64::from((it.phase + offset % 16) % 16), self.size(member.ty, member.matrix));
            ensure!(
                start == 0 || start + size <= 16, EXPLICIT_LAYOUT, word,
                "{} is at offset {offset}, where it straddles a 16-byte boundary", name();
                "{}", cure(Rules::Base, "move it to the boundary")
            );
        }
        Ok(offset)
    }

    fn array(&mut self, ty: &Type, it: Placed) -> Checked {
        let (c, element, at) = (self.c, ArrayType(ty.inst).element(), ty.inst.offset);
        ensure!(
            ty.has_stride, EXPLICIT_LAYOUT, at, "the array type {} has no ArrayStride", c.type_name(ty);
            "add `OpDecorate {} ArrayStride` with the bytes from one element to the next", c.typed(ty.id)
        );
        let Some(stride) = c.types.array_stride(ty.id) else { return Ok(()) };
        let (least, alignment) = (self.size(element, it.matrix).max(1), self.alignment(ty.id, it.matrix, it.rules));
        ensure!(
            u64::from(stride) >= least && stride % alignment == 0, EXPLICIT_LAYOUT, at,
            "{} has the ArrayStride {stride}, and needs a multiple of {alignment} from {least} up", c.type_name(ty);
            "{}", cure(it.rules, "change it")
        );
        let count = part_count(c, ty).unwrap_or(1).min(16);
        let phases =
            (0..if stride % 16 == 0 { 1 } else { count as u32 }).map(|at| (it.phase + at * (stride % 16)) % 16);
        self.pending.extend(phases.map(|phase| Placed { ty: element, phase, ..it }));
        Ok(())
    }
}

fn cure(rules: Rules, change: &str) -> String {
    match rules {
        Rules::Extended => format!(
            "{change}; these are std140's rules, which --uniform-buffer-standard-layout and --scalar-block-layout relax"
        ),
        Rules::Base => format!("{change}; these are std430's rules, which --scalar-block-layout relaxes"),
        Rules::Scalar => change.into(),
    }
}
