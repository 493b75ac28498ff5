//! One object, digested for linking. Nothing here depends on the other objects or on the options.

use super::size::DeclaredSize;
use super::{Dialect, Slot};
use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::{Capability, MemoryModel, Op};
use spvld_spv::view::{self, View};
use spvld_spv::{At, Diagnostic, Id, Inst, Module, Object, Offset, Ordinal, Origins, Place, Section};
use std::{ops::Range, sync::Arc};

spvld_spv::indices! {
    /// A node of one unit.
    pub struct LocalNode;
    /// The node that is an ID, or the function that the ID is local to.
    pub struct Owner;
}

impl Owner {
    /// Of an ID that nothing defines. It counts as local, so no node is taken for it.
    pub const NONE: Self = Self::inside(LocalNode::new(0));

    #[inline]
    pub const fn of(node: LocalNode) -> Self {
        Self::new(node.index() * 2)
    }

    #[inline]
    pub const fn inside(function: LocalNode) -> Self {
        Self::new(function.index() * 2 + 1)
    }

    #[inline]
    pub fn node(self) -> LocalNode {
        LocalNode::new(self.index() / 2)
    }

    #[inline]
    pub fn is_local(self) -> bool {
        self.index() % 2 == 1
    }
}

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
    /// That of its own ID. Those of a function's other IDs follow.
    pub first_ordinal: Ordinal,
    pub id_count: u32,
    /// The nodes that it refers to: its operands, then from `operands_end` those of its decorations.
    pub refs: Span,
    pub operands_end: u32,
    /// What it must share with another node to be the same, apart from `refs`: see [`spvld_analysis::identity`].
    pub key: Span,
    pub hash: u32,
    pub annotations: Span,
    pub line: LineInForce,
}

/// The `OpLine` that holds at some place in a module, if any.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineInForce(Offset);

impl LineInForce {
    #[inline]
    pub fn get(self, module: &Module) -> Option<view::Line<'_>> {
        (self.0.index() != 0).then(|| view::Line(module.inst_at(self.0.index())))
    }

    /// What an `OpLine` or an `OpNoLine` puts in force.
    pub fn set_by(inst: Inst) -> Self {
        Self(Offset::new(if inst.op() == Op::Line { inst.offset } else { 0 }))
    }

    /// What holds after a function that starts under this one. The end of a block ends a line.
    pub fn after(mut self, module: &Module, function: Range<usize>) -> Self {
        for inst in module.insts_in(function) {
            match inst.op() {
                Op::Function | Op::FunctionParameter | Op::FunctionEnd => {}
                Op::Line | Op::NoLine => self = Self::set_by(inst),
                _ => return Self::default(),
            }
        }
        self
    }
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
    pub node: LocalNode,
    pub linkage: Linkage,
    /// Bytes of the module.
    pub name: Span,
}

#[derive(Debug, Default)]
pub struct Unit {
    /// The user's object, or a rewritten copy with the same IDs.
    pub object: Arc<Object>,
    /// The user's object, which still has the names that `--strip-debug` takes from the copy.
    pub named: Arc<Object>,
    pub dialect: Dialect,
    /// For a rewritten copy: where its words stood in the user's object.
    pub origins: Option<Origins>,
    /// In file order.
    pub nodes: Vec<Node>,
    /// By [`Ordinal`].
    pub owners: Vec<Owner>,
    pub refs: Vec<LocalNode>,
    pub keys: Vec<u32>,
    /// Module-level instructions with no result that the link passes on or unites.
    pub directives: Vec<(Section, Offset)>,
    /// The nodes that the directives refer to, each with the section that does.
    pub directive_refs: Vec<(Section, LocalNode)>,
    pub symbols: Vec<Symbol>,
    /// Pointer types that `OpTypeForwardPointer` announces.
    pub forward_pointers: Vec<LocalNode>,
    /// Names and decorations of IDs inside functions: ordinal and index among the module's annotations, sorted.
    pub local_annotations: Vec<(Ordinal, u32)>,
    /// Variables, with each slot that they stand for.
    pub slots: Vec<(LocalNode, Slot)>,
    /// Constants with a `SpecId`, and that number.
    pub spec_ids: Vec<(LocalNode, u32)>,
    /// The constant that is decorated as `WorkgroupSize`.
    pub workgroup_size: Option<Id>,
    /// That of the user's object.
    pub declared_size: Option<DeclaredSize>,
    pub has_buffer_block: bool,
    pub has_debug_info: bool,
    pub has_open_array: bool,
    /// The nodes that are roots.
    pub roots: Vec<LocalNode>,
    /// LLVM's attributes and metadata: notes that stay only with the function or variable that they are about.
    pub attributes: Vec<LocalNode>,
    /// The opcodes that it uses and that may suit only some stages, with those that they always suit.
    pub stage_bound: Vec<(Op, spvld_analysis::Stages)>,
    /// For a fragment or text with no version: what its instructions need.
    pub needs: Vec<&'static Requirements>,
}

