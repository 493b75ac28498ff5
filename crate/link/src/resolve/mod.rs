//! Resolve: decides which definition each symbol means.

pub mod list;
mod overloads;

use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::load::{Dialect, Linkage};
use crate::prepare::files;
use crate::report::Report;
use crate::steps::Done;
use hashbrown::HashMap;
use spvld_spv::wording::counted;
use spvld_spv::{Action, Diagnostic};

/// One object's definition or declaration of a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub node: NodeId,
    pub linkage: Linkage,
    /// Its index in [`SymbolTable::symbols`].
    pub symbol: usize,
}

pub struct Resolved<'a> {
    pub name: &'a [u8],
    /// The definition that wins, or else the first import.
    pub chosen: Mention,
    /// The next overload of that name.
    next: Option<usize>,
}

pub struct SymbolTable<'a> {
    pub symbols: Vec<Resolved<'a>>,
    /// In input order.
    pub mentions: Vec<Mention>,
    by_name: HashMap<(&'a [u8], bool), usize>,
    /// Each import that fits two overloads, with those.
    ambiguous: Vec<[Mention; 3]>,
}

/// In the classes that it gives, every use of a symbol means its definition.
pub fn resolve<'a>(graph: &'a Graph, report: &mut Report) -> Done<(SymbolTable<'a>, Classes)> {
    let (table, mut classes) = (SymbolTable::new(graph), Classes::new(graph));
    for (mention, chosen) in table.redirects() {
        if graph.node(mention.node).kind == graph.node(chosen.node).kind {
            classes.fold(mention.node, chosen.node);
        }
    }
    report_duplicates(graph, &table, report);
    report_ambiguous(graph, &table, report);
    let (symbols, redirected) =
        (counted(table.symbols.len(), "symbol"), counted(table.redirects().count(), "declaration"));
    Done { value: (table, classes), summary: format!("{symbols}, {redirected} redirected") }
}

fn report_duplicates(graph: &Graph, table: &SymbolTable, report: &mut Report) {
    for (mention, first) in table.duplicates().take(spvld_spv::limits::MAX_DIAGNOSTICS) {
        let (again, earlier) = (graph.node(mention.node), graph.node(first.node));
        let is_one_object = again.input.index == earlier.input.index;
        let message = match is_one_object {
            true => format!("{} exports {} twice", again.input.name(), table.quoted(mention)),
            false => format!(
                "{} is exported by both {} and {}",
                table.quoted(mention),
                earlier.input.name(),
                again.input.name()
            ),
        };
        let (ours, theirs) = (again.signature().type_name(), earlier.signature().type_name());
        let mut error = Diagnostic::error(codes::DUPLICATE_SYMBOL, message)
            .at(again.place(), format!("exported again as {ours}"))
            .at(earlier.place(), format!("first exported as {theirs}"));
        if !is_one_object
            && [again, earlier].iter().all(|it| it.input.unit.dialect == Dialect::GlslLibrary)
            && !report.is_full()
        {
            let name = String::from_utf8_lossy(table.symbols[mention.symbol].name);
            let title = |node: NodeRef| format!("treat that of {} as a placeholder", node.input.name());
            let value = |node: NodeRef| format!("{}:{name}", files::spell(graph, node.input));
            let action = Action::SetFlag { flag: "import", value: Some(value(earlier)) };
            error = error.fix(title(earlier), action).or_fix(title(again), "import", value(again));
        }
        report.push(error);
    }
}

fn report_ambiguous(graph: &Graph, table: &SymbolTable, report: &mut Report) {
    for mentions in &table.ambiguous {
        let [import, a, b] = mentions.map(|mention| graph.node(mention.node));
        let message =
            format!("{}, as imported in {}, fits two overloads", table.quoted(mentions[0]), import.input.name());
        let error = Diagnostic::error(codes::DUPLICATE_SYMBOL, message).at(import.place(), "");
        let error = error.at(a.place(), "this one").at(b.place(), "and this one");
        report.push(error.note("only the names of their structs tell them apart; compile without -g0, or rename one"));
    }
}

fn strength(linkage: Linkage) -> u8 {
    match linkage {
        Linkage::Export => 2,
        Linkage::LinkOnceOdr | Linkage::Weak => 1,
        Linkage::Import | Linkage::BuiltIn => 0,
    }
}

