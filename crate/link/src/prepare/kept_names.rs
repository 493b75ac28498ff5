//! What a library of GLSL objects keeps of their debug instructions, because the next link goes by them.

use super::Rewrite;
use crate::load::glsl::Mangled;
use crate::load::{Kind, Unit, global_name};
use hashbrown::HashSet;
use spvld_spv::spirv::{Op, SourceLanguage, StorageClass};
use spvld_spv::view::{StructType, Variable};
use spvld_spv::{Id, Position, Section};

/// The IDs whose names stay: globals, and what types alone would not tell apart.
pub fn named_for_linking(unit: &Unit) -> HashSet<Id> {
    let mut kept = HashSet::new();
    for node in unit.nodes.iter().filter(|node| node.has_names && unit.dialect.is_glsl()) {
        let inst = unit.inst(node);
        let takes_struct = |name: Mangled| name.0.windows(7).any(|part| part == b"struct-");
        let has_twins = |ty: StructType| ty.members().iter().collect::<HashSet<_>>().len() < ty.members().len();
        let is_symbol = node.kind == Kind::Function && unit.module().linkage(inst.id()).is_some();
        if is_symbol && Mangled::of(unit, inst.id()).is_some_and(takes_struct) || inst.view().is_some_and(has_twins) {
            kept.insert(inst.id());
        }
    }
    for variable in unit.module().all::<Variable>() {
        let is_global = variable.storage().is_any(&[StorageClass::Private, StorageClass::Workgroup]);
        if is_global && global_name(unit, variable).is_some() {
            let is_block = spvld_analysis::demands::is_workgroup_block(unit.module(), variable);
            kept.extend(if is_block { variable.pointee(unit.module()) } else { Some(variable.id()) });
        }
    }
    kept
}

/// The result has no generator that would say so.
pub fn say_glsl(Rewrite { unit, module, editor, .. }: &mut Rewrite) {
    let mut sources = module.module_level().filter(|inst| inst.op() == Op::Source);
    if unit.dialect.is_glsl() && sources.all(|source| editor.is_removed(source.offset)) {
        editor.add(Position::EndOf(Section::Sources), 0, Op::Source, &[SourceLanguage::GLSL as u32, 0]);
    }
}
