//! A copy of one entry point in the SPIR-V that naga reads, with a map back to the real instructions.
//!
//! One pass copies each instruction, unless one of the modules here rewrites it. A rewrite applies only where the
//! types are right, and otherwise leaves the instruction for naga to find fault with.

mod body;
mod buffers;
mod composites;
mod declarations;
mod draft;
mod handles;
mod images;
mod integers;
mod literals;
mod pointers;
mod references;
mod relayout;
mod selection;
mod stand_ins;
mod switches;
mod varyings;

use crate::failure::{Failure, Result};
use draft::Draft;
use selection::Selection;
use spvld_analysis::Analysis;
use spvld_analysis::modes::SIZES;
use spvld_spv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op};
use spvld_spv::{EntryPoint, Id, Object, string_words};

/// The case value under which a switch's default keeps its place among the cases, since naga would put it last.
pub(crate) const DEFAULT_CASE: i32 = 0x7fed_ca5e;

/// What all entry points of one module share.
pub(crate) struct Source<'a> {
    pub object: &'a Object,
    pub analysis: &'a Analysis<'a>,
    /// Above every binding in the module.
    free_binding: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// All that naga can represent.
    Native,
    /// No push constants, point size, or tests for NaN and infinity.
    WebGpu,
}

pub(crate) struct Prepared {
    pub words: Vec<u32>,
    /// One for each instruction of `words`.
    pub marks: Vec<Mark>,
    /// The offset of the real `OpEntryPoint`.
    pub entry: usize,
    pub remarks: Remarks,
}

/// How the copy differs from the module.
#[derive(Default)]
pub(crate) struct Remarks {
    /// Where the copy does not mean quite what the module does.
    pub notes: Vec<String>,
    /// Variables that share a resource in the module do not in the copy.
    pub has_aliases: bool,
    /// What has a stand-in.
    pub lacks: Vec<String>,
    /// The binding in set 0 of push constants that became a buffer.
    pub push_binding: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// Where the instruction starts in the copy: in words, and in the bytes that naga's spans count.
    pub word: usize,
    pub span: usize,
    /// The offset of the real instruction.
    pub origin: usize,
    pub role: Role,
}

/// What an instruction of the copy is. The later ones are placeholders for what naga's IR can say, but its reader not.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Rewritten,
    /// Code, word for word.
    Verbatim,
    /// A variable that stands for an array of this many, or of a runtime count for 0.
    Array(u32),
    /// The index into such an array, for this operand of the next instruction that is not an index.
    Element(usize),
    /// A query of the number of levels that stands for one of the number of layers.
    Layers,
    /// An undefined value that stands for a constant with these bits.
    Literal(u32),
}

impl<'a> Source<'a> {
    pub fn new(object: &'a Object, analysis: &'a Analysis<'a>) -> Self {
        let module = &object.module;
        let decorations = module.annotations().iter().filter_map(|annotation| annotation.decoration(module));
        let last = decorations.filter(|found| found.is(Decoration::Binding)).map(|found| found.value()).max();
        let free_binding = last.map_or(0, |last| last.saturating_add(1));
        Self { object, analysis, free_binding }
    }

    pub fn prepare(&self, entry: EntryPoint<'a>, target: Target) -> Result<Prepared> {
        use ExecutionModel::*;
        if !entry.model().is_any(&[Vertex, Fragment, GLCompute]) {
            let reason = format!("naga reads Vertex, Fragment and GLCompute entry points, not {}", entry.stage());
            return Err(Failure::unsupported(reason, entry.offset));
        }
        let selection = Selection::new(self, entry)?;
        let mut draft = Draft::new(self, &selection, entry, target);
        references::declare_references(&mut draft);
        varyings::plan_varyings(&mut draft)?;
        selection.globals.iter().try_for_each(|&inst| declarations::declaration(&mut draft, inst))?;
        selection.functions.iter().try_for_each(|&span| body::function(&mut draft, span))?;
        draft.origin = entry.offset;
        let (function, interface) = varyings::finish_varyings(&mut draft);
        body::define_demote(&mut draft);
        entry_point(&mut draft, function, &interface);
        draft.finish()
    }
}

fn entry_point(draft: &mut Draft, function: Id, interface: &[Id]) {
    let (entry, modes) = (draft.entry, &draft.source.analysis.modes);
    let name = string_words(draft::short_name(&entry.name()).as_bytes()).collect::<Vec<_>>();
    draft.add(entry.offset, Op::EntryPoint, &[&[entry.model().word(), function], &name[..], interface].concat());
    for mode in modes.of(entry.function()).iter().filter(|mode| !mode.kind().is_any(SIZES)) {
        if mode.kind().is_any(stand_ins::KNOWN_MODES) {
            draft.add(mode.offset, Op::ExecutionMode, &[&[function, mode.kind().word()], mode.arguments()].concat());
        } else {
            draft.stand_in_for(&format!("the execution mode {}", mode.kind()));
        }
    }
    if let Some([x, y, z]) = modes.workgroup_size(entry, &draft.types.constants) {
        draft.add(entry.offset, Op::ExecutionMode, &[function, ExecutionMode::LocalSize as u32, x, y, z]);
    }
}

impl Prepared {
    /// The index of the instruction that one of naga's spans starts in.
    pub fn index_at(&self, span: naga::Span) -> Option<usize> {
        let start = span.to_range()?.start;
        self.marks.partition_point(|mark| mark.span <= start).checked_sub(1)
    }

    pub fn role_at(&self, span: naga::Span) -> Role {
        self.index_at(span).map_or(Role::Rewritten, |index| self.marks[index].role)
    }

    /// The real instruction that naga was at after reading `count` words.
    pub fn origin_after(&self, count: usize) -> usize {
        let last_begun = self.marks[..self.marks.partition_point(|mark| mark.word < count)].last();
        last_begun.filter(|_| count < self.words.len()).map_or(self.entry, |mark| mark.origin)
    }
}
