//! The incremental linker, and the link itself from first phase to last.

use crate::emit::{Head, emit};
use crate::exports::{kept_exports, linkage_that_stays};
use crate::graph::{Classes, Graph};
use crate::header::Features;
use crate::linked::Plan;
use crate::live::Roots;
use crate::report::Report;
use crate::steps::{Clock, Steps};
use crate::symbols::SymbolTable;
use crate::unit::Unit;
use crate::{LinkError, Linked, Loaded, Options, Symbol, codes};
use crate::{
    debug_info, entry_points, header, intern, live, order, overlaps, parallel, prepare, reach, signatures, stage_rules,
    undefined, variables,
};
use spvld_spv::wording::counted;
use spvld_spv::{Diagnostic, Object, Place, Section, limits};
use std::sync::Arc;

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
        let mut units: Vec<_> = units.collect();
        prepare::cut_placeholders(&mut units, options, &mut Report::default());
        crate::symbol_list::list(&Graph::new(units))
    }

    pub fn link(&self, options: &Options) -> Result<Linked, LinkError> {
        let (mut report, mut steps) = (Report::default(), Steps::new(self.clock));

        let mut units = self.units(&mut report)?;
        let version = header::choose_version(&units, options, &mut report);
        let rewritten = prepare::prepare(&mut units, version, options, &mut report);
        let graph = Graph::new(units);
        let models = header::unite_models(&graph, options, &mut report);
        if models.is_kernel() {
            header::report_shader_among_kernels(&graph, &mut report);
        }
        debug_info::report_faulty(&graph, &mut report);
        steps.done(
            "Prepare",
            format!("{} at SPIR-V {version}, {rewritten} rewritten first", counted(self.inputs.len(), "object")),
        );

        let mut classes = Classes::new(&graph);
        let table = SymbolTable::new(&graph);
        table.redirect_uses(&graph, &mut classes);
        signatures::report_duplicates(&graph, &table, &mut report);
        let redirected = counted(table.redirects().count(), "declaration");
        steps.done("Resolve", format!("{}, {redirected} redirected", counted(table.symbols.len(), "symbol")));

        // What an entry point reaches depends on symbols but not on types, so the two are worked out side by side.
        let (resolved, mut walked) = (classes.clone(), Report::default());
        let (bridges, (mut entries, mut features)) = parallel::both(
            graph.is_large(),
            || {
                let merged = intern::intern(&graph, &mut classes);
                intern::check_spec_ids(&graph, &classes, &mut report);
                steps.done("Intern", format!("{} of a type, a constant or a string merged", counted(merged, "repeat")));
                let bridges =
                    signatures::match_signatures(&graph, &mut classes, &table, (models, options), &mut report);
                steps.done("Match", format!("{redirected} matched with definitions, {} by casts", bridges.len()));
                bridges
            },
            || {
                let mut entries = entry_points::collect(&graph, &resolved, &mut walked);
                reach::add_reached(&graph, &resolved, &mut entries, (version, models), &mut walked);
                stage_rules::report_misfits(&graph, &resolved, &entries, options, &mut walked);
                (entries, Features::unite(&graph, version, models))
            },
        );
        report.extend(walked.into_diagnostics());
        let shared = variables::share(&graph, &mut classes, &table, (&entries, models.is_kernel()), &mut report);
        let added = entry_points::settle_interfaces(&graph, &classes, &mut entries, version, &mut report);
        if !report.has(codes::SLOT_CONFLICT) {
            overlaps::report_overlaps(&graph, &entries, &mut report);
        }
        let summary = format!(
            "{}, {} shared, {added} added to interfaces",
            counted(entries.len(), "entry point"),
            counted(shared, "variable")
        );
        steps.done("Interfaces", summary);

        let is_runnable = !entries.is_empty()
            || graph.inputs().any(|input| input.unit.directives(Section::Functions).next().is_some());
        let exports = kept_exports(&table, options, is_runnable, &mut report);
        let roots = Roots { symbols: &exports, everything: options.no_gc || !is_runnable && !options.create_library };
        let live = live::mark(&graph, &classes, &table, &bridges, roots);
        if !options.allow_partial_linkage {
            undefined::report_undefined(&graph, &table, &live, &mut report);
        }
        entry_points::report_calls(&graph, &classes, (&entries, &table), &live, &mut report);
        report.stop_on_errors()?;
        steps.done("Mark", live.summary(&classes));

        let order = order::order(&graph, &classes, &live, &bridges, &mut report);
        let numbering = order::number(&graph, &classes, &order);
        order::check_size(&graph, &order, &numbering, &mut report);
        report.stop_on_errors()?;
        steps.done(
            "Order",
            format!("sorted into the logical layout, {} numbered", counted(numbering.bound as usize - 1, "ID")),
        );

        let symbols = linkage_that_stays(&table, &exports, &entries, &live, models);
        features.settle_linkage(!symbols.is_empty() || !is_runnable);
        let plan = Plan { graph: graph.clone(), classes, live, numbering };
        let (frame, origins) = emit(&plan, &order, &Head { version, models, features, entries: &entries, symbols });
        steps.done(
            "Write",
            format!("{}; function bodies are renumbered as they are read", counted(frame.len() * 4, "byte")),
        );

        if options.verify_ids {
            verify_ids(frame.to_words(&plan), &mut report);
            report.stop_on_errors()?;
        }
        Ok(Linked {
            frame,
            words: Default::default(),
            origins,
            listed: entries.iter().map(|entry| entry.listed).collect(),
            plan,
            warnings: report.into_diagnostics(),
            steps: steps.finish(),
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

fn verify_ids(words: Vec<u32>, report: &mut Report) {
    let result = Object::new("the result", spvld_spv::Module::from_words(words));
    for fault in result.module.faults().iter().chain(&result.module.undefined_ids()) {
        let error = fault.diagnostic(&result, 0);
        report.push(Diagnostic::error(error.code, format!("in the result, {}", error.message)).at(Place::whole(0), ""));
    }
}
