//! The blocks of one function, and the branches between them.

use crate::graph::{Graph, Node};
use spvld_spv::{FunctionSpan, Id, Inst, Module, spirv::Op, view::Merge};

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub label: Inst<'a>,
    /// The label again, if the block has no end.
    pub terminator: Inst<'a>,
    /// The `OpSelectionMerge` or `OpLoopMerge`.
    pub header: Option<Merge<'a>>,
}

/// Each block is the [`Node`] with its index.
pub struct Flow<'a> {
    module: &'a Module,
    pub function: FunctionSpan,
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Flow<'a> {
    pub fn new(module: &'a Module, function: FunctionSpan) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        for inst in module.insts_in(function.range()) {
            match (inst.op(), blocks.last_mut()) {
                (Op::Label, _) => blocks.push(Block { label: inst, terminator: inst, header: None }),
                (Op::SelectionMerge | Op::LoopMerge, Some(block)) => block.header = Some(Merge(inst)),
                (_, Some(block)) if inst.ends_block() => block.terminator = inst,
                _ => {}
            }
        }
        Self { module, function, blocks }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        (0..self.blocks.len()).map(Node::new)
    }

    /// The block that defines `id`, or that it labels. None for a parameter, and for what is outside the function.
    #[inline]
    pub fn defining(&self, id: Id) -> Option<Node> {
        let offset = self.module.def_offset(id).filter(|offset| self.function.range().contains(offset))?;
        self.blocks.partition_point(|block| block.label.offset <= offset).checked_sub(1).map(Node::new)
    }

    /// Where a block's terminator leads: the index of each word that should be a label, and that ID.
    pub fn targets(&self, block: Node) -> impl Iterator<Item = (usize, Id)> + use<'a> {
        let terminator = self.blocks[block].terminator;
        let is_branch = matches!(terminator.op(), Op::Branch | Op::BranchConditional | Op::Switch);
        let conditions = usize::from(terminator.op() != Op::Branch);
        self.module.uses(terminator).skip(conditions).take_while(move |_| is_branch)
    }

    /// With `is_structural`, a header also leads to its merge block and its continue target.
    pub fn graph(&self, is_structural: bool) -> Graph {
        let mut edges = Vec::new();
        for from in self.nodes() {
            let header = self.blocks[from].header.filter(|_| is_structural);
            let named = header.into_iter().flat_map(|header| self.module.uses(header.0));
            edges.extend(self.targets(from).chain(named).filter_map(|(_, label)| Some((from, self.defining(label)?))));
        }
        Graph::new(self.blocks.len(), edges.iter().copied())
    }
}
