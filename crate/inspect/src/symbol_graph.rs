//! The objects as a graph, tied by their imports.

use crate::graph::{MAX_EDGES, MAX_NODES};
use crate::symbols::{Judged, SITES_SHOWN, Trouble, importers};
use crate::wire::clipped;
use crate::{Edge, Graph, Inspection, Node, Spot};
use spvld_link::Symbol;
use std::collections::BTreeMap;

/// On each side of the centre.
const NEIGHBOURS_SHOWN: usize = 4;
const TROUBLES_SHOWN: usize = 5;
const NAME_BYTES: usize = 400;

/// From importer to definer: the first symbol, and how many there are.
type Ties<'a> = BTreeMap<(usize, usize), (&'a Symbol, usize)>;

fn title(symbol: &Symbol) -> String {
    clipped(symbol.demangled.as_ref().unwrap_or(&symbol.name), NAME_BYTES)
}

fn ties(symbols: &[Judged]) -> Ties<'_> {
    let mut ties = Ties::new();
    for Judged { symbol, .. } in symbols.iter().filter(|judged| judged.trouble.is_none()) {
        let Some(definer) = symbol.sites.iter().find(|site| site.wins) else { continue };
        for site in importers(symbol).filter(|site| site.object != definer.object) {
            ties.entry((site.object, definer.object)).or_insert((symbol, 0)).1 += 1;
        }
    }
    ties
}

struct Drawing<'a> {
    of: &'a Inspection,
    graph: Graph,
}

impl Drawing<'_> {
    /// The node of an object, which is added if it is new.
    fn node(&mut self, object: usize) -> usize {
        self.graph.nodes.iter().position(|node| node.object == Some(object)).unwrap_or_else(|| {
            let sites = self.of.all_symbols().iter().flat_map(|judged| &judged.symbol.sites);
            let sites = sites.filter(|site| site.object == object);
            let exports = sites.clone().filter(|site| site.linkage.defines()).count();
            let detail = format!("exports {exports}, imports {}", sites.count() - exports);
            let title = self.of.inputs[object].object.name.clone();
            self.graph.nodes.push(Node { title, detail, object: Some(object), target: None, is_fault: false });
            self.graph.nodes.len() - 1
        })
    }

    fn trouble(&mut self, symbol: &Symbol, trouble: Trouble) {
        let detail = match trouble {
            Trouble::Undefined => "no object defines it",
            Trouble::Duplicate => "defined more than once",
            Trouble::Mismatch => "its declarations differ",
        };
        let target = symbol.sites.first().map(|site| Spot::of_id(Some(site.object), site.id));
        let to = self.graph.nodes.len();
        self.graph.nodes.push(Node {
            title: title(symbol),
            detail: detail.into(),
            object: None,
            target,
            is_fault: true,
        });
        let sites = symbol.sites.iter().filter(|site| trouble != Trouble::Duplicate || site.linkage.defines());
        for site in sites.take(SITES_SHOWN) {
            let (from, label) = (self.node(site.object), if site.linkage.defines() { "defines" } else { "needs" });
            self.graph.edges.push(Edge { from, to, label: label.into() });
        }
    }
}

impl Inspection {
    /// All objects or, if they or their ties are too many, those next to input `centre`.
    /// A symbol that fails the link is a node of its own.
    pub fn symbol_graph(&self, centre: usize) -> Graph {
        let (symbols, objects) = (self.all_symbols(), self.linked_count());
        let ties = ties(symbols);
        let is_whole = objects <= MAX_NODES && ties.len() <= MAX_EDGES;
        let mut drawing = Drawing { of: self, graph: Graph::default() };
        (0..objects).filter(|&object| is_whole || object == centre).for_each(|object| _ = drawing.node(object));

        let arriving = ties.iter().filter(|&(&(_, to), _)| to == centre).take(NEIGHBOURS_SHOWN);
        let leaving = ties.iter().filter(|&(&(from, _), _)| from == centre).take(NEIGHBOURS_SHOWN);
        let drawn: Vec<_> = if is_whole { ties.iter().collect() } else { arriving.chain(leaving).collect() };
        for (&(from, to), &(symbol, count)) in drawn {
            let label = if count == 1 { title(symbol) } else { format!("{count} symbols") };
            let (from, to) = (drawing.node(from), drawing.node(to));
            drawing.graph.edges.push(Edge { from, to, label });
        }
        let troubles = symbols.iter().map_while(|judged| Some((&judged.symbol, judged.trouble?)));
        troubles.take(TROUBLES_SHOWN).for_each(|(symbol, trouble)| drawing.trouble(symbol, trouble));

        let omitted = objects - drawing.graph.nodes.iter().filter(|node| node.object.is_some()).count();
        Graph { omitted, ..drawing.graph }
    }
}
