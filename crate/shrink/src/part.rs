//! One object under reduction.

use spvld_link::Loaded;
use spvld_project::Input;
use spvld_spv::dis::{self, Line, Names};
use spvld_spv::{Diagnostic, Module, Object, input};
use std::sync::Arc;

/// Cheap to clone, so that a trial pays only for the objects that it cuts.
#[derive(Clone)]
pub struct Part {
    pub loaded: Loaded,
    /// It was a whole, valid module, so it has to stay one. Other parts may be fragments.
    pub stands_alone: bool,
    pub checked: spvld_verdict::Input,
    is_text: bool,
    /// Its file, until it is first cut.
    original: Option<Arc<[u8]>>,
}

impl Part {
    /// `objects` are those that `file` holds.
    pub fn of(file: &Input, objects: Vec<Object>) -> Vec<Self> {
        let original = (objects.len() == 1).then(|| file.bytes[..].into());
        let part = |object: Object| {
            let (is_text, loaded) = (object.source.is_some(), Loaded::new(object));
            let checked = spvld_verdict::Input::new(loaded.object().clone());
            Self { loaded, stands_alone: true, checked, is_text, original: original.clone() }
        };
        objects.into_iter().map(part).collect()
    }

    pub fn object(&self) -> &Object {
        self.loaded.object()
    }

    /// Text that does not assemble, and so can be cut only by lines.
    pub fn broken_text(&self) -> Option<&str> {
        let source = self.object().source.as_ref()?;
        self.object().problems.iter().any(Diagnostic::is_error).then_some(&source.text)
    }

    pub fn instructions(&self) -> usize {
        self.broken_text().map_or(self.object().module.instruction_count(), |text| text.lines().count())
    }

    pub fn with_words(&self, words: Vec<u32>) -> Self {
        let Object { name, typed_names, version_is_open, .. } = self.object();
        let object = Object::new(name, Module::from_words(words));
        self.with(Object { typed_names: typed_names.clone(), version_is_open: *version_is_open, ..object })
    }

    pub fn with_text(&self, text: &str) -> Self {
        let mut objects = input::read(&self.object().name, text.as_bytes());
        let broken = objects.iter().position(|object| !object.is_readable());
        Self { original: Some(text.as_bytes().into()), ..self.with(objects.swap_remove(broken.unwrap_or(0))) }
    }

    fn with(&self, object: Object) -> Self {
        let loaded = Loaded::new(object);
        Self { checked: spvld_verdict::Input::new(loaded.object().clone()), loaded, original: None, ..*self }
    }

    pub fn to_input(&self) -> Input {
        let object = self.object();
        let bytes = match (&self.original, self.broken_text()) {
            (Some(file), _) => file.to_vec(),
            (None, Some(text)) => text.into(),
            (None, None) if self.is_text => assembly(object).into(),
            (None, None) => object.module.bytes().into(),
        };
        Input { name: object.name.clone(), bytes, enabled: true }
    }
}

/// With only the names that were typed, since a friendly name would change the messages that mention its ID.
fn assembly(object: &Object) -> String {
    let (module, names) = (&object.module, Names::typed(object));
    let header = (!object.version_is_open).then(|| format!("; Version: {}", module.version()));
    let lines = module.insts().chain(dis::unreadable(module)).map(|inst| Line::new(module, &names, inst).text);
    header.into_iter().chain(lines).map(|line| line + "\n").collect()
}
