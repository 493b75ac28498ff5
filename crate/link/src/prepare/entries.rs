//! `--rename-entry` and `--entry`.

use super::{modes, rewrite};
use crate::options::{NewEntry, Rename};
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::{Kind, Linkage, Node, Unit};
use crate::{Options, codes};
use spvld_spv::spirv::{ExecutionMode as Mode, ExecutionModel as Stage, Op};
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, Id, Inst, stages, string_words};
use std::sync::Arc;

pub fn rename(units: &mut [Arc<Unit>], options: &Options, report: &mut Report) {
    // All are found first, so that two entry points can swap names.
    let mut renames = vec![Vec::new(); if options.renames.is_empty() { 0 } else { units.len() }];
    for rename in &options.renames {
        match find_renamed(units, rename) {
            Ok(index) => renames[index].push(rename),
            Err(why) => {
                report.push(Diagnostic::error(codes::UNMATCHED_OPTION, format!("--rename-entry {rename}: {why}")))
            }
        }
    }
    for (index, renames) in renames.iter().enumerate().filter(|(_, renames)| !renames.is_empty()) {
        rewrite(units, index, report, |unit, copy| {
            for inst in unit.module().insts() {
                match renames.iter().rfind(|rename| inst.op() == Op::EntryPoint && inst.string(3) == rename.old) {
                    Some(rename) => {
                        let mut operands = inst.words[1..3].to_vec();
                        operands.extend(
                            string_words(rename.new.as_bytes()).chain(inst.tail(inst.after_string(3)).iter().copied()),
                        );
                        copy.add(inst, Op::EntryPoint, &operands);
                    }
                    None => _ = copy.keep(inst),
                }
            }
        });
    }
}

