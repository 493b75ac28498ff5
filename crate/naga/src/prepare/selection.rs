//! The part of a module that one entry point needs, if it is small enough for naga.

use super::Source;
use super::references::is_reference_type;
use crate::failure::{Failure, Result};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Decoration, LinkageType, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{EntryPoint, FunctionSpan, Id, Inst, Module, limits, view};

#[derive(Default)]
pub(super) struct Selection<'a> {
    /// In file order, like `functions`.
    pub globals: Vec<Inst<'a>>,
    pub functions: Vec<FunctionSpan>,
    /// The types of buffer references, which are not among `globals`.
    pub references: Vec<Inst<'a>>,
    /// The inputs and outputs that the entry point lists, less the built-ins that it does not use.
    pub interface: Vec<Id>,
    /// The members of output blocks that code reaches; `None` stands for all.
    pub used_members: HashSet<(Id, Option<u64>)>,
    /// The variables whose images are compared with a depth.
    pub compared: HashSet<Id>,
    /// The variables that are passed to a function, as they are or loaded.
    pub passed: HashSet<Id>,
    /// The variables that atomic instructions reach into.
    pub atomic: HashSet<Id>,
    /// The constants that each function declares for itself.
    pub literals: HashSet<Id>,
    seen: HashSet<Id>,
}

impl<'a> Selection<'a> {
    pub fn new(source: &Source<'a>, entry: EntryPoint<'a>) -> Result<Self> {
        let module = &source.object.module;
        let mut selection = Self::default();
        let mut used = Vec::new();
        for function in source.analysis.calls().reached(entry.function(), &mut HashSet::new()) {
            selection.add_function(source, function, &mut used);
        }
        used.push(entry.function());
        selection.add(source, used)?;
        let is_kept = |&id: &Id| {
            let is_needed = selection.seen.contains(&id) || !module.has_decoration(id, Decoration::BuiltIn);
            module.get(id).is_none_or(|variable: Variable| variable.storage().is_input_or_output() && is_needed)
        };
        // Before SPIR-V 1.4 a variable may be listed twice.
        let mut listed = HashSet::new();
        selection.interface =
            entry.interface().iter().copied().filter(is_kept).filter(|&id| listed.insert(id)).collect();
        selection.add(source, selection.interface.clone())?;
        selection.globals.sort_by_key(|inst| inst.offset);
        selection.functions.sort_by_key(|span| span.start);
        selection.choose_literals(module);
        selection.check_size(module, entry)?;
        Ok(selection)
    }

    fn add(&mut self, source: &Source<'a>, mut pending: Vec<Id>) -> Result<()> {
        let module = &source.object.module;
        while let Some(id) = pending.pop() {
            let Some(inst) = self.seen.insert(id).then(|| module.def(id)).flatten() else { continue };
            if let Some((name, _)) = module.linkage(id).filter(|&(_, kind)| kind == LinkageType::Import) {
                let reason =
                    format!("`{}` is imported, and naga judges only linked code", String::from_utf8_lossy(name));
                return Err(Failure::unsupported(reason, inst.offset));
            }
            match module.function_containing(inst.offset) {
                Some(_) => {}
                None if is_reference_type(inst) => self.references.push(inst),
                None => {
                    self.globals.push(inst);
                    let is_folded = inst.op() == Op::SpecConstantOp;
                    pending.extend(
                        module.uses(inst).filter(|&(index, _)| !is_folded || index == Inst::TYPE).map(|(_, id)| id),
                    );
                }
            }
        }
        Ok(())
    }

