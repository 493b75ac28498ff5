//! Finds a placeholder that would ship because no `--import` names it.

use super::Reached;
use crate::codes;
use crate::graph::{Classes, NodeRef};
use crate::linker::Link;
use crate::load::glsl::{self, Mangled};
use crate::load::{Dialect, Kind, Linkage};
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::Op;
use spvld_spv::{Action, Diagnostic, Id, Inst, Module};

/// What an export shares with a function that it could replace.
#[derive(PartialEq, Eq, Hash)]
enum Signature<'a> {
    Mangled(Vec<u8>),
    /// For an export with no name of its own.
    Shape(&'a [u8], u64),
}

pub fn report(link: Link, classes: &Classes, reached: &[Reached], report: &mut Report) {
    let unused = unused_exports(link);
    let names: HashSet<_> = unused.values().map(|&(name, _)| name).collect();
    let kept: HashSet<_> = link.options.distinct.iter().map(String::as_bytes).collect();
    let mut overloaded = None;
    for &(function, entry) in reached.iter().take_while(|_| !unused.is_empty()) {
        let Some(mangled) = Mangled::of(function.input.unit, function.result()) else { continue };
        if !names.contains(mangled.bare()) || kept.contains(mangled.bare()) || kept.contains(mangled.0) {
            continue;
        }
        let by_shape = || Signature::Shape(mangled.bare(), glsl::shape(function.input.module(), function.result()));
        let export = unused.get(&Signature::Mangled(mangled.key())).or_else(|| unused.get(&by_shape()));
        let Some(&(_, export)) = export.filter(|(_, export)| export.input.index != function.input.index) else {
            continue;
        };
        if link.symbols.linkage_of(function.id).is_some() || do_the_same(classes, function, export) {
            continue;
        }
        let is_overloaded = overloaded.get_or_insert_with(|| overloaded_names(link)).contains(mangled.bare());
        let name = String::from_utf8_lossy(if is_overloaded { mangled.0 } else { mangled.bare() });
        let (ours, theirs) = (function.input.name(), export.input.name());
        let message = format!(
            "{} calls the `{name}` of {ours}, while {theirs} exports another that nothing imports",
            entry.declared.title()
        );
        let import = Action::SetFlag { flag: "import", value: Some(name.to_string()) };
        let error = Diagnostic::error(codes::FORGOTTEN_IMPORT, message)
            .at(function.place(), "this one would run")
            .at(export.place(), "this one is not imported");
        report.push(error.fix(format!("import it from {theirs}"), import).or_fix("keep both", "distinct", name.into()));
    }
}

/// The GLSL functions that are exported, and that no object or option asks for. Each with its symbol's name.
fn unused_exports(link: Link<'_>) -> HashMap<Signature<'_>, (&[u8], NodeRef<'_>)> {
    let Link { graph, symbols, options, .. } = link;
    let mut mentions = vec![0u32; symbols.symbols.len()];
    symbols.mentions.iter().for_each(|mention| mentions[mention.symbol] += 1);
    let asked: HashSet<_> = options.entries.iter().map(|entry| entry.symbol.as_bytes()).collect();
    let mut unused = HashMap::new();
    for symbol in
        symbols.symbols.iter().filter(|it| it.chosen.linkage == Linkage::Export && mentions[it.chosen.symbol] == 1)
    {
        let export = graph.node(symbol.chosen.node);
        if export.kind == Kind::Function
            && export.input.unit.dialect == Dialect::GlslLibrary
            && !asked.contains(symbol.name)
        {
            let signature = match Mangled::of(export.input.unit, export.result()) {
                Some(mangled) => Signature::Mangled(mangled.key()),
                None => Signature::Shape(symbol.name, glsl::shape(export.input.module(), export.result())),
            };
            unused.entry(signature).or_insert((symbol.name, export));
        }
    }
    unused
}

/// The bare names that `--import` would find with more than one signature.
fn overloaded_names(link: Link<'_>) -> HashSet<&[u8]> {
    let functions =
        link.graph.nodes().filter(|it| it.kind == Kind::Function && link.symbols.linkage_of(it.id).is_none());
    let mut firsts = HashMap::new();
    let names = functions.filter_map(|function| Mangled::of(function.input.unit, function.result()));
    names
        .filter(|name| *firsts.entry(name.bare()).or_insert_with(|| name.key()) != name.key())
        .map(Mangled::bare)
        .collect()
}

/// Without debug instructions.
fn code(function: NodeRef<'_>) -> impl Iterator<Item = Inst<'_>> {
    let module: &Module = function.input.module();
    let is_debug = move |inst: &Inst| inst.is_line() || module.set_of(*inst).is_some_and(|set| set.is_debug_info());
    module.insts_in(function.words.range()).filter(move |inst| !is_debug(inst))
}

/// Whether two functions have the same instructions, as when two files include one header.
fn do_the_same(classes: &Classes, a: NodeRef, b: NodeRef) -> bool {
    let results = |function| code(function).filter_map(Inst::result);
    let locals: HashMap<_, _> = results(a).zip(results(b)).collect();
    let is_same_id = |ours: Id, theirs: Id| {
        if let Some(&paired) = locals.get(&ours) {
            return paired == theirs;
        }
        let (ours, theirs) = (a.input.node_of(ours), b.input.node_of(theirs));
        // Each callee is compared in its own turn.
        let name = |node: NodeRef| Mangled::of(node.input.unit, node.result()).map(Mangled::key);
        classes.of(ours.id) == classes.of(theirs.id)
            || ours.inst().op() == Op::Function && name(ours).is_some() && name(ours) == name(theirs)
    };
    let is_same = |(ours, theirs): (Inst, Inst)| {
        let mut words = ours.words.iter().zip(theirs.words).enumerate();
        words.all(|(index, (&left, &right))| match a.input.module().is_id(ours.at(index)) {
            true => b.input.module().is_id(theirs.at(index)) && is_same_id(left, right),
            false => left == right,
        })
    };
    code(a).zip(code(b)).all(is_same)
}
