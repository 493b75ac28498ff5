//! Names both sides of an `OpCopyLogical` alike where a merge renamed one. Mesa 22 refuses the copy otherwise.

use crate::graph::{Input, NodeId, NodeRef};
use crate::linked::Plan;
use crate::load::Kind;
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::Op;
use spvld_spv::view::Unary;

/// Adds to `donors` the structs that take their names from another.
pub fn add_donors<'a>(plan: &'a Plan, donors: &mut HashMap<NodeId, NodeRef<'a>>) {
    let Plan { graph, classes, .. } = plan;
    let copying = || graph.inputs().filter(|input| input.module().contains(Op::CopyLogical));
    let is_renamed = |node: NodeRef| node.kind == Kind::Type && node.key() != graph.node(classes.of(node.id)).key();
    if copying().next().is_none() || !graph.nodes().any(is_renamed) {
        return;
    }
    let mut alike = classes.clone();
    let pairs: Vec<_> = copying().flat_map(|input| copied_structs(plan, input)).collect();
    pairs.iter().for_each(|&(a, b)| alike.unite(a, b));
    let mut structs: Vec<_> = pairs.iter().flat_map(|&(a, b)| [classes.of(a), classes.of(b)]).collect();
    structs.sort_unstable();
    structs.dedup();
    let names_of = |ty: NodeId| Some(graph.node(ty)).filter(|ty| ty.has_names).or(donors.get(&ty).copied());
    let mut firsts = HashMap::new();
    for (group, named) in structs.iter().filter_map(|&ty| Some((alike.of(ty), names_of(ty)?))) {
        firsts.entry(group).or_insert(named);
    }
    donors.extend(structs.into_iter().filter_map(|ty| Some((ty, *firsts.get(&alike.of(ty))?))));
}

/// The structs of one object that live code copies into each other, and that have the same name there.
fn copied_structs(plan: &Plan, input: Input) -> Vec<(NodeId, NodeId)> {
    let module = input.module();
    let functions = input.nodes().filter(|node| node.kind == Kind::Function && plan.live.is_live(node.id));
    let copies = functions.flat_map(|it| module.insts_in(it.words.range())).filter(|inst| inst.op() == Op::CopyLogical);
    let types =
        copies.map(|copy| [copy.type_id(), module.type_id_of(Unary(copy).value())].map(|ty| input.node_of(ty).id));
    let (mut stack, mut seen, mut structs) =
        (types.map(|[a, b]| (a, b)).collect::<Vec<_>>(), HashSet::new(), Vec::new());
    while let Some(pair) = stack.pop() {
        let (a, b) = (input.node_by_id(pair.0), input.node_by_id(pair.1));
        if a.id == b.id || a.kind != Kind::Type || a.inst().words.len() != b.inst().words.len() || !seen.insert(pair) {
            continue;
        }
        let is_struct = [a, b].iter().all(|ty| ty.inst().op() == Op::TypeStruct);
        structs.extend((is_struct && module.name(a.result()) == module.name(b.result())).then_some(pair));
        stack.extend(a.operands().zip(b.operands()));
    }
    structs
}