    fn add_function(&mut self, source: &Source<'a>, span: FunctionSpan, pending: &mut Vec<Id>) {
        let module = &source.object.module;
        self.functions.push(span);
        for inst in module.insts_in(span.range()).filter(|&inst| !is_debug(module, inst)) {
            if let Some(call) = inst.view::<view::Call>() {
                self.passed.extend(call.arguments().iter().map(|&argument| variable_behind(module, argument)));
            } else if inst.name().starts_with("OpAtomic") {
                self.atomic.insert(variable_behind(module, inst.word(inst.operands_at())));
            } else if compares_depth(inst) {
                self.compared.insert(variable_behind(module, view::ImageUse(inst).image()));
            }
            for (_, id) in module.uses(inst) {
                let Some(def) = module.def(id).filter(|def| !span.range().contains(&def.offset)) else { continue };
                pending.push(id);
                if def.view().is_some_and(|variable: Variable| variable.storage() == StorageClass::Output) {
                    let member = inst.view().and_then(|chain: view::Chain| {
                        source.analysis.types.constants.scalar(*chain.indices().first()?)
                    });
                    self.used_members.insert((id, member));
                }
            }
        }
    }

    /// naga recurses as deep as types and control flow nest, and gives every function an expression for every global.
    fn check_size(&self, module: &Module, entry: EntryPoint) -> Result<()> {
        let mut depths = HashMap::new();
        for &inst in &self.globals {
            let depth = 1 + module.uses(inst).filter_map(|(_, id)| depths.get(&id)).max().unwrap_or(&0);
            depths.insert(inst.result().unwrap_or(0), depth);
            if depth > limits::MAX_NAGA_NESTING {
                return Err(Failure::too_large("types or constants nest too deep", inst.offset));
            }
        }
        let (mut open_merges, mut previous) = (Vec::new(), Op::Nop);
        let mut chains = HashMap::new();
        for inst in self.functions.iter().flat_map(|span| module.insts_in(span.range())) {
            match inst.op() {
                Op::SelectionMerge | Op::LoopMerge => open_merges.push(view::Merge(inst).merge()),
                _ if let Some(chain) = inst.view::<view::Chain>() => {
                    let length = chain.indices().len().max(1) + chains.get(&chain.base()).unwrap_or(&0);
                    if length > limits::MAX_NAGA_NESTING {
                        return Err(Failure::too_large("access chains nest too deep", inst.offset));
                    }
                    chains.insert(chain.id(), length);
                }
                // A conditional break has no merge of its own: naga nests the rest of its construct in it.
                Op::BranchConditional if previous != Op::SelectionMerge => {
                    open_merges.push(*open_merges.last().unwrap_or(&0))
                }
                Op::Label => open_merges.retain(|&merge| merge != inst.id()),
                Op::FunctionEnd => {
                    open_merges.clear();
                    chains.clear();
                }
                _ => {}
            }
            previous = inst.op();
            if open_merges.len() > limits::MAX_NAGA_NESTING {
                return Err(Failure::too_large("control flow nests too deep", inst.offset));
            }
        }
        let values = self.globals.iter().filter(|inst| inst.result_type().is_some()).count();
        if self.functions.len().saturating_mul(values) > limits::MAX_NAGA_EXPRESSIONS {
            let what = format!("{} functions share {values} constants and variables", self.functions.len());
            return Err(Failure::too_large(&what, entry.offset));
        }
        Ok(())
    }
}

/// Whether `inst` means nothing to the code.
pub(super) fn is_debug(module: &Module, inst: Inst) -> bool {
    let is_non_semantic = || module.set_of(inst).is_some_and(|set| set.is_non_semantic() || set.is_debug_info());
    [Op::Line, Op::NoLine, Op::Nop].iter().any(|&op| inst.opcode() == op as u16) || is_non_semantic()
}

pub(super) fn compares_depth(inst: Inst) -> bool {
    use Op::*;
    matches!(
        inst.op(),
        ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
            | ImageDrefGather
    )
}

/// The variable that a pointer, an image or a sampled image comes from.
fn variable_behind(module: &Module, id: Id) -> Id {
    use Op::*;
    let is_step =
        |inst: &Inst| matches!(inst.op(), SampledImage | Load | AccessChain | InBoundsAccessChain | CopyObject);
    let steps = std::iter::successors(Some(id), |&id| Some(view::Unary(module.def(id).filter(is_step)?).value()));
    steps.take(limits::MAX_NAGA_NESTING).last().unwrap_or(id)
}
