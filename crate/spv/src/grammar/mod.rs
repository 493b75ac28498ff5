//! The SPIR-V grammar as static tables, and look-ups by number.

#[rustfmt::skip]
mod generated;
mod rows;
pub(crate) mod shape;

use crate::Version;
pub use generated::{ENUMS, EXTENDED_SETS, GENERATORS, OPCODES};

/// A section of the logical layout (specification, 2.4), in the order that a module must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Functions,
}

impl Section {
    pub const COUNT: usize = Self::Functions as usize + 1;
}

/// What the words of an operand mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ResultType,
    Result,
    Id,
    /// The ID of a constant that holds a `Scope`.
    Scope,
    /// The ID of a constant that holds `MemorySemantics`.
    MemorySemantics,
    Integer,
    Float,
    String,
    /// A number whose encoding is that of the result type or, in `OpSwitch`, of the selector.
    TypedNumber,
    ExtInstNumber,
    SpecOpcode,
    NumberIdPair,
    IdIntegerPair,
    IdPair,
    Enum(EnumId),
}

impl Kind {
    pub const fn is_id(self) -> bool {
        matches!(self, Self::ResultType | Self::Result | Self::Id | Self::Scope | Self::MemorySemantics)
    }

    /// What to call an operand of this kind: its `name` in the specification, unless that is empty.
    #[inline]
    pub fn title(self, name: &'static str) -> &'static str {
        match self {
            _ if !name.is_empty() => name,
            Self::Enum(kind) => kind.spec().name,
            Self::ResultType => "Result Type",
            Self::Result => "Result",
            Self::Scope => "Scope",
            Self::MemorySemantics => "Semantics",
            Self::Id => "ID",
            _ => "Literal",
        }
    }

    /// What it is, with its article: `an ID`, `a StorageClass`.
    pub fn description(self) -> String {
        let text = match self {
            Self::Enum(kind) => {
                let name = kind.spec().name;
                return format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" });
            }
            Self::ResultType => "a result type",
            Self::Result => "a result ID",
            Self::Id | Self::IdIntegerPair | Self::IdPair => "an ID",
            Self::Scope => "a Scope ID",
            Self::MemorySemantics => "a MemorySemantics ID",
            Self::Integer => "a literal integer",
            Self::Float | Self::TypedNumber | Self::NumberIdPair => "a literal number",
            Self::String => "a quoted string",
            Self::ExtInstNumber => "the name of an extended instruction",
            Self::SpecOpcode => "an opcode without its `Op`",
        };
        text.into()
    }

    /// The two halves of a pair.
    pub const fn halves(self) -> Option<[Kind; 2]> {
        match self {
            Self::NumberIdPair => Some([Self::TypedNumber, Self::Id]),
            Self::IdIntegerPair => Some([Self::Id, Self::Integer]),
            Self::IdPair => Some([Self::Id, Self::Id]),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Repeated,
}

#[derive(Clone, Copy, Debug)]
pub struct OperandSpec {
    pub kind: Kind,
    pub quantifier: Quantifier,
    /// Empty where the specification gives the operand no name.
    pub name: &'static str,
}

/// What a module must declare to use an instruction or an enumerant.
#[derive(Debug)]
pub struct Requirements {
    /// `None` when only an extension provides it.
    pub first_version: Option<Version>,
    pub last_version: Option<Version>,
    /// Any one of these. For a capability: those that it implies.
    pub capabilities: &'static [u32],
    /// Any one of these, before `first_version`.
    pub extensions: &'static [&'static str],
}

/// An instruction, an extended instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub number: u32,
    /// For an enumerant: the parameters that follow it.
    pub operands: &'static [OperandSpec],
    pub requires: &'static Requirements,
    pub aliases: &'static [&'static str],
}

impl Entry {
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// A core instruction.
#[derive(Debug)]
pub struct OpcodeSpec {
    pub entry: Entry,
    /// `Nop` where rspirv lacks it.
    pub op: crate::spirv::Op,
    /// The grammar's printing class, such as `Arithmetic`.
    pub class: &'static str,
    /// `Functions` also for those that may stand in either place, such as `OpVariable` and `OpLine`.
    pub section: Section,
}

impl OpcodeSpec {
    /// The operands that follow this opcode inside `OpSpecConstantOp`, if it can stand there.
    pub fn operands_as_spec_constant(&self) -> Option<&'static [OperandSpec]> {
        let nests = |operand: &OperandSpec| matches!(operand.kind, Kind::SpecOpcode | Kind::ExtInstNumber);
        match self.entry.operands {
            [ty, _result, operands @ ..] if ty.kind == Kind::ResultType && !operands.iter().any(nests) => {
                Some(operands)
            }
            _ => None,
        }
    }
}

impl std::ops::Deref for OpcodeSpec {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

/// Names an operand kind with enumerants, such as [`EnumId::STORAGE_CLASS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(u8);

impl EnumId {
    #[inline]
    pub fn spec(self) -> &'static EnumSpec {
        &ENUMS[usize::from(self.0)]
    }

    #[inline]
    pub fn get(self, value: u32) -> Option<&'static Entry> {
        by_number(self.spec().values, value)
    }

    /// The enumerant's name, or `?` for a value that the grammar lacks.
    pub fn name_of(self, value: u32) -> &'static str {
        self.get(value).map_or("?", |entry| entry.name)
    }

    pub fn named(self, name: &str) -> Option<&'static Entry> {
        self.spec().values.iter().find(|entry| entry.is_called(name))
    }
}

#[derive(Debug)]
pub struct EnumSpec {
    pub name: &'static str,
    pub is_mask: bool,
    /// Sorted by number.
    pub values: &'static [Entry],
}

/// An extended instruction set.
#[derive(Debug)]
pub struct ExtendedSet {
    /// A name that ends in a dot takes any suffix, usually a version.
    pub name: &'static str,
    pub instructions: &'static [Entry],
}

static OTHER_NON_SEMANTIC: ExtendedSet = ExtendedSet { name: "NonSemantic.", instructions: &[] };

impl ExtendedSet {
    /// The grammar for an `OpExtInstImport` name. Every `NonSemantic.*` name has one, if only an empty one.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        EXTENDED_SETS.iter().chain([&OTHER_NON_SEMANTIC]).find(|set| match name.strip_prefix(set.name.as_bytes()) {
            Some(suffix) => suffix.is_empty() || set.name.ends_with('.'),
            None => false,
        })
    }

    pub fn get(&self, number: u32) -> Option<&'static Entry> {
        by_number(self.instructions, number)
    }

    pub fn is_non_semantic(&self) -> bool {
        self.name.starts_with("NonSemantic.")
    }

    /// One of the three source-level debug info sets, which share their instructions' names.
    pub fn is_debug_info(&self) -> bool {
        matches!(self.name, "DebugInfo" | "OpenCL.DebugInfo.100" | "NonSemantic.Shader.DebugInfo.")
    }
}

#[inline]
fn by_number(entries: &'static [Entry], number: u32) -> Option<&'static Entry> {
    // The common values are numbered from zero with few gaps, so their index is the number or just below it.
    let near = entries.get(..=number as usize).unwrap_or(entries);
    match near.iter().rev().take(4).find(|entry| entry.number == number) {
        None => near.binary_search_by_key(&number, |entry| entry.number).ok().map(|index| &near[index]),
        found => found,
    }
}

/// The core instruction with this opcode.
#[inline]
pub fn opcode(number: u16) -> Option<&'static OpcodeSpec> {
    OPCODES.get(usize::from(shape::of(number).index))
}
