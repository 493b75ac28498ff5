//! Every definition dominates its uses, and each `OpPhi` has a value for each way into its block.

use super::blocks::{labelled, name};
use crate::Context;
use crate::report::{Checked, Explain};
use spvld_analysis::Flow;
use spvld_analysis::graph::{Dominators, Graph, Node};
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, Section, view};

pub fn check(c: &Context, flow: &Flow, branches: &Graph, dominators: &Dominators) -> Checked {
    let mut sources = None;
    let first_function = c.module.functions().first().map_or(0, |function| function.start.index());
    for (block, index) in flow.blocks.iter().zip(flow.nodes()) {
        let dominator = dominators.immediate[index];
        ensure!(
            dominator == Node::NONE || dominator < index, BLOCK_ORDER, block.label.offset,
            "the block {} stands before {}, which dominates it", name(c, flow, index), name(c, flow, dominator);
            "move it below that block"
        );
        let mut ways_in = None;
        for inst in c.module.insts_in(block.label.range().end..block.terminator.range().end) {
            if inst.opcode() == Op::Phi as u16 {
                let sources: &Graph = sources.get_or_insert_with(|| branches.reversed());
                let ways_in: &Vec<Node> = ways_in.get_or_insert_with(|| distinct(sources.from(index)));
                phi(c, flow, dominators, inst, ways_in)?;
            } else if !c.is_fragment || c.module.section_of(inst, true) == Section::Functions {
                let mut checked = Ok(());
                c.module.for_each_id(inst.range(), |word| {
                    // Nearly every ID is a global or of this very block, and its offset alone tells.
                    let def = c.module.def_offset(c.module.words()[word]).unwrap_or(0);
                    if def >= first_function && !(block.label.offset..word).contains(&def) && checked.is_ok() {
                        checked = is_visible(c, flow, dominators, word, index);
                    }
                });
                checked?;
            }
        }
    }
    Ok(())
}

fn distinct(sorted: &[Node]) -> Vec<Node> {
    sorted.chunk_by(Node::eq).map(|run| run[0]).collect()
}

/// The ID at `word` has its value by the end of `block`.
#[inline]
fn is_visible(c: &Context, flow: &Flow, dominators: &Dominators, word: usize, block: Node) -> Checked {
    let id = c.module.words()[word];
    let def = c.def(id);
    // A fragment may declare module-level things inside a function.
    if def.op() == Op::Function || c.is_fragment && c.module.section_of(def, true) != Section::Functions {
        return Ok(());
    }
    let home = flow.defining(id).unwrap_or(Node::ROOT);
    if !flow.function.range().contains(&def.offset) {
        if c.module.function_containing(def.offset).is_none() {
            return Ok(());
        }
        let error = error!(
            DOMINANCE, word, "{} belongs to another function", c.label(id);
            "pass it as an argument, or keep it in a Private variable"
        );
        return Err(error.also(def.offset, "defined here"));
    }
    ensure!(
        home == block || def.opcode() != Op::SampledImage as u16, IMAGE, word,
        "the sampled image {} is used outside the block that makes it", c.label(id);
        "repeat the OpSampledImage in this block"
    );
    if home == block
        || def.opcode() == Op::Label as u16
        || dominators.dominates(home, block)
        || !dominators.walk.reaches(block)
    {
        return Ok(());
    }
    let error = error!(
        DOMINANCE, word,
        "{} is defined in {}, but not every path to {} goes through there", c.label(id), name(c, flow, home),
        name(c, flow, block);
        "compute it before the paths part, or choose among the paths' values with OpPhi"
    );
    Err(error.also(def.offset, "defined here"))
}

fn phi(c: &Context, flow: &Flow, dominators: &Dominators, inst: Inst, ways_in: &[Node]) -> Checked {
    let mut is_covered = vec![false; ways_in.len()];
    for index in (view::Phi::INCOMING + 1..inst.words.len()).step_by(2) {
        let (parent, word) = (labelled(c, flow, inst, index)?, inst.offset + index);
        let Ok(way) = ways_in.binary_search(&parent) else {
            fail!(
                PHI, word, "{} does not branch to the block of this OpPhi", name(c, flow, parent);
                "name the block that does"
            )
        };
        ensure!(
            !std::mem::replace(&mut is_covered[way], true),
            PHI,
            word,
            "the OpPhi names {} twice",
            name(c, flow, parent)
        );
        is_visible(c, flow, dominators, word - 1, parent)?;
    }
    let Some(way) = is_covered.iter().position(|&is_covered| !is_covered) else { return Ok(()) };
    fail!(
        PHI, inst.offset, "{} has no value for the branch from {}", c.label(inst.id()), name(c, flow, ways_in[way]);
        "add a value and that block to the OpPhi"
    )
}
