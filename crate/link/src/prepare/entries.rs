//! `--entry`, and entry points that are declared on an import.

use super::{Rewrite, modes};
use crate::load::{Linkage, LocalNode};
use crate::options::NewEntry;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{ExecutionMode, ExecutionModel, Op};
use spvld_spv::view::{Annotate, EntryPoint, Function, FunctionType, Mode};
use spvld_spv::{Diagnostic, Id, Inst, Position, Section, string_words};

/// An entry point that is yet to be declared, so that other passes can still read and change it.
pub struct Planned<'o> {
    pub asked: &'o NewEntry,
    pub object: usize,
    pub function: Id,
    /// The offset of the exported function.
    pub cause: usize,
    pub modes: Vec<(ExecutionMode, Option<u32>)>,
    pub size: Option<[u32; 3]>,
}

/// Where a name is defined or imported, and who wants its function as an entry point.
#[derive(Default)]
struct Roles {
    /// The definition that wins, with its input.
    export: Option<(usize, LocalNode, Linkage)>,
    /// Mentions, and options that name it.
    count: usize,
}

/// `imports` are what `--import` has made.
pub fn plan<'o>(
    objects: &mut [Rewrite],
    imports: &HashMap<(usize, Id), String>,
    options: &'o Options,
    report: &mut Report,
) -> Vec<Planned<'o>> {
    let roles = find_roles(objects, imports, options);
    let has_kernels = !roles.is_empty() && objects.iter().any(|object| object.unit.is_kernel());
    let (mut planned, mut called, mut required) = (Vec::new(), HashMap::new(), HashMap::new());
    for asked in &options.entries {
        let unsuitable = |why: &str| Diagnostic::error(codes::UNMATCHED_OPTION, format!("--entry {asked}: {why}"));
        let Roles { export: Some((index, node, _)), count } = roles[asked.symbol.as_bytes()] else {
            report.push(unsuitable(&format!("no object exports `{}`", asked.symbol)));
            continue;
        };
        let unit = objects[index].unit;
        let export = unit.inst(&unit.nodes[node]);
        if let Some(why) = objection(&objects[index], export, asked.stage, has_kernels) {
            report.push(unsuitable(&why).at(objects[index].place(export), ""));
            continue;
        }
        // An entry point may not be called or exported, and its execution modes hold for every stage that it serves.
        let has_other_roles = options.create_library
            || count > 2
            || called.entry(index).or_insert_with(|| called_in(&objects[index])).contains(&export.id());
        planned.push(Planned {
            asked,
            object: index,
            function: if has_other_roles { wrap(&mut objects[index], export) } else { export.id() },
            cause: export.offset,
            modes: required.entry((index, asked.stage)).or_insert_with(|| modes::required(unit, asked.stage)).clone(),
            size: asked.workgroup_size,
        });
    }
    planned
}

/// Entry points that several objects declare on one import each get a function of their own, for their modes.
pub fn separate(objects: &mut [Rewrite], options: &Options) {
    let mut claims: HashMap<&[u8], usize> = options.entries.iter().map(|it| (it.symbol.as_bytes(), 1)).collect();
    let mut claimed = Vec::new();
    for &Rewrite { unit, module, index, .. } in objects.iter().filter(|object| !object.unit.symbols.is_empty()) {
        let mut functions: Vec<_> = unit.entry_points().map(|entry| entry.function()).collect();
        functions.sort_unstable();
        functions.dedup();
        for (function, (name, _)) in functions.into_iter().filter_map(|id| Some((id, module.linkage(id)?))) {
            *claims.entry(name).or_insert(0) += 1;
            claimed.push((index, function, name));
        }
    }
    claimed.retain(|(.., name)| claims[name] > 1);
    for own in claimed.chunk_by(|a, b| a.0 == b.0) {
        let object = &mut objects[own[0].0];
        let (unit, module) = (object.unit, object.module);
        let functions = own.iter().filter_map(|it| module.get::<Function>(it.1));
        let wrappers: HashMap<_, _> = functions.map(|function| (function.id(), wrap(object, function.0))).collect();
        let entries = unit.entry_points().map(|entry| (entry.0, entry.function(), EntryPoint::FUNCTION));
        let modes = unit.directives(Section::ExecutionModes).map(|it: Mode| (it.0, it.function(), Mode::FUNCTION));
        for (inst, function, at) in entries.chain(modes) {
            if let Some(&wrapper) = wrappers.get(&function) {
                object.editor.patch(inst)[at] = wrapper;
            }
        }
    }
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

/// For each symbol that `--entry` names.
fn find_roles<'o>(
    objects: &[Rewrite],
    imports: &HashMap<(usize, Id), String>,
    options: &'o Options,
) -> HashMap<&'o [u8], Roles> {
    let mut all: HashMap<&[u8], Roles> = HashMap::new();
    options.entries.iter().for_each(|entry| all.entry(entry.symbol.as_bytes()).or_default().count += 1);
    for name in options.keep.iter().chain(imports.values()) {
        all.get_mut(name.as_bytes()).into_iter().for_each(|roles| roles.count += 1);
    }
    for &Rewrite { unit, module, index, .. } in objects.iter().take_while(|_| !options.entries.is_empty()) {
        for symbol in &unit.symbols {
            let Some(roles) = all.get_mut(unit.symbol_name(symbol)) else { continue };
            let id = unit.inst(&unit.nodes[symbol.node]).id();
            // Of GLSL's overloads, only one can be an entry point.
            let takes_nothing = || module.function(id).is_some_and(|it| module.parameters(it).next().is_none());
            let wins = roles.export.is_none_or(|(.., known)| {
                symbol.linkage == Linkage::Export && (known != Linkage::Export || takes_nothing())
            });
            roles.count += 1;
            if wins && symbol.linkage.defines() && !imports.contains_key(&(index, id)) {
                roles.export = Some((index, symbol.node, symbol.linkage));
            }
        }
    }
    all
}

fn objection(
    &Rewrite { unit, module, .. }: &Rewrite,
    export: Inst,
    stage: ExecutionModel,
    has_kernels: bool,
) -> Option<String> {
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
        _ if has_kernels => Some("the objects are OpenCL kernels, so the stage must be Kernel".into()),
        _ if returns_nothing && ty.parameters().is_empty() => None,
        _ => Some(format!("a shader's entry point is fn() -> void, but it is {signature}")),
    }
}

/// What the object's functions use of each other, other than from a placeholder's body.
fn called_in(Rewrite { module, editor, .. }: &Rewrite) -> HashSet<Id> {
    let mut called = HashSet::new();
    for &function in module.functions() {
        let code = module.insts_in(function.range()).filter(|inst| !editor.is_removed(inst.offset));
        let used = code.flat_map(|inst| module.uses(inst)).map(|(_, id)| id);
        called.extend(used.filter(|&id| id != function.id && module.op_of(id) == Op::Function));
    }
    called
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
