//! The page's second module: the verdict on a link that the first module made. It can be stopped at any time.

mod shrink;

use serde::Serialize;
use spvld_inspect::{EntryName, EntryView, Excerpt, Handover, Problem};
use spvld_lesson::Goal;
use spvld_naga::{Judgement, Language, RunPlan, Translation};
use spvld_spv::{Diagnostic, Object, input};
use spvld_verdict::{BlockLayout, Input, Rules, Verdict, unsaid};
use std::collections::{HashMap, HashSet};
use std::{sync::Arc, time::Duration};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// The problems that each list spells out.
const MAX_PROBLEMS: usize = 50;

#[derive(Serialize, Tsify)]
pub struct Checks {
    /// The objects that were invalid before the link, unreadable ones included.
    invalid_inputs: Vec<usize>,
    /// What is wrong with them, but for what the link has reported itself.
    in_inputs: Excerpt<Problem>,
    is_linked: bool,
    is_result_invalid: bool,
    /// What is wrong with the result, and was not with an input.
    in_result: Excerpt<Problem>,
    in_interfaces: Excerpt<Problem>,
    entry_points: Vec<EntryName>,
}

/// naga's verdict, with its place in the inputs.
#[derive(Serialize, Tsify)]
pub struct Placed {
    judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Problem>,
}

/// After any exception it must not be used again.
#[wasm_bindgen]
#[derive(Default)]
pub struct Checker {
    files: HashMap<u32, Vec<Input>>,
    next_handle: u32,
    objects: Vec<Arc<Object>>,
    link: Handover,
    verdict: Option<Verdict>,
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        // A bare trap would say only "unreachable".
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(panic.payload_as_str().unwrap_or("a panic"))));
        Self::default()
    }

    /// How long naga may take for one module. The page stops this worker when one call takes longer.
    pub fn naga_seconds() -> u32 {
        spvld_spv::limits::NAGA_SECONDS as u32
    }

    /// Reads an input, to check it by itself and to quote from it. Gives the handle that `check` takes.
    pub fn load(&mut self, name: &str, bytes: &[u8]) -> u32 {
        self.next_handle += 1;
        self.files.insert(self.next_handle, input::read(name, bytes).into_iter().map(Input::new).collect());
        self.next_handle
    }

    /// Checks a link, as `Session.handover` gave it, and the files that took part. Every other file is forgotten.
    pub fn check(&mut self, handles: &[u32], handover: &[u8], has_scalar_layout: bool) -> Result<Ts<Checks>> {
        self.link = Handover::unpack(handover).ok_or_else(|| JsError::new("that is no link"))?;
        let layout = if has_scalar_layout { BlockLayout::Scalar } else { BlockLayout::Standard };
        let rules = Rules::of_result(&self.link.options, layout);
        let version = self.link.result.as_ref().map(|result| result.object.module.version());
        let of_inputs = self.check_inputs(handles, rules.for_inputs(version));
        self.verdict = self.link.result.as_ref().map(|result| Verdict::on_result(result, rules));

        let mut known = self.link.said.iter().cloned().collect();
        let mut news = |found: Vec<Diagnostic>| {
            let found = unsaid(&mut known, found);
            Excerpt { rows: found.iter().take(MAX_PROBLEMS).map(|it| self.problem(it)).collect(), total: found.len() }
        };
        let verdict = self.verdict.as_ref();
        let is_invalid = |&index: &usize| of_inputs[index].iter().any(Diagnostic::is_error);
        let checks = Checks {
            invalid_inputs: (0..of_inputs.len()).filter(is_invalid).collect(),
            in_inputs: news(of_inputs.concat()),
            is_linked: verdict.is_some(),
            is_result_invalid: verdict.is_some_and(|verdict| !verdict.is_valid()),
            in_result: news(verdict.map(Verdict::faults).unwrap_or_default()),
            in_interfaces: news(verdict.map(Verdict::findings).unwrap_or_default()),
            entry_points: self.link.result.iter().flat_map(|result| EntryName::all(&result.object.module)).collect(),
        };
        Ok(checks.into_ts()?)
    }

    pub fn entry_view(&self, entry_point: usize, limit: usize) -> Result<Option<Ts<EntryView>>> {
        let (Some(result), Some(verdict)) = (&self.link.result, &self.verdict) else { return Ok(None) };
        let view = EntryView::new(result, verdict.interface(), &self.objects, entry_point, limit);
        Ok(view.map(|view| view.into_ts()).transpose()?)
    }

    /// The verdicts on `count` entry points from number `start` on, after the earlier ones took `spent_seconds`.
    pub fn judge(&self, start: usize, count: usize, spent_seconds: f64) -> Result<Vec<Ts<Placed>>> {
        let spent = Duration::try_from_secs_f64(spent_seconds)?;
        let place = |judgement: Judgement| {
            Ok(Placed { problem: judgement.diagnostic.as_ref().map(|it| self.problem(it)), judgement }.into_ts()?)
        };
        self.verdict.iter().flat_map(|verdict| verdict.naga_on(start..start + count, spent)).map(place).collect()
    }

    pub fn translate(&self, entry_point: usize, language: Ts<Language>) -> Result<Ts<Translation>> {
        let language = language.to_rust()?;
        let translation =
            self.verdict().and_then(|it| it.with_entry(entry_point, |judge, entry| judge.translate(entry, language)));
        Ok(translation.unwrap_or_else(|reason| Translation::Unavailable { reason }).into_ts()?)
    }

    pub fn run_plan(&self, entry_point: usize) -> Result<Ts<RunPlan>> {
        let plan = self.verdict().and_then(|it| it.with_entry(entry_point, |judge, entry| judge.run_plan(entry)));
        Ok(plan.unwrap_or_else(|reason| RunPlan::Unavailable { reason }).into_ts()?)
    }

    /// Whether the link meets each of a lesson's goals.
    #[wasm_bindgen(unchecked_return_type = "boolean[]")]
    pub fn assess(&self, goals: Vec<Ts<Goal>>) -> Result<Vec<JsValue>> {
        let goals = goals.iter().map(|goal| Ok(goal.to_rust()?)).collect::<Result<Vec<_>>>()?;
        let Handover { options, said, result: Some(result) } = &self.link else {
            return Ok(vec![JsValue::FALSE; goals.len()]);
        };
        let met = spvld_lesson::assess(&goals, result, options, !said.is_empty()).map_err(|why| JsError::new(&why))?;
        Ok(met.into_iter().map(JsValue::from).collect())
    }

    /// What is wrong with each object of the files.
    fn check_inputs(&mut self, handles: &[u32], rules: Rules) -> Vec<Vec<Diagnostic>> {
        let wanted: HashSet<_> = handles.iter().collect();
        self.files.retain(|handle, _| wanted.contains(handle));
        self.objects.clear();
        let mut found = Vec::new();
        for handle in handles {
            for input in self.files.get_mut(handle).into_iter().flatten() {
                found.push(input.faults(self.objects.len(), rules));
                self.objects.push(input.object.clone());
            }
        }
        found
    }

    fn verdict(&self) -> std::result::Result<&Verdict, String> {
        self.verdict.as_ref().ok_or_else(|| "the link failed".into())
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        Problem::new(diagnostic, &self.objects)
    }
}

// The generated declarations use this alias of Rust's by name.
#[wasm_bindgen(typescript_custom_section)]
const ID: &str = "export type Id = number;";
