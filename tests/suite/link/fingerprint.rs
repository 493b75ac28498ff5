//! What a module's entry points do, in a form that does not depend on IDs, on order, or on which equal types merged.

use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration, Op};
use spvld_spv::{Id, Inst, Module};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn words(module: &Module, inst: Inst, from: usize, mut meaning: impl FnMut(Id) -> u64) -> Vec<u64> {
    let word =
        |index| if module.is_id(inst.offset + index) { meaning(inst.word(index)) } else { inst.word(index).into() };
    (from..inst.words.len()).map(word).collect()
}

fn is_workgroup_size(decoration: &Decorated) -> bool {
    decoration.is(Decoration::BuiltIn) && decoration.value() == BuiltIn::WorkgroupSize as u32
}

fn decorations(module: &Module, id: Id) -> u64 {
    let counted =
        module.decorations(id).filter(|found| !found.is(Decoration::LinkageAttributes) && !is_workgroup_size(found));
    let spelled =
        counted.map(|found| (found.member, found.kind, words(module, found.inst, found.first_argument, |_| 0)));
    hash(spelled.collect::<BTreeSet<_>>())
}

/// A hash of each type, constant and string, a fixed number of levels down, which also serves for cycles.
fn shapes(module: &Module) -> HashMap<Id, u64> {
    let declared =
        module.module_level().filter(|inst| !inst.is_variable()).filter_map(|inst| Some((inst.result()?, inst)));
    (0..10).fold(HashMap::new(), |below: HashMap<Id, u64>, _| {
        let operand = |id, own| if id == own { 0 } else { below.get(&id).copied().unwrap_or(0) };
        let shape =
            |(id, inst)| (id, hash((words(module, inst, 0, |used| operand(used, id)), decorations(module, id))));
        declared.clone().map(shape).collect()
    })
}

/// By stage and name: the execution modes, then every function and variable in the order that they are first met.
pub fn fingerprint(module: &Module) -> BTreeMap<(u32, String), u64> {
    let shapes = shapes(module);
    let is_size = |id: &&Id| module.decorations(**id).any(|found| is_workgroup_size(&found));
    let sizes: BTreeSet<_> = shapes.keys().filter(is_size).map(|id| shapes[id]).collect();
    let of_entry = |function: Id| {
        let modes = module.module_level().filter(|inst| matches!(inst.op(), Op::ExecutionMode | Op::ExecutionModeId));
        let modes = modes.filter(|inst| inst.word(1) == function).map(|inst| words(module, inst, 2, |id| shapes[&id]));
        let mut trace: Vec<_> = modes.collect::<BTreeSet<_>>().into_iter().collect();
        trace.push(sizes.iter().copied().collect());
        let (mut met, mut numbers) = (vec![function], HashMap::from([(function, 0)]));
        let mut next = 0;
        while let Some(&id) = met.get(next) {
            next += 1;
            let def = module.def(id).unwrap();
            let range = match module.function_containing(def.offset) {
                Some(function) if function.id == id => function.range(),
                Some(_) => continue,
                None => def.range(),
            };
            for inst in module.insts_in(range) {
                let mut spelled = words(module, inst, 0, |id| match shapes.get(&id) {
                    Some(&shape) => shape,
                    None => *numbers.entry(id).or_insert_with(|| (met.len() as u64, met.push(id)).0),
                });
                if inst.op() == Op::CopyLogical {
                    spelled[0] += Op::CopyObject as u64;
                    spelled[0] -= Op::CopyLogical as u64;
                }
                spelled.extend(inst.result().map(|id| decorations(module, id)));
                trace.push(spelled);
            }
        }
        hash(trace)
    };
    module
        .entry_points()
        .map(|entry| ((entry.model().word(), entry.name().into_owned()), of_entry(entry.function())))
        .collect()
}
