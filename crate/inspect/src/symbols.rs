//! Who defines and who imports each symbol.

use crate::wire::{clipped, first_few, mentions};
use crate::{Excerpt, InputId, Inspection};
use hashbrown::HashSet;
use serde::Serialize;
use spvld_link::{Symbol, SymbolSite, SymbolState, codes};
use spvld_spv::limits::MAX_NAME_BYTES;
use spvld_spv::{At, Diagnostic, Place};

pub(crate) const SITES_SHOWN: usize = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SymbolRow {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    pub signature: String,
    /// `resolved`, `not imported`, `undefined`, `duplicate`, `mismatch` or `built-in`.
    pub state: &'static str,
    /// The link failed, and this is a reason.
    pub is_fault: bool,
    /// The definition that wins comes first.
    pub definers: Excerpt<InputId>,
    pub importers: Excerpt<InputId>,
    /// The functions and declarations that use an import of it.
    pub users: Vec<String>,
}

/// How a symbol stands in the way of the link.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Undefined,
    Duplicate,
    Mismatch,
}

pub(crate) struct Judged {
    pub symbol: Symbol,
    pub trouble: Option<Trouble>,
}

/// Those in trouble, then those that tie objects together, then the rest.
pub(crate) fn by_urgency(symbols: Vec<Symbol>, diagnostics: &[Diagnostic]) -> Vec<Judged> {
    let word = |place: &Place| if let At::Word(offset) = place.at { Some((place.object, offset)) } else { None };
    let mismatches = diagnostics.iter().filter(|found| found.code == codes::SYMBOL_MISMATCH);
    let mismatched: HashSet<_> = mismatches.filter_map(|found| word(&found.labels.first()?.place)).collect();
    let is_mismatched = |site: &SymbolSite| word(&site.place).is_some_and(|word| mismatched.contains(&word));
    let has_failed = diagnostics.iter().any(Diagnostic::is_error);
    let mut groups = [vec![], vec![], vec![]];
    for symbol in symbols {
        let trouble = match symbol.state {
            _ if !has_failed => None,
            SymbolState::Duplicate => Some(Trouble::Duplicate),
            SymbolState::Undefined if symbol.sites.iter().any(|site| !site.users.is_empty()) => {
                Some(Trouble::Undefined)
            }
            _ => symbol.sites.iter().any(is_mismatched).then_some(Trouble::Mismatch),
        };
        let is_shared = matches!(symbol.state, SymbolState::Resolved | SymbolState::Undefined);
        groups[if trouble.is_some() { 0 } else { 2 - usize::from(is_shared) }].push(Judged { symbol, trouble });
    }
    groups.into_iter().flatten().collect()
}

pub(crate) fn importers(symbol: &Symbol) -> impl Iterator<Item = &SymbolSite> {
    symbol.sites.iter().filter(|site| !site.linkage.defines())
}

impl Inspection {
    /// `search` is part of a symbol's name or of an object's.
    pub fn symbols(&self, search: &str, start: usize, count: usize) -> Excerpt<SymbolRow> {
        let wanted = search.trim().to_ascii_lowercase();
        let files: Vec<bool> = self.inputs.iter().map(|input| mentions(&input.object.name, &wanted)).collect();
        let matches = |Judged { symbol, .. }: &&Judged| {
            symbol.sites.iter().any(|site| files[site.object])
                || [&symbol.name].into_iter().chain(&symbol.demangled).any(|name| mentions(name, &wanted))
        };
        let found: Vec<_> = self.all_symbols().iter().filter(matches).collect();
        Excerpt::window(&found, start, count, |symbol| self.symbol_row(symbol, SITES_SHOWN))
    }

    pub(crate) fn symbol_row(&self, Judged { symbol, trouble }: &Judged, most_sites: usize) -> SymbolRow {
        let losers = symbol.sites.iter().filter(|site| site.linkage.defines() && !site.wins);
        let definers: Vec<_> = symbol.sites.iter().filter(|site| site.wins).chain(losers).collect();
        let excerpt = |sites: &[&SymbolSite]| {
            Excerpt::window(sites, 0, most_sites, |site| InputId { object: site.object, id: site.id })
        };
        let users = importers(symbol).flat_map(|site| site.users.iter().map(|&user| (site.object, user)));
        SymbolRow {
            name: symbol.name.clone(),
            demangled: symbol.demangled.clone(),
            signature: definers
                .first()
                .copied()
                .or(symbol.sites.first())
                .map(|site| clipped(&site.signature, MAX_NAME_BYTES))
                .unwrap_or_default(),
            state: match symbol.state {
                _ if *trouble == Some(Trouble::Mismatch) => "mismatch",
                SymbolState::Resolved => "resolved",
                SymbolState::NotImported => "not imported",
                SymbolState::Undefined => "undefined",
                SymbolState::Duplicate => "duplicate",
                SymbolState::Device => "built-in",
            },
            is_fault: trouble.is_some(),
            definers: excerpt(&definers),
            importers: excerpt(&importers(symbol).collect::<Vec<_>>()),
            users: first_few(users, most_sites.saturating_mul(2), |(object, user)| self.inputs[object].label(user)),
        }
    }
}
