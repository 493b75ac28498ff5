//! Who defines and who imports each symbol, as rows and as a graph of objects.

use crate::graph::{MAX_EDGES, MAX_NODES};
use crate::wire::{clipped, mentions};
use crate::{Edge, Excerpt, Graph, InputId, Inspection, Node, Spot};
use serde::Serialize;
use spvld_link::{Symbol, SymbolSite, SymbolState};
use std::collections::BTreeMap;

const SITES_SHOWN: usize = 4;
const USERS_SHOWN: usize = 8;
/// On each side of the centre.
const NEIGHBOURS_SHOWN: usize = 4;
const MISSING_SHOWN: usize = 5;
const NAME_BYTES: usize = 400;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SymbolRow {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    pub signature: String,
    /// `resolved`, `not imported`, `undefined`, `duplicate` or `built-in`.
    pub state: &'static str,
    /// It is defined twice, or something uses it and nothing defines it.
    pub is_fault: bool,
    /// The definition that wins comes first.
    pub definers: Excerpt<InputId>,
    pub importers: Excerpt<InputId>,
    /// The first few functions and declarations that use an import of it.
    pub users: Vec<String>,
}

/// Faults, then the symbols that tie objects together, then the rest.
pub(crate) fn by_urgency(symbols: Vec<Symbol>) -> Vec<Symbol> {
    let mut groups = [vec![], vec![], vec![]];
    for symbol in symbols {
        let is_shared = matches!(symbol.state, SymbolState::Resolved | SymbolState::Undefined);
        groups[if is_fault(&symbol) { 0 } else { 2 - usize::from(is_shared) }].push(symbol);
    }
    groups.into_iter().flatten().collect()
}

fn is_fault(symbol: &Symbol) -> bool {
    symbol.state == SymbolState::Duplicate
        || symbol.state == SymbolState::Undefined && symbol.sites.iter().any(|site| !site.users.is_empty())
}

fn title(symbol: &Symbol) -> String {
    clipped(symbol.demangled.as_ref().unwrap_or(&symbol.name), NAME_BYTES)
}

fn importers(symbol: &Symbol) -> impl Iterator<Item = &SymbolSite> {
    symbol.sites.iter().filter(|site| !site.linkage.defines())
}

impl Inspection {
    /// `search` is part of a symbol's name or of an object's.
    pub fn symbols(&self, search: &str, start: usize, count: usize) -> Excerpt<SymbolRow> {
        let wanted = search.trim().to_ascii_lowercase();
        let files: Vec<bool> = self.inputs.iter().map(|input| mentions(&input.object.name, &wanted)).collect();
        let matches = |symbol: &&Symbol| {
            symbol.sites.iter().any(|site| files[site.object])
                || [&symbol.name].into_iter().chain(&symbol.demangled).any(|name| mentions(name, &wanted))
        };
        let found: Vec<_> = self.all_symbols().iter().filter(matches).collect();
        Excerpt::window(&found, start, count, |symbol| self.symbol_row(symbol, SITES_SHOWN))
    }

    pub(crate) fn symbol_row(&self, symbol: &Symbol, most_sites: usize) -> SymbolRow {
        let losers = symbol.sites.iter().filter(|site| site.linkage.defines() && !site.wins);
        let definers: Vec<_> = symbol.sites.iter().filter(|site| site.wins).chain(losers).collect();
        let excerpt = |sites: &[&SymbolSite]| {
            Excerpt::window(sites, 0, most_sites, |site| InputId { object: site.object, id: site.id })
        };
        let users = importers(symbol)
            .flat_map(|site| site.users.iter().map(|&user| self.inputs[site.object].object.label(user)));
        SymbolRow {
            name: symbol.name.clone(),
            demangled: symbol.demangled.clone(),
            signature: definers
                .first()
                .copied()
                .or(symbol.sites.first())
                .map(|site| site.signature.clone())
                .unwrap_or_default(),
            state: match symbol.state {
                SymbolState::Resolved => "resolved",
                SymbolState::NotImported => "not imported",
                SymbolState::Undefined => "undefined",
                SymbolState::Duplicate => "duplicate",
                SymbolState::Device => "built-in",
            },
            is_fault: is_fault(symbol),
            definers: excerpt(&definers),
            importers: excerpt(&importers(symbol).collect::<Vec<_>>()),
            users: users.take(USERS_SHOWN).collect(),
        }
    }

