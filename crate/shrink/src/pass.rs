//! The kinds of cut, and where each applies.

use crate::cut::{Cut, Fate};
use crate::part::Part;
use spvld_spv::{FunctionSpan, Inst, Module, spirv::Op};

/// A part's index, and a word offset or a line in it.
pub type Site = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Leaves a function one block that only ends.
    Bodies,
    /// Removes functions that have no body.
    Imports,
    Objects,
    Functions,
    /// Joins a block to the one before it.
    Blocks,
    /// Turns a value into `OpUndef`, which frees all that it was made from.
    Values,
    Instructions,
    /// Removes instructions outside functions.
    Declarations,
    /// Removes lines of text that does not assemble.
    Lines,
}

impl Pass {
    /// The first two untie the objects from each other; without that, removing one would leave symbols undefined.
    pub const ALL: [Self; 9] = [
        Self::Bodies,
        Self::Imports,
        Self::Objects,
        Self::Functions,
        Self::Blocks,
        Self::Values,
        Self::Instructions,
        Self::Declarations,
        Self::Lines,
    ];

    /// Last first, since what comes later mostly uses what comes earlier.
    pub fn sites(self, parts: &[Part]) -> Vec<Site> {
        let mut sites = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let places = match (self, part.broken_text()) {
                (Self::Objects, _) => vec![0],
                (Self::Lines, Some(text)) => (0..text.lines().count()).collect(),
                (_, Some(_)) => Vec::new(),
                (_, None) => self.offsets(&part.object().module),
            };
            sites.extend(places.into_iter().map(|place| (index, place)));
        }
        sites.reverse();
        sites
    }

    fn offsets(self, module: &Module) -> Vec<usize> {
        let functions = module.functions().iter().copied();
        let with_body = |test: fn(usize) -> bool| {
            let chosen = functions.clone().filter(|&function| test(body(module, function).take(3).count()));
            chosen.map(|function| function.start.index()).collect()
        };
        let in_bodies = |test: &dyn Fn(Inst) -> bool| {
            let insts = functions.clone().flat_map(|function| body(module, function).skip(1));
            insts.filter(|&inst| test(inst)).map(|inst| inst.offset).collect()
        };
        match self {
            Self::Bodies => with_body(|length| length > 2),
            Self::Imports => with_body(|length| length == 0),
            Self::Functions => with_body(|length| length > 0),
            Self::Blocks => in_bodies(&|inst| inst.op() == Op::Label),
            Self::Values => in_bodies(&|inst| !inst.operands().is_empty() && can_be_undefined(module, inst)),
            Self::Instructions => in_bodies(&|inst| !shapes_a_block(inst)),
            Self::Declarations => module.module_level().map(|inst| inst.offset).collect(),
            Self::Objects | Self::Lines => Vec::new(),
        }
    }

    /// `sites` are a run of what [`Self::sites`] gave.
    pub fn apply(self, parts: &[Part], sites: &[Site]) -> Vec<Part> {
        let mut result: Vec<_> = parts.iter().cloned().map(Some).collect();
        for sites in sites.chunk_by(|a, b| a.0 == b.0) {
            let (index, places) = (sites[0].0, sites.iter().rev().map(|site| site.1));
            let part = &parts[index];
            result[index] = match (self, part.broken_text()) {
                (Self::Objects, _) => None,
                (_, Some(text)) => Some(part.with_text(&without_lines(text, &places.collect::<Vec<_>>()))),
                (_, None) => Some(part.with_words(self.cut(&part.object().module, places))),
            };
        }
        result.into_iter().flatten().collect()
    }

    fn cut(self, module: &Module, offsets: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut cut = Cut::new(module);
        for offset in offsets {
            match self {
                Self::Bodies => {
                    let insts =
                        module.function_containing(offset).into_iter().flat_map(|function| body(module, function));
                    let mut insts = insts.skip(1).peekable();
                    while let Some(inst) = insts.next() {
                        cut.set(inst.offset, if insts.peek().is_some() { Fate::Drop } else { Fate::Exit });
                    }
                }
                Self::Blocks => cut.join_block(offset),
                Self::Values => cut.set(offset, Fate::Undefine),
                _ => cut.set(offset, Fate::Drop),
            }
        }
        cut.finish()
    }
}

/// From the first label through the last terminator.
fn body(module: &Module, function: FunctionSpan) -> impl Iterator<Item = Inst<'_>> {
    let from_label = module.insts_in(function.range()).skip_while(|inst| inst.op() != Op::Label);
    from_label.take_while(|inst| inst.op() != Op::FunctionEnd)
}

/// Shaders may not have undefined pointers, and nothing has type void.
fn can_be_undefined(module: &Module, inst: Inst) -> bool {
    let ty = inst.result_type().and_then(|id| module.def(id));
    ty.is_some_and(|ty| !matches!(ty.op(), Op::TypeVoid | Op::TypePointer | Op::TypeUntypedPointerKHR))
}

fn shapes_a_block(inst: Inst) -> bool {
    inst.ends_block() || matches!(inst.op(), Op::Label | Op::SelectionMerge | Op::LoopMerge)
}

fn without_lines(text: &str, sorted: &[usize]) -> String {
    let kept = text.split_inclusive('\n').enumerate().filter(|(line, _)| sorted.binary_search(line).is_err());
    kept.map(|(_, line)| line).collect()
}
