//! What simply follows from an entry point's stage for the inputs and outputs that the link brought to it.

use super::entry_points::{Entry, LinkedModes};
use super::{Interfaces, feedback};
use crate::codes;
use crate::graph::{Classes, NodeId, NodeRef};
use crate::linker::Link;
use crate::load::Slot;
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::IoDecorations;
use spvld_analysis::demands::{self, INTERPOLATIONS, Need};
use spvld_spv::spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, StorageClass};
use spvld_spv::{Diagnostic, Enumerant};
use std::collections::BTreeMap;

/// The decorations that the link gives to variables, or takes from them.
#[derive(Debug, Default)]
pub struct Supplied {
    /// Each with its argument, if it takes one.
    added: BTreeMap<(NodeId, Decoration), Option<u32>>,
    removed: HashSet<(NodeId, Enumerant<Decoration>)>,
}

impl Supplied {
    pub fn add(&mut self, variable: NodeRef, kind: Decoration, argument: Option<u32>) {
        if !variable.input.module().has_decoration(variable.result(), kind) {
            self.added.entry((variable.id, kind)).or_insert(argument);
        }
    }

    pub fn added_to(&self, node: NodeId) -> impl Iterator<Item = (Decoration, Option<u32>)> {
        let from = self.added.range((node, Decoration::RelaxedPrecision)..);
        from.take_while(move |(key, _)| key.0 == node).map(|(key, &argument)| (key.1, argument))
    }

    pub fn is_removed(&self, node: NodeId, kind: Enumerant<Decoration>) -> bool {
        !self.removed.is_empty() && self.removed.contains(&(node, kind))
    }
}

/// Whether two objects may differ in a decoration of one variable, since the stage of `entry` decides it.
pub fn follows_from_stage(entry: &Entry, variable: NodeRef, kind: Decoration) -> bool {
    let storage = variable.variable().storage();
    let is_built_in_input =
        || storage == StorageClass::Input && variable.slots().any(|it| matches!(it, Slot::BuiltIn(..)));
    match kind {
        Decoration::Volatile => is_built_in_input(),
        Decoration::XfbStride => true,
        Decoration::Flat if is_built_in_input() || needs_flat(variable) => true,
        _ => INTERPOLATIONS.contains(&kind) && !demands::of_decoration(kind, storage).contains(entry.declared.model()),
    }
}

pub fn needs_flat(variable: NodeRef) -> bool {
    demands::needs_flat(variable.input.module(), variable.variable())
}

/// `interfaces` still have their variables as the objects declare them.
pub fn supply(
    link: Link,
    classes: &Classes,
    interfaces: &mut Interfaces,
    modes: &LinkedModes,
    report: &mut Report,
) -> Supplied {
    let (graph, mut supplied) = (link.graph, Supplied::default());
    let is_io = |node: &NodeRef| node.variable().storage().is_input_or_output();
    let mut touched = HashSet::new();
    for entry in &interfaces.entries {
        touched.extend(entry.met.iter().map(|&variable| classes.of(variable)));
        for merged in entry.variables.iter().filter(|&&it| !classes.is_representative(it)).map(|&it| graph.node(it)) {
            let survivor = graph.node(classes.of(merged.id));
            touched.insert(survivor.id);
            for kind in [Decoration::Volatile, Decoration::XfbStride] {
                let found = merged.input.module().decoration(merged.result(), kind);
                found.into_iter().for_each(|found| supplied.add(survivor, kind, found.arguments().first().copied()));
            }
        }
    }
    let mut interpolation = Interpolation::default();
    for entry in &interfaces.entries {
        let variables = entry.variables.iter().map(|&it| classes.of(it)).filter(|it| touched.contains(it));
        variables
            .map(|it| graph.node(it))
            .filter(is_io)
            .for_each(|it| interpolation.settle(entry, it, &mut supplied, report));
    }
    drop(interpolation);
    let mut given = HashSet::new();
    let mut strides = feedback::Strides::default();
    for entry in interfaces.entries.iter_mut().filter(|entry| !entry.met.is_empty()) {
        let mut needed = Vec::new();
        for variable in entry.met.iter().map(|&it| graph.node(classes.of(it))).filter(is_io) {
            for need in needs_of(link, entry, variable) {
                match need {
                    Need::Mode(mode) | Need::ModeForEffect(mode) => needed.push(mode),
                    Need::Decoration(kind) => supplied.add(variable, kind, None),
                    Need::Capability(any_of) => {
                        interfaces.features.supply(&available(link, any_of), link.header.version)
                    }
                }
            }
        }
        if strides.settle(graph, classes, entry, &mut supplied, report) {
            needed.push(ExecutionMode::Xfb);
        }
        needed.retain(|&mode| !modes.has_any(entry.function, &[mode]) && given.insert((entry.function, mode)));
        entry.added_modes = needed;
    }
    supplied
}