impl Unit {
    #[inline]
    pub fn module(&self) -> &Module {
        &self.object.module
    }

    #[inline]
    pub fn owner_of(&self, id: Id) -> Owner {
        self.owners[self.module().ordinal(id)]
    }

    /// The node that defines `id`, or the function that holds it.
    #[inline]
    pub fn node_of(&self, id: Id) -> LocalNode {
        self.owner_of(id).node()
    }

    /// The first instruction of a node.
    #[inline]
    pub fn inst(&self, node: &Node) -> Inst<'_> {
        self.module().inst_at(node.words.range().start)
    }

    /// Those in `section` that `V` is for.
    pub fn directives<'a, V: View<'a>>(&'a self, section: Section) -> impl Iterator<Item = V> + Clone {
        let first = self.directives.partition_point(|directive| directive.0 < section);
        let of_section = self.directives[first..].iter().take_while(move |directive| directive.0 == section);
        of_section.filter_map(|&(_, offset)| self.module().inst_at(offset.index()).view())
    }

    pub fn capabilities(&self) -> impl Iterator<Item = view::Capability<'_>> + Clone {
        self.directives(Section::Capabilities)
    }

    /// The instruction that declares it.
    pub fn capability(&self, wanted: Capability) -> Option<view::Capability<'_>> {
        self.capabilities().find(|declared| declared.kind() == wanted)
    }

    pub fn entry_points(&self) -> impl Iterator<Item = view::EntryPoint<'_>> + Clone {
        self.directives(Section::EntryPoints)
    }

    /// Whether the user's object has no entry point.
    pub fn is_library(&self) -> bool {
        !self.named.module.contains(Op::EntryPoint)
    }

    pub fn is_kernel(&self) -> bool {
        self.directives(Section::MemoryModel).any(|models: view::Models| models.memory() == MemoryModel::OpenCL)
    }

    #[inline]
    pub fn symbol_name(&self, symbol: &Symbol) -> &[u8] {
        &self.module().bytes()[symbol.name.range()]
    }

    pub fn slots_of(&self, variable: LocalNode) -> impl Iterator<Item = Slot> {
        let from = &self.slots[self.slots.partition_point(|claim| claim.0 < variable)..];
        from.iter().take_while(move |claim| claim.0 == variable).map(|claim| claim.1)
    }

    /// The part of `local_annotations` that belongs to a function.
    pub fn local_annotations_of(&self, function: &Node) -> Range<usize> {
        let index = |ordinal| self.local_annotations.partition_point(|annotation| annotation.0.index() < ordinal);
        let first = function.first_ordinal.index();
        index(first)..index(first + function.id_count as usize)
    }

    /// Moves the places of a diagnostic about this unit's module into the user's object.
    pub fn relocate(&self, diagnostic: &mut Diagnostic) {
        for place in diagnostic.places_mut() {
            if let At::Word(offset) = place.at {
                *place = self.place(place.object, offset);
            }
        }
    }

    /// Word `offset` as a place in the user's object, which is input number `object`.
    pub fn place(&self, object: usize, offset: usize) -> Place {
        let original = self.origins.as_ref().map_or(Some(offset), |origins| Some(origins.source(offset)?.1));
        original.filter(|&word| word != 0).map_or(Place::whole(object), |word| Place::word(object, word))
    }
}
