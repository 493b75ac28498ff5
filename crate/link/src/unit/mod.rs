//! One object, digested for linking. Nothing here depends on the other objects or on the options.

pub mod arrays;
mod digest;
mod identity;
mod needs;
mod slot;

pub use digest::digest;
pub use identity::sorted_decorations;
pub use slot::{Slot, block_of};

use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::stages::Stages;
use spvld_spv::{At, Diagnostic, Id, Inst, Module, Object, Origins, Place, Section};
use std::{ops::Range, sync::Arc};

/// The value of `WeakAMD` in `LinkageType`, which rspirv lacks.
const WEAK_AMD: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Set,
    String,
    Type,
    Constant,
    Variable,
    /// An instruction of a debug info set. It keeps no code alive.
    Debug,
    /// Any other non-semantic instruction, such as reflection data.
    Note,
    Function,
    /// A domain, a scope or a list of them for memory aliasing. It stands among the annotations.
    Alias,
    /// A declaration from an extension that has an identity, such as inline assembly.
    Other,
}

/// A range in one of a unit's pools.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }
}

/// What the link keeps or drops as a whole: a module-level definition, or a function with all that is in it.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Equal nodes of this kind become one.
    pub merges: bool,
    /// Acts or is addressed without being referred to.
    pub is_root: bool,
    pub has_names: bool,
    /// A function that is not only declared.
    pub has_body: bool,
    pub words: Span,
    /// The ordinals of the IDs that it defines, its own first.
    pub ordinals: Span,
    /// The nodes that it refers to: its operands, then from `operands_end` those of its decorations.
    pub refs: Span,
    pub operands_end: u32,
    /// What it must share with another node to be the same, apart from `refs`: see [`identity`].
    pub key: Span,
    pub hash: u32,
    pub annotations: Span,
    /// The offset of the `OpLine` in force, or 0.
    pub line: u32,
}

/// How a definition or declaration takes part in linking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Export,
    Import,
    LinkOnceOdr,
    Weak,
    /// An imported built-in variable, which the device supplies.
    BuiltIn,
}

impl Linkage {
    pub fn defines(self) -> bool {
        matches!(self, Self::Export | Self::LinkOnceOdr | Self::Weak)
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub node: u32,
    pub linkage: Linkage,
    /// The offset of its `LinkageAttributes`.
    pub decoration: u32,
    pub name_len: u32,
}

#[derive(Debug, Default)]
pub struct Unit {
    /// The user's object, or a rewritten copy with the same IDs.
    pub object: Arc<Object>,
    /// For a rewritten copy: where its words stood in the user's object.
    pub origins: Option<Origins>,
    /// In file order.
    pub nodes: Vec<Node>,
    /// For each ordinal: twice its node's index, plus one for an ID that is local to a function.
    pub owners: Vec<u32>,
    pub refs: Vec<u32>,
    pub keys: Vec<u32>,
    /// Module-level instructions with no result that the link passes on or unites.
    pub directives: Vec<(Section, u32)>,
    /// The nodes that the directives refer to, each with the section that does.
    pub directive_refs: Vec<(Section, u32)>,
    pub symbols: Vec<Symbol>,
    /// Pointer types that `OpTypeForwardPointer` announces.
    pub forward_pointers: Vec<u32>,
    /// Names and decorations of IDs inside functions: ordinal and index among the module's annotations, sorted.
    pub local_annotations: Vec<(u32, u32)>,
    /// Variables, with each slot that they stand for.
    pub slots: Vec<(u32, Slot)>,
    /// Constants with a `SpecId`, and that number.
    pub spec_ids: Vec<(u32, u32)>,
    /// The constant that is decorated as `WorkgroupSize`.
    pub workgroup_size: Option<Id>,
    pub has_buffer_block: bool,
    pub has_debug_info: bool,
    pub has_open_array: bool,
    /// The nodes that are roots.
    pub roots: Vec<u32>,
    /// The opcodes that it uses and that only some stages have.
    pub stage_bound: Vec<(Op, Stages)>,
    /// For a fragment or text with no version: what its instructions need.
    pub needs: Vec<&'static Requirements>,
}

impl Unit {
    #[inline]
    pub fn module(&self) -> &Module {
        &self.object.module
    }

    /// The index of the node that defines `id`, or of the function that holds it.
    #[inline]
    pub fn node_of(&self, id: Id) -> u32 {
        self.owners[self.module().ordinal(id) as usize] / 2
    }

    pub fn directives(&self, section: Section) -> impl Iterator<Item = Inst<'_>> + Clone {
        let first = self.directives.partition_point(|directive| directive.0 < section);
        let of_section = self.directives[first..].iter().take_while(move |directive| directive.0 == section);
        of_section.map(|&(_, offset)| self.module().inst_at(offset as usize))
    }

    /// The instruction that declares it.
    pub fn capability(&self, wanted: Capability) -> Option<Inst<'_>> {
        self.directives(Section::Capabilities).find(|inst| inst.word(1) == wanted as u32)
    }

    pub fn entry_points(&self) -> impl Iterator<Item = spvld_spv::EntryPoint<'_>> + Clone {
        self.directives(Section::EntryPoints).filter(|inst| inst.op() == Op::EntryPoint).map(spvld_spv::EntryPoint)
    }

    pub fn is_kernel(&self) -> bool {
        self.directives(Section::MemoryModel).any(|inst| inst.word(2) == spvld_spv::spirv::MemoryModel::OpenCL as u32)
    }

    #[inline]
    pub fn symbol_name(&self, symbol: &Symbol) -> &[u8] {
        &self.module().bytes()[(symbol.decoration as usize + 3) * 4..][..symbol.name_len as usize]
    }

    /// The part of `local_annotations` that belongs to a function.
    pub fn local_annotations_of(&self, function: &Node) -> Range<usize> {
        let index = |ordinal| self.local_annotations.partition_point(|annotation| annotation.0 < ordinal);
        index(function.ordinals.start)..index(function.ordinals.end)
    }

    /// Moves the places of a diagnostic about this unit's module into the user's object.
    pub fn relocate(&self, diagnostic: &mut Diagnostic) {
        for place in diagnostic.places_mut() {
            if let At::Word(offset) = place.at {
                *place = self.place(place.object, offset);
            }
        }
    }

    /// Where word `offset` stood in the user's object; 0 if the link added it.
    pub fn original_offset(&self, offset: usize) -> usize {
        self.origins.as_ref().map_or(offset, |origins| origins.source(offset).map_or(0, |(_, word)| word))
    }

    /// Word `offset` as a place in input number `object`.
    pub fn place(&self, object: usize, offset: usize) -> Place {
        match self.original_offset(offset) {
            0 => Place::whole(object),
            offset => Place::word(object, offset),
        }
    }
}

fn has_body(module: &Module, function: Range<usize>) -> bool {
    let is_header = |op| matches!(op, Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Line | Op::NoLine);
    !module.insts_in(function).all(|inst| is_header(inst.op()))
}

/// The offset of the `OpLine` in force after a function, given the one before it. The end of a block ends a line.
pub fn line_after(module: &Module, function: Range<usize>, before: u32) -> u32 {
    let mut line = before;
    for inst in module.insts_in(function) {
        match inst.op() {
            Op::Function | Op::FunctionParameter | Op::FunctionEnd => {}
            Op::Line => line = inst.offset as u32,
            Op::NoLine => line = 0,
            _ => return 0,
        }
    }
    line
}
