//! Lets a vertex and a fragment shader share code that reads an integer input, which only the second may have `Flat`.
//!
//! The variable becomes `Private`. Each entry point first calls a function that fills it from an input for its stage.

use super::Rewrite;
use hashbrown::HashMap;
use spvld_analysis::demands::INTERPOLATIONS;
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op, StorageClass};
use spvld_spv::view::{Annotate, Chain, EntryPoint, Variable};
use spvld_spv::{Editor, Id, Inst, Position, Section, string_words};

/// A variable that both stages reach.
pub struct Disputed {
    pub object: usize,
    pub variable: Id,
    pub readers: Vec<Reader>,
}

/// The function of an entry point.
pub struct Reader {
    pub object: usize,
    pub function: Id,
    pub is_fragment: bool,
}

pub fn shadow(objects: &mut [Rewrite], disputes: &[Disputed]) {
    for &Disputed { object, variable: id, ref readers } in disputes {
        let Some(variable) = objects[object].module.get::<Variable>(id) else { continue };
        let symbol = |is_fragment: bool| format!("spvld.input.{object}.{id}.{is_fragment}");
        let fillers = [false, true].map(|it| add_filler(&mut objects[object].editor, variable, &symbol(it)));
        for reader in readers {
            let editor = &mut objects[reader.object].editor;
            let filler = match reader.object == object {
                true => fillers[usize::from(reader.is_fragment)],
                false => import(editor, &symbol(reader.is_fragment)),
            };
            call_first(editor, reader.function, filler);
        }
    }
    for own in disputes.chunk_by(|a, b| a.object == b.object) {
        make_private(&mut objects[own[0].object].editor, own);
    }
}

/// Starts a `fn() -> void` with a symbol.
fn begin_function(editor: &mut Editor, cause: usize, symbol: &str, linkage: LinkageType) -> Id {
    let void = editor.declare(cause, Op::TypeVoid, None, &[]);
    let (signature, function) = (editor.declare(cause, Op::TypeFunction, None, &[void]), editor.fresh_id());
    let mut attributes = vec![function, Decoration::LinkageAttributes as u32];
    attributes.extend(string_words(symbol.as_bytes()).chain([linkage as u32]));
    editor.add(Position::EndOf(Section::Capabilities), cause, Op::Capability, &[Capability::Linkage as u32]);
    editor.add(Position::EndOf(Section::Annotations), cause, Op::Decorate, &attributes);
    editor.add(Position::EndOf(Section::Functions), cause, Op::Function, &[void, function, 0, signature]);
    function
}

fn import(editor: &mut Editor, symbol: &str) -> Id {
    let function = begin_function(editor, 0, symbol, LinkageType::Import);
    editor.add(Position::EndOf(Section::Functions), 0, Op::FunctionEnd, &[]);
    function
}

/// Adds a copy of the input, and a function that stores its value in `variable`.
fn add_filler(editor: &mut Editor, variable: Variable, symbol: &str) -> Id {
    let (module, cause, end) = (editor.module, variable.offset, Position::EndOf(Section::Functions));
    let [input, label, value] = [(); 3].map(|()| editor.fresh_id());
    editor.copy(Position::After(variable.0), variable.0)[Inst::ID] = input;
    for found in module.decorations(variable.id()).filter(|found| !found.kind.is_any(&INTERPOLATIONS)) {
        editor.copy(Position::EndOf(Section::Annotations), found.inst)[Annotate::TARGET] = input;
    }
    let function = begin_function(editor, cause, symbol, LinkageType::Export);
    editor.add(end, cause, Op::Label, &[label]);
    editor.add(end, cause, Op::Load, &[variable.pointee(module).unwrap_or(0), value, input]);
    editor.add(end, cause, Op::Store, &[variable.id(), value]);
    editor.add(end, cause, Op::Return, &[]);
    editor.add(end, cause, Op::FunctionEnd, &[]);
    function
}

fn call_first(editor: &mut Editor, function: Id, callee: Id) {
    let module = editor.module;
    let code = module.function(function).into_iter().flat_map(|span| module.insts_in(span.range()));
    let mut first_block = code.skip_while(|inst| inst.op() != Op::Label).take_while(|inst| !inst.ends_block());
    let Some(label) = first_block.next() else { return };
    let last_variable = first_block.filter(|inst| inst.is_variable()).last().unwrap_or(label);
    let operands = [module.type_id_of(function), editor.fresh_id(), callee];
    editor.add(Position::After(last_variable), label.offset, Op::FunctionCall, &operands);
}

/// `disputes` are those of one object.
fn make_private(editor: &mut Editor, disputes: &[Disputed]) {
    let module = editor.module;
    let mut pointers: HashMap<Id, Inst> =
        disputes.iter().filter_map(|it| Some((it.variable, module.def(it.variable)?))).collect();
    for entry in module.entry_points() {
        let listed = entry.interface().iter().copied().filter(|id| !pointers.contains_key(id));
        let head = entry.words[..entry.interface_at()].iter().copied().skip(EntryPoint::MODEL);
        editor.replace(entry.0, Op::EntryPoint, &head.chain(listed).collect::<Vec<_>>());
    }
    for inst in module.insts() {
        let base = inst.view().map_or(inst.id(), Chain::base);
        let Some(&variable) = pointers.get(&base).filter(|_| inst.is_variable() || inst.view::<Chain>().is_some())
        else {
            continue;
        };
        let operands = [editor.fresh_id(), StorageClass::Private as u32, module.pointee(inst.type_id()).unwrap_or(0)];
        editor.add(Position::Before(variable), variable.offset, Op::TypePointer, &operands);
        editor.patch(inst)[Inst::TYPE] = operands[0];
        pointers.insert(inst.id(), variable);
        if inst.is_variable() {
            editor.patch(inst)[Variable::STORAGE] = StorageClass::Private as u32;
            module.decorations(inst.id()).for_each(|found| editor.remove(found.inst));
        }
    }
}
