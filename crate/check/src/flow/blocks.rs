//! How a function divides into blocks, and the branches between them.

use super::graph::Graph;
use crate::Context;
use crate::report::{Checked, Explain};
use spvld_spv::spirv::Op::{self, *};
use spvld_spv::{FunctionSpan, Id, IdMap, Inst};

fn ends_block(inst: Inst) -> bool {
    match inst.op() {
        Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable | TerminateInvocation => true,
        IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT => true,
        Nop => inst.name() == "OpAbortKHR",
        _ => false,
    }
}

/// How far into a function or a block the instructions so far have come.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Parameters,
    BetweenBlocks,
    Variables,
    Phis,
    Body,
}

pub fn are_well_formed(c: &Context, function: FunctionSpan) -> Checked {
    use Position::*;
    let mut previous = c.module.inst_at(function.start as usize);
    let (mut position, mut label) = (Parameters, 0);
    for inst in c.body(function).skip(1) {
        let (op, at, is_outside) = (inst.op(), inst.offset, matches!(position, Parameters | BetweenBlocks));
        follows_merge(previous, op)?;
        position = match op {
            Line | NoLine => position,
            ExtInst
                if position != Body
                    && c.module
                        .set_of(inst)
                        .is_some_and(|set| set.is_debug_info() || set.is_non_semantic() && !is_outside) =>
            {
                position
            }
            FunctionParameter => {
                ensure!(
                    position == Parameters, BLOCK_ORDER, at,
                    "the parameter {} stands in the body", c.label(inst.word(2));
                    "move it right after the OpFunction"
                );
                Parameters
            }
            Label | FunctionEnd => {
                ensure!(
                    is_outside, UNTERMINATED_BLOCK, previous.offset,
                    "the block {} does not end in a branch or a return", c.label(label);
                    "end it with OpBranch, OpReturn or another terminator"
                );
                label = inst.word(1);
                if position == Parameters { Variables } else { Phis }
            }
            _ if is_outside => fail!(
                BLOCK_ORDER, at, "{} stands outside any block", c.module.operation_name(inst);
                "a block starts with OpLabel, and ends at its first branch or return"
            ),
            Variable | UntypedVariableKHR => {
                ensure!(
                    position == Variables, BLOCK_ORDER, at,
                    "the variable {} is declared among the code", c.label(inst.word(2));
                    "move it to the top of the function's first block"
                );
                Variables
            }
            Phi => {
                ensure!(
                    position == Phis, BLOCK_ORDER, at,
                    "the OpPhi {} does not open a block that is branched to", c.label(inst.word(2));
                    "move it right after the OpLabel of the block where the paths meet"
                );
                Phis
            }
            _ if ends_block(inst) => BetweenBlocks,
            _ => Body,
        };
        previous = inst;
    }
    Ok(())
}

#[inline]
fn follows_merge(previous: Inst, op: Op) -> Checked {
    let (fits, wanted) = match previous.op() {
        SelectionMerge => (matches!(op, BranchConditional | Switch), "OpBranchConditional or OpSwitch"),
        LoopMerge => (matches!(op, Branch | BranchConditional), "OpBranch or OpBranchConditional"),
        _ => (true, ""),
    };
    ensure!(
        fits, BLOCK_ORDER, previous.offset, "{} is not followed by its branch", previous.name();
        "put it right before the block's {wanted}"
    );
    Ok(())
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub label: Inst<'a>,
    pub terminator: Inst<'a>,
    /// The `OpSelectionMerge` or `OpLoopMerge`.
    pub header: Option<Inst<'a>>,
}

pub struct Blocks<'a, 'm> {
    pub function: FunctionSpan,
    pub all: Vec<Block<'a>>,
    /// The block that defines each ID, labels included, plus one. It also holds what earlier functions left.
    block_of: &'m IdMap<u32>,
    /// From, to, and whether only a merge instruction names the edge.
    edges: Vec<(u32, u32, bool)>,
}

impl<'a, 'm> Blocks<'a, 'm> {
    pub fn new(c: &Context<'a>, function: FunctionSpan, block_of: &'m mut IdMap<u32>) -> Checked<Self> {
        let mut all: Vec<Block> = Vec::new();
        for inst in c.body(function) {
            match (inst.op(), all.last_mut()) {
                (Label, _) => all.push(Block { label: inst, terminator: inst, header: None }),
                (SelectionMerge | LoopMerge, Some(block)) => block.header = Some(inst),
                (_, Some(block)) if ends_block(inst) => block.terminator = inst,
                _ => {}
            }
            inst.result().inspect(|&id| block_of.set(id, all.len() as u32));
        }
        let mut blocks = Self { function, all, block_of, edges: Vec::new() };
        (0..blocks.all.len()).try_for_each(|index| blocks.add_edges(c, index))?;
        Ok(blocks)
    }

    fn add_edges(&mut self, c: &Context, from: usize) -> Checked {
        let Block { terminator, header, .. } = self.all[from];
        let conditions = match terminator.op() {
            Branch => 0,
            BranchConditional | Switch => 1,
            _ => return Ok(()),
        };
        for (index, _) in c.module.uses(terminator).skip(conditions) {
            self.edges.push((from as u32, self.target(c, terminator, index)?, false));
        }
        for header in header.into_iter() {
            for index in 1..=if header.op() == LoopMerge { 2 } else { 1 } {
                self.edges.push((from as u32, self.target(c, header, index)?, true));
            }
        }
        let weights = if terminator.op() == BranchConditional { terminator.tail(4).len() } else { 0 };
        ensure!(matches!(weights, 0 | 2), VALUE_COUNT, terminator.offset, "a branch has two weights or none");
        Ok(())
    }

    fn target(&self, c: &Context, inst: Inst, index: usize) -> Checked<u32> {
        let block = self.labelled(c, inst, index)?;
        ensure!(
            block != 0, BRANCH_TARGET, inst.offset + index,
            "{} is the function's first block, so nothing may lead to it", c.label(inst.word(index));
            "start the function with a new block that branches to it"
        );
        Ok(block)
    }

    /// The block whose label word `index` of `inst` names.
    pub fn labelled(&self, c: &Context, inst: Inst, index: usize) -> Checked<u32> {
        let label = c.def_at(inst, index, Label, "a label")?;
        if !self.function.range().contains(&label.offset) {
            let error = error!(
                BRANCH_TARGET,
                inst.offset + index,
                "{} is a block of another function",
                c.label(inst.word(index))
            );
            return Err(error.also(label.offset, "the block"));
        }
        Ok(self.defining(label.word(1)).unwrap_or(0))
    }

    /// The block that defines `id`, an ID of this function; none for a parameter.
    #[inline]
    pub fn defining(&self, id: Id) -> Option<u32> {
        self.block_of.get(id).checked_sub(1)
    }

    /// With `is_structural`, a header also leads to its merge block and its continue target.
    pub fn graph(&self, is_structural: bool) -> Graph {
        let edges = self.edges.iter().filter(|&&(.., is_named)| is_structural || !is_named);
        Graph::new(self.all.len(), edges.map(|&(from, to, _)| (from, to)))
    }

    pub fn name(&self, c: &Context, block: u32) -> std::string::String {
        c.label(self.all[block as usize].label.word(1))
    }
}
