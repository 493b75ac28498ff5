//! The IDs of a text. Numeric ones keep their value; named ones fill the gaps once all are known.

use crate::grammar::ExtendedSet;
use crate::number::NumberType;
use crate::{Id, IdMap, TypedNames};
use hashbrown::{HashMap, hash_map::Entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Numeric(Id),
    /// By order of first mention.
    Named(u32),
}

/// What later instructions need to know of an ID's definition.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Meaning {
    #[default]
    Unseen,
    Undefined,
    NumberType(NumberType),
    ValueOf(Symbol),
    Set(Option<&'static ExtendedSet>),
    /// Defined by a line that has an error of its own.
    Broken,
    Other,
}

impl Meaning {
    pub fn is_defined(self) -> bool {
        !matches!(self, Self::Unseen | Self::Undefined)
    }
}

pub(crate) struct Symbols<'a> {
    indices: HashMap<&'a str, u32>,
    named: Vec<(&'a str, Meaning)>,
    numeric: IdMap<Meaning>,
    highest: Id,
}

/// The value of an ID written in plain decimal. `%0` is no valid ID, and so is a name like any other.
#[inline]
pub(crate) fn numeric_id(name: &str) -> Option<Id> {
    let [b'1'..=b'9', ..] = name.as_bytes() else { return None };
    name.parse().ok()
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl<'a> Symbols<'a> {
    pub fn new(text_len: usize) -> Self {
        Self { indices: HashMap::new(), named: Vec::new(), numeric: IdMap::new(text_len / 32), highest: 0 }
    }

    /// `None` if `name`, given without its `%`, is not a valid one.
    #[inline]
    pub fn mention(&mut self, name: &'a str) -> Option<Symbol> {
        if let Some(id) = numeric_id(name) {
            self.highest = self.highest.max(id);
            if let meaning @ Meaning::Unseen = self.numeric.get_mut(id) {
                *meaning = Meaning::Undefined;
            }
            return Some(Symbol::Numeric(id));
        }
        match self.indices.entry(name) {
            Entry::Occupied(known) => Some(Symbol::Named(*known.get())),
            Entry::Vacant(_) if name.is_empty() || !name.chars().all(is_name_letter) => None,
            Entry::Vacant(new) => {
                self.named.push((name, Meaning::Undefined));
                Some(Symbol::Named(*new.insert(self.named.len() as u32 - 1)))
            }
        }
    }

    pub fn meaning(&self, symbol: Symbol) -> Meaning {
        match symbol {
            Symbol::Numeric(id) => self.numeric.get(id),
            Symbol::Named(index) => self.named[index as usize].1,
        }
    }

    /// The first definition counts, as it does for the binary reader.
    #[inline]
    pub fn define(&mut self, symbol: Symbol, meaning: Meaning) {
        let known = match symbol {
            Symbol::Numeric(id) => self.numeric.get_mut(id),
            Symbol::Named(index) => &mut self.named[index as usize].1,
        };
        if !known.is_defined() {
            *known = meaning;
        }
    }

    /// The defined names that `typed` may be a slip for.
    pub fn rivals(&self, typed: &str) -> impl Iterator<Item = &'a str> {
        let indices = crate::suggest::likely_ids(self.indices.get(typed).copied().unwrap_or(0));
        let named = indices.filter_map(|index| self.named.get(index as usize));
        named.filter(|(_, meaning)| meaning.is_defined()).map(|&(name, _)| name)
    }

    /// The ID of each named symbol, the names of those IDs, and the bound.
    pub fn number(&self) -> (Vec<Id>, TypedNames, u32) {
        let free = (1..).filter(|&id| matches!(self.numeric.get(id), Meaning::Unseen));
        let ids: Vec<Id> = free.take(self.named.len()).collect();
        let last = ids.last().copied().unwrap_or(0);
        let mut names = TypedNames::new(last as usize + 1);
        ids.iter().zip(&self.named).for_each(|(&id, (name, _))| names.insert(id, name));
        (ids, names, last.max(self.highest).saturating_add(1))
    }
}
