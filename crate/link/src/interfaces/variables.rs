//! Unites the variables that several objects declare for one built-in, location, descriptor or push constant block.

use crate::codes;
use crate::graph::{Classes, Graph, Input, NodeId, NodeRef};
use crate::interfaces::entry_points::Entry;
use crate::linker::Link;
use crate::load::{Linkage, Slot};
use crate::merge::compare::{Difference, Names, Pair, compare, decoration_difference};
use crate::merge::refine;
use crate::report::Report;
use crate::resolve::SymbolTable;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::locations::block_of;
use spvld_spv::Diagnostic;
use spvld_spv::limits::MAX_ALIASES;
use spvld_spv::spirv::{Decoration, StorageClass};
use std::collections::BTreeMap;

struct Sharing<'a> {
    graph: &'a Graph,
    classes: &'a mut Classes,
    table: &'a SymbolTable<'a>,
    slots: BTreeMap<NodeId, Vec<Slot>>,
    /// Pairs that were found to disagree.
    apart: HashSet<(NodeId, NodeId)>,
    merged: usize,
    merged_types: bool,
}

/// Returns how many variables were folded into another.
pub fn share(link: Link, classes: &mut Classes, entries: &[Entry], report: &mut Report) -> usize {
    let (graph, table) = (link.graph, link.symbols);
    let mut sharing = Sharing {
        graph,
        classes,
        table,
        slots: BTreeMap::new(),
        apart: HashSet::new(),
        merged: 0,
        merged_types: false,
    };
    sharing.find_contested();
    if sharing.slots.is_empty() {
        return 0;
    }
    sharing.merge_namesakes();
    for entry in entries {
        sharing.merge_within(entry, link.header.is_kernel(), report);
    }
    let Sharing { merged, merged_types, .. } = sharing;
    if merged_types {
        refine::merge_equivalent(graph, classes);
    }
    merged
}

impl<'a> Sharing<'a> {
    /// Notes the slots that several variables claim. No other can lead to a merge or a conflict.
    fn find_contested(&mut self) {
        let of_input =
            |input: Input<'a>| input.unit.slots.iter().map(move |&(local, slot)| (input.node_id(local), slot));
        let claims: Vec<_> =
            self.graph.inputs().flat_map(of_input).filter(|claim| self.classes.is_representative(claim.0)).collect();
        let mut counts = HashMap::with_capacity(claims.len());
        claims.iter().for_each(|claim| *counts.entry(claim.1).or_insert(0) += 1);
        for (variable, slot) in claims.into_iter().filter(|claim| counts[&claim.1] > 1) {
            self.slots.entry(variable).or_default().push(slot);
        }
    }

    /// Merges the variables that agree in everything, names too.
    fn merge_namesakes(&mut self) {
        let mut firsts = HashMap::new();
        let variables: Vec<_> =
            self.slots.iter().map(|(&variable, slots)| (self.graph.node(variable), slots[0])).collect();
        for (variable, slot) in variables {
            let (module, id) = (variable.input.module(), variable.result());
            let symbol = || module.linkage(id).map(|(name, _)| String::from_utf8_lossy(name));
            let Some(name) =
                module.name(id).or_else(symbol).or_else(|| module.name(block_of(module, variable.variable())))
            else {
                continue;
            };
            let operands: Vec<_> = variable.refs().map(|operand| self.classes.of(operand)).collect();
            let first = *firsts.entry((slot, name, operands, variable.key())).or_insert(variable);
            let is_symbol =
                |node: NodeRef| self.table.linkage_of(node.id).is_some_and(|linkage| linkage != Linkage::BuiltIn);
            if first.input.index != variable.input.index && !is_symbol(variable) {
                self.merge(first.id, variable.id);
            }
        }
    }

    /// The one that stays is the first, unless only the other carries a symbol.
    fn merge(&mut self, a: NodeId, b: NodeId) {
        let mut pair = [self.classes.of(a), self.classes.of(b)];
        pair.sort_by_key(|&node| (self.table.linkage_of(node).is_none(), node));
        self.classes.fold(pair[1], pair[0]);
        self.merged += 1;
    }

