//! What glslang's objects say about their GLSL, which has rules for linking that SPIR-V lacks.

use super::{Kind, Symbol, Unit};
use spvld_spv::spirv::{Op, SourceLanguage};
use spvld_spv::view::{Function, Source};
use spvld_spv::{Id, Module, Section};
use std::hash::{BuildHasher, Hasher};

/// The generators' registered numbers: glslang's own, and that of shaderc around it.
const GLSLANG: [u32; 2] = [8, 13];

/// How many types and constants make a [`shape`]. This also bounds the recursion.
const SHAPE_PARTS: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Other,
    GlslShader,
    /// It exports functions under their GLSL names, as `--no-link` has it.
    GlslLibrary,
}

impl Dialect {
    pub fn of(unit: &Unit) -> Self {
        let languages = || unit.directives::<Source>(Section::Sources).map(Source::language);
        let is_glsl = languages().any(|it| it.is_any(&[SourceLanguage::GLSL, SourceLanguage::ESSL]))
            || GLSLANG.contains(&(unit.module().generator() >> 16)) && languages().next().is_none();
        let mut exports =
            unit.symbols.iter().filter(|it| it.linkage.defines() && unit.nodes[it.node].kind == Kind::Function);
        let is_exported_by_name = |symbol: &Symbol| {
            let name = name_of(unit, unit.inst(&unit.nodes[symbol.node]).id());
            name.is_none_or(|name| Mangled::new(name).is_some_and(|it| it.bare() == unit.symbol_name(symbol)))
        };
        match is_glsl {
            false => Self::Other,
            true if exports.any(is_exported_by_name) => Self::GlslLibrary,
            true => Self::GlslShader,
        }
    }

    pub fn is_glsl(self) -> bool {
        self != Self::Other
    }
}

/// What the user's object calls `id`, unless that is empty.
pub fn name_of(unit: &Unit, id: Id) -> Option<&[u8]> {
    let module = &unit.named.module;
    let annotations = module.annotations_of(id).iter().map(|annotation| annotation.inst(module));
    let names = annotations.filter(|inst| inst.op() == Op::Name);
    names.map(|name| name.string_bytes(name.content_at())).find(|name| !name.is_empty())
}

/// A function's name with its parameter types, as in `mix3(vf3;f1;`.
#[derive(Clone, Copy, Debug)]
pub struct Mangled<'a>(pub &'a [u8]);

impl<'a> Mangled<'a> {
    pub fn new(name: &'a [u8]) -> Option<Self> {
        (matches!(name.last(), Some(b'(' | b';')) && name.contains(&b'(')).then_some(Self(name))
    }

    pub fn of(unit: &'a Unit, function: Id) -> Option<Self> {
        name_of(unit, function).and_then(Self::new)
    }

    pub fn bare(self) -> &'a [u8] {
        self.0.split(|&letter| letter == b'(').next().unwrap_or_default()
    }

    /// Equal for one function in any object. An array that a specialization constant sizes, as in `u1[s12]`, has a
    /// number there that differs from one compilation to the next.
    pub fn key(self) -> Vec<u8> {
        let mut key = Vec::with_capacity(self.0.len());
        for &letter in self.0 {
            if letter == b']' || !key.ends_with(b"[s") {
                key.push(letter);
            }
        }
        key
    }
}

/// A hash of a function's type without its names. It stands in for the mangled name of a function that has none.
pub fn shape(module: &Module, function: Id) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    add_shape(module, module.get(function).map_or(0, Function::signature), &mut { SHAPE_PARTS }, &mut hasher);
    hasher.finish()
}

fn add_shape(module: &Module, id: Id, budget: &mut u32, hasher: &mut impl Hasher) {
    let Some(inst) = module.def(id).filter(|_| *budget > 0) else { return };
    *budget -= 1;
    let result = inst.result_index();
    for (index, &word) in inst.words.iter().enumerate().take(SHAPE_PARTS as usize) {
        match module.is_id(inst.at(index)) {
            true if Some(index) == result => {}
            true => add_shape(module, word, budget, hasher),
            false => hasher.write_u32(word),
        }
    }
}
