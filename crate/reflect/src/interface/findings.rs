//! What is wrong within one interface, and between the stages of a module.

use super::model::*;
use crate::codes;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::locations::past_limit;
use spvld_spv::codes::shared::PARTLY_CHECKED;
use spvld_spv::{Code, Diagnostic, Id, Object, Place};

struct Findings<'a> {
    object: &'a Object,
    interface: &'a Interface,
    all: Vec<Finding>,
    counts: HashMap<&'static str, usize>,
}

/// A variable that a finding is about: its entry point's index, its ID and what to say of it.
type Subject = (usize, Id, String);

/// `stopped_at` is the first entry point that was left without a partner for lack of steps.
pub(super) fn find(object: &Object, interface: &Interface, stopped_at: Option<usize>) -> Vec<Finding> {
    let mut findings = Findings { object, interface, all: Vec::new(), counts: HashMap::new() };
    for (index, entry) in interface.entry_points.iter().enumerate() {
        findings.overlaps(index, "inputs", &entry.inputs);
        findings.overlaps(index, "outputs", &entry.outputs);
        findings.shared_slots(index);
    }
    findings.connections();
    if let Some(entry) = stopped_at {
        let message = "the stages have too many inputs and outputs between them, so not all are compared";
        findings.warn(PARTLY_CHECKED, message.into(), &[(entry, 0, "comparing stopped here".into())]);
    }
    findings.descriptors_across_stages();
    findings.push_constants_across_stages();
    findings.all
}

