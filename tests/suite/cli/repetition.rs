//! What an input says once and uses often is not copied or compared in full for each use.

use crate::Folder;
use serde_json::Value;
use spvld_spv::limits::MAX_NAME_BYTES;
use spvld_tests::Output;

/// Runs a command on a shape of `growth.py`, with 1 GB of memory.
fn on_shape(command: &str, shape: &str, size: usize) -> Output {
    Folder::with_shape(shape, size).sh(&format!("ulimit -d 1048576; spvld {command} {shape}-*"))
}

fn longest_string(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(longest_string).max().unwrap_or(0),
        Value::Object(fields) => fields.values().map(longest_string).max().unwrap_or(0),
        _ => 0,
    }
}

#[test]
fn a_long_name_is_cut_for_each_entry_point() {
    let report = on_shape("inspect --json", "long_name_in_entry_points", 20_000).exits(0).json();
    assert_eq!(report["entry_points"][9_999]["outputs"][0]["name"], "n".repeat(MAX_NAME_BYTES) + "…");
    let text = on_shape("inspect", "long_name_in_entry_points", 20_000).exits(0).text();
    assert_eq!(text.matches("nn…").count(), 10_000);
}

#[test]
fn no_list_repeats_a_long_name() {
    for shape in ["long_block_name", "long_name_in_many_types", "long_name_in_symbols"] {
        let longest = longest_string(&on_shape("inspect --json", shape, 400).exits(0).json());
        assert!((MAX_NAME_BYTES..2 * MAX_NAME_BYTES).contains(&longest), "{shape}: {longest}");
    }
}

#[test]
fn an_entry_point_keeps_its_name_but_messages_do_not() {
    let report = on_shape("inspect --json", "long_entry_point_name", 400).exits(0).json();
    assert_eq!(report["entry_points"][0]["name"], "n".repeat(16_000));
    assert!((MAX_NAME_BYTES..1_024).contains(&longest_string(&report["findings"])));
    let check =
        |flags| on_shape(&format!("check --no-naga --target-env vulkan1.3 {flags}"), "long_entry_point_name", 400);
    assert!((MAX_NAME_BYTES..1_024).contains(&longest_string(&check("--json").exits(1).json())));
    assert!(check("").exits(1).stderr.lines().all(|line| line.len() < 1_100));
}

#[test]
fn stages_that_are_not_compared_are_named() {
    let stops =
        |size| on_shape("inspect", "one_stage_feeds_many", size).exits(0).text().contains("not all are compared");
    assert!(stops(6_000) && !stops(400));
}

#[test]
fn only_the_deepest_look_alikes_go_without_a_reason() {
    let have_reasons = |size| -> Vec<bool> {
        let report = on_shape("inspect --json", "deep_look_alikes", size).exits(0).json();
        report["kept_apart"].as_array().unwrap().iter().map(|row| row["reason"].is_string()).collect()
    };
    let (shallow, deep) = (have_reasons(400), have_reasons(8_000));
    assert!(shallow.len() > 200 && !shallow.contains(&false));
    assert!(deep[0] && deep.contains(&false));
}
