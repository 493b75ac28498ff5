//! The symbols of a set of inputs, for showing.

use super::{SymbolTable, demangle, users_of};
use crate::graph::Graph;
use crate::load::{Kind, Linkage};
use spvld_spv::{Id, Place};

/// A name that objects export or import.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub demangled: Option<String>,
    pub state: SymbolState,
    /// Its definitions and imports, in input order.
    pub sites: Vec<SymbolSite>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolState {
    /// Defined and imported, or defined in several copies of which one wins.
    Resolved,
    /// Defined once, and imported by no object.
    NotImported,
    Undefined,
    Duplicate,
    /// A built-in, which the device supplies.
    Device,
}

#[derive(Clone, Debug)]
pub struct SymbolSite {
    pub object: usize,
    pub id: Id,
    pub place: Place,
    pub linkage: Linkage,
    pub is_function: bool,
    /// Its type.
    pub signature: String,
    /// The definition that every use is given.
    pub wins: bool,
    /// The functions and declarations of the same object that refer to it.
    pub users: Vec<Id>,
}

pub fn list(graph: &Graph) -> Vec<Symbol> {
    let table = SymbolTable::new(graph);
    let users = users_of(graph, table.mentions.iter().map(|mention| mention.node));
    let mut sites = vec![Vec::new(); table.symbols.len()];
    for mention in &table.mentions {
        let node = graph.node(mention.node);
        sites[mention.symbol].push(SymbolSite {
            object: node.input.index,
            id: node.result(),
            place: node.place(),
            linkage: mention.linkage,
            is_function: node.kind == Kind::Function,
            signature: node.signature().type_name(),
            wins: mention.linkage.defines() && table.symbols[mention.symbol].chosen.node == node.id,
            users: users[&node.id].iter().map(|&user| graph.node(user).result()).collect(),
        });
    }
    let symbols = table.symbols.iter().zip(sites).map(|(symbol, sites)| {
        let state = match symbol.chosen.linkage {
            Linkage::BuiltIn => SymbolState::Device,
            Linkage::Import => SymbolState::Undefined,
            _ if sites.iter().filter(|site| site.linkage == Linkage::Export).count() > 1 => SymbolState::Duplicate,
            _ if sites.len() > 1 => SymbolState::Resolved,
            _ => SymbolState::NotImported,
        };
        Symbol {
            name: String::from_utf8_lossy(symbol.name).into_owned(),
            demangled: demangle(symbol.name),
            state,
            sites,
        }
    });
    symbols.collect()
}
