//! Checks that each use of a symbol fits the definition that it was given.

use super::refine;
use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::linker::Link;
use crate::load::{Kind, Linkage};
use crate::merge::compare::{Compared, Difference, Differing, Names, Pair, compare, decoration_difference};
use crate::merge::members::MemberOrder;
use crate::prepare::header::Header;
use crate::report::{Report, offer};
use crate::resolve::{Mention, SymbolTable};
use crate::steps::Done;
use spvld_spv::Diagnostic;
use spvld_spv::spirv::{Op, StorageClass};
use spvld_spv::view::PointerType;
use spvld_spv::wording::counted;

/// An import that becomes a small function, which casts its pointers and calls the definition.
#[derive(Clone, Copy, Debug)]
pub struct Bridge {
    pub import: NodeId,
    pub definition: NodeId,
}

impl Bridge {
    /// Finds the bridge of `import` in a list that is in input order.
    #[inline]
    pub fn of(bridges: &[Self], import: NodeId) -> Option<Self> {
        bridges.binary_search_by_key(&import, |bridge| bridge.import).ok().map(|index| bridges[index])
    }

    /// The import's and the definition's type for the result, then for each parameter.
    pub fn types(self, graph: &Graph, classes: &Classes) -> Vec<(NodeId, NodeId)> {
        let types = |function| graph.node(function).signature().operands().map(|ty| classes.of(ty));
        types(self.import).zip(types(self.definition)).collect()
    }

    /// A label, the call and each cast.
    pub fn extra_ids(self, graph: &Graph, classes: &Classes) -> u32 {
        2 + self.types(graph, classes).iter().filter(|(ours, theirs)| ours != theirs).count() as u32
    }
}

/// Also merges the types that differ only in their names, where a symbol needs them to be one.
pub fn match_signatures(link: Link, classes: &mut Classes, report: &mut Report) -> Done<Vec<Bridge>> {
    let (graph, mut bridges, mut forced) = (link.graph, Vec::new(), false);
    let mut differing = Differing::default();
    let mut order = MemberOrder::new(graph, link.options.strip_debug);
    for (mention, chosen) in link.symbols.redirects() {
        let pair = (graph.node(mention.node), graph.node(chosen.node));
        if let Some(error) = order.check(classes, pair) {
            report.push(error);
            continue;
        }
        let merges = match match_declarations(graph, classes, pair, &mut differing) {
            Ok(merges) => merges,
            Err(_) if report.is_full() => break,
            Err(difference) => {
                let is_call = mention.linkage == Linkage::Import && chosen.linkage.defines();
                let castable = bridgeable(graph, classes, pair, link.header, &mut differing).filter(|_| is_call);
                let Some(merges) = castable.clone().filter(|_| link.options.allow_pointer_mismatch) else {
                    let error = mismatch_error(link.symbols, [mention, chosen], pair, &difference);
                    report.push(if castable.is_some() {
                        offer(error, "allow-pointer-mismatch", "cast the pointer")
                    } else {
                        error
                    });
                    continue;
                };
                classes.detach(mention.node);
                bridges.push(Bridge { import: mention.node, definition: chosen.node });
                merges
            }
        };
        forced |= !merges.is_empty();
        merges.into_iter().for_each(|(a, b)| classes.unite(a, b));
    }
    if forced {
        refine::merge_equivalent(graph, classes);
    }
    let redirected = counted(link.symbols.redirects().count(), "declaration");
    Done { summary: format!("{redirected} matched with definitions, {} by casts", bridges.len()), value: bridges }
}

fn match_declarations(graph: &Graph, classes: &Classes, pair @ (a, b): Pair, known: &mut Differing) -> Compared {
    if a.kind != b.kind {
        let noun = |node: NodeRef| if node.kind == Kind::Function { "a function" } else { "a variable" };
        return Err(Difference::new(None, pair, noun(a).into(), noun(b).into()));
    }
    let types = (a.signature(), b.signature());
    let is_one_type = classes.of(types.0.id) == classes.of(types.1.id);
    let pairs = if is_one_type { vec![] } else { compare(graph, classes, types, Names::Ignore, known)? };
    match a.key() != b.key() {
        true => decoration_difference(pair, |_| true).map_or(Ok(pairs), Err),
        false => Ok(pairs),
    }
}

/// If two functions differ only in pointees that a cast can change: the types that must merge besides.
fn bridgeable(
    graph: &Graph,
    classes: &Classes,
    (a, b): Pair,
    header: Header,
    known: &mut Differing,
) -> Option<Vec<(NodeId, NodeId)>> {
    let (ours, theirs) = (a.signature().operands(), b.signature().operands());
    let is_function = |node: NodeRef| node.kind == Kind::Function && node.signature().inst().op() == Op::TypeFunction;
    if !is_function(a) || !is_function(b) || ours.len() != theirs.len() || a.key() != b.key() {
        return None;
    }
    let castable_class = |ty: NodeRef| {
        let storage = ty.inst().view::<PointerType>()?.storage();
        (header.has_physical_pointers() || storage == StorageClass::PhysicalStorageBuffer).then_some(storage)
    };
    let mut pairs = Vec::new();
    for types in ours.zip(theirs).map(|(a, b)| (graph.node(a), graph.node(b))) {
        match compare(graph, classes, types, Names::Ignore, known) {
            Ok(more) => pairs.extend(more),
            Err(_) if castable_class(types.0)? == castable_class(types.1)? => {}
            Err(_) => return None,
        }
    }
    Some(pairs)
}

fn role(mention: Mention) -> &'static str {
    if mention.linkage.defines() { "defined" } else { "imported" }
}

fn mismatch_error(table: &SymbolTable, mentions: [Mention; 2], (a, b): Pair, difference: &Difference) -> Diagnostic {
    let (ours, theirs) = (a.signature().type_name(), b.signature().type_name());
    let (our_role, their_role) = (role(mentions[0]), role(mentions[1]));
    let (our_file, their_file) = (a.input.name(), b.input.name());
    let message = format!(
        "{}, as {our_role} in {our_file}, does not match how it is {their_role} in {their_file}",
        table.quoted(mentions[0])
    );
    let mut error = Diagnostic::error(codes::SYMBOL_MISMATCH, message)
        .at(a.place(), format!("{our_role} as {ours}"))
        .at(b.place(), format!("{their_role} as {theirs}"))
        .note(difference.describe(&format!("in {our_file}"), &format!("in {their_file}")));
    if difference.left_place != a.place() {
        error = error
            .at(difference.left_place.clone(), &difference.left)
            .at(difference.right_place.clone(), &difference.right);
    }
    if difference.left.starts_with("ptr<") != difference.right.starts_with("ptr<") {
        error = error.note("one side passes a value and the other a pointer; glslang passes a parameter by pointer unless it is `const`");
    }
    error
}
