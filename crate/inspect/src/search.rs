//! Finding instructions by name, ID, opcode, offset or text.

use crate::Inspection;
use crate::subject::Subject;
use crate::wire::mentions;
use hashbrown::HashSet;
use serde::Serialize;
use spvld_spv::{Id, Inst, Module, grammar};

/// One match of a search, among `total`.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Found {
    pub index: usize,
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Hits {
    text: String,
    offsets: Vec<usize>,
}

impl Inspection {
    /// Match number `step`, counted round and round in either direction.
    ///
    /// `@120` is a word offset and `0x1e0` a byte offset, as `spirv-dis --offsets` prints it. `%12` and a whole name
    /// find the definition, then each use. Other text finds the names, else the opcodes, else the lines that hold it.
    pub fn search(&self, object: Option<usize>, text: &str, step: i32) -> Found {
        let Some(subject) = self.subject(object) else { return Found::default() };
        let mut hits = subject.last_search.borrow_mut();
        if hits.text != text {
            *hits = Hits { text: text.into(), offsets: subject.find(text.trim()) };
        }
        let total = hits.offsets.len();
        let index = (step as isize).checked_rem_euclid(total as isize).unwrap_or(0) as usize;
        Found { index, total, offset: hits.offsets.get(index).copied() }
    }
}

fn number(text: &str) -> Option<usize> {
    match text.strip_prefix("0x") {
        Some(digits) => usize::from_str_radix(digits, 16).ok(),
        None => text.replace(',', "").parse().ok(),
    }
}

/// The instructions that refer to `id`, in order.
pub(crate) fn users(module: &Module, id: Id) -> impl Iterator<Item = Inst<'_>> {
    module.insts().filter(move |&inst| inst.words[1..].contains(&id) && module.uses(inst).any(|(_, used)| used == id))
}

impl Subject {
    fn find(&self, text: &str) -> Vec<usize> {
        let module = self.module();
        if text.starts_with('@') || text.starts_with("0x") {
            let word =
                text.strip_prefix('@').map_or_else(|| number(text).map(|byte| byte / 4), |word| number(word.trim()));
            return word.filter(|&word| word < module.words().len()).into_iter().collect();
        }
        let name = text.trim_start_matches('%');
        let name_of = |inst: &Inst| self.names().get(inst.result()?);
        let exact =
            name.parse().ok().or_else(|| module.definitions().find(|inst| name_of(inst) == Some(name))?.result());
        let lowercase = name.to_ascii_lowercase();
        let mut found: Vec<Inst> =
            exact.into_iter().flat_map(|id| module.def(id).into_iter().chain(users(module, id))).collect();
        if exact.is_none() && !name.is_empty() {
            found.extend(
                module.definitions().filter(|inst| name_of(inst).is_some_and(|name| mentions(name, &lowercase))),
            );
        }
        if found.is_empty() && !text.starts_with('%') {
            let opcodes = opcodes_called(&lowercase);
            found.extend(module.insts().filter(|&inst| {
                opcodes.contains(&inst.opcode())
                    || module.extended_inst(inst).is_some_and(|entry| entry.name.eq_ignore_ascii_case(name))
            }));
        }
        if found.is_empty() && !name.is_empty() {
            found.extend(
                module.module_level().filter(|&inst| mentions(&self.line(inst).text, &text.to_ascii_lowercase())),
            );
        }
        found.iter().map(|inst| inst.offset).collect()
    }
}

/// The opcode of that very name, with or without its `Op`, else all whose names start so.
fn opcodes_called(lowercase: &str) -> HashSet<u16> {
    let stem = lowercase.strip_prefix("op").unwrap_or(lowercase);
    let starts_so = |spec: &&grammar::OpcodeSpec| {
        spec.name.get(2..2 + stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem))
    };
    let similar = grammar::OPCODES.iter().filter(starts_so);
    match similar.clone().find(|spec| spec.name.len() == stem.len() + 2) {
        Some(spec) => HashSet::from_iter([spec.number as u16]),
        None => similar.filter(|_| lowercase.starts_with("op")).map(|spec| spec.number as u16).collect(),
    }
}
