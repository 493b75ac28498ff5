//! All that is known of one instruction: where it came from or went, why, and what uses it.

use crate::inspection::Link;
use crate::rows::{header_word, spell, unreadable_at};
use crate::search::users;
use crate::subject::Subject;
use crate::{Excerpt, Fate, InputId, Inspection, Spot, Style, Token, Word};
use serde::Serialize;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::Op;
use spvld_spv::{HEADER_WORDS, Id, Inst, Section, edit};

const MAX_LISTED: usize = 100;
const MAX_OPERANDS: usize = 512;
const MAX_PATH: usize = 24;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Focus {
    /// The instruction that was asked about.
    pub at: Spot,
    pub label: String,
    pub tokens: Vec<Token>,
    pub words: Vec<Word>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specification: Option<String>,
    /// The same instruction in the linked module, and in an input. One of them is `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Spot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Spot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
    /// Why it merged or was dropped.
    pub explanation: String,
    /// The input IDs that became one with it.
    pub members: Excerpt<FoldedId>,
    /// In bytes.
    pub saved: usize,
    pub look_alikes: Vec<LookAlike>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_kept: Option<WhyKept>,
    pub uses: Excerpt<Reference>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FoldedId {
    pub spot: Spot,
    pub label: String,
}

/// Another instruction, in a few words.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Reference {
    pub target: Spot,
    /// Empty if it has no result.
    pub label: String,
    pub what: String,
    /// The input that it is in, or came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LookAlike {
    pub other: Reference,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct WhyKept {
    /// Why the first of the path is kept.
    pub root: String,
    /// Each uses the next.
    pub path: Vec<Reference>,
    /// The steps left out after the first, of a long path.
    pub skipped: usize,
}

impl Inspection {
    pub fn focus(&self, spot: Spot) -> Option<Focus> {
        let (object, subject) = (spot.object, self.subject(spot.object)?);
        let module = subject.module();
        let offset = spot.word_in(&subject.object).filter(|&offset| offset < module.words().len())?;
        let style = Style { names: true, constants: false, words: true };
        if !(HEADER_WORDS..module.readable_end()).contains(&offset) {
            let ((tokens, words), explanation) = match offset < module.readable_end() {
                true => (header_word(module, offset), "A word of the header."),
                false => {
                    (spell(subject, unreadable_at(module, offset), style, MAX_OPERANDS), "These words cannot be read.")
                }
            };
            let at = Spot { object, offset: Some(words.first()?.offset), ..Spot::default() };
            return Some(Focus { explanation: explanation.into(), ..Focus::bare(at, tokens, words) });
        }
        let inst = module.inst_containing(offset)?;
        let (tokens, words) = spell(subject, inst, style, MAX_OPERANDS);
        let mut focus = Focus::bare(Spot::of_inst(object, &subject.object, inst), tokens, words);
        let extended =
            module.set_of(inst).and_then(|set| edit::specification_link(module.extended_inst(inst)?, Some(set)));
        focus.specification = extended.or_else(|| edit::specification_link(inst.spec()?, None));
        if let Some(id) = inst.result() {
            let users: Vec<_> = users(module, id).collect();
            focus.label = subject.label(id);
            focus.uses =
                Excerpt::window(&users, 0, MAX_LISTED, |&user| self.reference(object, subject, user, Subject::summary));
        }
        match self.link_of(object) {
            Some(link) => self.trace(link, inst, &mut focus),
            None => focus.explanation = "There is no link that it took part in.".into(),
        }
        Some(focus)
    }

    pub(crate) fn reference(
        &self,
        object: Option<usize>,
        subject: &Subject,
        inst: Inst,
        what: fn(&Subject, Inst) -> String,
    ) -> Reference {
        Reference {
            target: Spot { object, offset: Some(inst.offset), ..Spot::default() },
            label: inst.result().map(|id| subject.label(id)).unwrap_or_default(),
            what: what(subject, inst),
            origin: object.or_else(|| Some(self.link.as_ref()?.origin(inst.offset)?.0)),
        }
    }

    fn output_reference(&self, link: &Link, id: Id) -> Option<Reference> {
        Some(self.reference(None, &link.output, link.output.module().def(id)?, Subject::meaning))
    }

    /// Adds what the link did with `inst`.
    fn trace(&self, link: &Link, inst: Inst, focus: &mut Focus) {
        let (source, output) = match focus.at.object {
            Some(object) => (Some((object, inst)), link.counterpart(object, inst)),
            None => (link.origin_inst(inst.offset), Some(inst)),
        };
        focus.source = source.map(|(object, inst)| Spot::of_inst(Some(object), &link.inputs[object].object, inst));
        focus.output = output.map(|inst| Spot::of_inst(None, &link.output.object, inst));
        focus.fate = focus.at.object.map(|object| link.fate(object, inst));
        if let Some(id) = output.and_then(Inst::result) {
            let members: Vec<_> = link.folded_into(id).collect();
            focus.members = Excerpt::window(&members, 0, MAX_LISTED, |&member| link.folded_id(member));
            focus.saved = link.saved_by(id);
            let look_alike = |other| {
                Some(LookAlike {
                    other: self.output_reference(link, other)?,
                    reason: link.reason_apart(id, other, "there"),
                })
            };
            focus.look_alikes = link.look_alikes(id).into_iter().filter_map(look_alike).collect();
        }
        focus.why_kept = output.and_then(|inst| self.why_kept(link, inst));
        focus.explanation = match (source, output) {
            (None, _) => "The link wrote this by itself.".into(),
            (Some((object, inst)), _) if focus.fate == Some(Fate::Dropped) => {
                self.why_dropped(&link.inputs[object], inst).into()
            }
            (_, Some(inst)) if focus.members.total > 1 => link.why_merged(inst),
            _ if focus.fate == Some(Fate::Merged) => "Another copy stands for it in the linked module.".into(),
            _ => String::new(),
        };
    }

    fn why_dropped(&self, input: &Subject, inst: Inst) -> &'static str {
        let module = input.module();
        let section = module.section_of(inst, false);
        let is_debug = matches!(section, Section::Sources | Section::Names | Section::Processes)
            || inst.is_line()
            || module.debug_inst(inst).is_some();
        match section {
            _ if is_debug && self.options().strip_debug => "`--strip-debug` drops it.",
            Section::Capabilities | Section::Extensions => "The linked module does not need it.",
            Section::MemoryModel => "The linked module has one memory model, which covers this one.",
            Section::Annotations if Decorated::written_by(inst).and_then(Decorated::linkage).is_some() => {
                "The linked module no longer imports or exports this symbol."
            }
            Section::Names | Section::Annotations => "It went with its target.",
            _ if is_debug => "What it describes is gone.",
            _ => "No entry point or kept export reaches it. `--no-gc` keeps dead code.",
        }
    }

    /// For an instruction with no result: the function around it, else the first ID that it mentions.
    fn why_kept(&self, link: &Link, inst: Inst) -> Option<WhyKept> {
        let module = link.output.module();
        let function = module.function_containing(inst.offset).map(|function| function.id);
        let id = function.or(inst.result()).or_else(|| Some(module.uses(inst).next()?.1))?;
        let source = link.source_of(id).or_else(|| link.folded_into(id).next())?;
        let kept = link.linked.why_kept(source.object, source.id)?;
        let skipped = kept.path.len().saturating_sub(MAX_PATH);
        let steps = kept.path.iter().take(1).chain(kept.path.iter().skip(1 + skipped));
        let path: Vec<_> =
            steps.filter_map(|&(object, id)| self.output_reference(link, link.linked.output_id(object, id)?)).collect();
        let onwards = if path.len() > 1 { " From there, each uses the next:" } else { "" };
        Some(WhyKept {
            root: format!("`{}` stays because {}.{onwards}", path.first()?.label, kept.root.reason()),
            path,
            skipped,
        })
    }
}

