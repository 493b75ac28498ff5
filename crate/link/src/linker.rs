//! The incremental linker, and the link itself from first phase to last.

use crate::graph::Graph;
use crate::linked::Plan;
use crate::load::Unit;
use crate::prepare::header::Header;
use crate::report::Report;
use crate::resolve::SymbolTable;
use crate::steps::{Clock, Steps};
use crate::{
    LinkError, Linked, Loaded, Options, Symbol, codes, interfaces, mark, merge, order, parallel, prepare, resolve,
    write,
};
use spvld_spv::{Diagnostic, Object, limits};
use std::sync::Arc;

/// What every phase after Resolve may read. None changes it.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub graph: &'a Graph,
    pub symbols: &'a SymbolTable<'a>,
    pub header: Header,
    pub options: &'a Options,
}

/// Holds loaded objects, so that after a change only the changed one is read again.
///
/// A link's bytes depend only on the objects, their order and the options.
#[derive(Clone, Debug, Default)]
pub struct Linker {
    inputs: Vec<Loaded>,
    clock: Option<Clock>,
}

impl Linker {
    pub fn new() -> Self {
        Self::default()
    }

    /// Times each [`Step`](crate::Step) with a clock that counts milliseconds.
    pub fn with_clock(self, clock: fn() -> f64) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Appends an input, and returns its index.
    pub fn add(&mut self, object: impl Into<Loaded>) -> usize {
        self.inputs.push(object.into());
        self.inputs.len() - 1
    }

    /// Puts `object` in place of input `index`, which is returned.
    ///
    /// # Panics
    /// If there is no such input.
    pub fn replace(&mut self, index: usize, object: impl Into<Loaded>) -> Loaded {
        std::mem::replace(&mut self.inputs[index], object.into())
    }

    /// Takes out input `index`. Later inputs move up.
    ///
    /// # Panics
    /// If there is no such input.
    pub fn remove(&mut self, index: usize) -> Loaded {
        self.inputs.remove(index)
    }

    /// The inputs, as diagnostics count them.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Arc<Object>> + Clone {
        self.inputs.iter().map(Loaded::object)
    }

    /// Who defines and who imports each symbol. Works when the link does not, on the inputs that can be read.
    pub fn symbols(&self, options: &Options) -> Vec<Symbol> {
        let units = self.inputs.iter().take(limits::MAX_OBJECTS).map(|input| input.unit.clone().unwrap_or_default());
        resolve::list::list(&prepare::for_symbols(units.collect(), options))
    }

    pub fn link(&self, options: &Options) -> Result<Linked, LinkError> {
        let (mut steps, mut report) = (Steps::new(self.clock), Report::default());
        let units = self.units(&mut report)?;
        let (mut graph, header) = steps.record("Prepare", prepare::prepare(units, options, &mut report));
        let disputes = interfaces::disputes::find(&graph, header, options);
        if !disputes.is_empty() {
            graph = prepare::shadow(&graph, &disputes, &mut report);
        }
        let (symbols, mut classes) = steps.record("Resolve", resolve::resolve(&graph, &mut report));
        let link = Link { graph: &graph, symbols: &symbols, header, options };

        // What an entry point reaches depends on symbols but not on types, so the two are worked out side by side.
        let resolved = classes.clone();
        let (bridges, reached) = parallel::both(
            graph.is_large(),
            || {
                steps.record("Intern", merge::intern::intern(&graph, &mut classes, &mut report));
                steps.record("Match", merge::signatures::match_signatures(link, &mut classes, &mut report))
            },
            || interfaces::reach(link, &resolved),
        );
        let (interfaces, supplied) =
            steps.record("Interfaces", interfaces::settle(link, &mut classes, reached, &mut report));
        let marked = steps.record("Mark", mark::mark(link, &classes, &interfaces.entries, &bridges, &mut report)?);
        let (order, numbering) =
            steps.record("Order", order::order(&graph, &classes, &marked.live, &bridges, &mut report)?);

        let plan = Plan { graph: graph.clone(), classes, live: marked.live, numbering, supplied };
        let written =
            steps.record("Write", write::write(link, &plan, &order, interfaces, &marked.linkage, &mut report)?);
        Ok(Linked {
            written,
            words: Default::default(),
            plan,
            warnings: report.into_diagnostics(),
            steps: steps.finish(),
            differing: Default::default(),
        })
    }

    /// Stops if any input cannot be read, since its missing symbols would only be noise.
    fn units(&self, report: &mut Report) -> Result<Vec<Arc<Unit>>, LinkError> {
        let bytes: usize = self.objects().map(|object| object.module.bytes().len()).sum();
        if self.inputs.is_empty() {
            report.push(Diagnostic::error(codes::NO_INPUT, "there is nothing to link"));
        } else if self.inputs.len() > limits::MAX_OBJECTS || bytes > limits::MAX_INPUT_BYTES {
            let (objects, mebibytes) = (limits::MAX_OBJECTS, limits::MAX_INPUT_BYTES >> 20);
            report.push(Diagnostic::error(
                spvld_spv::codes::LIMIT,
                format!("a link takes at most {objects} objects and {mebibytes} MiB"),
            ));
        }
        for (index, input) in self.inputs.iter().enumerate() {
            if !report.is_full() {
                report.extend(input.diagnostics(index));
            }
        }
        report.stop_on_errors()?;
        Ok(self.inputs.iter().filter_map(|input| input.unit.clone().ok()).collect())
    }
}

impl<T: Into<Loaded>> FromIterator<T> for Linker {
    fn from_iter<I: IntoIterator<Item = T>>(objects: I) -> Self {
        Self { inputs: objects.into_iter().map(Into::into).collect(), clock: None }
    }
}
