//! Collects what the rules find, so that one slip gives one message.

use crate::codes;
use hashbrown::{HashMap, HashSet};
use spvld_spv::{At, Code, Diagnostic, Id, IdMap, Inst, Object, Place, limits, spirv::Op};

/// What a rule returns: it stops at the first thing wrong.
pub type Checked<T = ()> = Result<T, Box<Diagnostic>>;

/// `error!(CODE, word offset, "message", arguments; "cure", arguments)`, the cure being optional.
macro_rules! error {
    ($code:ident, $at:expr, $($message:expr),+ $(; $($cure:expr),+)?) => {
        $crate::report::error(
            $crate::codes::$code,
            $at,
            format_args!($($message),+),
            None $(.or(Some(format_args!($($cure),+))))?,
        )
    };
}

/// Returns an [`error!`].
macro_rules! fail {
    ($($error:tt)+) => {
        return Err(error!($($error)+))
    };
}

/// Returns an [`error!`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($($error)+)
        }
    };
}

#[cold]
pub fn error(
    code: &'static Code,
    word: usize,
    message: std::fmt::Arguments,
    cure: Option<std::fmt::Arguments>,
) -> Box<Diagnostic> {
    let mut diagnostic = Diagnostic::error(code, message.to_string()).at(Place::word(0, word), "");
    diagnostic.notes.extend(cure.map(|cure| cure.to_string()));
    Box::new(diagnostic)
}

pub trait Explain {
    /// Adds a second place that explains the fault.
    fn also(self, word: usize, message: &str) -> Self;
}

impl Explain for Box<Diagnostic> {
    fn also(self, word: usize, message: &str) -> Self {
        Box::new(self.at(Place::word(0, word), message))
    }
}

/// How many further places one message points at.
const REPEATS_SHOWN: usize = 3;

pub struct Report<'a> {
    object: &'a Object,
    /// Each with the number of later faults that were folded into it.
    found: Vec<(Diagnostic, usize)>,
    by_cause: HashMap<(&'static str, Cause), usize>,
    /// The results of faulty instructions. Nothing is concluded from them.
    suspects: IdMap<bool>,
    faulty_functions: HashSet<Id>,
    raised: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Cause {
    Id(Id),
    Message(String),
}

impl<'a> Report<'a> {
    pub fn new(object: &'a Object) -> Self {
        Self {
            object,
            found: Vec::new(),
            by_cause: HashMap::new(),
            suspects: IdMap::default(),
            faulty_functions: HashSet::new(),
            raised: 0,
        }
    }

    /// Runs a group of rules, and says whether they found nothing.
    pub fn passes(&mut self, rules: impl FnOnce(&mut Self)) -> bool {
        let before = self.raised;
        rules(self);
        self.raised == before && !self.is_full()
    }

    pub fn has_fault_in(&self, function: Id) -> bool {
        self.faulty_functions.contains(&function)
    }

    pub fn is_full(&self) -> bool {
        self.raised >= limits::MAX_DIAGNOSTICS
    }

    #[inline]
    pub fn run(&mut self, rule: impl FnOnce() -> Checked) {
        if !self.is_full()
            && let Err(diagnostic) = rule()
        {
            self.add(*diagnostic);
        }
    }

    /// Runs a rule about `inst`, unless it builds on something that is already known to be wrong.
    #[inline]
    pub fn run_on(&mut self, inst: Inst, rule: impl FnOnce() -> Checked) {
        if self.raised > 0 && (self.is_full() || self.inherits_fault(inst)) {
            return;
        }
        if let Err(diagnostic) = rule() {
            self.add(*diagnostic);
            self.suspect(inst);
        }
    }

    fn suspect(&mut self, inst: Inst) {
        if let Some(id) = inst.result() {
            self.suspects.set(id, true);
        }
    }

    #[cold]
    fn inherits_fault(&mut self, inst: Inst) -> bool {
        let mut uses = self.object.module.uses(inst);
        let first = uses.find(|&(_, id)| self.suspects.get(id));
        if first.is_some_and(|(index, _)| index == Inst::TYPE || inst.is_type() || inst.op() == Op::Function) {
            self.suspect(inst);
        }
        first.is_some()
    }

    /// Faults against one rule that blame one ID, read the same or lack the same line become one message.
    #[cold]
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.raised += 1;
        let module = &self.object.module;
        self.faulty_functions.extend(module.function_containing(word_of(&diagnostic)).map(|function| function.id));
        let is_cured_by_a_line = [codes::MISSING_CAPABILITY, codes::MISSING_EXTENSION].contains(&diagnostic.code);
        let cure = diagnostic.fix.as_ref().map(|fix| &fix.title).or(diagnostic.notes.last());
        let cause = match word_of(&diagnostic) {
            _ if is_cured_by_a_line => Cause::Message(cure.unwrap_or(&diagnostic.message).clone()),
            word if module.is_id(word) => Cause::Id(module.words()[word]),
            _ => Cause::Message(diagnostic.message.clone()),
        };
        let index = *self.by_cause.entry((diagnostic.code.name, cause)).or_insert(self.found.len());
        let Some((first, repeats)) = self.found.get_mut(index) else { return self.found.push((diagnostic, 0)) };
        *repeats += 1;
        if let Some(mut label) = diagnostic.labels.into_iter().next().filter(|_| *repeats <= REPEATS_SHOWN) {
            label.message = if diagnostic.message == first.message { "also here".into() } else { diagnostic.message };
            first.labels.push(label);
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|(diagnostic, _)| word_of(diagnostic));
        if self.is_full()
            && let Some((last, _)) = self.found.last_mut()
        {
            last.notes.push(format!("checking stopped after {} faults", self.raised));
        }
        let with_count = |(diagnostic, repeats): (Diagnostic, usize)| match repeats.saturating_sub(REPEATS_SHOWN) {
            0 => diagnostic,
            more => diagnostic.note(format!("and {more} more like it")),
        };
        self.found.into_iter().map(with_count).collect()
    }
}

fn word_of(diagnostic: &Diagnostic) -> usize {
    match diagnostic.labels.first().map(|label| &label.place.at) {
        Some(&At::Word(word)) => word,
        _ => 0,
    }
}
