//! A struct's members with their decorations, read in one pass.

use crate::MatrixLayout;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration};
use spvld_spv::view::{Annotate, StructType};
use spvld_spv::{Enumerant, Id, Module};
use std::borrow::Cow;

#[derive(Clone, Debug, Default)]
pub struct Member<'a> {
    pub index: u32,
    pub ty: Id,
    pub offset: Option<u32>,
    pub matrix: MatrixLayout,
    pub io: IoDecorations,
    name: Option<Annotate<'a>>,
}

/// The decorations that place a variable or a member among a stage's inputs or outputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct IoDecorations {
    pub location: Option<u32>,
    pub component: Option<u32>,
    /// The dual-source blending index.
    pub index: Option<u32>,
    pub builtin: Option<Enumerant<BuiltIn>>,
    /// A bit for each of [`QUALIFIERS`].
    pub(crate) qualifiers: u16,
}

const QUALIFIERS: [(Decoration, &str); 10] = [
    (Decoration::Flat, "flat"),
    (Decoration::NoPerspective, "noperspective"),
    (Decoration::Centroid, "centroid"),
    (Decoration::Sample, "sample"),
    (Decoration::Invariant, "invariant"),
    (Decoration::Patch, "patch"),
    (Decoration::PerPrimitiveEXT, "perprimitive"),
    (Decoration::PerVertexKHR, "pervertex"),
    (Decoration::PerViewNV, "perview"),
    (Decoration::PerTaskNV, "pertask"),
];

impl IoDecorations {
    pub fn of(module: &Module, variable: Id) -> Self {
        let mut io = Self::default();
        module.decorations(variable).filter(|found| found.member.is_none()).for_each(|found| io.add(found));
        io
    }

    fn add(&mut self, found: Decorated) {
        match found.kind.known() {
            Some(Decoration::Location) => self.location = Some(found.value()),
            Some(Decoration::Component) => self.component = Some(found.value()),
            Some(Decoration::Index) => self.index = Some(found.value()),
            Some(Decoration::BuiltIn) => self.builtin = found.built_in(),
            Some(kind) => self.qualifiers |= qualifier_bit(kind),
            None => {}
        }
    }

    pub fn is(self, builtin: BuiltIn) -> bool {
        self.builtin == Some(builtin.into())
    }

    /// Whether it has an interpolation or rate decoration, such as `Flat` or `Patch`.
    pub fn has(self, qualifier: Decoration) -> bool {
        self.qualifiers & qualifier_bit(qualifier) != 0
    }

    /// A member's decorations, with what it takes from its variable.
    pub fn within(self, variable: Self) -> Self {
        Self { qualifiers: self.qualifiers | variable.qualifiers, index: variable.index, ..self }
    }

    /// As GLSL spells them.
    pub fn qualifiers(self) -> impl Iterator<Item = &'static str> {
        QUALIFIERS.into_iter().filter(move |&(kind, _)| self.has(kind)).map(|(_, name)| name)
    }
}

fn qualifier_bit(kind: Decoration) -> u16 {
    QUALIFIERS.iter().position(|&(known, _)| known == kind).map_or(0, |bit| 1 << bit)
}

impl<'a> Member<'a> {
    pub fn name(&self) -> Option<Cow<'a, str>> {
        self.name.map(Annotate::text).filter(|name| !name.is_empty())
    }
}

/// The members of `ty`; none unless it is a struct.
pub fn members(module: &Module, ty: Id) -> Vec<Member<'_>> {
    let Some(declared) = module.get::<StructType>(ty) else { return Vec::new() };
    let mut all: Vec<_> =
        declared.members().iter().zip(0..).map(|(&ty, index)| Member { index, ty, ..Member::default() }).collect();
    for annotation in module.annotations_of(ty) {
        let Some(member) = annotation.member().and_then(|index| all.get_mut(index as usize)) else { continue };
        let Some(found) = annotation.decoration(module) else {
            member.name.get_or_insert(annotation.inst(module));
            continue;
        };
        match found.kind.known() {
            Some(Decoration::Offset) => member.offset = Some(found.value()),
            Some(Decoration::MatrixStride) => member.matrix.stride = Some(found.value()),
            Some(Decoration::RowMajor) => member.matrix.row_major = Some(true),
            Some(Decoration::ColMajor) => member.matrix.row_major = Some(false),
            _ => member.io.add(found),
        }
    }
    all
}
