//! Names and types in the user's words. An interface repeats them for each use, so each is read once and cut short.

use hashbrown::HashMap;
use spvld_analysis::Member;
use spvld_spv::limits::MAX_NAME_BYTES;
use spvld_spv::{Id, Object};
use std::cell::RefCell;

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Name(Id),
    Member(Id, u32),
    Type(Id),
}

pub(super) struct Spelling<'a> {
    object: &'a Object,
    known: RefCell<HashMap<Subject, Option<String>>>,
}

pub(super) fn short(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_NAME_BYTES);
    [&text[..end], if end < text.len() { "…" } else { "" }].concat()
}

impl<'a> Spelling<'a> {
    pub fn new(object: &'a Object) -> Self {
        Self { object, known: RefCell::default() }
    }

    fn once(&self, subject: Subject, spell: &dyn Fn() -> Option<String>) -> Option<String> {
        self.known.borrow_mut().entry(subject).or_insert_with(spell).clone()
    }

    /// What `OpName` calls `id`.
    pub fn declared(&self, id: Id) -> Option<String> {
        self.once(Subject::Name(id), &|| Some(short(&self.object.module.name(id)?)))
    }

    /// That, else the name typed for it.
    pub fn given(&self, id: Id) -> Option<String> {
        self.declared(id).or_else(|| self.object.typed_names.get(id).map(short))
    }

    /// That, else its number.
    pub fn name(&self, id: Id) -> String {
        self.given(id).unwrap_or_else(|| format!("%{id}"))
    }

    /// With its `%`.
    pub fn label(&self, id: Id) -> String {
        let name = self.object.typed_names.get(id).map(short).or_else(|| self.declared(id));
        format!("%{}", name.unwrap_or_else(|| id.to_string()))
    }

    pub fn member(&self, block: Id, member: &Member) -> Option<String> {
        self.once(Subject::Member(block, member.index), &|| Some(short(&member.name()?)))
    }

    pub fn ty(&self, id: Id) -> String {
        self.once(Subject::Type(id), &|| Some(short(&self.object.type_name(id)))).unwrap_or_default()
    }
}
