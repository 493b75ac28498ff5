//! A second opinion: `spirv-cross --reflect`, which describes a module's first entry point.

use crate::*;
use serde_json::Value;
use spvld_reflect::interface::{Descriptor, Varying};
use spvld_tests::{corpus, oracle, run};

/// Each of its lists of resources, with the descriptor types that belong there.
const LISTS: [(&str, &[&str]); 8] = [
    ("ubos", &["uniform_buffer"]),
    ("ssbos", &["storage_buffer"]),
    ("textures", &["combined_image_sampler", "uniform_texel_buffer"]),
    ("separate_images", &["sampled_image", "uniform_texel_buffer"]),
    ("separate_samplers", &["sampler"]),
    ("images", &["storage_image", "storage_texel_buffer"]),
    ("subpass_inputs", &["input_attachment"]),
    ("acceleration_structures", &["acceleration_structure_khr"]),
];

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().map_or(&[], Vec::as_slice)
}

fn number(json: &Value, key: &str) -> Option<u32> {
    json[key].as_u64().map(|number| number as u32)
}

fn has_literal_lengths(json: &Value) -> bool {
    list(json, "array_size_is_literal").iter().all(|is| is == true)
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_agrees() {
    let mut compared = 0;
    for input in corpus() {
        // It cannot read a few modules with the newest extensions.
        let Ok(text) = run(oracle::tool("spirv-cross").args(["-", "--reflect"]), &input.bytes).result() else {
            continue;
        };
        let theirs: Value = serde_json::from_slice(&text).unwrap();
        let ours = interface(&object(&input.name, &input.bytes));
        println!("{}", input.name);
        compare_entry_points(&ours, &theirs);
        compare_descriptors(&ours, &theirs);
        compare_blocks(&ours, &theirs);
        compare_constants(&ours, &theirs);
        compared += 1;
    }
    assert!(compared >= corpus().len() * 95 / 100, "only {compared} were compared");
}

fn compare_entry_points(ours: &Interface, theirs: &Value) {
    assert_eq!(ours.entry_points.len(), list(theirs, "entryPoints").len());
    for their in list(theirs, "entryPoints") {
        let our = ours.entry_points.iter().find(|our| their["name"] == *our.name).unwrap();
        for (axis, size) in list(their, "workgroup_size").iter().enumerate() {
            if their["workgroup_size_is_spec_constant_id"][axis] == false && size != 0 {
                assert_eq!(*size, our.workgroup_size.unwrap()[axis]);
            }
        }
    }
    let first = &ours.entry_points[0];
    compare_varyings(&first.inputs, list(theirs, "inputs"));
    compare_varyings(&first.outputs, list(theirs, "outputs"));
}

fn compare_varyings(ours: &[Varying], theirs: &[Value]) {
    let mut variables: Vec<_> = ours.iter().filter(|our| our.builtin.is_none()).map(|our| our.id).collect();
    variables.sort();
    variables.dedup();
    assert_eq!(variables.len(), theirs.len());
    for their in theirs.iter().filter(|their| their.get("location").is_some()) {
        let ty = their["type"].as_str().unwrap();
        let is_same_type =
            |our: &Varying| ty.starts_with('_') || our.ty.split('[').next() == Some(ty) || our.ty.contains("16");
        assert!(
            ours.iter().any(|our| our.location == number(their, "location") && is_same_type(our)),
            "{their} in {ours:?}"
        );
    }
}

fn compare_descriptors(ours: &Interface, theirs: &Value) {
    let all: Vec<&Descriptor> =
        ours.entry_points.iter().flat_map(|entry| &entry.descriptors).chain(&ours.unused_descriptors).collect();
    let is_same = |our: &Descriptor, their: &Value, kinds: &[&str]| {
        let count: u64 = list(their, "array").iter().map(|length| length.as_u64().unwrap()).product();
        let is_same_count = !has_literal_lengths(their) || u64::from(our.count) == count;
        (our.set, our.binding) == (number(their, "set"), number(their, "binding"))
            && kinds.contains(&our.kind)
            && is_same_count
    };
    for (key, kinds) in LISTS {
        for their in list(theirs, key) {
            assert!(all.iter().any(|our| is_same(our, their, kinds)), "{their} in {all:?}");
        }
    }
    for our in &ours.entry_points[0].descriptors {
        assert!(
            LISTS.iter().any(|(key, kinds)| list(theirs, key).iter().any(|their| is_same(our, their, kinds))),
            "{our:?}"
        );
    }
}

fn compare_blocks(ours: &Interface, theirs: &Value) {
    for block in &ours.blocks {
        let members = list(&theirs["types"][format!("_{}", block.id)], "members");
        for (our, their) in block.members.iter().filter_map(|our| Some((our, members.get(our.index as usize)?))) {
            assert_eq!(Some(our.offset), number(their, "offset"));
            assert_eq!(our.array_stride, number(their, "array_stride"));
            assert_eq!(our.matrix_stride, number(their, "matrix_stride"));
            assert_eq!(our.row_major, their["row_major"] == true);
        }
    }
    for their in ["ubos", "ssbos"].into_iter().flat_map(|key| list(theirs, key)) {
        let Some(block) = their["type"].as_str().unwrap()[1..].parse().ok().and_then(|id| ours.block(id)) else {
            continue;
        };
        // It counts the padding after a last array element or matrix column, too.
        let last = block.members.last().unwrap();
        let slack = last.array_stride.or(last.matrix_stride).unwrap_or(if last.block.is_some() { 16 } else { 1 });
        assert!(
            (block.size..block.size + slack).contains(&number(their, "block_size").unwrap()),
            "{their} and {block:?}"
        );
    }
}

fn compare_constants(ours: &Interface, theirs: &Value) {
    let mut their_ids: Vec<_> = list(theirs, "specialization_constants")
        .iter()
        .map(|their| (number(their, "id"), number(their, "variable_id")))
        .collect();
    their_ids.sort();
    assert_eq!(
        ours.specialization_constants.iter().map(|our| (Some(our.spec_id), Some(our.id))).collect::<Vec<_>>(),
        their_ids
    );
}
