//! The structural checks on each input and on their link, told apart.

use serde::Serialize;
use spvld_check::BlockLayout;
use spvld_inspect::{EntryName, Excerpt, Inspection, Problem};
use spvld_spv::{At, Diagnostic, Object};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use tsify::Tsify;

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

/// What was found in each object of the last link, by its address, which the `Arc` keeps from being reused.
#[derive(Default)]
pub struct InputCache {
    options: spvld_check::Options,
    found: HashMap<*const Object, (Arc<Object>, Vec<Diagnostic>)>,
}

impl InputCache {
    /// With places among `objects`.
    fn check<'a>(
        &mut self,
        objects: impl Iterator<Item = &'a Arc<Object>>,
        options: spvld_check::Options,
    ) -> Vec<Vec<Diagnostic>> {
        let mut known = std::mem::replace(self, Self { options, found: HashMap::new() });
        let check = |(index, object): (usize, &Arc<Object>)| {
            let kept = known.found.remove(&Arc::as_ptr(object)).filter(|_| known.options == options);
            let mut found = kept.map_or_else(|| spvld_check::check(object, &options), |(_, found)| found);
            found.iter_mut().flat_map(Diagnostic::places_mut).for_each(|place| place.object = index);
            self.found.insert(Arc::as_ptr(object), (object.clone(), found.clone()));
            found
        };
        objects.enumerate().map(check).collect()
    }
}

/// Also gives all that was found in the linked module, with places in it.
pub fn run(inspection: &Inspection, block_layout: BlockLayout, cache: &mut InputCache) -> (Checks, Vec<Diagnostic>) {
    let output = inspection.object(None);
    let options =
        spvld_check::Options { target_env: inspection.options().target_env, block_layout, ..Default::default() };
    let open_version = output.map(|output| output.module.version());
    let inputs = (0..inspection.linked_count()).filter_map(|index| inspection.object(Some(index)));
    let of_inputs = cache.check(inputs, spvld_check::Options { is_link_input: true, open_version, ..options });
    let of_output = output.map_or_else(Vec::new, |output| spvld_check::check(output, &options));
    let findings = inspection.interface().into_iter().flat_map(|interface| interface.diagnostics());

    let mut said: HashSet<_> = inspection.diagnostics().iter().map(identity).collect();
    let mut news = |found: Vec<Diagnostic>| {
        let mut unsaid: Vec<_> = found.into_iter().filter(|found| !said.contains(&identity(found))).collect();
        said.extend(unsaid.iter().map(identity));
        unsaid.sort_by_key(|found| !found.is_error());
        Excerpt { rows: inspection.problems(unsaid.iter().take(MAX_PROBLEMS)), total: unsaid.len() }
    };
    let relocated = |mut found: Vec<Diagnostic>| {
        found.iter_mut().for_each(|found| inspection.linked().into_iter().for_each(|linked| linked.relocate(found)));
        found
    };
    let checks = Checks {
        invalid_inputs: (0..of_inputs.len())
            .filter(|&index| of_inputs[index].iter().any(Diagnostic::is_error))
            .collect(),
        in_inputs: news(of_inputs.concat()),
        is_linked: output.is_some(),
        is_result_invalid: of_output.iter().any(Diagnostic::is_error),
        in_result: news(relocated(of_output.clone())),
        in_interfaces: news(relocated(findings.collect())),
        entry_points: inspection.entry_names(),
    };
    (checks, of_output)
}

/// One fault has the same code and place in an input and in the result, though its message may name other IDs.
fn identity(diagnostic: &Diagnostic) -> (&'static str, Option<(usize, usize)>) {
    let place = diagnostic.labels.first().map(|label| match &label.place.at {
        At::Whole => (label.place.object, 0),
        At::Word(word) => (label.place.object, *word),
        At::Text(bytes) => (label.place.object, bytes.start),
    });
    (diagnostic.code.name, place)
}
