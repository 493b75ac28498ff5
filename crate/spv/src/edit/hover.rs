//! What a token is, in words.

use super::Document;
use crate::grammar::{Entry, EnumId, ExtendedSet, Kind, OperandSpec, Quantifier};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The token.
    pub bytes: Range<usize>,
    /// Code: an instruction or enumerant with its operands, or an ID's definition. Empty for a literal.
    pub title: String,
    /// Which operand it is, and what a module must declare to use it.
    pub notes: Vec<String>,
    /// The instruction's page in the specification.
    pub link: Option<String>,
}

impl Document {
    pub fn hover(&self, byte: usize) -> Option<Hover> {
        let index = self.token_at(byte)?;
        let reading = &self.readings[index];
        let title = match (self.defining(index), reading.entry) {
            (Some(definition), _) => format!("{} = {}", self.spelling(index), self.summary(definition)),
            (_, Some(entry)) => format!("{} {}", entry.name, signature(entry.operands)).trim_end().into(),
            _ => String::new(),
        };
        // Operands belong to the extended instruction, where there is one.
        let is_owner = |other: &&crate::asm::Reading| other.operand.is_none_or(|it| it.kind == Kind::ExtInstNumber);
        let mut so_far = self.readings[self.statement_of(index).start..=index].iter().rev();
        let owner = so_far.find_map(|other| Some((other.entry.filter(|_| is_owner(&other))?, other.set)));
        let role = reading.operand.zip(owner).filter(|(operand, _)| operand.kind != Kind::ExtInstNumber);
        let role = role.map(|(operand, (entry, _))| format!("{} of {}", operand.kind.title(operand.name), entry.name));
        let is_capability = reading.operand.is_some_and(|operand| operand.kind == Kind::Enum(EnumId::CAPABILITY));
        let needs = reading.entry.into_iter().flat_map(|entry| requirements(entry, is_capability));
        let notes: Vec<_> = role.into_iter().chain(needs).collect();
        let link = owner.and_then(|(entry, set)| specification_link(entry, set));
        (!title.is_empty() || !notes.is_empty()).then(|| Hover { bytes: reading.bytes.clone(), title, notes, link })
    }
}

/// Where Khronos describes a core instruction, or one of `set`.
pub fn specification_link(instruction: &Entry, set: Option<&ExtendedSet>) -> Option<String> {
    const SPECIFICATIONS: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";
    const NON_SEMANTIC: &str = "https://github.khronos.org/SPIRV-Registry/nonsemantic";
    let (site, page) = match set.map(|set| set.name) {
        None => (SPECIFICATIONS, "SPIRV"),
        Some("OpenCL.std") => (SPECIFICATIONS, "OpenCL.ExtendedInstructionSet.100"),
        Some(name @ ("GLSL.std.450" | "DebugInfo" | "OpenCL.DebugInfo.100")) => (SPECIFICATIONS, name),
        Some("NonSemantic.Shader.DebugInfo.") => (NON_SEMANTIC, "NonSemantic.Shader.DebugInfo"),
        Some("NonSemantic.ClspvReflection.") => (NON_SEMANTIC, "NonSemantic.ClspvReflection"),
        Some(name @ ("NonSemantic.DebugPrintf" | "NonSemantic.DebugBreak")) => (NON_SEMANTIC, name),
        Some(_) => return None,
    };
    Some(format!("{site}/{page}.html#{}", instruction.name))
}

/// Such as `<Result Type> <Pointer> [MemoryAccess]`.
pub(super) fn signature(operands: &[OperandSpec]) -> String {
    let written = operands.iter().filter(|operand| operand.kind != Kind::Result).map(|operand| {
        let title = operand.kind.title(operand.name);
        match operand.quantifier {
            Quantifier::One => format!("<{title}>"),
            Quantifier::Repeated if !title.ends_with("...") => format!("[{title}...]"),
            _ => format!("[{title}]"),
        }
    });
    written.collect::<Vec<_>>().join(" ")
}

fn requirements(entry: &Entry, is_capability: bool) -> Vec<String> {
    let requires = entry.requires;
    let mut notes = Vec::new();
    let capabilities: Vec<_> = requires.capabilities.iter().map(|&value| EnumId::CAPABILITY.name_of(value)).collect();
    match &capabilities[..] {
        [] => {}
        names if is_capability => notes.push(format!("Also declares {}", names.join(", "))),
        names => notes.push(format!("Needs capability {}", names.join(" or "))),
    }
    if requires.first_version != Some(crate::Version::V1_0) {
        let version = requires.first_version.map(|version| format!("SPIR-V {version}"));
        let ways: Vec<_> = version.into_iter().chain(requires.extensions.iter().map(|&name| name.into())).collect();
        notes.extend((!ways.is_empty()).then(|| format!("Needs {}", ways.join(" or "))));
    }
    notes.extend(requires.last_version.map(|version| format!("Removed after SPIR-V {version}")));
    notes
}
