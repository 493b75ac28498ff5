//! The page's second module: the structural checks, interfaces and naga. It links the inputs again, so that it shares nothing with
//! the first, and can be stopped at any time.

mod checks;
mod shrink;

use checks::{Checks, InputCache};
use serde::Serialize;
use spvld_check::BlockLayout;
use spvld_inspect::{Bench, EntryView, Problem};
use spvld_lesson::Goal;
use spvld_naga::{Judge, Judgement, Language, RunPlan, Translation};
use spvld_spv::{Diagnostic, EntryPoint};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// naga's verdict, with its place in the inputs.
#[derive(Serialize, Tsify)]
pub struct Placed {
    judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Problem>,
}

/// After any exception it must not be used again.
#[wasm_bindgen]
pub struct Checker {
    bench: Bench,
    inputs: InputCache,
    /// What the structural checks said of the linked module.
    found: Vec<Diagnostic>,
}

impl Default for Checker {
    fn default() -> Self {
        // A bare trap would say only "unreachable".
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(panic.payload_as_str().unwrap_or("a panic"))));
        Self { bench: Bench::new(|| 0.0), inputs: InputCache::default(), found: Vec::new() }
    }
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How long naga may take, which the page enforces.
    pub fn naga_seconds() -> u32 {
        spvld_spv::limits::NAGA_SECONDS as u32
    }

    /// Reads a file, and gives the handle that `check` takes.
    pub fn load(&mut self, name: &str, bytes: &[u8]) -> u32 {
        self.bench.load(name, bytes)
    }

    /// Links the files, and checks each of them and the result. Every other file is forgotten.
    pub fn check(&mut self, handles: &[u32], flags: Vec<String>, has_scalar_layout: bool) -> Result<Ts<Checks>> {
        self.bench.link(handles, handles.len(), &flags);
        let layout = if has_scalar_layout { BlockLayout::Scalar } else { BlockLayout::Standard };
        let (checks, found) = checks::run(self.bench.current(), layout, &mut self.inputs);
        self.found = found;
        Ok(checks.into_ts()?)
    }

    pub fn entry_view(&self, entry_point: usize, limit: usize) -> Result<Option<Ts<EntryView>>> {
        Ok(self.bench.current().entry_view(entry_point, limit).map(|view| view.into_ts()).transpose()?)
    }

    /// The verdicts on `count` entry points from number `start` on.
    pub fn judge(&self, start: usize, count: usize) -> Result<Vec<Ts<Placed>>> {
        let inspection = self.bench.current();
        let Some(output) = inspection.object(None) else { return Ok(Vec::new()) };
        let judge = Judge::new(output, &self.found);
        let place = |mut judgement: Judgement| {
            let problem = inspection.locate(None, judgement.diagnostic.take().into_iter().collect()).pop();
            Ok(Placed { judgement, problem }.into_ts()?)
        };
        output.module.entry_points().skip(start).take(count).map(|entry| place(judge.judge(entry))).collect()
    }

    pub fn translate(&self, entry_point: usize, language: Ts<Language>) -> Result<Ts<Translation>> {
        let language = language.to_rust()?;
        let translation = self.with_entry(entry_point, |judge, entry| judge.translate(entry, language));
        Ok(translation.unwrap_or_else(|reason| Translation::Unavailable { reason }).into_ts()?)
    }

    pub fn run_plan(&self, entry_point: usize) -> Result<Ts<RunPlan>> {
        let plan = self.with_entry(entry_point, |judge, entry| judge.run_plan(entry));
        Ok(plan.unwrap_or_else(|reason| RunPlan::Unavailable { reason }).into_ts()?)
    }

    /// Whether the link meets each of a lesson's goals.
    #[wasm_bindgen(unchecked_return_type = "boolean[]")]
    pub fn assess(&self, goals: Vec<Ts<Goal>>) -> Result<Vec<JsValue>> {
        let goals = goals.iter().map(|goal| Ok(goal.to_rust()?)).collect::<Result<Vec<_>>>()?;
        let met = spvld_lesson::assess(&goals, self.bench.current().linked()).map_err(|why| JsError::new(&why))?;
        Ok(met.into_iter().map(JsValue::from).collect())
    }

    /// Nothing invalid is translated or run.
    fn with_entry<T>(
        &self,
        index: usize,
        ask: impl for<'a> FnOnce(&Judge<'a>, EntryPoint<'a>) -> T,
    ) -> std::result::Result<T, String> {
        let output = self.bench.current().object(None).ok_or("the link failed")?;
        let entry = output.module.entry_points().nth(index).ok_or("there is no such entry point")?;
        match self.found.iter().find(|found| found.is_error()) {
            Some(error) => Err(format!("the module is invalid: {}", error.message)),
            None => Ok(ask(&Judge::new(output, &self.found), entry)),
        }
    }
}

/// For the page's first module, which leaves the C++ demangler out.
#[wasm_bindgen]
pub fn demangle(name: &str) -> Option<String> {
    spvld_link::cpp::demangle(name.as_bytes())
}

// The generated declarations use this alias of Rust's by name.
#[wasm_bindgen(typescript_custom_section)]
const ID: &str = "export type Id = number;";
