//! The layouts of the structs in buffers and push constants.

use super::model::{Block, BlockMember, Storage};
use super::{clamp, entry};
use crate::{Member, Types};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Object};

/// More array levels than this, in one member, are not told apart from padding.
const ARRAY_LEVELS: usize = 16;

/// `roots` and the structs in them, each once, sorted by ID.
pub(super) fn describe(object: &Object, types: &Types, mut roots: Vec<Id>) -> Vec<Block> {
    let mut seen = HashSet::new();
    let mut structs = Vec::new();
    while let Some(id) = roots.pop() {
        if let Some(ty) = object.module.def(id).filter(|ty| ty.op() == Op::TypeStruct && seen.insert(id)) {
            structs.push(ty);
            roots.extend(ty.tail(2).iter().map(|&member| types.innermost(member)));
        }
    }
    // In declaration order, a struct's padding is known before that of the structs around it.
    structs.sort_by_key(|ty| ty.offset);
    let mut blocks = HashMap::new();
    for ty in structs {
        blocks.insert(ty.word(1), block(object, types, ty.word(1), &blocks));
    }
    let mut blocks: Vec<_> = blocks.into_values().collect();
    blocks.sort_by_key(|block| block.id);
    blocks
}

fn block(object: &Object, types: &Types, id: Id, inner: &HashMap<Id, Block>) -> Block {
    let mut members = Vec::<BlockMember>::new();
    for declared in types.members(id) {
        let after_last = members.last().map_or(0, BlockMember::end);
        members.push(member(object, types, &declared, declared.offset.unwrap_or(after_last)));
    }
    members.sort_by_key(|member| member.offset);
    for next in 1..members.len() {
        members[next - 1].padding = members[next].offset.saturating_sub(members[next - 1].end());
    }
    let data_of = |member: &BlockMember| {
        let nested = member.block.and_then(|id| inner.get(&id));
        let innermost = nested.map_or(member.storage.bytes, |block| block.size - block.padding);
        member.storage.levels.iter().fold(innermost, |bytes, &(count, _)| bytes.saturating_mul(count))
    };
    let size = members.iter().map(BlockMember::end).max().unwrap_or(0);
    let padding = members.iter().map(data_of).fold(size, u32::saturating_sub);
    Block { id, name: entry::name(object, id), size, padding, members }
}

fn member(object: &Object, types: &Types, member: &Member, offset: u32) -> BlockMember {
    let innermost = types.innermost(member.ty);
    let is_matrix = types.op(innermost) == Op::TypeMatrix;
    let arrays = std::iter::successors(Some(member.ty), |&ty| types.element(ty)).take_while(|&ty| ty != innermost);
    let level = |array| (types.array_length(array).map_or(0, clamp), types.array_stride(array).unwrap_or(0));
    let mut storage = Storage { levels: arrays.take(ARRAY_LEVELS).map(level).collect(), ..Storage::default() };
    storage.shape = types.facts(member.ty).laid_out_shape;
    if let Some(vectors) = types.vectors(innermost, member.matrix) {
        (storage.bytes, storage.scalar_bytes) = (vectors.components.saturating_mul(vectors.bytes), vectors.bytes);
        storage.levels.extend(is_matrix.then(|| (vectors.count, member.matrix.stride.unwrap_or(storage.bytes))));
    }
    BlockMember {
        index: member.index,
        name: member.name().map_or_else(|| format!("member {}", member.index), Into::into),
        ty: object.type_name(member.ty),
        offset,
        size: clamp(types.size(member.ty, member.matrix)),
        padding: 0,
        array_stride: types.array_stride(member.ty),
        matrix_stride: member.matrix.stride.filter(|_| is_matrix),
        row_major: is_matrix && member.matrix.row_major == Some(true),
        block: (types.op(innermost) == Op::TypeStruct).then_some(innermost),
        storage,
    }
}

impl BlockMember {
    fn end(&self) -> u32 {
        self.offset.saturating_add(self.size)
    }
}
