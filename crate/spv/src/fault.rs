//! What the reader finds wrong, and how each finding is put in words.

use crate::grammar::{EnumId, Kind};
use crate::suggest::{closest_id, likely_ids, suggesting};
use crate::{Diagnostic, Id, Inst, Object, Place, Version, codes, limits, view};

/// Something wrong at a word of a module. Cheap to make; [`Fault::diagnostic`] spells it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub word: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    NoMagicNumber,
    ShortHeader,
    TooLarge,
    GroupsTooLarge,
    UnknownVersion(u32),
    BoundTooLarge(u32),
    PartialWord(usize),
    BadWordCount(usize),
    UnknownOpcode(u32),
    UnknownEnumerant(EnumId, u32),
    UnknownSet,
    UnknownExtInst(&'static str, u32),
    NotAnOperation(&'static str),
    MissingOperand(Kind, &'static str),
    ExtraOperands,
    UnterminatedString,
    SelectorNotInteger,
    UnfinishedFunction,
    OutOfBound(Id),
    /// With the offset of the first definition.
    DefinedTwice(Id, usize),
    Undefined(Id),
}

impl Fault {
    /// `index` is the place of `object` among the inputs.
    pub fn diagnostic(&self, object: &Object, index: usize) -> Diagnostic {
        use FaultKind as F;
        let module = &object.module;
        let found = module.inst_containing(self.word);
        let (name, inst) = (found.map_or("the instruction", Inst::name), found.unwrap_or(Inst::NONE));
        let set = view::Extended(inst).set();
        let (code, message) = match self.kind {
            F::NoMagicNumber => (codes::NOT_SPIRV, "not SPIR-V: it does not start with the word 0x07230203".into()),
            F::ShortHeader => (codes::TRUNCATED, "the module is cut off inside its five-word header".into()),
            F::TooLarge => (codes::LIMIT, format!("the module is larger than {} MiB", limits::MAX_INPUT_BYTES >> 20)),
            F::GroupsTooLarge => {
                (codes::LIMIT, format!("the decoration groups expand to more than {} words", limits::MAX_GROUP_WORDS))
            }
            F::UnknownVersion(word) => (
                codes::UNKNOWN_VERSION,
                format!(
                    "unknown version {} ({word:#010x}); the newest is {}",
                    Version::from_word(word),
                    Version::LATEST
                ),
            ),
            F::BoundTooLarge(bound) => {
                (codes::LIMIT, format!("the header claims {bound} IDs; the limit is {}", limits::MAX_ID_BOUND))
            }
            F::PartialWord(bytes) => (codes::TRUNCATED, format!("the module ends with {bytes} of a word's 4 bytes")),
            F::BadWordCount(0) => (codes::MALFORMED_INSTRUCTION, "an instruction has a word count of 0".into()),
            F::BadWordCount(len) => (
                codes::TRUNCATED,
                format!(
                    "the module is cut off: its last instruction has {} of {len} words",
                    module.words().len() - self.word
                ),
            ),
            F::UnknownOpcode(number) => (codes::UNKNOWN_INSTRUCTION, format!("unknown opcode {number}")),
            F::UnknownEnumerant(kind, value) => {
                (codes::UNKNOWN_INSTRUCTION, format!("unknown {} {value} in {name}", kind.spec().name))
            }
            F::UnknownSet => match module.def(set).filter(|set| set.op() == crate::spirv::Op::ExtInstImport) {
                Some(set) => {
                    (codes::UNKNOWN_INSTRUCTION, format!("unknown instruction set \"{}\"", view::Text(set).text()))
                }
                None => (codes::MALFORMED_INSTRUCTION, format!("{} is not an OpExtInstImport", object.label(set))),
            },
            F::UnknownExtInst(set, number) => {
                (codes::UNKNOWN_INSTRUCTION, format!("{set} has no instruction {number}"))
            }
            F::NotAnOperation(inner) => (codes::MALFORMED_INSTRUCTION, format!("{name} cannot perform {inner}")),
            F::MissingOperand(Kind::Enum(kind), _) => {
                (codes::MALFORMED_INSTRUCTION, format!("{name} lacks its {} operand", kind.spec().name))
            }
            F::MissingOperand(kind, "") => (codes::MALFORMED_INSTRUCTION, format!("{name} lacks its {kind:?} operand")),
            F::MissingOperand(_, operand) => {
                (codes::MALFORMED_INSTRUCTION, format!("{name} lacks its {operand} operand"))
            }
            F::ExtraOperands => (codes::MALFORMED_INSTRUCTION, format!("{name} has more operands than it takes")),
            F::UnterminatedString => (codes::MALFORMED_INSTRUCTION, format!("a string in {name} has no terminator")),
            F::SelectorNotInteger => (
                codes::MALFORMED_INSTRUCTION,
                format!("the selector {} is not an integer", object.label(view::Switch(inst).selector())),
            ),
            F::UnfinishedFunction => {
                (codes::UNFINISHED_FUNCTION, format!("function {} has no OpFunctionEnd", object.label(inst.id())))
            }
            F::OutOfBound(0) => (codes::ID_OUT_OF_BOUND, "0 is not an ID".into()),
            F::OutOfBound(id) => {
                (codes::ID_OUT_OF_BOUND, format!("ID {id} is not below the header's bound of {}", module.bound()))
            }
            F::DefinedTwice(id, _) => (codes::DUPLICATE_ID, format!("{} is defined twice", object.label(id))),
            F::Undefined(id) => (codes::UNDEFINED_ID, format!("{} is used but never defined", object.label(id))),
        };
        let diagnostic = Diagnostic::error(code, message).at(Place::word(index, self.word), "");
        match self.kind {
            F::DefinedTwice(_, first) => diagnostic.at(Place::word(index, first), "first defined here"),
            F::Undefined(id) => {
                let names = &object.typed_names;
                let defined = likely_ids(id)
                    .filter(|&other| module.def_offset(other).is_some())
                    .filter_map(|other| names.get(other));
                let meant = names.get(id).and_then(|typed| closest_id(typed, defined));
                suggesting(diagnostic, meant.as_deref())
            }
            _ => diagnostic,
        }
    }
}
