//! `--import`: turns a function with a placeholder body into an import.

use super::rewrite;
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::Unit;
use crate::{Options, codes};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op};
use spvld_spv::{Diagnostic, Id, string_words};
use std::sync::Arc;

pub fn cut_placeholders(units: &mut [Arc<Unit>], options: &Options, report: &mut Report) {
    if options.imports.is_empty() {
        return;
    }
    let names: HashSet<&str> = options.imports.iter().map(String::as_str).collect();
    let mut matched = HashSet::new();
    for index in 0..units.len() {
        let placeholders = find(&units[index], &names);
        matched.extend(placeholders.values().copied());
        let unit = &units[index];
        let imported = unit.symbols.iter().filter(|symbol| !symbol.linkage.defines());
        matched
            .extend(imported.filter_map(|symbol| names.get(str::from_utf8(unit.symbol_name(symbol)).ok()?).copied()));
        if !placeholders.is_empty() {
            rewrite(units, index, report, |unit, copy| cut(unit, &placeholders, copy));
        }
    }
    for name in options.imports.iter().filter(|name| !matched.contains(name.as_str())) {
        let error = Diagnostic::error(
            codes::UNMATCHED_OPTION,
            format!("--import: no object has a placeholder called `{name}`"),
        );
        report.push(error.note(
            "it must be a function that OpName names and that is not exported; stripping and inlining remove it",
        ));
    }
}

/// glslang appends the parameter types to a name, as in `square(u1;`.
fn find<'a>(unit: &Unit, names: &HashSet<&'a str>) -> HashMap<Id, &'a str> {
    let private = unit.module().functions().iter().filter(|function| unit.module().linkage(function.id).is_none());
    let wanted = |id| {
        let name = unit.object.name_of(id)?;
        Some((id, *names.get(&*name).or_else(|| names.get(name.split_once('(')?.0))?))
    };
    private.filter_map(|function| wanted(function.id)).collect()
}

fn cut(unit: &Unit, placeholders: &HashMap<Id, &str>, copy: &mut Rewriter) {
    let mut is_cutting = false;
    for inst in unit.module().insts() {
        match inst.op() {
            Op::Function if let Some(name) = placeholders.get(&inst.word(2)) => {
                let mut attributes = vec![inst.word(2), Decoration::LinkageAttributes as u32];
                attributes.extend(string_words(name.as_bytes()).chain([LinkageType::Import as u32]));
                copy.add(inst, Op::Capability, &[Capability::Linkage as u32]);
                copy.add(inst, Op::Decorate, &attributes);
                is_cutting = true;
            }
            Op::FunctionParameter => {}
            Op::FunctionEnd => is_cutting = false,
            _ if is_cutting => continue,
            _ => {}
        }
        copy.keep(inst);
    }
}
