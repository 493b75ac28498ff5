//! Copies the module-level instructions that have no result.

use super::writer::Writer;
use crate::graph::{Graph, Input};
use hashbrown::HashSet;
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, Section};

/// In input order. Gathered once, since a pass over thousands of inputs mostly waits for memory.
pub struct Directives<'a>(Vec<(Section, Input<'a>, Inst<'a>)>);

impl<'a> Directives<'a> {
    /// All but those that the link unites and writes anew.
    pub fn passed_on(graph: &'a Graph) -> Self {
        let of_input = |input: Input<'a>| {
            let all = input.unit.directives.iter();
            all.map(move |&(section, offset)| (section, input, input.module().inst_at(offset.index())))
        };
        let is_united = |op| matches!(op, Op::Capability | Op::Extension | Op::MemoryModel | Op::EntryPoint);
        Self(graph.inputs().flat_map(of_input).filter(|(_, _, inst)| !is_united(inst.op())).collect())
    }

    /// Leaves out exact repeats.
    pub fn write(&self, out: &mut Writer, section: Section) {
        let mut seen: HashSet<Vec<u32>> = HashSet::new();
        let mut insts = self.0.iter().filter(|directive| directive.0 == section).peekable();
        while let Some(&(_, input, inst)) = insts.next() {
            let mark = out.mark();
            out.copy(input, inst);
            while let Some(&(.., continued)) =
                insts.next_if(|(_, owner, next)| owner.index == input.index && next.op() == Op::SourceContinued)
            {
                out.copy(input, continued);
            }
            if seen.contains(out.since(mark)) {
                out.rewind(mark);
            } else {
                seen.insert(out.since(mark).to_vec());
            }
        }
    }
}
