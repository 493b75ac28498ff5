//! Explains the imports that nothing defines.

use crate::codes;
use crate::graph::{Graph, NodeId, NodeRef};
use crate::load::{Kind, Linkage};
use crate::mark::live::Liveness;
use crate::report::{Report, offer};
use crate::resolve::{Mention, SymbolTable, demangle, users_of};
use hashbrown::HashMap;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, Severity, suggest};

/// Each hint searches all exports, and nobody reads more than these.
const HINTED: usize = 50;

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
    let hints = Hints::new(graph, table);
    for (index, chosen) in open.into_iter().enumerate() {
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
        error.notes.extend((index < HINTED).then(|| hints.about(chosen)).flatten());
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
    bare_name(&demangle(name).unwrap_or_else(|| String::from_utf8_lossy(name).into_owned())).to_ascii_lowercase()
}

struct Hints<'a> {
    graph: &'a Graph,
    table: &'a SymbolTable<'a>,
    exports: Vec<(String, Mention)>,
    unexported: HashMap<String, NodeRef<'a>>,
}

impl<'a> Hints<'a> {
    fn new(graph: &'a Graph, table: &'a SymbolTable) -> Self {
        let defined = table.symbols.iter().filter(|symbol| symbol.chosen.linkage.defines());
        let exports = defined.map(|symbol| (bare_symbol(symbol.name), symbol.chosen)).collect();
        let private = graph.nodes().filter(|node| node.kind == Kind::Function && table.linkage_of(node.id).is_none());
        let named = |node: NodeRef<'a>| {
            Some((bare_name(&node.input.object().name_of(node.result())?).to_ascii_lowercase(), node))
        };
        Self { graph, table, exports, unexported: private.filter_map(named).collect() }
    }

    fn about(&self, import: Mention) -> Option<String> {
        let wanted = bare_symbol(self.table.symbols[import.symbol].name);
        if let Some(function) = self.unexported.get(&wanted) {
            return Some(format!("{} defines {}, but does not export it", function.input.name(), function.label()));
        }
        let exact = self.exports.iter().map(|export| export.0.as_str()).find(|&name| name == wanted);
        let near = exact.or_else(|| suggest::closest(&wanted, self.exports.iter().map(|export| export.0.as_str())))?;
        let export = self.exports.iter().find(|export| export.0 == near)?.1;
        Some(format!(
            "did you mean {}, which {} exports?",
            self.table.quoted(export),
            self.graph.node(export.node).input.name()
        ))
    }
}
