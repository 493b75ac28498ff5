//! `--entry`.

use super::{Rewrite, modes};
use crate::load::{Kind, Linkage, LocalNode};
use crate::options::NewEntry;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_analysis::stages;
use spvld_spv::spirv::{ExecutionMode, ExecutionModel, Op};
use spvld_spv::view::{Annotate, Function, FunctionType};
use spvld_spv::{Diagnostic, Id, Inst, Position, Section, string_words};

/// An entry point that is yet to be declared, so that other passes can still read and change it.
pub struct Planned<'o> {
    pub asked: &'o NewEntry,
    pub object: usize,
    pub function: Id,
    /// The offset of the exported function.
    cause: usize,
    pub modes: Vec<(ExecutionMode, Option<u32>)>,
    pub size: Option<[u32; 3]>,
}

/// `imports` are the names that `--import` has added.
pub fn plan<'o>(
    objects: &mut [Rewrite],
    imports: &HashSet<&str>,
    options: &'o Options,
    report: &mut Report,
) -> Vec<Planned<'o>> {
    let mut planned = Vec::new();
    for asked in &options.entries {
        let unsuitable = |why: &str| Diagnostic::error(codes::UNMATCHED_OPTION, format!("--entry {asked}: {why}"));
        let Some((index, node)) = find_export(objects, &asked.symbol) else {
            report.push(unsuitable(&format!("no object exports `{}`", asked.symbol)));
            continue;
        };
        let unit = objects[index].unit;
        let export = unit.inst(&unit.nodes[node]);
        if let Some(why) = objection(objects, index, export, asked.stage) {
            report.push(unsuitable(&why).at(objects[index].place(export), ""));
            continue;
        }
        // An entry point may not be called or exported, and its execution modes hold for every stage that it serves.
        let has_other_roles = is_named_elsewhere(objects, &asked.symbol, options)
            || imports.contains(asked.symbol.as_str())
            || is_called(&objects[index], node);
        planned.push(Planned {
            asked,
            object: index,
            function: if has_other_roles { wrap(&mut objects[index], export) } else { export.id() },
            cause: export.offset,
            modes: modes::required(unit, asked.stage),
            size: asked.workgroup_size.or(stages::WORKGROUP.contains(asked.stage.into()).then_some([1; 3])),
        });
    }
    planned
}

pub fn declare(objects: &mut [Rewrite], entries: &[Planned]) {
    for entry in entries {
        let editor = &mut objects[entry.object].editor;
        let mut operands = vec![entry.asked.stage as u32, entry.function];
        operands.extend(string_words(entry.asked.symbol.as_bytes()));
        editor.add(Position::EndOf(Section::EntryPoints), entry.cause, Op::EntryPoint, &operands);
        let modes = entry.modes.iter().map(|(mode, operand)| (*mode, operand.as_slice()));
        for (mode, arguments) in modes.chain(entry.size.as_ref().map(|size| (ExecutionMode::LocalSize, &size[..]))) {
            let operands = [&[entry.function, mode as u32], arguments].concat();
            editor.add(Position::EndOf(Section::ExecutionModes), entry.cause, Op::ExecutionMode, &operands);
        }
    }
}

/// Each definition or import of `name`, with its input.
fn mentions(objects: &[Rewrite], name: &str) -> Vec<(usize, LocalNode, Linkage)> {
    let mut found = Vec::new();
    for Rewrite { unit, index, .. } in objects {
        let named = unit.symbols.iter().filter(|symbol| unit.symbol_name(symbol) == name.as_bytes());
        found.extend(named.map(|symbol| (*index, symbol.node, symbol.linkage)));
    }
    found
}

/// The definition that wins.
fn find_export(objects: &[Rewrite], name: &str) -> Option<(usize, LocalNode)> {
    let definitions = mentions(objects, name).into_iter().filter(|(.., linkage)| linkage.defines());
    definitions.min_by_key(|&(.., linkage)| linkage != Linkage::Export).map(|(index, node, _)| (index, node))
}

fn objection(objects: &[Rewrite], index: usize, export: Inst, stage: ExecutionModel) -> Option<String> {
    let Rewrite { unit, module, .. } = objects[index];
    let Some(ty) = export.view().and_then(|function: Function| module.def(function.signature())).map(FunctionType)
    else {
        return Some("it is a variable".into());
    };
    let (returns_nothing, signature) = (module.op_of(ty.returns()) == Op::TypeVoid, unit.object.type_name(ty.id()));
    match stage {
        ExecutionModel::Kernel if module.contains(Op::MemoryModel) && !unit.is_kernel() => {
            Some("the object is a shader".into())
        }
        ExecutionModel::Kernel => (!returns_nothing).then(|| format!("a kernel returns void, but it is {signature}")),
        _ if objects.iter().any(|object| object.unit.is_kernel()) => {
            Some("the objects are OpenCL kernels, so the stage must be Kernel".into())
        }
        _ if returns_nothing && ty.parameters().is_empty() => None,
        _ => Some(format!("a shader's entry point is fn() -> void, but it is {signature}")),
    }
}

fn is_named_elsewhere(objects: &[Rewrite], name: &str, options: &Options) -> bool {
    options.create_library
        || options.keep.iter().any(|kept| kept == name)
        || options.entries.iter().filter(|entry| entry.symbol == name).count() > 1
        || mentions(objects, name).len() > 1
}

/// By another function of its object, and not only from a placeholder's body.
fn is_called(Rewrite { unit, module, editor, .. }: &Rewrite, function: LocalNode) -> bool {
    let id = unit.inst(&unit.nodes[function]).id();
    let others = unit.nodes.iter().filter(|node| node.kind == Kind::Function && unit.inst(node).id() != id);
    let callers = others.filter(|node| unit.refs[node.refs.range()].contains(&function));
    let mut code = callers.flat_map(|caller| module.insts_in(caller.words.range()));
    code.any(|inst| !editor.is_removed(inst.offset) && module.uses(inst).any(|(_, used)| used == id))
}

/// Adds a function that only calls `function`, and returns its ID.
fn wrap(Rewrite { module, editor, .. }: &mut Rewrite, function: Inst) -> Id {
    let (end, cause) = (Position::EndOf(Section::Functions), function.offset);
    let [wrapper, label, result] = [(); 3].map(|()| editor.fresh_id());
    let mut call = vec![function.type_id(), result, function.id()];
    editor.add(end, cause, Op::Function, &[function.type_id(), wrapper, 0, Function(function).signature()]);
    for parameter in module.function(function.id()).into_iter().flat_map(|span| module.parameters(span)) {
        let id = editor.fresh_id();
        editor.copy(end, parameter)[Inst::ID] = id;
        call.push(id);
        for decoration in module.decorations(parameter.id()) {
            editor.copy(Position::EndOf(Section::Annotations), decoration.inst)[Annotate::TARGET] = id;
        }
    }
    editor.add(end, cause, Op::Label, &[label]);
    editor.add(end, cause, Op::FunctionCall, &call);
    editor.add(end, cause, Op::Return, &[]);
    editor.add(end, cause, Op::FunctionEnd, &[]);
    wrapper
}
