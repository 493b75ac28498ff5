//! How a function divides into blocks, and the branches between them.

use crate::Context;
use crate::report::{Checked, Explain};
use spvld_analysis::Flow;
use spvld_analysis::graph::Node;
use spvld_spv::spirv::Op::{self, *};
use spvld_spv::{FunctionSpan, Inst, view};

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
    let mut previous = c.module.inst_at(function.start.index());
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
                    "the parameter {} stands in the body", c.label(inst.id());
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
                label = inst.id();
                if position == Parameters { Variables } else { Phis }
            }
            _ if is_outside => fail!(
                BLOCK_ORDER, at, "{} stands outside any block", c.module.operation_name(inst);
                "a block starts with OpLabel, and ends at its first branch or return"
            ),
            Variable | UntypedVariableKHR => {
                ensure!(
                    position == Variables, BLOCK_ORDER, at,
                    "the variable {} is declared among the code", c.label(inst.id());
                    "move it to the top of the function's first block"
                );
                Variables
            }
            Phi => {
                ensure!(
                    position == Phis, BLOCK_ORDER, at,
                    "the OpPhi {} does not open a block that is branched to", c.label(inst.id());
                    "move it right after the OpLabel of the block where the paths meet"
                );
                Phis
            }
            _ if inst.ends_block() => BetweenBlocks,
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

/// The block's branch, and its merge instruction, name blocks that can be led to.
pub fn has_sound_targets(c: &Context, flow: &Flow, block: Node) -> Checked {
    let spvld_analysis::Block { terminator, header, .. } = flow.blocks[block];
    let of_branch = flow.targets(block).map(|(index, _)| (terminator, index));
    let of_header = header.into_iter().flat_map(|it| c.module.uses(it.0).map(move |(index, _)| (it.0, index)));
    for (inst, index) in of_branch.chain(of_header) {
        ensure!(
            labelled(c, flow, inst, index)? != Node::ROOT, BRANCH_TARGET, inst.at(index),
            "{} is the function's first block, so nothing may lead to it", c.label(inst.word(index));
            "start the function with a new block that branches to it"
        );
    }
    let weights = terminator.view().map_or(0, |branch: view::Conditional| branch.weights().len());
    ensure!(matches!(weights, 0 | 2), VALUE_COUNT, terminator.offset, "a branch has two weights or none");
    Ok(())
}

/// The block whose label word `index` of `inst` names.
pub fn labelled(c: &Context, flow: &Flow, inst: Inst, index: usize) -> Checked<Node> {
    let label = c.def_at(inst, index, Label, "a label")?;
    flow.defining(label.id()).ok_or_else(|| {
        let error = error!(BRANCH_TARGET, inst.at(index), "{} is a block of another function", c.label(label.id()));
        error.also(label.offset, "the block")
    })
}

pub fn name(c: &Context, flow: &Flow, block: Node) -> std::string::String {
    c.label(flow.blocks[block].label.id())
}