impl Focus {
    fn bare(at: Spot, tokens: Vec<Token>, words: Vec<Word>) -> Self {
        Self {
            at,
            label: String::new(),
            tokens,
            words,
            specification: None,
            output: at.object.is_none().then_some(at),
            source: at.object.map(|_| at),
            fate: None,
            explanation: String::new(),
            members: Excerpt { rows: vec![], total: 0 },
            saved: 0,
            look_alikes: vec![],
            why_kept: None,
            uses: Excerpt { rows: vec![], total: 0 },
        }
    }
}

impl Link {
    fn folded_id(&self, InputId { object, id }: InputId) -> FoldedId {
        let input = &self.inputs[object].object;
        let spot =
            input.module.def(id).map_or(Spot::of_id(Some(object), id), |inst| Spot::of_inst(Some(object), input, inst));
        FoldedId { spot, label: self.inputs[object].label(id) }
    }

    fn why_merged(&self, inst: Inst) -> String {
        let members = inst.result().into_iter().flat_map(|id| self.folded_into(id));
        let symbol = members.filter_map(|member| self.inputs[member.object].module().linkage(member.id)).next();
        match (symbol, inst.op()) {
            (Some((name, _)), _) => format!(
                "They name one symbol, `{}`, and every use now goes to one definition.",
                String::from_utf8_lossy(name)
            ),
            (_, Op::Function) => "A placeholder was replaced by the exported definition.".into(),
            _ if inst.is_variable() => {
                "They stand for one built-in, location or descriptor slot, with the same type and decorations.".into()
            }
            (_, Op::TypeStruct) => {
                "Their members and decorations are equal, and no name that must survive tells them apart.".into()
            }
            (_, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse) => {
                "They have one SpecId, type and default.".into()
            }
            _ => "They have the same opcode, operands and decorations.".into(),
        }
    }
}
