//! Transform feedback of outputs that the link brought to an entry point.

use super::entry_points::Entry;
use super::shapes::Shapes;
use super::supply::Supplied;
use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::stages::{EVALUATION, GEOMETRY, VERTEX};
use spvld_spv::Diagnostic;
use spvld_spv::spirv::{Decoration, StorageClass};

/// An output with an `XfbBuffer`.
struct Captured<'a> {
    variable: NodeRef<'a>,
    buffer: u32,
    stride: Option<u32>,
    /// Where its last part with an `Offset` ends, rounded up as the stride must be. 0 if it has none.
    end: u32,
}

#[derive(Default)]
pub struct Strides<'a> {
    shapes: Shapes<'a>,
}

impl<'a> Strides<'a> {
    /// Gives each buffer's stride to the outputs that lack it, as `--no-link` leaves them. Returns whether a new one is captured.
    pub fn settle(
        &mut self,
        graph: &'a Graph,
        classes: &Classes,
        entry: &Entry,
        supplied: &mut Supplied,
        report: &mut Report,
    ) -> bool {
        let has_buffer = |variable: &NodeRef| {
            variable.variable().storage() == StorageClass::Output
                && variable.input.module().has_decoration(variable.result(), Decoration::XfbBuffer)
        };
        let outputs =
            |all: &[NodeId]| all.iter().map(|&it| graph.node(classes.of(it))).filter(has_buffer).collect::<Vec<_>>();
        let new: HashSet<_> = outputs(&entry.met).iter().map(|variable| variable.id).collect();
        if new.is_empty() || !VERTEX.or(EVALUATION).or(GEOMETRY).contains(entry.declared.model()) {
            return false;
        }
        let all: Vec<_> = outputs(&entry.variables).into_iter().filter_map(|it| self.captured(entry, it)).collect();
        let (mut declared, mut ends) = (HashMap::new(), HashMap::<_, u32>::new());
        for output in &all {
            declared
                .extend(output.stride.filter(|_| !declared.contains_key(&output.buffer)).map(|it| (output.buffer, it)));
            ends.insert(output.buffer, output.end.max(ends.get(&output.buffer).copied().unwrap_or(0)));
        }
        let stride_of = |output: &Captured| declared.get(&output.buffer).copied().unwrap_or(ends[&output.buffer]);
        for output in all.iter().filter(|output| output.end > 0) {
            supplied.add(output.variable, Decoration::XfbStride, Some(stride_of(output)));
        }
        let misfit = all.iter().find(|it| it.end > stride_of(it) || it.stride.is_some_and(|own| own != stride_of(it)));
        report.extend(misfit.map(|output| {
            let (name, file, needed) =
                (output.variable.label(), output.variable.input.name(), output.stride.unwrap_or(output.end));
            let message = format!(
                "{} has a stride of {} for feedback buffer {}, but {name} of {file} needs {needed}",
                entry.declared.title(),
                stride_of(output),
                output.buffer
            );
            Diagnostic::error(codes::FEEDBACK_STRIDE, message).at(output.variable.place(), "")
        }));
        report.extend(self.shapes.past_limit());
        all.iter().any(|output| output.end > 0 && new.contains(&output.variable.id))
    }

    fn captured(&mut self, entry: &Entry, variable: NodeRef<'a>) -> Option<Captured<'a>> {
        let value = |kind| variable.input.module().decoration_value(variable.result(), kind);
        let types = self.shapes.of(variable)?;
        let ends = types.io_parts(entry.declared.model(), variable.variable()).into_iter().filter_map(|part| {
            let offset = part.member.and_then(|(_, member)| member.offset).or(value(Decoration::Offset))?;
            Some(offset.saturating_add(packed_bytes(types, part.ty, &mut { PARTS })))
        });
        let end = ends.max().unwrap_or(0);
        Some(Captured { variable, buffer: value(Decoration::XfbBuffer)?, stride: value(Decoration::XfbStride), end })
    }
}

/// How many types of one output are followed. This also bounds the recursion.
const PARTS: u32 = 256;

/// Captured values lie without padding.
fn packed_bytes(types: &spvld_analysis::Types, ty: spvld_spv::Id, budget: &mut u32) -> u32 {
    let Some(ty) = types.get(ty).filter(|_| *budget > 0) else { return 0 };
    *budget -= 1;
    let one = match types.vectors(ty.innermost, Default::default()) {
        Some(vectors) => vectors.count.saturating_mul(vectors.components).saturating_mul(vectors.bytes),
        None => {
            let members = types.get(ty.innermost).map_or(&[][..], |it| it.members());
            members.iter().fold(0, |sum: u32, &member| sum.saturating_add(packed_bytes(types, member, budget)))
        }
    };
    one.saturating_mul(ty.innermost_count.try_into().unwrap_or(u32::MAX))
}
