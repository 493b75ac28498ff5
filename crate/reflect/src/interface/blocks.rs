//! The layouts of the structs in buffers and push constants.

use super::byte_map::DEPTH_SHOWN;
use super::clamp;
use super::entry::Reflector;
use super::model::{Block, BlockMember, Extent};
use super::spelling::short;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::Member;
use spvld_spv::Id;
use spvld_spv::spirv::Op;
use spvld_spv::view::StructType;

/// `roots` and the structs in them, each once, sorted by ID.
pub(super) fn describe(reflector: &Reflector, mut roots: Vec<Id>) -> Vec<Block> {
    let mut seen = HashSet::new();
    let mut structs = Vec::new();
    while let Some(id) = roots.pop() {
        if let Some(ty) = reflector.module.get::<StructType>(id).filter(|_| seen.insert(id)) {
            structs.push(ty);
            roots.extend(ty.members().iter().map(|&member| reflector.types.innermost(member)));
        }
    }
    // In declaration order, a struct's padding is known before that of the structs around it.
    structs.sort_by_key(|ty| ty.offset);
    let mut blocks = HashMap::new();
    for ty in structs {
        blocks.insert(ty.id(), block(reflector, ty.id(), &blocks));
    }
    let mut blocks: Vec<_> = blocks.into_values().collect();
    blocks.sort_by_key(|block| block.id);
    blocks
}

fn block(reflector: &Reflector, id: Id, inner: &HashMap<Id, Block>) -> Block {
    let mut members = Vec::<BlockMember>::new();
    for declared in reflector.types.members(id) {
        let after_last = members.last().map_or(0, BlockMember::end);
        members.push(member(reflector, &declared, declared.offset.unwrap_or(after_last)));
    }
    members.sort_by_key(|member| member.offset);
    for next in 1..members.len() {
        members[next - 1].padding = members[next].offset.saturating_sub(members[next - 1].end());
    }
    let data_of = |member: &BlockMember| {
        let nested = member.block.and_then(|id| inner.get(&id));
        let innermost = nested.map_or(member.extent.bytes, |block| block.size - block.padding);
        innermost.saturating_mul(member.extent.count)
    };
    let size = members.iter().map(BlockMember::end).max().unwrap_or(0);
    let padding = members.iter().map(data_of).fold(size, u32::saturating_sub);
    Block { id, name: reflector.spelling.name(id), size, padding, members }
}

fn member(reflector: &Reflector, member: &Member, offset: u32) -> BlockMember {
    let Reflector { module, types, .. } = *reflector;
    let innermost = types.innermost(member.ty);
    let is_matrix = module.op_of(innermost) == Op::TypeMatrix;
    let arrays =
        std::iter::successors(Some(member.ty), |&ty| types.array_element(ty)).take_while(|&ty| ty != innermost);
    let level = |array| (types.array_length(array).map_or(0, clamp), types.array_stride(array).unwrap_or(0));
    let mut extent = Extent {
        // Anything deeper is drawn folded.
        levels: arrays.take(DEPTH_SHOWN + 1).map(level).collect(),
        count: types.get(member.ty).map_or(1, |ty| clamp(ty.innermost_count)),
        shape: reflector.layouts.of(member.ty),
        ..Extent::default()
    };
    if let Some(vectors) = types.vectors(innermost, member.matrix) {
        (extent.bytes, extent.scalar_bytes) = (vectors.components.saturating_mul(vectors.bytes), vectors.bytes);
        extent.count = extent.count.saturating_mul(vectors.count);
        extent.levels.extend(is_matrix.then(|| (vectors.count, member.matrix.stride.unwrap_or(extent.bytes))));
    }
    BlockMember {
        index: member.index,
        name: member.name().map_or_else(|| format!("member {}", member.index), |name| short(&name)),
        ty: reflector.spelling.ty(member.ty),
        offset,
        size: clamp(types.size(member.ty, member.matrix)),
        padding: 0,
        array_stride: types.array_stride(member.ty),
        matrix_stride: member.matrix.stride.filter(|_| is_matrix),
        row_major: is_matrix && member.matrix.row_major == Some(true),
        block: (module.op_of(innermost) == Op::TypeStruct).then_some(innermost),
        extent,
    }
}

impl BlockMember {
    fn end(&self) -> u32 {
        self.offset.saturating_add(self.size)
    }
}