impl<'a> SymbolTable<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let count = graph.inputs().map(|input| input.unit.symbols.len()).sum();
        let mut table = Self {
            symbols: vec![],
            mentions: Vec::with_capacity(count),
            by_name: HashMap::with_capacity(count),
            ambiguous: vec![],
        };
        for input in graph.inputs() {
            for symbol in &input.unit.symbols {
                let name = input.unit.symbol_name(symbol);
                // The device supplies a built-in, whatever an object exports under its name.
                let index =
                    *table.by_name.entry((name, symbol.linkage == Linkage::BuiltIn)).or_insert(table.symbols.len());
                let mention = Mention { node: input.node_id(symbol.node), linkage: symbol.linkage, symbol: index };
                table.mentions.push(mention);
                match table.symbols.get_mut(index) {
                    None => table.symbols.push(Resolved { name, chosen: mention, next: None }),
                    Some(known) if strength(mention.linkage) > strength(known.chosen.linkage) => known.chosen = mention,
                    Some(_) => {}
                }
            }
        }
        if graph.inputs().any(|input| input.unit.dialect.is_glsl()) {
            overloads::split_all(graph, &mut table);
        }
        table
    }

    /// More than one if it has overloads.
    pub fn definitions(&self, name: &'a str) -> impl Iterator<Item = Mention> {
        let first = self.by_name.get(&(name.as_bytes(), false)).copied();
        let all = std::iter::successors(first, |&index| self.symbols[index].next);
        all.map(|index| self.symbols[index].chosen).filter(|chosen| chosen.linkage.defines())
    }

    pub fn linkage_of(&self, node: NodeId) -> Option<Linkage> {
        let index = self.mentions.binary_search_by_key(&node, |mention| mention.node).ok()?;
        Some(self.mentions[index].linkage)
    }

    pub fn chosen(&self) -> impl Iterator<Item = Mention> {
        self.symbols.iter().map(|symbol| symbol.chosen)
    }

    /// Each mention that gives way to another, with that other. Built-ins merge as the variables that they are.
    pub fn redirects(&self) -> impl Iterator<Item = (Mention, Mention)> {
        self.with_chosen().filter(|(mention, _)| !matches!(mention.linkage, Linkage::Export | Linkage::BuiltIn))
    }

    /// Each `Export` of a name after the first, with the first.
    pub fn duplicates(&self) -> impl Iterator<Item = (Mention, Mention)> {
        self.with_chosen().filter(|(mention, _)| mention.linkage == Linkage::Export)
    }

    fn with_chosen(&self) -> impl Iterator<Item = (Mention, Mention)> {
        let pairs = self.mentions.iter().map(|&mention| (mention, self.symbols[mention.symbol].chosen));
        pairs.filter(|(mention, chosen)| mention.node != chosen.node)
    }

    /// The name in backticks, with its demangled form if it has one.
    pub fn quoted(&self, mention: Mention) -> String {
        let name = self.symbols[mention.symbol].name;
        match demangle(name) {
            Some(plain) => format!("`{plain}` ({})", String::from_utf8_lossy(name)),
            None => format!("`{}`", String::from_utf8_lossy(name)),
        }
    }
}

/// An Itanium C++ name in full, or the path of a Slang one.
pub fn demangle(name: &[u8]) -> Option<String> {
    if let Some(path) = name.strip_prefix(b"_S") {
        return slang_path(str::from_utf8(path).ok()?);
    }
    name.starts_with(b"_Z").then(|| crate::cpp::demangler()?(name)).flatten()
}

/// Slang starts a name with its length-prefixed module and scopes; an `R` marks one with `_NNx` escapes.
fn slang_path(mut rest: &str) -> Option<String> {
    let mut parts = Vec::new();
    loop {
        let (is_escaped, counted) = rest.strip_prefix('R').map_or((false, rest), |counted| (true, counted));
        let digits = counted.bytes().take_while(u8::is_ascii_digit).count();
        let Some((part, after)) =
            counted[..digits].parse().ok().and_then(|len| counted[digits..].split_at_checked(len))
        else {
            return (!parts.is_empty()).then(|| parts.join("."));
        };
        parts.push(if is_escaped { part.replace("_24x", "$").replace("_u", "_") } else { part.to_owned() });
        rest = after;
    }
}

/// For each of `targets`, the functions and declarations of its own object that refer to it.
pub fn users_of(graph: &Graph, targets: impl Iterator<Item = NodeId>) -> HashMap<NodeId, Vec<NodeId>> {
    let mut users: HashMap<_, Vec<_>> = targets.map(|target| (target, vec![])).collect();
    for node in graph.nodes().filter(|node| node.kind != crate::load::Kind::Debug) {
        for target in node.refs().filter(|&target| target != node.id) {
            users.get_mut(&target).into_iter().for_each(|users| users.push(node.id));
        }
    }
    users
}
