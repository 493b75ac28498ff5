//! Unites the variables that several objects declare for one slot, such as a built-in, a descriptor or a GLSL global.

use crate::codes;
use crate::graph::{Classes, Graph, Input, NodeId, NodeRef};
use crate::interfaces::entry_points::Entry;
use crate::interfaces::supply;
use crate::linker::Link;
use crate::load::{Dialect, Linkage, Slot};
use crate::merge::compare::{Compared, Difference, Differing, Names, Pair, compare, decoration_difference};
use crate::merge::members::MemberOrder;
use crate::merge::refine;
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::locations::block_of;
use spvld_spv::limits::MAX_ALIASES;
use spvld_spv::spirv::{Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::{Api, Diagnostic, Severity, Storage};
use std::collections::BTreeMap;

struct Sharing<'c, 'a> {
    graph: &'a Graph,
    classes: &'c mut Classes,
    link: Link<'a>,
    order: MemberOrder<'a>,
    differing: Differing,
    /// The symbols that `--keep` names.
    kept: HashSet<NodeId>,
    slots: BTreeMap<NodeId, Vec<Slot>>,
    /// Pairs that were found to disagree.
    apart: HashSet<(NodeId, NodeId)>,
    merged: usize,
    merged_types: bool,
}

/// Returns how many variables were folded into another.
pub fn share(link: Link, classes: &mut Classes, entries: &[Entry], report: &mut Report) -> usize {
    let graph = link.graph;
    let mut sharing = Sharing {
        graph,
        classes,
        link,
        order: MemberOrder::new(graph, link.options.strip_debug),
        differing: Differing::default(),
        kept: link.options.keep.iter().flat_map(|name| link.symbols.definitions(name)).map(|it| it.node).collect(),
        slots: BTreeMap::new(),
        apart: HashSet::new(),
        merged: 0,
        merged_types: false,
    };
    sharing.find_contested();
    if sharing.slots.is_empty() {
        return 0;
    }
    let has = |stage: ExecutionModel| entries.iter().any(|entry| entry.declared.model() == stage);
    sharing.merge_namesakes(has(ExecutionModel::Vertex) && has(ExecutionModel::Fragment));
    for entry in entries {
        sharing.merge_within(entry, report);
    }
    let Sharing { merged, merged_types, .. } = sharing;
    if merged_types {
        refine::merge_equivalent(graph, classes);
    }
    merged
}

impl<'a> Sharing<'_, 'a> {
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
    ///
    /// An input that one stage must have Flat and another must not is left for an entry point to ask for.
    fn merge_namesakes(&mut self, is_flat_disputed: bool) {
        let (mut firsts, mut block_names) = (HashMap::new(), HashMap::new());
        let variables: Vec<_> =
            self.slots.iter().map(|(&variable, slots)| (self.graph.node(variable), slots[0])).collect();
        for (variable, slot) in variables.into_iter().filter(|it| !(is_flat_disputed && supply::needs_flat(it.0))) {
            let (module, id) = (variable.input.module(), variable.result());
            let symbol = || module.linkage(id).map(|(name, _)| String::from_utf8_lossy(name));
            let block = block_of(module, variable.variable());
            let of_block = || {
                block_names
                    .entry((variable.input.index, block))
                    .or_insert_with(|| module.short_name(block, None))
                    .clone()
            };
            let name = module.name(id).or_else(symbol).or_else(of_block);
            if name.is_none() {
                continue;
            }
            let operands: Vec<_> = variable.refs().map(|operand| self.classes.of(operand)).collect();
            let first = *firsts.entry((slot, name, operands, variable.key())).or_insert(variable);
            let is_symbol = self.link.symbols.linkage_of(variable.id).is_some_and(|it| it != Linkage::BuiltIn);
            if first.input.index != variable.input.index && !is_symbol {
                self.merge(first.id, variable.id);
            }
        }
    }

    /// Whether the result must still have the symbol of `variable`.
    fn keeps_symbol(&self, variable: NodeId) -> bool {
        match self.link.symbols.linkage_of(variable) {
            None | Some(Linkage::BuiltIn) => false,
            Some(linkage) => {
                linkage == Linkage::Import || self.link.options.create_library || self.kept.contains(&variable)
            }
        }
    }

    /// The one that stays is the first, unless the other has more need of its symbol.
    fn merge(&mut self, a: NodeId, b: NodeId) {
        let mut pair = [self.classes.of(a), self.classes.of(b)];
        pair.sort_by_key(|&node| (!self.keeps_symbol(node), self.link.symbols.linkage_of(node).is_none(), node));
        self.classes.fold(pair[1], pair[0]);
        self.merged += 1;
    }

    fn merge_within(&mut self, entry: &Entry, report: &mut Report) {
        let declared: HashSet<_> = entry.variables[..entry.listed].iter().collect();
        let met: HashSet<_> = entry.met.iter().collect();
        // What the entry point's own object had together is as its compiler meant it.
        let is_own = |variable: NodeId, slot: Slot| {
            let was_reached = !slot.is_always_listed() && !met.contains(&variable);
            self.graph.node(variable).input.index == entry.input.index
                && (was_reached || declared.contains(&variable) || matches!(slot, Slot::Descriptor { .. }))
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
                let Err(conflict) = self.join(entry, &holders, newcomer, report) else { continue };
                holders.push(newcomer);
                if let Some((rival, difference)) = conflict.filter(|(rival, _)| self.apart.insert((*rival, newcomer))) {
                    let pair = (self.graph.node(newcomer), self.graph.node(rival));
                    let severity = severity(self.link, slot, pair);
                    report
                        .extend(severity.map(|severity| conflict_diagnostic(entry, slot, pair, &difference, severity)));
                }
            }
        }
    }

    /// Merges `newcomer` with the first of `holders` that it agrees with; else says how it differs from the first.
    fn join(
        &mut self,
        entry: &Entry,
        holders: &[NodeId],
        newcomer: NodeId,
        report: &mut Report,
    ) -> Result<(), Option<(NodeId, Box<Difference>)>> {
        let pairs =
            holders.iter().take(MAX_ALIASES).map(|&holder| (self.graph.node(newcomer), self.graph.node(holder)));
        if pairs.clone().any(|(a, b)| self.classes.of(a.id) == self.classes.of(b.id)) {
            return Ok(());
        }
        if let Some(error) = pairs.clone().find_map(|pair| self.order.check(self.classes, pair)) {
            report.push(error);
            return Err(None);
        }
        let mut conflict = None;
        for &holder in holders.iter().take(MAX_ALIASES) {
            match self.agreement(entry, (self.graph.node(newcomer), self.graph.node(holder))) {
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
    fn agreement(&mut self, entry: &Entry, pair @ (a, b): Pair) -> Compared {
        let survivors @ [ours, theirs] = [a, b].map(|node| self.graph.node(self.classes.of(node.id)));
        if survivors.iter().all(|node| self.keeps_symbol(node.id)) {
            let spell = |node: NodeRef| {
                node.input
                    .module()
                    .linkage(node.result())
                    .map_or(String::new(), |(name, _)| format!("the symbol `{}`", String::from_utf8_lossy(name)))
            };
            return Err(Difference::new(None, pair, spell(ours), spell(theirs)));
        }
        let mut merges = Vec::new();
        for operands in a.operands().zip(b.operands()) {
            merges.extend(compare(
                self.graph,
                self.classes,
                (self.graph.node(operands.0), self.graph.node(operands.1)),
                Names::Ignore,
                &mut self.differing,
            )?);
        }
        if a.operands().len() != b.operands().len() {
            let spell = |node: NodeRef| if node.operands().len() > 1 { "an initializer" } else { "no initializer" };
            return Err(Difference::new(None, pair, spell(a).into(), spell(b).into()));
        }
        // OpenCL front ends differ in whether they call a built-in Constant, which every input is.
        let is_input = a.variable().storage() == StorageClass::Input;
        // An incoming payload's Location only numbers it within its own object.
        let is_single = a.slots().any(|slot| matches!(slot, Slot::Only { .. }));
        let counts = |kind| {
            !(is_input && kind == Decoration::Constant
                || is_single && kind == Decoration::Location
                || supply::follows_from_stage(entry, a, kind))
        };
        decoration_difference(pair, counts).map_or(Ok(merges), Err)
    }
}

/// How bad it is that two variables in one slot differ. `None` if they only seem to be in one.
fn severity(link: Link, slot: Slot, (a, b): Pair) -> Option<Severity> {
    let is_opengl = link.options.target_env.is_some_and(|env| env.api == Api::OpenGl);
    let is_of_library = |node: NodeRef| node.input.unit.dialect == Dialect::GlslLibrary;
    match slot {
        Slot::Descriptor { .. } if is_opengl && binding_kind(a) != binding_kind(b) => None,
        Slot::Descriptor { .. } => Some(Severity::Warning),
        Slot::Global(_) => (is_of_library(a) || is_of_library(b)).then_some(Severity::Error),
        _ if link.header.is_kernel() => Some(Severity::Warning),
        _ => Some(Severity::Error),
    }
}

/// OpenGL has binding points of their own for uniform blocks, storage blocks, textures, images and counters.
fn binding_kind(variable: NodeRef) -> (Storage, Op) {
    let (module, storage) = (variable.input.module(), variable.variable().storage());
    let held = block_of(module, variable.variable());
    let is_buffer = module.has_decoration(held, Decoration::BufferBlock);
    (if is_buffer { StorageClass::StorageBuffer.into() } else { storage }, module.op_of(held))
}

fn conflict_diagnostic(
    entry: &Entry,
    slot: Slot,
    (a, b): Pair,
    difference: &Difference,
    severity: Severity,
) -> Diagnostic {
    let (our_file, their_file) = (a.input.name(), b.input.name());
    let message = format!(
        "{} reaches two different variables for {slot}: {} in {our_file} and {} in {their_file}",
        entry.declared.title(),
        a.label(),
        b.label()
    );
    let code = if matches!(slot, Slot::Descriptor { .. }) { codes::DESCRIPTOR_ALIAS } else { codes::SLOT_CONFLICT };
    let diagnostic = Diagnostic { severity, ..Diagnostic::error(code, message) };
    let note = difference.describe(&format!("in {our_file}"), &format!("in {their_file}"));
    diagnostic.at(a.place(), a.signature().type_name()).at(b.place(), b.signature().type_name()).note(note)
}
