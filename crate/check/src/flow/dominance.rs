//! Every definition dominates its uses, and each `OpPhi` has a value for each way into its block.

use super::blocks::Blocks;
use super::graph::{Dominators, Graph, NONE};
use crate::Context;
use crate::report::{Checked, Explain};
use spvld_spv::{Inst, Section, spirv::Op};

pub fn check(c: &Context, blocks: &Blocks, branches: &Graph, dominators: &Dominators) -> Checked {
    let mut sources = None;
    let first_function = c.module.functions().first().map_or(0, |function| function.start as usize);
    for (block, index) in blocks.all.iter().zip(0..) {
        let dominator = dominators.immediate[index as usize];
        ensure!(
            dominator == NONE || dominator < index, BLOCK_ORDER, block.label.offset,
            "the block {} stands before {}, which dominates it", blocks.name(c, index), blocks.name(c, dominator);
            "move it below that block"
        );
        let mut ways_in = None;
        for inst in c.module.insts_in(block.label.range().end..block.terminator.range().end) {
            if inst.opcode() == Op::Phi as u16 {
                let sources: &Graph = sources.get_or_insert_with(|| branches.reversed());
                let ways_in: &Vec<u32> = ways_in.get_or_insert_with(|| distinct(sources.from(index)));
                phi(c, blocks, dominators, inst, ways_in)?;
            } else if !c.is_fragment || c.module.section_of(inst, true) == Section::Functions {
                let mut checked = Ok(());
                c.module.for_each_id(inst.range(), |word| {
                    // Nearly every ID is a global or of this very block, and its offset alone tells.
                    let def = c.module.def_offset(c.module.words()[word]).unwrap_or(0);
                    if def >= first_function && !(block.label.offset..word).contains(&def) && checked.is_ok() {
                        checked = is_visible(c, blocks, dominators, word, index);
                    }
                });
                checked?;
            }
        }
    }
    Ok(())
}

fn distinct(sorted: &[u32]) -> Vec<u32> {
    sorted.chunk_by(u32::eq).map(|run| run[0]).collect()
}

/// The ID at `word` has its value by the end of `block`.
#[inline]
fn is_visible(c: &Context, blocks: &Blocks, dominators: &Dominators, word: usize, block: u32) -> Checked {
    let id = c.module.words()[word];
    let Some(home) = blocks.defining(id).or_else(|| (c.def(id).opcode() == Op::FunctionParameter as u16).then_some(0))
    else {
        return Ok(());
    };
    let def = c.def(id);
    if !blocks.function.range().contains(&def.offset) {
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
        "{} is defined in {}, but not every path to {} goes through there", c.label(id), blocks.name(c, home),
        blocks.name(c, block);
        "compute it before the paths part, or choose among the paths' values with OpPhi"
    );
    Err(error.also(def.offset, "defined here"))
}

fn phi(c: &Context, blocks: &Blocks, dominators: &Dominators, inst: Inst, ways_in: &[u32]) -> Checked {
    let mut is_covered = vec![false; ways_in.len()];
    for index in (4..inst.words.len()).step_by(2) {
        let (parent, word) = (blocks.labelled(c, inst, index)?, inst.offset + index);
        let Ok(way) = ways_in.binary_search(&parent) else {
            fail!(
                PHI, word, "{} does not branch to the block of this OpPhi", blocks.name(c, parent);
                "name the block that does"
            )
        };
        ensure!(
            !std::mem::replace(&mut is_covered[way], true),
            PHI,
            word,
            "the OpPhi names {} twice",
            blocks.name(c, parent)
        );
        is_visible(c, blocks, dominators, word - 1, parent)?;
    }
    let Some(way) = is_covered.iter().position(|&is_covered| !is_covered) else { return Ok(()) };
    fail!(
        PHI, inst.offset, "{} has no value for the branch from {}", c.label(inst.word(2)), blocks.name(c, ways_in[way]);
        "add a value and that block to the OpPhi"
    )
}
