//! SPIR-V as data: the grammar, the binary reader and diagnostics. Knows nothing of linking.

pub mod annotations;
pub mod asm;
pub mod codes;
mod describe;
pub mod diagnostic;
pub mod dis;
pub mod edit;
mod editor;
mod encode;
mod enumerant;
mod fault;
pub mod grammar;
mod id_map;
mod index;
pub mod input;
mod inst;
pub mod limits;
mod module;
mod number;
mod object;
mod operands;
mod origins;
pub mod output;
mod printable;
mod reader;
mod source;

pub mod suggest;
mod target;
pub mod view;
pub mod wording;

pub use diagnostic::{Action, At, Code, Diagnostic, Fix, Label, Place, Severity};
pub use editor::{Edited, Editor, Position, TooLong};
pub use encode::{header, push_inst, string_words};
pub use enumerant::{Enumerant, Model, Storage};
pub use fault::{Fault, FaultKind};
pub use grammar::Section;
pub use id_map::IdMap;
pub use index::{Offset, Ordinal};
pub use inst::Inst;
pub use module::{FunctionSpan, Module};
pub use object::{Object, TypedNames};
pub use operands::Operand;
pub use origins::{Origins, Run};
pub use printable::printable;
pub use rspirv::spirv;
pub use source::{LineColumn, Source, Text};
pub use target::{Api, TargetEnv, Version};
pub use view::EntryPoint;

/// A result ID, as a word holds it and as users name it. 0 is never one, so it can stand for "none".
pub type Id = u32;

/// The words before a module's first instruction.
pub const HEADER_WORDS: usize = 5;
