//! After 1.4, Vulkan forbids an explicit layout in `Function` and `Private` memory.
//!
//! Such memory gets a plain twin of each laid-out type, and whole values cross over with `OpCopyLogical`.

use super::{Rewrite, copies};
use crate::load::Kind;
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{Annotate, CopyMemory, Load, PointerType, Store, Variable};
use spvld_spv::{Editor, Id, Inst, Module, Position};

/// What `ty` points at, if it is a pointer into local memory.
fn local_pointee(ty: Inst) -> Option<Id> {
    ty.view::<PointerType>()
        .filter(|it| it.storage().is_any(&[StorageClass::Function, StorageClass::Private]))?
        .pointee()
}

fn is_aggregate(editor: &Editor, ty: Inst) -> bool {
    matches!(editor.current(ty).op(), Op::TypeStruct | Op::TypeArray)
}

/// The structs and arrays that have a layout, or hold one that has.
fn laid_out_types(editor: &Editor) -> HashSet<Id> {
    use Decoration::{ArrayStride, Block, BufferBlock, ColMajor, MatrixStride, Offset, RowMajor};
    let mut types = HashSet::new();
    for ty in editor.module.module_level().filter(|&inst| is_aggregate(editor, inst)) {
        let mut own = editor.module.decorations(ty.id());
        let has_own = own.any(|found| {
            found.kind.is_any(&[Offset, ArrayStride, MatrixStride, RowMajor, ColMajor, Block, BufferBlock])
        });
        if has_own || ty.operands().iter().any(|part| types.contains(part)) {
            types.insert(ty.id());
        }
    }
    types
}

/// A new ID for each laid-out type in local memory, and for each constant of such a type that initializes some.
struct Twins<'a>(&'a Module, HashMap<Id, Id>);

impl<'a> Twins<'a> {
    fn allot(Rewrite { unit, module, editor, .. }: &mut Rewrite<'a>) -> Option<Self> {
        let types = unit.nodes.iter().filter(|node| node.kind == Kind::Type).map(|node| unit.inst(node));
        let mut pending: Vec<_> = types.filter_map(local_pointee).collect();
        pending.retain(|&pointee| module.def(pointee).is_some_and(|ty| is_aggregate(editor, ty)));
        let laid_out = if pending.is_empty() { HashSet::new() } else { laid_out_types(editor) };
        pending.iter().find(|pointee| laid_out.contains(*pointee))?;

        let variables = editor.remaining().filter_map(Inst::view::<Variable>);
        let local = variables.filter(|variable| module.def(variable.type_id()).and_then(local_pointee).is_some());
        pending.extend(local.filter_map(Variable::initializer));
        let mut twins = HashMap::new();
        while let Some(id) = pending.pop() {
            let is_laid_out = laid_out.contains(&id) || laid_out.contains(&module.type_id_of(id));
            if let Some(def) = module.def(id).filter(|_| is_laid_out && !twins.contains_key(&id)) {
                twins.insert(id, editor.fresh_id());
                pending.extend(module.uses(def).map(|(_, used)| used));
            }
        }
        Some(Self(module, twins))
    }

    /// `id` itself if it has none.
    fn of(&self, id: Id) -> Id {
        self.1.get(&id).copied().unwrap_or(id)
    }

    /// The twin that the value `pointer` points at from now on, if it is one.
    fn behind(&self, pointer: Id) -> Option<Id> {
        self.1.get(&local_pointee(self.0.type_of(pointer)?)?).copied()
    }
}

pub fn upgrade(object: &mut Rewrite) {
    let Some(twins) = Twins::allot(object) else { return };
    let (module, editor) = (object.module, &mut object.editor);
    for inst in module.insts() {
        match inst.op() {
            Op::TypePointer if let Some(pointee) = local_pointee(inst) => {
                editor.patch(inst)[PointerType::POINTEE] = twins.of(pointee)
            }
            Op::Variable if let Some(value) = twins.behind(inst.id()).and(Variable(inst).initializer()) => {
                editor.patch(inst)[Variable(inst).initializer_at()] = twins.of(value);
            }
            Op::Load if twins.behind(Load(inst).pointer()).is_some() => {
                let plain = editor.fresh_id();
                editor.patch(inst)[Inst::TYPE..=Inst::ID].copy_from_slice(&[twins.of(inst.type_id()), plain]);
                editor.add(Position::After(inst), inst.offset, Op::CopyLogical, &[inst.type_id(), inst.id(), plain]);
            }
            Op::Store if let Some(twin) = twins.behind(Store(inst).pointer()) => {
                let plain = editor.fresh_id();
                editor.add(Position::Before(inst), inst.offset, Op::CopyLogical, &[twin, plain, Store(inst).value()]);
                editor.patch(inst)[Store::VALUE] = plain;
            }
            Op::CopyMemory => {
                let copy = CopyMemory(inst);
                // One that has gained memory operands is split anyway, and must load the twin then.
                let was_marked = editor.current(inst).words != inst.words;
                if was_marked || twins.behind(copy.target()).is_some() != twins.behind(copy.source()).is_some() {
                    copies::split(editor, copy, |pointer| twins.behind(pointer));
                }
            }
            _ => {}
        }
        let named = inst.view::<Annotate>().filter(|it| it.is_name()).map(Annotate::target);
        if inst.result().or(named).is_some_and(|id| twins.of(id) != id) {
            let mut words = editor.current(inst).words.to_vec();
            module.for_each_id(inst.range(), |word| words[word - inst.offset] = twins.of(words[word - inst.offset]));
            editor.copy(Position::After(inst), Inst { words: &words, ..inst });
        }
    }
}