impl<'a> Findings<'a> {
    fn entry(&self, index: usize) -> &'a EntryPoint {
        &self.interface.entry_points[index]
    }

    fn report(&mut self, diagnostic: Diagnostic, subjects: &[Subject]) {
        let count = self.counts.entry(diagnostic.code.name).or_default();
        *count += 1;
        let Some(mut diagnostic) = diagnostic.if_listed(*count) else { return };
        for (entry, id, label) in subjects {
            let offset = self.object.module.def_offset(*id).unwrap_or(self.entry(*entry).offset);
            diagnostic = diagnostic.at(Place::word(0, offset), label);
        }
        let mut entry_points: Vec<_> = subjects.iter().map(|subject| subject.0).collect();
        entry_points.dedup();
        self.all.push(Finding {
            code: diagnostic.code.name,
            severity: if diagnostic.is_error() { "error" } else { "warning" },
            message: [std::slice::from_ref(&diagnostic.message), &diagnostic.notes].concat().join("; "),
            entry_points,
            variables: subjects.iter().map(|subject| subject.1).filter(|&id| id != 0).collect(),
            diagnostic,
        });
    }

    fn warn(&mut self, code: &'static Code, message: String, subjects: &[Subject]) {
        self.report(Diagnostic::warning(code, message), subjects);
    }

    fn overlaps(&mut self, entry: usize, noun: &str, varyings: &[Varying]) {
        let mut owners = HashMap::new();
        for varying in varyings {
            if let Some(warning) = past_limit(varying.location, varying.locations, varying.cells.len()) {
                self.report(warning, &[subject(entry, varying)]);
            }
            let mut clash = None;
            for at in varying.components() {
                let owner =
                    *owners.entry((varying.matching.is_patch, varying.index.unwrap_or(0), at)).or_insert(varying);
                clash = clash.or((!std::ptr::eq(owner, varying)).then_some((owner, at)));
            }
            let Some((owner, (location, component))) = clash else { continue };
            let (a, b, title) = (&owner.name, &varying.name, self.entry(entry).title());
            let message =
                format!("the {noun} `{a}` and `{b}` of {title} overlap at location {location}, component {component}");
            self.report(
                Diagnostic::error(codes::OVERLAPPING_LOCATIONS, message),
                &[subject(entry, varying), subject(entry, owner)],
            );
        }
    }

    fn shared_slots(&mut self, entry: usize) {
        for pair in self.entry(entry).descriptors.windows(2) {
            let (a, b) = (&pair[0], &pair[1]);
            let Some((set, binding)) = a.slot().filter(|&slot| Some(slot) == b.slot()) else { continue };
            let title = self.entry(entry).title();
            let message = format!("`{}` and `{}` of {title} share set {set}, binding {binding}", a.name, b.name);
            self.warn(
                codes::SHARED_DESCRIPTOR_SLOT,
                message,
                &[(entry, b.id, b.summary()), (entry, a.id, a.summary())],
            );
        }
    }

    fn connections(&mut self) {
        let connections = &self.interface.connections;
        let wires =
            || connections.iter().flat_map(|connection| connection.wires.iter().map(move |wire| (connection, wire)));
        // An output that one of several partners reads is not unread, and one that none reads is reported once.
        let mut settled: HashSet<_> =
            wires().filter(|(_, wire)| wire.input.is_some()).map(|(it, wire)| (it.from, wire.output)).collect();
        for (connection, wire) in
            wires().filter(|(_, it)| !matches!(it.state, WireState::Matched | WireState::Narrowed))
        {
            if wire.state != WireState::Unread || settled.insert((connection.from, wire.output)) {
                self.wire(connection, wire);
            }
        }
    }

    fn wire(&mut self, &Connection { from, to, untried, .. }: &Connection, wire: &Wire) {
        let (writer, reader) = (self.entry(from), self.entry(to));
        let (output, input) = (wire.output.map(|at| &writer.outputs[at]), wire.input.map(|at| &reader.inputs[at]));
        let (writer, reader) = (writer.title(), reader.title());
        let (code, message, subjects) = match (wire.state, output, input) {
            (WireState::Mismatched, Some(output), Some(input)) => {
                let (place, written, read) = (input.place(), output.declaration(), input.declaration());
                let elsewhere = if output.place() == place { String::new() } else { format!(" at {}", output.place()) };
                let message = format!("{place}: {writer} writes `{written}`{elsewhere}, but {reader} reads `{read}`");
                (codes::STAGE_MISMATCH, message, [subject(to, input), subject(from, output)])
            }
            (WireState::Unwritten, _, Some(input)) => {
                let message = format!(
                    "{}: {reader} reads `{}`, which {writer} does not write",
                    input.place(),
                    input.declaration()
                );
                let cause =
                    output.map_or((from, 0, "has no such output".into()), |it| (from, it.id, "never written".into()));
                (codes::UNWRITTEN_INPUT, message, [subject(to, input), cause])
            }
            (WireState::Unread, Some(output), _) => {
                let message = format!(
                    "{}: {writer} writes `{}`, which {reader} does not read",
                    output.place(),
                    output.declaration()
                );
                (codes::UNREAD_OUTPUT, message, [subject(from, output), (to, 0, "has no such input".into())])
            }
            _ => return,
        };
        let mut warning = Diagnostic::warning(code, message);
        if untried > 0 {
            warning =
                warning.note(format!("one of the {untried} partners that stand too far away to be tried may fit"));
        }
        self.report(warning, &subjects);
    }

    fn descriptors_across_stages(&mut self) {
        let mut firsts = HashMap::<_, Vec<(usize, &Descriptor)>>::new();
        let mut reported = HashSet::new();
        for (index, entry) in self.interface.entry_points.iter().enumerate() {
            for descriptor in &entry.descriptors {
                let Some(slot @ (set, binding)) = descriptor.slot() else { continue };
                // The first user of the slot in each stage stands for that stage.
                let users = firsts.entry(slot).or_default();
                let mut others = users.iter().filter(|(other, _)| self.entry(*other).model != entry.model);
                let clash = others.find(|(_, other)| !other.agrees_with(descriptor)).copied();
                if users.iter().all(|(other, _)| self.entry(*other).model.known() != entry.model.known()) {
                    users.push((index, descriptor));
                }
                let Some((other, first)) =
                    clash.filter(|(_, it)| reported.insert((it.id.min(descriptor.id), it.id.max(descriptor.id))))
                else {
                    continue;
                };
                let what = format!("set {set}, binding {binding}");
                self.resource_mismatch(
                    &what,
                    (other, first.id, first.summary()),
                    (index, descriptor.id, descriptor.summary()),
                );
            }
        }
    }

    /// Stages may each use a part of the push constants, so only members at one offset are compared.
    fn push_constants_across_stages(&mut self) {
        let mut firsts = HashMap::new();
        let mut compared = HashSet::new();
        for (index, entry) in self.interface.entry_points.iter().enumerate() {
            for variable in entry.push_constants.iter().filter(|it| compared.insert((entry.model.known(), it.block))) {
                for member in variable.block.and_then(|id| self.interface.block(id)).iter().flat_map(|it| &it.members) {
                    let (other, id, first) = *firsts.entry(member.offset).or_insert((index, variable.id, member));
                    if self.entry(other).model != entry.model && first.extent.shape != member.extent.shape {
                        let declared = |it: &BlockMember| format!("`{} {}`", it.ty, it.name);
                        let what = format!("offset {} of the push constants", member.offset);
                        self.resource_mismatch(
                            &what,
                            (other, id, declared(first)),
                            (index, variable.id, declared(member)),
                        );
                    }
                }
            }
        }
    }

    fn resource_mismatch(&mut self, what: &str, first: Subject, second: Subject) {
        let (a, b) = (self.entry(first.0).title(), self.entry(second.0).title());
        let message = match (&first.2, &second.2) {
            (one, other) if one == other => format!("{what} is {one} in {a} and in {b}, but with different members"),
            (one, other) => format!("{what} is {one} in {a}, but {other} in {b}"),
        };
        self.warn(codes::RESOURCE_MISMATCH, message, &[second, first]);
    }
}

fn subject(entry: usize, varying: &Varying) -> Subject {
    (entry, varying.id, format!("`{}` at {}", varying.declaration(), varying.place()))
}

impl Varying {
    /// Such as `location 2, component 1`.
    fn place(&self) -> String {
        match (self.location, self.component) {
            (Some(location), Some(component @ 1..)) => format!("location {location}, component {component}"),
            (Some(location), _) => format!("location {location}"),
            (None, _) => self.builtin.unwrap_or("no location").into(),
        }
    }

    fn declaration(&self) -> String {
        let rate = [("patch ", self.matching.is_patch), ("perprimitive ", self.matching.is_per_primitive)];
        let rate: String = rate.into_iter().filter_map(|(word, has)| has.then_some(word)).collect();
        format!("{rate}{} {}", self.ty, self.name)
    }
}

impl Descriptor {
    fn slot(&self) -> Option<(u32, u32)> {
        self.set.zip(self.binding)
    }

    fn summary(&self) -> String {
        format!("the {} `{}`", self.kind.replace('_', " "), self.ty)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        // A combined image sampler may be declared as either of its halves.
        let are_halves = self.is_combined && other.is_half || self.is_half && other.is_combined;
        are_halves || (self.kind, self.count, self.shape) == (other.kind, other.count, other.shape)
    }
}