fn find_renamed(units: &[Arc<Unit>], rename: &Rename) -> Result<usize, String> {
    let matching = |is_match: &dyn Fn(usize, &str) -> bool| {
        Some((0..units.len()).filter(|&index| is_match(index, &units[index].object.name)).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    let file = rename.file.trim_start_matches("./");
    let found = matching(&|_, name| name == rename.file)
        .or_else(|| {
            matching(&|index, _| file.strip_prefix('#').and_then(|number| number.parse().ok()) == Some(index + 1))
        })
        .or_else(|| {
            matching(&|_, name| {
                name.strip_suffix(file).is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\', ':']))
            })
        });
    let index = match found.as_deref() {
        Some(&[index]) => index,
        Some(several) => {
            return Err(format!("{} inputs are called that; say #{} for the first", several.len(), several[0] + 1));
        }
        None => {
            return Err(format!(
                "no input is called that; there are {}",
                listed(units.iter().map(|unit| unit.object.name.clone()))
            ));
        }
    };
    let names: Vec<_> = units[index].entry_points().map(|entry| entry.name()).collect();
    match names.iter().any(|name| *name == rename.old) {
        true => Ok(index),
        false if names.is_empty() => Err("that input has no entry point".into()),
        false => {
            Err(format!("that input's entry points are {}", listed(names.iter().map(|name| format!("\"{name}\"")))))
        }
    }
}

pub fn add(units: &mut [Arc<Unit>], options: &Options, report: &mut Report) {
    for entry in &options.entries {
        let unsuitable = |why: &str| Diagnostic::error(codes::UNMATCHED_OPTION, format!("--entry {entry}: {why}"));
        let Some((index, offset)) = find_export(units, &entry.symbol) else {
            report.push(unsuitable(&format!("no object exports `{}`", entry.symbol)));
            continue;
        };
        let is_kernel_link = units.iter().any(|unit| unit.is_kernel());
        let is_shared = has_other_roles(units, index, offset, &entry.symbol, options);
        rewrite(units, index, report, |unit, copy| {
            let function = unit.module().inst_at(offset);
            match objection(unit, function, entry.stage, is_kernel_link) {
                Some(why) => copy.refuse(function, unsuitable(&why)),
                None => {
                    unit.module().insts().for_each(|inst| _ = copy.keep(inst));
                    let id = if is_shared { wrap(unit, function, copy) } else { function.word(2) };
                    declare(unit, id, function, entry, copy);
                }
            }
        });
    }
}

/// The input and offset of the definition that wins.
fn find_export(units: &[Arc<Unit>], name: &str) -> Option<(usize, usize)> {
    let symbols =
        units.iter().enumerate().flat_map(|(index, unit)| unit.symbols.iter().map(move |symbol| (index, unit, symbol)));
    let definitions =
        symbols.filter(|(_, unit, symbol)| symbol.linkage.defines() && unit.symbol_name(symbol) == name.as_bytes());
    let (index, unit, symbol) = definitions.min_by_key(|(.., symbol)| symbol.linkage != Linkage::Export)?;
    Some((index, unit.nodes[symbol.node as usize].words.start as usize))
}

fn objection(unit: &Unit, function: Inst, stage: Stage, is_kernel_link: bool) -> Option<String> {
    let Some(ty) = unit.module().def(function.word(4)).filter(|_| function.op() == Op::Function) else {
        return Some("it is a variable".into());
    };
    let returns_nothing = unit.module().def(ty.word(2)).is_some_and(|result| result.op() == Op::TypeVoid);
    let signature = unit.object.type_name(function.word(4));
    match stage {
        Stage::Kernel if unit.module().contains(Op::MemoryModel) && !unit.is_kernel() => {
            Some("the object is a shader".into())
        }
        Stage::Kernel => (!returns_nothing).then(|| format!("a kernel returns void, but it is {signature}")),
        _ if is_kernel_link => Some("the objects are OpenCL kernels, so the stage must be Kernel".into()),
        _ => (!returns_nothing || ty.words.len() > 3)
            .then(|| format!("a shader's entry point is fn() -> void, but it is {signature}")),
    }
}

/// An entry point may not be called or exported, and its execution modes hold for every stage that it serves.
fn has_other_roles(units: &[Arc<Unit>], index: usize, offset: usize, name: &str, options: &Options) -> bool {
    let own = &units[index];
    let node = own.node_of(own.module().inst_at(offset).word(2));
    let mentions = units.iter().flat_map(|unit| unit.symbols.iter().map(|symbol| unit.symbol_name(symbol)));
    let is_caller = |(at, user): (usize, &Node)| {
        user.kind == Kind::Function && at != node as usize && own.refs[user.refs.range()].contains(&node)
    };
    options.create_library
        || options.keep.iter().any(|kept| kept == name)
        || options.entries.iter().filter(|entry| entry.symbol == name).count() > 1
        || mentions.filter(|&mention| mention == name.as_bytes()).count() > 1
        || own.nodes.iter().enumerate().any(is_caller)
}

/// Adds a function that only calls `function`, and returns its ID.
fn wrap(unit: &Unit, function: Inst, copy: &mut Rewriter) -> Id {
    let (module, void) = (unit.module(), function.word(1));
    let [wrapper, label, result] = [(); 3].map(|()| copy.fresh_id());
    let mut call = vec![void, result, function.word(2)];
    copy.keep(function)[2..4].copy_from_slice(&[wrapper, 0]);
    let header = module.insts_in(function.offset..module.readable_end()).take_while(|inst| inst.op() != Op::Label);
    let parameters = header.filter(|inst| inst.op() == Op::FunctionParameter);
    for parameter in parameters.clone() {
        let id = copy.fresh_id();
        copy.keep(parameter)[2] = id;
        call.push(id);
    }
    copy.add(function, Op::Label, &[label]);
    copy.add(function, Op::FunctionCall, &call);
    copy.add(function, Op::Return, &[]);
    copy.add(function, Op::FunctionEnd, &[]);
    for (parameter, &id) in parameters.zip(&call[3..]) {
        module.decorations(parameter.word(2)).for_each(|decoration| copy.keep(decoration.inst)[1] = id);
    }
    wrapper
}

fn declare(unit: &Unit, id: Id, function: Inst, entry: &NewEntry, copy: &mut Rewriter) {
    let operands: Vec<_> = [entry.stage as u32, id].into_iter().chain(string_words(entry.symbol.as_bytes())).collect();
    copy.add(function, Op::EntryPoint, &operands);
    let mut add_mode = |mode: Mode, arguments: &[u32]| {
        copy.add(function, Op::ExecutionMode, &[&[id, mode as u32], arguments].concat())
    };
    modes::required(unit, entry.stage).into_iter().for_each(|(mode, operand)| add_mode(mode, operand.as_slice()));
    let needs_size = stages::WORKGROUP.contains(entry.stage as u32);
    if let Some(size) = entry.workgroup_size.or(needs_size.then_some([1; 3])) {
        add_mode(Mode::LocalSize, &size);
    }
}
