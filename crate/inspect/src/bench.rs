//! Inputs that stay loaded from one link to the next, as an editor needs them.

use crate::subject::Subject;
use crate::{Edit, Inspection, Problem, codes};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use spvld_link::{LinkError, Linker, Loaded, Options};
use spvld_spv::{Diagnostic, Object, dis, input};
use std::{borrow::Cow, rc::Rc};

/// The problems that a summary spells out.
const MAX_PROBLEMS: usize = 40;
const MAX_MENTIONS: usize = 12;

/// Holds files by handle, their latest link, and the last one that succeeded.
pub struct Bench {
    files: HashMap<u32, Vec<(Loaded, Rc<Subject>)>>,
    next_handle: u32,
    clock: fn() -> f64,
    current: Rc<Inspection>,
    last_good: Rc<Inspection>,
}

/// A file, or one member of an archive, that is now loaded.
pub struct Part<'a> {
    pub handle: u32,
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Summary {
    pub ok: bool,
    /// Those that took part in the link come first. A file may hold several.
    pub objects: Vec<ObjectSummary>,
    /// How many objects took part.
    pub linked: usize,
    /// The first few, errors before warnings.
    pub problems: Vec<Problem>,
    pub errors: usize,
    pub warnings: usize,
    /// After a failure, that of the last good link, if its inputs are still the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<OutputSummary>,
    pub millis: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ObjectSummary {
    /// The index of its file among the handles.
    pub input: usize,
    pub name: String,
    pub bytes: usize,
    pub instructions: usize,
    /// It was assembled, so its places have lines.
    pub has_text: bool,
    pub errors: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct OutputSummary {
    pub version: String,
    pub bytes: usize,
    pub instructions: usize,
    pub bound: u32,
}

impl OutputSummary {
    pub(crate) fn of(Object { module, .. }: &Object) -> Self {
        Self {
            version: module.version().to_string(),
            bytes: module.bytes().len(),
            instructions: module.instruction_count(),
            bound: module.bound(),
        }
    }
}

impl Bench {
    /// `clock` counts milliseconds.
    pub fn new(clock: fn() -> f64) -> Self {
        Self { files: HashMap::new(), next_handle: 0, clock, current: nothing(), last_good: nothing() }
    }

    /// Reads a file in any input form. Its handle lasts until a link leaves it out.
    pub fn load(&mut self, name: &str, bytes: &[u8]) -> u32 {
        self.hold(input::read(name, bytes))
    }

    fn hold(&mut self, objects: Vec<Object>) -> u32 {
        let with_subject = |loaded: Loaded| (loaded.clone(), Rc::new(Subject::new(loaded.object().clone())));
        self.next_handle += 1;
        self.files.insert(self.next_handle, objects.into_iter().map(Loaded::new).map(with_subject).collect());
        self.next_handle
    }

    /// As [`Self::load`], but a file of several modules comes apart into files that can be handled one by one.
    pub fn open<'a>(&mut self, name: &str, bytes: &'a [u8]) -> Vec<Part<'a>> {
        let objects = input::read(name, bytes);
        let text_of = |object: &Object| object.source.as_ref().map(|source| source.text.as_ptr());
        let files: Vec<_> = objects.chunk_by(|a, b| text_of(a).is_some() && text_of(a) == text_of(b)).collect();
        let is_lost = |object: &Object| object.source.is_none() && object.module.words().is_empty();
        if files.len() == 1 && objects[0].name.len() <= name.len() + "#1".len() || objects.iter().any(is_lost) {
            return vec![Part { handle: self.hold(objects), name: name.into(), bytes: bytes.into() }];
        }
        let parts = files.into_iter().map(|file| {
            let name = if file.len() > 1 { file[0].name.trim_end_matches("#1") } else { &file[0].name };
            let bytes = file[0].source.as_ref().map_or(file[0].module.bytes(), |source| source.text.as_bytes());
            Part { handle: self.load(name, bytes), name: name.into(), bytes: bytes.to_vec().into() }
        });
        parts.collect()
    }

    /// Opens those files of a folder that would count in a zip.
    pub fn open_folder<'a>(&mut self, files: &[(&'a str, &'a [u8])]) -> Vec<Part<'a>> {
        let modules = input::read_folder(files);
        let paths: HashSet<_> =
            modules.iter().flat_map(|module| [&module.name, module.name.trim_end_matches("#1")]).collect();
        files
            .iter()
            .filter(|(path, _)| paths.contains(path))
            .flat_map(|&(path, bytes)| self.open(path, bytes))
            .collect()
    }

    /// Links the first `linked` files; the others can only be looked at. Files that are not named are forgotten.
    ///
    /// `flags` are options in one piece each, such as `--keep=shade`.
    pub fn link(&mut self, handles: &[u32], linked: usize, flags: &[String]) -> Summary {
        let wanted: HashSet<_> = handles.iter().collect();
        self.files.retain(|handle, _| wanted.contains(handle));
        let files = handles.iter().enumerate().filter_map(|(index, handle)| Some((index, self.files.get(handle)?)));
        let objects: Vec<_> = files.flat_map(|(index, file)| file.iter().map(move |object| (index, object))).collect();
        let linker: Linker =
            objects.iter().filter(|(index, _)| *index < linked).map(|(_, (loaded, _))| loaded.clone()).collect();
        let linker = linker.with_clock(self.clock);

        let started = (self.clock)();
        let (outcome, options) = match Options::from_args(flags) {
            Ok(options) => (linker.link(&options), options),
            Err(message) => (
                Err(LinkError { diagnostics: vec![Diagnostic::error(codes::BAD_OPTION, message)] }),
                Options::default(),
            ),
        };
        let millis = (self.clock)() - started;

        let subjects = objects.iter().map(|(_, (_, subject))| subject.clone()).collect();
        self.current = Rc::new(Inspection::with_subjects(subjects, linker, options, outcome));
        if self.current.link.is_some() || !continues(&self.last_good, &self.current) {
            self.last_good = self.current.clone();
        }
        self.summary(objects.iter().map(|&(index, _)| index), millis)
    }

    fn summary(&self, files: impl Iterator<Item = usize>, millis: f64) -> Summary {
        let current = &self.current;
        let summarize = |(input, subject): (usize, &Rc<Subject>)| ObjectSummary {
            input,
            name: subject.object.name.clone(),
            bytes: subject.module().bytes().len(),
            instructions: subject.module().instruction_count(),
            has_text: subject.object.source.is_some(),
            errors: 0,
        };
        let mut objects: Vec<_> = files.zip(&current.inputs).map(summarize).collect();
        let (errors, warnings): (Vec<_>, Vec<_>) = current.diagnostics().iter().partition(|found| found.is_error());
        errors
            .iter()
            .filter_map(|error| error.labels.first())
            .for_each(|label| objects[label.place.object].errors += 1);
        let mut problems = current.problems(errors.iter().chain(&warnings).copied().take(MAX_PROBLEMS));
        for problem in problems.iter_mut().filter(|problem| problem.mentions.len() > MAX_MENTIONS) {
            problem.notes.push(format!("and {} more places", problem.mentions.drain(MAX_MENTIONS..).len()));
        }
        Summary {
            ok: current.link.is_some(),
            objects,
            linked: current.linked_count(),
            problems,
            errors: errors.len(),
            warnings: warnings.len(),
            output: self.last_good.object(None).map(|output| OutputSummary::of(output)),
            millis,
        }
    }

    pub fn forget_last_good(&mut self) {
        self.last_good = nothing();
    }

    pub fn has_cpp_symbols(&self) -> bool {
        self.files.values().flatten().any(|(_, subject)| subject.has_cpp_symbols())
    }

    /// The latest link.
    pub fn current(&self) -> &Inspection {
        &self.current
    }

    /// What to ask about a module: inputs are as they are now, and the linked module is the last good one.
    pub fn about(&self, object: Option<usize>) -> &Inspection {
        if object.is_some() { &self.current } else { &self.last_good }
    }

    /// An input's text or, for a binary, its disassembly.
    pub fn text(&self, object: usize) -> Option<String> {
        let object = self.current.object(Some(object))?;
        Some(
            object
                .source
                .as_ref()
                .map_or_else(|| dis::disassemble(object, dis::Options::default()), |source| source.text.to_string()),
        )
    }

    /// An input's text with a fix applied.
    pub fn edited(&self, edit: &Edit) -> Option<String> {
        let text = &self.current.object(Some(edit.object))?.source.as_ref()?.text;
        Some([&text[..edit.span.start.byte_in(text)], &edit.text, &text[edit.span.end.byte_in(text)..]].concat())
    }
}

/// Whether the object numbers of `earlier` still mean the same inputs.
fn continues(earlier: &Inspection, now: &Inspection) -> bool {
    let mut pairs = earlier.inputs.iter().zip(&now.inputs).take(earlier.linked_count());
    earlier.link.is_some()
        && earlier.linked_count() <= now.linked_count()
        && pairs.all(|(a, b)| a.object.name == b.object.name)
}

fn nothing() -> Rc<Inspection> {
    Rc::new(Inspection::new(Linker::new(), Options::default(), Err(LinkError { diagnostics: vec![] })))
}
