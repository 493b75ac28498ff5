//! Merges equal types, constants, strings and anonymous debug info.

use super::refine;
use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::report::Report;
use crate::steps::Done;
use hashbrown::hash_table::Entry;
use hashbrown::{HashMap, HashSet, HashTable};
use spvld_analysis::Scalar;
use spvld_spv::Diagnostic;
use spvld_spv::wording::counted;
use std::hash::{BuildHasher, Hasher};

/// One pass in input order, which suffices where every operand precedes its use.
pub fn intern(graph: &Graph, classes: &mut Classes, report: &mut Report) -> Done<()> {
    let before = classes.count();
    let state = foldhash::fast::RandomState::default();
    let mut table: HashTable<(u64, NodeId)> = HashTable::with_capacity(1024.min(graph.node_count()));
    let mut refers_forward = false;
    for node in graph.nodes().filter(|node| node.merges) {
        let mut hasher = state.build_hasher();
        hasher.write_u32(node.hash);
        for operand in node.refs() {
            refers_forward |= operand >= node.id && graph.node(operand).merges;
            hasher.write_u32(classes.of(operand).index() as u32);
        }
        let hash = hasher.finish();
        let is_same =
            |&(other_hash, other): &(u64, NodeId)| other_hash == hash && are_same(classes, node, graph.node(other));
        match table.entry(hash, is_same, |entry| entry.0) {
            Entry::Occupied(first) => classes.fold(node.id, first.get().1),
            Entry::Vacant(vacant) => _ = vacant.insert((hash, node.id)),
        }
    }
    if refers_forward {
        refine::merge_equivalent(graph, classes);
    }
    check_spec_ids(graph, classes, report);
    let merged = counted(before - classes.count(), "repeat");
    Done { value: (), summary: format!("{merged} of a type, a constant or a string merged") }
}

#[inline]
fn are_same(classes: &Classes, a: NodeRef, b: NodeRef) -> bool {
    a.key() == b.key() && a.refs().zip(b.refs()).all(|(a, b)| classes.of(a) == classes.of(b))
}

/// Reports where objects use one `SpecId` for constants that did not merge.
fn check_spec_ids(graph: &Graph, classes: &Classes, report: &mut Report) {
    let mut first_use = HashMap::new();
    let mut warned = HashSet::new();
    for input in graph.inputs() {
        for &(local, spec_id) in &input.unit.spec_ids {
            let node = input.node(local);
            let first = *first_use.entry(spec_id).or_insert(node);
            let is_new = first.input.index != input.index && classes.is_representative(node.id);
            let sizes_differ = bytes_of(node) != bytes_of(first);
            if is_new && spell(node) != spell(first) && warned.insert((spec_id, input.index, sizes_differ)) {
                let (ours, theirs) = (spell(node), spell(first));
                let message =
                    format!("SpecId {spec_id} is {ours} in {}, but {theirs} in {}", input.name(), first.input.name());
                let diagnostic = match sizes_differ {
                    true => Diagnostic::error(codes::SPEC_ID_CONFLICT, message)
                        .note("no value has both sizes; give one of them another SpecId"),
                    false => Diagnostic::warning(codes::SPEC_ID_CONFLICT, message)
                        .note("the constants stay apart; one value sets both"),
                };
                report.push(diagnostic.at(node.place(), node.label()).at(first.place(), first.label()));
            }
        }
    }
}

/// Of the value that sets it. Vulkan takes four for a Boolean.
fn bytes_of(constant: NodeRef) -> u32 {
    let scalar = Scalar::of(constant.input.module(), constant.inst().type_id());
    scalar.filter(|it| it.is_integer() || it.is_float()).map_or(4, |it| it.width.div_ceil(8))
}

fn spell(constant: NodeRef) -> String {
    format!("{} = {}", constant.signature().type_name(), value_of(constant))
}

/// A scalar constant's value; the name of any other.
pub fn value_of(constant: NodeRef) -> String {
    let (module, inst) = (constant.input.module(), constant.inst());
    let scalar = Scalar::of(module, inst.type_id()).zip(module.constant_bits(inst.id()));
    scalar.map_or_else(|| constant.label(), |(ty, bits)| ty.show(bits))
}
