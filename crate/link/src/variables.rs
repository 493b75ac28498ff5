//! Unites the variables that several objects declare for one built-in, location, descriptor or push constant block.

use crate::compare::{Difference, Names, Pair, compare, decoration_difference};
use crate::entry_points::Entry;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::report::Report;
use crate::symbols::SymbolTable;
use crate::unit::{Kind, Linkage};
use crate::{codes, refine};
use hashbrown::{HashMap, HashSet};
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Diagnostic, Id, Module};
use std::fmt;

/// Something outside the module that a variable stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    BuiltIn {
        class: u32,
        built_in: u32,
    },
    Location {
        class: u32,
        location: u32,
        component: u32,
        index: u32,
        is_patch: bool,
    },
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// A storage class of which an entry point has at most one variable.
    Only {
        class: u32,
    },
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let class_name = |class| EnumId::STORAGE_CLASS.name_of(class);
        match *self {
            Self::BuiltIn { built_in, .. } => write!(f, "the built-in {}", EnumId::BUILT_IN.name_of(built_in)),
            Self::Location { class, location, .. } => write!(f, "{} location {location}", class_name(class)),
            Self::Descriptor { set, binding } => write!(f, "set {set}, binding {binding}"),
            Self::Only { class } => write!(f, "its {} block", class_name(class)),
        }
    }
}

fn slots_of(module: &Module, variable: Id, class: u32) -> Vec<Slot> {
    use StorageClass as S;
    let value = |kind| module.decoration(variable, kind).map(|decoration| decoration.value());
    match S::from_u32(class) {
        Some(
            S::PushConstant
            | S::IncomingRayPayloadKHR
            | S::HitAttributeKHR
            | S::IncomingCallableDataKHR
            | S::TaskPayloadWorkgroupEXT,
        ) => {
            vec![Slot::Only { class }]
        }
        Some(S::Input | S::Output) => {
            let is_patch = value(Decoration::Patch).is_some();
            let (component, index) = (value(Decoration::Component).unwrap_or(0), value(Decoration::Index).unwrap_or(0));
            let own = module.decorations(variable);
            let slots =
                own.chain(module.decorations(block_of(module, variable))).filter_map(|decoration| match decoration {
                    _ if decoration.is(Decoration::BuiltIn) => {
                        Some(Slot::BuiltIn { class, built_in: decoration.value() })
                    }
                    _ if decoration.is(Decoration::Location) => {
                        Some(Slot::Location { class, location: decoration.value(), component, index, is_patch })
                    }
                    _ => None,
                });
            slots.collect()
        }
        _ => match (value(Decoration::Binding), value(Decoration::BuiltIn)) {
            (Some(binding), _) => {
                vec![Slot::Descriptor { set: value(Decoration::DescriptorSet).unwrap_or(0), binding }]
            }
            (None, built_in) => built_in.map(|built_in| Slot::BuiltIn { class, built_in }).into_iter().collect(),
        },
    }
}

/// The type of a variable below a per-vertex array.
fn block_of(module: &Module, variable: Id) -> Id {
    let pointee = module.type_of(variable).map_or(0, |pointer| pointer.word(3));
    module
        .def(pointee)
        .filter(|ty| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray))
        .map_or(pointee, |array| array.word(2))
}

struct Sharing<'a> {
    graph: &'a Graph,
    classes: &'a mut Classes,
    table: &'a SymbolTable<'a>,
    slots: HashMap<NodeId, Vec<Slot>>,
    /// Pairs that were found to disagree.
    apart: HashSet<(NodeId, NodeId)>,
    merged: usize,
    merged_types: bool,
}

/// Returns how many variables were folded into another.
pub fn share(
    graph: &Graph,
    classes: &mut Classes,
    table: &SymbolTable,
    (entries, is_kernel): (&[Entry], bool),
    report: &mut Report,
) -> usize {
    let mut sharing =
        Sharing { graph, classes, table, slots: HashMap::new(), apart: HashSet::new(), merged: 0, merged_types: false };
    sharing.merge_namesakes();
    for entry in entries {
        sharing.merge_within(entry, is_kernel, report);
    }
    let Sharing { merged, merged_types, .. } = sharing;
    if merged_types {
        refine::merge_equivalent(graph, classes);
    }
    merged
}

impl Sharing<'_> {
    /// Finds every variable's slots, and merges those that agree in everything, names too.
    fn merge_namesakes(&mut self) {
        let mut firsts = HashMap::new();
        for variable in self.graph.nodes().filter(|node| node.kind == Kind::Variable) {
            let (module, id) = (variable.input.module(), variable.result());
            let slots = slots_of(module, id, variable.inst().word(3));
            let Some(&slot) = slots.first().filter(|_| self.classes.is_representative(variable.id)) else { continue };
            self.slots.insert(variable.id, slots);
            let symbol = || module.linkage(id).map(|(name, _)| String::from_utf8_lossy(name));
            let Some(name) = module.name(id).or_else(symbol).or_else(|| module.name(block_of(module, id))) else {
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
            let needs_no_listing = matches!(slot, Slot::Descriptor { .. } | Slot::Only { .. });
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
        /// More kinds of alias than this in one slot stay apart, which is valid.
        const RIVALS_TRIED: usize = 16;
        if holders.iter().take(RIVALS_TRIED).any(|&holder| self.classes.of(holder) == self.classes.of(newcomer)) {
            return Ok(());
        }
        let mut conflict = None;
        for &holder in holders.iter().take(RIVALS_TRIED) {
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
        let is_input = a.inst().word(3) == StorageClass::Input as u32;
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
        "the {} reaches two different variables for {slot}: {} in {our_file} and {} in {their_file}",
        entry.title(),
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
