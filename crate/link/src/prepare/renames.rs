//! `--rename-entry`.

use super::Rewrite;
use super::files::Files;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::{HashMap, HashSet};
use spvld_spv::view::{Extended, Text};
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, Id, Inst, Position, spirv::Op, string_words};

/// The strings in which llvm-spirv describes a kernel's parameters start with one of these, its name and a dot.
const PARAMETER_STRINGS: [&str; 2] = ["kernel_arg_type.", "kernel_arg_type_qual."];

/// The new name for each old one.
type Names<'o> = HashMap<&'o [u8], &'o str>;

/// Each rename is about the name that an entry point came with, so two can swap theirs.
pub fn rename_entries(objects: &mut [Rewrite], options: &Options, report: &mut Report) {
    if options.renames.is_empty() {
        return;
    }
    let files = Files::new(objects);
    let mut renamed: HashMap<usize, (HashSet<&[u8]>, Names)> = HashMap::new();
    for rename in &options.renames {
        let noted = files.find(&rename.file).and_then(|index| {
            let entries = || objects[index].unit.entry_points();
            let (old, new) =
                renamed.entry(index).or_insert_with(|| (entries().map(|it| it.name_bytes()).collect(), Names::new()));
            if old.is_empty() {
                return Err("that input has no entry point".into());
            }
            if !old.contains(rename.old.as_bytes()) {
                let names = listed(entries().collect::<Vec<_>>().iter().map(|entry| format!("\"{}\"", entry.name())));
                return Err(format!("that input's entry points are {names}"));
            }
            new.insert(rename.old.as_bytes(), &rename.new);
            Ok(())
        });
        if let Err(why) = noted {
            report.push(Diagnostic::error(codes::UNMATCHED_OPTION, format!("--rename-entry {rename}: {why}")));
        }
        if report.is_full() {
            return;
        }
    }
    for (index, (_, names)) in renamed {
        rename_declarations(&mut objects[index], &names);
        rename_in_reflection(&mut objects[index], &names);
        rename_in_strings(&mut objects[index], &names);
    }
}

fn rename_declarations(Rewrite { unit, editor, .. }: &mut Rewrite, names: &Names) {
    for entry in unit.entry_points() {
        let Some(new) = names.get(entry.name_bytes()) else { continue };
        let mut operands = vec![entry.model().word(), entry.function()];
        operands.extend(string_words(new.as_bytes()));
        operands.extend(entry.interface());
        editor.replace(entry.0, Op::EntryPoint, &operands);
    }
}

fn string_operands(id: Id, text: &[u8]) -> Vec<u32> {
    [id].into_iter().chain(string_words(text)).collect()
}

/// clspv's `Kernel` holds a function and the name of its entry point. The string may serve something else too.
fn rename_in_reflection(Rewrite { unit, module, editor, .. }: &mut Rewrite, names: &Names) {
    let is_kernel = |inst: &Extended| {
        module.set_of(inst.0).is_some_and(|set| set.name == "NonSemantic.ClspvReflection.")
            && module.operation_name(inst.0) == "Kernel"
    };
    let kernels: Vec<_> = module.all::<Extended>().filter(is_kernel).collect();
    let mut uses = HashMap::new();
    unit.refs.iter().take_while(|_| !kernels.is_empty()).for_each(|node| *uses.entry(*node).or_insert(0) += 1);
    for kernel in kernels {
        let Some(old) = module.get::<Text>(kernel.second()) else { continue };
        let Some(new) = names.get(old.bytes()) else { continue };
        if uses.get(&unit.node_of(old.id())) == Some(&1) {
            editor.replace(old.0, Op::String, &string_operands(old.id(), new.as_bytes()));
        } else {
            let id = editor.fresh_id();
            editor.add(Position::After(old.0), old.offset, Op::String, &string_operands(id, new.as_bytes()));
            editor.patch(kernel.0)[Extended::FIRST + 1] = id;
        }
    }
}

fn rename_in_strings(Rewrite { module, editor, .. }: &mut Rewrite, names: &Names) {
    for string in module.module_level().filter(|inst| inst.op() == Op::String).filter_map(Inst::view::<Text>) {
        let text = string.text();
        let renamed = PARAMETER_STRINGS.into_iter().find_map(|start| {
            let (kernel, rest) = text.strip_prefix(start)?.split_once('.')?;
            Some(format!("{start}{}.{rest}", names.get(kernel.as_bytes())?))
        });
        if let Some(renamed) = renamed {
            editor.replace(string.0, Op::String, &string_operands(string.id(), renamed.as_bytes()));
        }
    }
}
