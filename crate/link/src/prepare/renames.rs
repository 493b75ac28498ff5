//! `--rename-entry`.

use super::Rewrite;
use crate::options::Rename;
use crate::report::Report;
use crate::{Options, codes};
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, spirv::Op, string_words};

/// Each rename is about the name that an entry point came with, so two can swap theirs.
pub fn rename_entries(objects: &mut [Rewrite], options: &Options, report: &mut Report) {
    for rename in &options.renames {
        if let Err(why) = find_input(objects, &rename.file).and_then(|index| apply(&mut objects[index], rename)) {
            report.push(Diagnostic::error(codes::UNMATCHED_OPTION, format!("--rename-entry {rename}: {why}")));
        }
    }
}

fn apply(Rewrite { unit, editor, .. }: &mut Rewrite, rename: &Rename) -> Result<(), String> {
    let names: Vec<_> = unit.entry_points().map(|entry| entry.name()).collect();
    if names.is_empty() {
        return Err("that input has no entry point".into());
    }
    if names.iter().all(|name| *name != rename.old) {
        return Err(format!(
            "that input's entry points are {}",
            listed(names.iter().map(|name| format!("\"{name}\"")))
        ));
    }
    for entry in unit.entry_points().filter(|entry| entry.name() == rename.old) {
        let mut operands = vec![entry.model().word(), entry.function()];
        operands.extend(string_words(rename.new.as_bytes()));
        operands.extend(entry.interface());
        editor.replace(entry.0, Op::EntryPoint, &operands);
    }
    Ok(())
}

/// By its whole name, else by `#N`, else by the end of its path.
fn find_input(objects: &[Rewrite], given: &str) -> Result<usize, String> {
    let file = given.trim_start_matches("./");
    let number = file.strip_prefix('#').and_then(|number| number.parse().ok());
    let is_folder = |start: &str| start.is_empty() || start.ends_with(['/', '\\', ':']);
    let tests: [&dyn Fn(&Rewrite) -> bool; 3] =
        [&|object| object.unit.object.name == given, &|object| number == Some(object.index + 1), &|object| {
            object.unit.object.name.strip_suffix(file).is_some_and(is_folder)
        }];
    for is_match in tests {
        match objects.iter().filter(|object| is_match(object)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(only.index),
            ref all => {
                return Err(format!("{} inputs are called that; say #{} for the first", all.len(), all[0].index + 1));
            }
        }
    }
    Err(format!("no input is called that; there are {}", listed(objects.iter().map(|it| it.unit.object.name.clone()))))
}
