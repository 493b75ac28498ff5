//! Khronos's test modules, alone and in pairs.

use crate::fingerprint::fingerprint;
use crate::scatter::scatter;
use crate::{link, object, saved};
use spvld_link::Object;
use spvld_tests::{Input, corpus, oracle};

/// The strictest of two environments that takes the module.
fn environment(input: &Input) -> &'static str {
    if oracle::validate(&input.bytes, "vulkan1.3").is_ok() { "vulkan1.3" } else { "spv1.6" }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn each_module_stays_valid_and_the_same_when_linked_alone() {
    let mut failures = Vec::new();
    for input in corpus() {
        let checked = link([object(input)], &[]).map_err(|error| error.to_string()).and_then(|linked| {
            oracle::validate(linked.bytes(), environment(input))?;
            let is_same = fingerprint(&saved(&linked).module) == fingerprint(&object(input).module);
            let is_settled = link([saved(&linked)], &[]).is_ok_and(|again| again.words() == linked.words());
            if is_same && is_settled { Ok(()) } else { Err(format!("same: {is_same}, settled: {is_settled}")) }
        });
        failures.extend(checked.err().map(|why| format!("{}: {why}", input.name)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn each_module_stays_valid_when_shuffled_stripped_or_kept_whole() {
    let (mut rng, mut failures) = (crate::seeded_rng(), Vec::new());
    for input in corpus() {
        let (env, shuffled) = (environment(input), Object::new("shuffled", scatter(&object(input).module, &mut rng)));
        for (object, flags) in [(shuffled, &[][..]), (object(input), &["strip-debug"]), (object(input), &["no-gc"])] {
            let verdict = link([object], flags)
                .map_err(|error| error.to_string())
                .and_then(|linked| oracle::validate(linked.bytes(), env));
            failures.extend(verdict.err().map(|why| format!("{} {flags:?}: {why}", input.name)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each module meets one of the newest version and a few others. `SPVLD_PAIRS` sets how many.
#[test]
#[ignore = "needs ../shared/corpus"]
fn any_two_give_a_valid_module_or_an_error() {
    let partners: usize = std::env::var("SPVLD_PAIRS").map_or(2, |count| count.parse().unwrap());
    let corpus = corpus();
    let environments: Vec<_> = corpus.iter().map(environment).collect();
    let is_plain_and_new = |&index: &usize| corpus[index].bytes[5] == 6 && environments[index] == "vulkan1.3";
    let newest = (0..corpus.len()).find(is_plain_and_new);
    let (mut failures, mut linked_pairs) = (Vec::new(), 0);
    for (first, input) in corpus.iter().enumerate() {
        for second in (1..=partners).map(|step| (first + step * 37) % corpus.len()).chain(newest) {
            let other = Object { name: "other".into(), ..object(&corpus[second]) };
            let renames: Vec<_> = other
                .module
                .entry_points()
                .map(|entry| format!("rename-entry=other:{0}=other_{0}", entry.name()))
                .collect();
            let Ok(linked) = link([object(input), other], &renames.iter().map(String::as_str).collect::<Vec<_>>())
            else {
                continue;
            };
            linked_pairs += 1;
            let verdict = oracle::validate(linked.bytes(), environments[first].min(environments[second]));
            failures.extend(verdict.err().map(|why| format!("{} + {}: {why}", input.name, corpus[second].name)));
        }
    }
    assert!(failures.is_empty(), "{} failures\n{}", failures.len(), failures.join("\n"));
    assert!(linked_pairs >= corpus.len() * partners * 3 / 4, "only {linked_pairs} pairs linked");
}