/// Without what the version lacks, and no extension brings.
fn available(link: Link, any_of: [Capability; 2]) -> Vec<Capability> {
    let is_there = |&capability: &Capability| {
        let requires = Enumerant::from(capability).entry().map(|entry| entry.requires);
        requires.is_none_or(|it| !it.extensions.is_empty() || it.first_version <= Some(link.header.version))
    };
    any_of.into_iter().filter(is_there).collect()
}

fn needs_of(link: Link, entry: &Entry, variable: NodeRef) -> Vec<Need> {
    let (model, mut needs) = (entry.declared.model(), Vec::new());
    let own = IoDecorations::of(variable.input.module(), variable.result()).builtin;
    for slot in variable.slots() {
        let Slot::BuiltIn(_, built_in) = slot else { continue };
        let (Some(known), is_member) = (built_in.known(), own != Some(built_in)) else { continue };
        let need = demands::need_of_builtin(known, model, is_member);
        needs.extend(need.filter(|need| !is_member || !matches!(need, Need::Decoration(_))));
        // The Vulkan model has this on each load instead.
        if demands::is_volatile(known, model) && link.header.memory != MemoryModel::Vulkan {
            needs.push(Need::Decoration(Decoration::Volatile));
        }
    }
    needs
}

/// Which entry points have had their say on how a variable is interpolated.
#[derive(Default)]
struct Interpolation<'e, 'a> {
    needed_by: HashMap<NodeId, &'e Entry<'a>>,
    barred_by: HashMap<NodeId, &'e Entry<'a>>,
}

impl<'e, 'a> Interpolation<'e, 'a> {
    fn settle(&mut self, entry: &'e Entry<'a>, variable: NodeRef, supplied: &mut Supplied, report: &mut Report) {
        let (model, storage) = (entry.declared.model(), variable.variable().storage());
        let own = || IoDecorations::of(variable.input.module(), variable.result());
        let is_first = if !demands::of_decoration(Decoration::Flat, storage).contains(model) {
            supplied.removed.extend(INTERPOLATIONS.map(|kind| (variable.id, kind.into())));
            self.barred_by.try_insert(variable.id, entry).is_ok()
        } else if model == ExecutionModel::Fragment
            && (needs_flat(variable) || INTERPOLATIONS.iter().any(|&it| own().has(it)))
        {
            if needs_flat(variable) {
                supplied.add(variable, Decoration::Flat, None);
            }
            self.needed_by.try_insert(variable.id, entry).is_ok()
        } else {
            false
        };
        if let (true, Some(fragment), Some(vertex)) =
            (is_first, self.needed_by.get(&variable.id), self.barred_by.get(&variable.id))
        {
            let message = format!(
                "{} needs an interpolation decoration on {} of {}, which {} may not have",
                fragment.declared.title(),
                variable.label(),
                variable.input.name(),
                vertex.declared.title()
            );
            let error = Diagnostic::error(codes::WRONG_STAGE, message).at(variable.place(), "both reach this");
            report.push(error.note("link the two into separate modules, or pass the value as an argument"));
        }
    }
}
