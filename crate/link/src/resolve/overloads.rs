//! glslang exports all overloads under one name. Here each becomes a symbol of its own.

use super::{Mention, Resolved, SymbolTable};
use crate::graph::{Graph, NodeRef};
use crate::load::glsl::{self, Mangled};
use crate::load::{Kind, Linkage};
use hashbrown::{HashMap, HashSet};

/// Enough of one shape to tell that an import is ambiguous, though its own object has some of them.
const ALIKE: usize = 4;

fn mangled(function: NodeRef<'_>) -> Option<Mangled<'_>> {
    Mangled::of(function.input.unit, function.result())
}

/// A name may mean several functions if it has two definitions or none, or if one object mentions it twice.
pub fn split_all(graph: &Graph, table: &mut SymbolTable) {
    let (mut last_inputs, mut is_doubtful) = (vec![None; table.symbols.len()], vec![false; table.symbols.len()]);
    for mention in &table.mentions {
        let (input, chosen) = (graph.node(mention.node).input, table.symbols[mention.symbol].chosen);
        let is_repeat = last_inputs[mention.symbol].replace(input.index) == Some(input.index);
        let is_rival = mention.node != chosen.node && mention.linkage == chosen.linkage;
        let is_glsl = || input.unit.dialect.is_glsl() && graph.node(chosen.node).input.unit.dialect.is_glsl();
        is_doubtful[mention.symbol] |= (is_repeat || is_rival && mention.linkage != Linkage::LinkOnceOdr) && is_glsl();
    }
    let mut by_symbol = vec![Vec::new(); if is_doubtful.contains(&true) { is_doubtful.len() } else { 0 }];
    for (index, mention) in table.mentions.iter().enumerate().filter(|(_, mention)| is_doubtful[mention.symbol]) {
        by_symbol[mention.symbol].push(index);
    }
    by_symbol.iter().filter(|mentions| !mentions.is_empty()).for_each(|mentions| split(graph, table, mentions));
}

/// The overloads of one name so far, as indices of symbols.
#[derive(Default)]
struct Overloads {
    all: Vec<usize>,
    by_mangled: HashMap<Vec<u8>, usize>,
    by_shape: HashMap<u64, Vec<usize>>,
    /// Each with the inputs that mention it. One object's functions are never the same.
    mentioned: HashSet<(usize, usize)>,
}

/// `mentions` are all those of one symbol, as indices.
fn split(graph: &Graph, table: &mut SymbolTable, mentions: &[usize]) {
    let node = |table: &SymbolTable, index: usize| graph.node(table.mentions[index].node);
    if mentions.iter().any(|&index| node(table, index).kind != Kind::Function) {
        return;
    }
    let (first, mut overloads) = (table.mentions[mentions[0]].symbol, Overloads::default());
    let (definitions, imports): (Vec<_>, Vec<_>) =
        mentions.iter().copied().partition(|&index| table.mentions[index].linkage.defines());
    let (exports, copies): (Vec<_>, Vec<_>) =
        definitions.into_iter().partition(|&index| table.mentions[index].linkage == Linkage::Export);
    for index in exports.into_iter().chain(copies) {
        overloads.place(graph, table, first, index);
    }
    // A name that fits exactly goes before a shape that merely fits.
    let (exact, others): (Vec<_>, Vec<_>) = imports
        .into_iter()
        .partition(|&index| mangled(node(table, index)).is_some_and(|it| overloads.by_mangled.contains_key(&it.key())));
    for index in exact.into_iter().chain(others) {
        overloads.place(graph, table, first, index);
    }
}

impl Overloads {
    fn place(&mut self, graph: &Graph, table: &mut SymbolTable, first: usize, index: usize) {
        let mention = table.mentions[index];
        let function = graph.node(mention.node);
        let (key, shape) =
            (mangled(function).map(Mangled::key), glsl::shape(function.input.module(), function.result()));
        let is_free = |symbol: &usize| !self.mentioned.contains(&(*symbol, function.input.index));
        let chosen = |symbol: usize| table.symbols[symbol].chosen;
        let is_import = !mention.linkage.defines();
        // Two definitions with different mangled names are two functions. An import's struct may have another name.
        let may_be = |symbol: &usize| is_import || key.is_none() || mangled(graph.node(chosen(*symbol).node)).is_none();
        let alike = self.by_shape.get(&shape).into_iter().flatten().take(ALIKE);
        let alike: Vec<_> = alike.copied().filter(is_free).filter(may_be).collect();
        let exact = key.as_ref().and_then(|key| self.by_mangled.get(key)).copied();
        let known = match (exact.filter(|symbol| is_import || is_free(symbol)), &alike[..], &self.all[..]) {
            (Some(exact), ..) => Some(exact),
            (_, &[a, b, ..], _) if is_import && chosen(b).linkage.defines() => {
                table.ambiguous.push([mention, chosen(a), chosen(b)]);
                Some(a)
            }
            (_, &[only, ..], _) => Some(only),
            // The mismatch will say how they differ.
            (_, _, &[only]) if is_import && is_free(&only) && chosen(only).linkage.defines() => Some(only),
            _ => None,
        };
        let symbol = known.unwrap_or_else(|| {
            let symbol = if self.all.is_empty() { first } else { table.symbols.len() };
            let resolved =
                Resolved { name: table.symbols[first].name, chosen: Mention { symbol, ..mention }, next: None };
            match self.all.last() {
                None => table.symbols[first] = resolved,
                Some(&previous) => {
                    table.symbols[previous].next = Some(symbol);
                    table.symbols.push(resolved);
                }
            }
            self.all.push(symbol);
            self.by_mangled.extend(key.map(|key| (key, symbol)));
            self.by_shape.entry(shape).or_default().push(symbol);
            symbol
        });
        self.mentioned.insert((symbol, function.input.index));
        table.mentions[index].symbol = symbol;
    }
}
