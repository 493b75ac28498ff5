//! Explains the imports that nothing defines.

use crate::codes;
use crate::graph::{Graph, NodeId, NodeRef};
use crate::live::Liveness;
use crate::report::{Report, listed, offer};
use crate::symbols::{Mention, SymbolTable, demangle, users_of};
use crate::unit::{Kind, Linkage};
use hashbrown::HashMap;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::{Diagnostic, Severity};

/// The letters that one link may compare in search of near matches.
const SPELLING_BUDGET: usize = 20_000_000;

/// An import is an error where needed code uses it, and a warning where only dead code that was kept does.
pub fn report_undefined(graph: &Graph, table: &SymbolTable, live: &Liveness, report: &mut Report) {
    let open = table.chosen().filter(|chosen| chosen.linkage == Linkage::Import && live.is_live(chosen.node));
    let mut open: Vec<_> = open.collect();
    if open.is_empty() {
        return;
    }
    open.sort_by_key(|chosen| !live.is_needed(chosen.node));
    open.truncate(MAX_DIAGNOSTICS);
    let mut imports: HashMap<usize, Vec<NodeId>> = open.iter().map(|chosen| (chosen.symbol, vec![])).collect();
    for mention in &table.mentions {
        imports.get_mut(&mention.symbol).into_iter().for_each(|nodes| nodes.push(mention.node));
    }
    let users = users_of(graph, imports.values().flatten().copied());
    let mut hints = Hints::new(graph, table);
    for chosen in open {
        let nodes = &imports[&chosen.symbol];
        let files = listed(nodes.iter().map(|&node| graph.node(node).input.name().to_owned()));
        let message = format!("undefined symbol {}, imported by {files}", table.quoted(chosen));
        let mut error = Diagnostic::error(codes::UNDEFINED_SYMBOL, message);
        for node in nodes.iter().take(5).map(|&node| graph.node(node)) {
            let live_users: Vec<_> = users[&node.id].iter().filter(|&&user| live.is_live(user)).collect();
            let names = listed(live_users.iter().map(|&&user| graph.node(user).label()));
            let used = if names.is_empty() { names } else { format!(", used by {names}") };
            error = error.at(node.place(), format!("imported as {}{used}", node.signature().type_name()));
        }
        error.notes.extend(hints.about(chosen));
        if live.is_needed(chosen.node) {
            report.push(offer(error, "allow-partial-linkage", "leave it as an import"));
        } else {
            let note = "only dead code uses it; that code is kept, so the result still imports it";
            report.push(Diagnostic { severity: Severity::Warning, ..error.note(note) });
        }
    }
}

/// A function's name without its scopes and parameters: `scale` for `ns::scale(float)` and for glslang's `scale(f1;`.
pub fn bare_name(name: &str) -> &str {
    let name = name.split(['(', '<']).next().unwrap_or(name);
    name.rsplit([':', '.', ' ']).next().unwrap_or(name)
}

fn bare_symbol(name: &[u8]) -> String {
    bare_name(&demangle(name).unwrap_or_else(|| String::from_utf8_lossy(name).into_owned())).to_lowercase()
}

struct Hints<'a> {
    graph: &'a Graph,
    table: &'a SymbolTable<'a>,
    exports: Vec<(String, Mention)>,
    unexported: HashMap<String, NodeRef<'a>>,
    budget: usize,
}

impl<'a> Hints<'a> {
    fn new(graph: &'a Graph, table: &'a SymbolTable) -> Self {
        let defined = table.symbols.iter().filter(|symbol| symbol.chosen.linkage.defines());
        let exports = defined.map(|symbol| (bare_symbol(symbol.name), symbol.chosen)).collect();
        let private = graph.nodes().filter(|node| node.kind == Kind::Function && table.linkage_of(node.id).is_none());
        let named =
            |node: NodeRef<'a>| Some((bare_name(&node.input.object().name_of(node.result())?).to_lowercase(), node));
        Self { graph, table, exports, unexported: private.filter_map(named).collect(), budget: SPELLING_BUDGET }
    }

    fn about(&mut self, import: Mention) -> Option<String> {
        let wanted = bare_symbol(self.table.symbols[import.symbol].name);
        if let Some(function) = self.unexported.get(&wanted) {
            return Some(format!("{} defines {}, but does not export it", function.input.name(), function.label()));
        }
        let tolerance = wanted.len().div_ceil(3).min(3);
        let mut distance = |name: &str| {
            let is_close = name.len().abs_diff(wanted.len()) <= tolerance;
            self.budget = self.budget.checked_sub(if is_close { name.len() * wanted.len() } else { 0 })?;
            is_close.then(|| strsim::osa_distance(name, &wanted)).filter(|&distance| distance <= tolerance)
        };
        let near = self.exports.iter().filter_map(|(name, export)| Some((distance(name)?, *export)));
        let (_, export) = near.min_by_key(|near| near.0)?;
        Some(format!(
            "did you mean {}, which {} exports?",
            self.table.quoted(export),
            self.graph.node(export.node).input.name()
        ))
    }
}