    /// All objects or, if they or their ties are too many, those next to input `centre`. Faults are nodes of their own.
    pub fn symbol_graph(&self, centre: usize) -> Graph {
        let (symbols, objects) = (self.all_symbols(), self.linked_count());
        let mut counts = vec![[0; 2]; objects];
        let mut ties: BTreeMap<(usize, usize), (&Symbol, usize)> = BTreeMap::new();
        for symbol in symbols {
            symbol.sites.iter().for_each(|site| counts[site.object][usize::from(!site.linkage.defines())] += 1);
            let Some(definer) = symbol.sites.iter().find(|site| site.wins) else { continue };
            for site in importers(symbol).filter(|site| site.object != definer.object) {
                ties.entry((site.object, definer.object)).or_insert((symbol, 0)).1 += 1;
            }
        }
        let is_whole = objects <= MAX_NODES && ties.len() <= MAX_EDGES;
        let mut shown: Vec<usize> = if is_whole { (0..objects).collect() } else { vec![centre.min(objects - 1)] };
        let mut graph = Graph::default();
        let mut node_of = |object| {
            shown.iter().position(|&other| other == object).unwrap_or_else(|| {
                shown.push(object);
                shown.len() - 1
            })
        };
        let arriving = ties.iter().filter(|&(&(_, to), _)| to == centre).take(NEIGHBOURS_SHOWN);
        let leaving = ties.iter().filter(|&(&(from, _), _)| from == centre).take(NEIGHBOURS_SHOWN);
        let drawn: Vec<_> = if is_whole { ties.iter().collect() } else { arriving.chain(leaving).collect() };
        for (&(from, to), &(symbol, count)) in drawn {
            let label = if count == 1 { title(symbol) } else { format!("{count} symbols") };
            graph.edges.push(Edge { from: node_of(from), to: node_of(to), label });
        }
        let faults = symbols.iter().take_while(|symbol| is_fault(symbol)).take(MISSING_SHOWN);
        let sites = |symbol: &Symbol| {
            let at_fault =
                symbol.sites.iter().filter(|site| site.linkage.defines() == (symbol.state == SymbolState::Duplicate));
            at_fault.take(SITES_SHOWN).map(|site| InputId { object: site.object, id: site.id }).collect::<Vec<_>>()
        };
        let faults: Vec<_> = faults
            .map(|symbol| {
                (symbol, sites(symbol).into_iter().map(|site| (node_of(site.object), site)).collect::<Vec<_>>())
            })
            .collect();
        graph.omitted = objects - shown.len();
        graph.nodes.extend(shown.into_iter().map(|object| Node {
            title: self.inputs[object].object.name.clone(),
            detail: format!("exports {}, imports {}", counts[object][0], counts[object][1]),
            object: Some(object),
            target: None,
            is_fault: false,
        }));
        faults.into_iter().for_each(|(symbol, sites)| add_fault(&mut graph, symbol, &sites));
        graph
    }
}

/// `sites` are the nodes that need an undefined symbol, or that define a duplicate one.
fn add_fault(graph: &mut Graph, symbol: &Symbol, sites: &[(usize, InputId)]) {
    let (detail, label) = if symbol.state == SymbolState::Duplicate {
        ("defined more than once", "defines")
    } else {
        ("no object defines it", "needs")
    };
    let to = graph.nodes.len();
    graph.edges.extend(sites.iter().map(|&(from, _)| Edge { from, to, label: label.into() }));
    let target = sites.first().map(|&(_, site)| Spot::of_id(Some(site.object), site.id));
    graph.nodes.push(Node { title: title(symbol), detail: detail.into(), object: None, target, is_fault: true });
}
