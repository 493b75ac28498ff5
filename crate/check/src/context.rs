//! What every rule may ask about the module and its environment.

use crate::report::Checked;
use crate::{Options, codes, requirements, sections};
use spvld_analysis::{Analysis, Features, Scalar, Type, Types};
use spvld_spv::spirv::{AddressingModel, Capability, MemoryModel, Op};
use spvld_spv::view::Variable;
use spvld_spv::{Api, Diagnostic, EntryPoint, FunctionSpan, Id, Inst, Module, Object, Place, Section, Version, limits};
use std::cell::Cell;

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
    /// A fragment, whose capabilities and extensions the link supplies.
    are_features_open: bool,
    pub analysis: &'a Analysis<'a>,
    pub types: &'a Types<'a>,
    steps_left: Cell<Option<usize>>,
}

impl<'a> Context<'a> {
    pub fn new(object: &'a Object, analysis: &'a Analysis<'a>, options: &'a Options) -> Self {
        let module = &object.module;
        let open_version = options.open_version.or(options.target_env.map(|env| env.version));
        let (features, types) = (Features::new(module), &analysis.types);
        let are_features_open = options.is_link_input && !(features.has_base() && features.models.is_some());
        Self {
            object,
            module,
            options,
            version: open_version.filter(|_| object.version_is_open).unwrap_or(module.version()),
            is_vulkan: options.target_env.is_some_and(|env| env.api == Api::Vulkan),
            is_for_graphics: options.target_env.is_none_or(|env| matches!(env.api, Api::Vulkan | Api::OpenGl)),
            is_fragment: options.is_link_input
                && (are_features_open || types.were_sorted || !sections::are_in_order(module)),
            features,
            types,
            are_features_open,
            analysis,
            steps_left: Cell::new(Some(limits::MAX_CHECK_STEPS + module.words().len())),
        }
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
        self.module.def(id).unwrap_or(Inst::NONE)
    }

    /// The type that word `index` of `inst` names.
    #[inline]
    pub fn type_at(&self, inst: Inst, index: usize) -> Checked<&Type<'a>> {
        self.types.get(inst.word(index)).ok_or_else(|| self.wrong_kind(inst, index, "a type"))
    }

    #[inline]
    pub fn result_type(&self, inst: Inst) -> Checked<&Type<'a>> {
        self.type_at(inst, Inst::TYPE)
    }

    /// The type of the value that word `index` of `inst` names.
    #[inline]
    pub fn value_at(&self, inst: Inst, index: usize) -> Checked<&Type<'a>> {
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
        Scalar::fixed_integer(self.module, id)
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
        module.functions().iter().copied().filter(|span| module.inst_at(span.start.index()).op() == Op::Function)
    }

    /// Whether the module declares `capability`. Ask this of one that brings rules.
    pub fn has(&self, capability: Capability) -> bool {
        self.features.capabilities.has(capability)
    }

    /// Whether the module may use what `capability` enables.
    pub fn allows(&self, capability: Capability) -> bool {
        self.are_features_open || self.has(capability)
    }

    /// Whether the module satisfies a list of the grammar's.
    pub fn allows_any(&self, capabilities: &[u32]) -> bool {
        self.are_features_open || self.features.capabilities.satisfy(capabilities)
    }

    pub fn allows_extension(&self, name: &str) -> bool {
        self.are_features_open || self.features.has_extension(name)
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
    pub fn link_sizes(&self, ty: &Type) -> bool {
        self.options.is_link_input && ty.op == Op::TypeRuntimeArray && !ty.has_stride
    }

    pub fn addressing(&self) -> Option<AddressingModel> {
        self.features.models?.addressing().known()
    }

    /// Whether pointers, but for those to physical storage buffers, are abstract.
    pub fn is_logical(&self) -> bool {
        matches!(self.addressing(), Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64))
    }

    pub fn has_memory_model(&self, model: MemoryModel) -> bool {
        self.features.models.is_some_and(|models| models.memory() == model)
    }

    /// The variables that `entry` lists. Its own rule reports anything else there.
    pub fn listed(&self, entry: EntryPoint<'a>) -> impl Iterator<Item = Variable<'a>> + use<'a> {
        let module = self.module;
        entry.interface().iter().filter_map(|&id| module.get(id))
    }
}
