//! `--import`: turns a function with a placeholder body into an import.

use super::Rewrite;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op};
use spvld_spv::{Diagnostic, FunctionSpan, Position, Section, string_words};

/// Returns the names that are imported now, and were not.
pub fn cut<'o>(objects: &mut [Rewrite], options: &'o Options, report: &mut Report) -> HashSet<&'o str> {
    let names: HashSet<&str> = options.imports.iter().map(String::as_str).collect();
    let (mut cut, mut imported) = (HashSet::new(), HashSet::new());
    for object in objects.iter_mut().take_while(|_| !names.is_empty()) {
        let unit = object.unit;
        imported.extend(unit.symbols.iter().filter(|it| !it.linkage.defines()).map(|it| unit.symbol_name(it)));
        for &function in unit.module().functions().iter().filter(|it| unit.module().linkage(it.id).is_none()) {
            let Some(own) = unit.object.name_of(function.id) else { continue };
            // glslang appends the parameter types to a name, as in `square(u1;`.
            if let Some(&name) = names.get(&*own).or_else(|| names.get(own.split_once('(')?.0)) {
                make_import(object, function, name);
                cut.insert(name);
            }
        }
    }
    for name in
        options.imports.iter().filter(|name| !cut.contains(name.as_str()) && !imported.contains(name.as_bytes()))
    {
        let message = format!("--import: no object has a placeholder called `{name}`");
        let note = "it must be a function that OpName names and that is not exported; stripping and inlining remove it";
        report.push(Diagnostic::error(codes::UNMATCHED_OPTION, message).note(note));
    }
    cut
}

fn make_import(Rewrite { module, editor, .. }: &mut Rewrite, function: FunctionSpan, name: &str) {
    let mut attributes = vec![function.id, Decoration::LinkageAttributes as u32];
    attributes.extend(string_words(name.as_bytes()).chain([LinkageType::Import as u32]));
    let cause = function.start.index();
    editor.add(Position::EndOf(Section::Capabilities), cause, Op::Capability, &[Capability::Linkage as u32]);
    editor.add(Position::EndOf(Section::Annotations), cause, Op::Decorate, &attributes);
    for inst in module.insts_in(function.range()) {
        if !matches!(inst.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd) {
            editor.remove(inst);
        }
    }
}
