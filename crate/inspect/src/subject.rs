//! One module, with the indexes that questions about it need. Each is built on first use.

use crate::outline::Outline;
use crate::search::Hits;
use crate::wire::clipped;
use hashbrown::HashMap;
use spvld_spv::annotations::Decorated;
use spvld_spv::dis::{Line, Names};
use spvld_spv::limits::MAX_NAME_BYTES;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst, Module, Object, view};
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

const SUMMARY_BYTES: usize = 160;

pub(crate) struct Subject {
    pub object: Arc<Object>,
    names: OnceCell<Names>,
    outline: OnceCell<Outline>,
    has_cpp_symbols: OnceCell<bool>,
    type_names: RefCell<HashMap<Id, String>>,
    pub last_search: RefCell<Hits>,
}

impl Subject {
    pub fn new(object: Arc<Object>) -> Self {
        Self {
            object,
            names: OnceCell::new(),
            outline: OnceCell::new(),
            has_cpp_symbols: OnceCell::new(),
            type_names: RefCell::default(),
            last_search: RefCell::default(),
        }
    }

    pub fn module(&self) -> &Module {
        &self.object.module
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(&self.object))
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self.module()))
    }

    pub fn has_cpp_symbols(&self) -> bool {
        let mut symbols = self.module().module_level().filter_map(Decorated::written_by).filter_map(Decorated::linkage);
        *self.has_cpp_symbols.get_or_init(|| symbols.any(|(name, _)| name.starts_with(b"_Z")))
    }

    /// As the rows call it.
    pub fn label(&self, id: Id) -> String {
        self.names().label(id)
    }

    pub fn line(&self, inst: Inst) -> Line {
        Line::new(self.module(), self.names(), inst)
    }

    /// The instruction without its result, on one short line.
    pub fn summary(&self, inst: Inst) -> String {
        let Line { text, tokens } = self.line(inst);
        let start = tokens.iter().find(|token| token.words.start == 0).map_or(0, |opcode| opcode.bytes.start);
        clipped(&text[start..], SUMMARY_BYTES)
    }

    /// What a definition is, much as a shading language would say it.
    pub fn meaning(&self, inst: Inst) -> String {
        match inst.op() {
            Op::Function => self.type_name(view::Function(inst).signature()),
            Op::Variable => self.type_name(inst.type_id()),
            _ => self.summary(inst),
        }
    }

    /// Any number of rows may show one type, so it is spelled once and cut short.
    fn type_name(&self, id: Id) -> String {
        let spell = || clipped(&self.object.type_name(id), MAX_NAME_BYTES);
        self.type_names.borrow_mut().entry(id).or_insert_with(spell).clone()
    }

    /// The words of a definition with its names and decorations, and of a function with its body.
    pub fn footprint(&self, id: Id) -> usize {
        let module = self.module();
        let Some(inst) = module.def(id) else { return 0 };
        let function = module.function(id);
        let annotations = module.annotations_of(id).iter().map(|found| found.inst(module).words.len());
        function.map_or(inst.words.len(), |function| function.range().len()) + annotations.sum::<usize>()
    }

    /// The definitions that a link decides on one by one: those outside functions, and the functions.
    pub fn declarations(&self) -> impl Iterator<Item = (Id, Inst<'_>)> {
        let module = self.module();
        let functions = module.functions().iter().map(|function| module.inst_at(function.start.index()));
        module.module_level().chain(functions).filter_map(|inst| Some((inst.result()?, inst)))
    }
}
