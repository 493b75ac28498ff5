//! What every rule may ask about the module and its environment.

use crate::report::Checked;
use crate::type_table::{Ty, TypeTable};
use crate::{Options, codes, features::Features, requirements, sections};
use spvld_reflect::Types;
use spvld_spv::spirv::{AddressingModel, Capability, MemoryModel, Op, StorageClass};
use spvld_spv::{Api, Diagnostic, FunctionSpan, Id, Inst, Module, Object, Place, Section, Version, limits};
use std::cell::{Cell, OnceCell};

pub struct Context<'a> {
    pub object: &'a Object,
    pub module: &'a Module,
    pub options: &'a Options,
    pub version: Version,
    pub is_vulkan: bool,
    /// Shaders keep the rules that Vulkan and OpenGL share, since one of the two will have to run them.
    pub is_for_graphics: bool,
    /// An input that the link completes or sorts, so that rules about a whole module do not apply to it.
    pub is_fragment: bool,
    pub features: Features<'a>,
    pub types: TypeTable<'a>,
    reflection: OnceCell<Types<'a>>,
    steps_left: Cell<Option<usize>>,
}

impl<'a> Context<'a> {
    pub fn new(object: &'a Object, options: &'a Options) -> Self {
        let module = &object.module;
        let open_version = options.open_version.or(options.target_env.map(|env| env.version));
        let features = Features::new(module, options.is_link_input);
        let types = TypeTable::new(module, options.is_link_input);
        Self {
            object,
            module,
            options,
            version: open_version.filter(|_| object.version_is_open).unwrap_or(module.version()),
            is_vulkan: options.target_env.is_some_and(|env| env.api == Api::Vulkan),
            is_for_graphics: options.target_env.is_none_or(|env| matches!(env.api, Api::Vulkan | Api::OpenGl)),
            is_fragment: options.is_link_input
                && (features.are_open || types.were_sorted || !sections::are_in_order(module)),
            features,
            types,
            reflection: OnceCell::new(),
            steps_left: Cell::new(Some(limits::MAX_CHECK_STEPS + module.words().len())),
        }
    }

    pub fn reflection(&self) -> &Types<'a> {
        self.reflection.get_or_init(|| Types::new(self.module))
    }

    /// Accounts for work that a few words can multiply, such as entry points times variables. False when none is left.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left.get().and_then(|left| left.checked_sub(steps)));
        self.steps_left.get().is_some()
    }

    /// The warning that some rules ran out of steps.
    pub fn shortfall(&self) -> Option<Diagnostic> {
        let message = "the module shares so much between its entry points or types that some rules were cut short";
        (!self.spend(0)).then(|| Diagnostic::warning(codes::PARTLY_CHECKED, message).at(Place::whole(0), ""))
    }

    /// The definition of `id`. Only an undefined ID gives the empty instruction.
    #[inline]
    pub fn def(&self, id: Id) -> Inst<'a> {
        self.module.def(id).unwrap_or(Inst { words: &[], offset: 0 })
    }

    /// The type that word `index` of `inst` names.
    #[inline]
    pub fn type_at(&self, inst: Inst, index: usize) -> Checked<&Ty<'a>> {
        self.types.get(inst.word(index)).ok_or_else(|| self.wrong_kind(inst, index, "a type"))
    }

    /// The type of the value that word `index` of `inst` names.
    #[inline]
    pub fn value_at(&self, inst: Inst, index: usize) -> Checked<&Ty<'a>> {
        let def = self.def(inst.word(index));
        let ty = def.result_type().filter(|_| def.opcode() != Op::Function as u16).and_then(|ty| self.types.get(ty));
        ty.ok_or_else(|| self.wrong_kind(inst, index, "a value"))
    }

    /// The instruction that word `index` of `inst` names, which must be an `op`.
    #[inline]
    pub fn def_at(&self, inst: Inst, index: usize, op: Op, wanted: &str) -> Checked<Inst<'a>> {
        let def = self.def(inst.word(index));
        if def.opcode() == op as u16 { Ok(def) } else { Err(self.wrong_kind(inst, index, wanted)) }
    }

    /// The value of an integer constant that specialization cannot change.
    #[inline]
    pub fn fixed_integer(&self, id: Id) -> Option<u64> {
        let def = self.def(id);
        let is_fixed = matches!(def.op(), Op::Constant | Op::ConstantNull);
        (is_fixed && self.types.get(def.word(1))?.is_int_scalar()).then(|| self.module.constant_bits(id))?
    }

    /// The instructions of `function`, without the module-level ones that a fragment may hold among them.
    #[inline]
    pub fn body(&self, function: FunctionSpan) -> impl Iterator<Item = Inst<'a>> + Clone + use<'a> {
        let (module, is_fragment) = (self.module, self.is_fragment);
        let is_local = move |&inst: &Inst| !is_fragment || module.section_of(inst, true) == Section::Functions;
        module.insts_in(function.range()).filter(is_local)
    }

    /// The functions, without ARM's graphs.
    pub fn functions(&self) -> impl Iterator<Item = FunctionSpan> {
        let module = self.module;
        module.functions().iter().copied().filter(|span| module.inst_at(span.start as usize).op() == Op::Function)
    }

    /// Whether the module declares `capability`. Ask this of one that brings rules.
    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability as u32)
    }

    /// Whether the module may use what `capability` enables.
    pub fn allows(&self, capability: Capability) -> bool {
        self.features.allows(capability as u32)
    }

    /// Requires one of `any_of` for `subject`, which stands at `word`.
    pub fn need(&self, any_of: &[Capability], word: usize, subject: std::fmt::Arguments) -> Checked {
        if any_of.iter().any(|&capability| self.allows(capability)) {
            return Ok(());
        }
        let any_of: Vec<_> = any_of.iter().map(|&capability| capability as u32).collect();
        Err(requirements::missing_capability(self, &any_of, &subject.to_string(), word))
    }

    /// An array that GLSL left open in an input, and that the link gives a length.
    pub fn link_sizes(&self, ty: &Ty) -> bool {
        self.options.is_link_input && ty.op == Op::TypeRuntimeArray && !ty.has_stride
    }

    pub fn addressing(&self) -> Option<AddressingModel> {
        AddressingModel::from_u32(self.features.memory_model?.word(1))
    }

    /// Whether pointers, but for those to physical storage buffers, are abstract.
    pub fn is_logical(&self) -> bool {
        matches!(self.addressing(), Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64))
    }

    pub fn has_vulkan_memory_model(&self) -> bool {
        self.features.memory_model.is_some_and(|model| model.word(2) == MemoryModel::Vulkan as u32)
    }
}

pub fn is_constant(inst: Inst) -> bool {
    inst.spec().is_some_and(|spec| spec.name.starts_with("OpConstant") || spec.name.starts_with("OpSpecConstant"))
}

/// The storage class of a variable.
pub fn storage_of(variable: Inst) -> Option<StorageClass> {
    StorageClass::from_u32(variable.word(3))
}