    fn merge_within(&mut self, entry: &Entry, is_kernel: bool, report: &mut Report) {
        let declared: HashSet<_> = entry.variables[..entry.listed].iter().collect();
        // What the entry point's own object had together is as its compiler meant it.
        let is_own = |variable: NodeId, slot| {
            let needs_no_listing = matches!(slot, Slot::Descriptor { .. } | Slot::Only(_));
            self.graph.node(variable).input.index == entry.input.index
                && (needs_no_listing || declared.contains(&variable))
        };
        let mut claims: HashMap<Slot, Vec<NodeId>> = HashMap::new();
        let mut contested = Vec::new();
        for &variable in &entry.variables {
            for &slot in self.slots.get(&variable).into_iter().flatten() {
                let rivals = claims.entry(slot).or_default();
                if rivals.len() == 1 {
                    contested.push(slot);
                }
                rivals.push(variable);
            }
        }
        let claimants =
            |slot: Slot| claims[&slot].iter().partition::<Vec<NodeId>, _>(|&&variable| is_own(variable, slot));
        let contests: Vec<_> = contested.into_iter().map(|slot| (slot, claimants(slot))).collect();
        for (slot, (mut holders, newcomers)) in contests {
            for newcomer in newcomers {
                let Err(conflict) = self.join(&holders, newcomer) else { continue };
                holders.push(newcomer);
                if let Some((rival, difference)) = conflict.filter(|(rival, _)| self.apart.insert((*rival, newcomer))) {
                    let pair = (self.graph.node(newcomer), self.graph.node(rival));
                    report.push(conflict_diagnostic(entry, slot, pair, &difference, is_kernel));
                }
            }
        }
    }

    /// Merges `newcomer` with the first of `holders` that it agrees with; else says how it differs from the first.
    fn join(&mut self, holders: &[NodeId], newcomer: NodeId) -> Result<(), Option<(NodeId, Box<Difference>)>> {
        if holders.iter().take(MAX_ALIASES).any(|&holder| self.classes.of(holder) == self.classes.of(newcomer)) {
            return Ok(());
        }
        let mut conflict = None;
        for &holder in holders.iter().take(MAX_ALIASES) {
            match self.agreement((self.graph.node(newcomer), self.graph.node(holder))) {
                Ok(types) => {
                    self.merged_types |= !types.is_empty();
                    types.into_iter().for_each(|(a, b)| self.classes.unite(a, b));
                    self.merge(holder, newcomer);
                    return Ok(());
                }
                Err(difference) => conflict = conflict.or(Some((holder, difference))),
            }
        }
        Err(conflict)
    }

    /// If two variables agree in shape, initializer and decorations: the types that must merge with them.
    fn agreement(&self, pair @ (a, b): Pair) -> Result<Vec<(NodeId, NodeId)>, Box<Difference>> {
        let mut merges = Vec::new();
        for operands in a.operands().zip(b.operands()) {
            merges.extend(compare(
                self.graph,
                self.classes,
                (self.graph.node(operands.0), self.graph.node(operands.1)),
                Names::Ignore,
            )?);
        }
        if a.operands().len() != b.operands().len() {
            let spell = |node: NodeRef| if node.operands().len() > 1 { "an initializer" } else { "no initializer" };
            return Err(Difference::new(None, pair, spell(a).into(), spell(b).into()));
        }
        // OpenCL front ends differ in whether they call a built-in Constant, which every input is.
        let is_input = a.variable().storage() == StorageClass::Input;
        decoration_difference(pair, |kind| !(is_input && kind == Decoration::Constant)).map_or(Ok(merges), Err)
    }
}

fn conflict_diagnostic(
    entry: &Entry,
    slot: Slot,
    (a, b): Pair,
    difference: &Difference,
    is_kernel: bool,
) -> Diagnostic {
    let (our_file, their_file) = (a.input.name(), b.input.name());
    let message = format!(
        "{} reaches two different variables for {slot}: {} in {our_file} and {} in {their_file}",
        entry.declared.title(),
        a.label(),
        b.label()
    );
    let diagnostic = match slot {
        Slot::Descriptor { .. } => Diagnostic::warning(codes::DESCRIPTOR_ALIAS, message),
        _ if is_kernel => Diagnostic::warning(codes::SLOT_CONFLICT, message),
        _ => Diagnostic::error(codes::SLOT_CONFLICT, message),
    };
    let note = difference.describe(&format!("in {our_file}"), &format!("in {their_file}"));
    diagnostic.at(a.place(), a.signature().type_name()).at(b.place(), b.signature().type_name()).note(note)
}
