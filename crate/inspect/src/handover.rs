//! A link as one piece of bytes, so that another worker can judge it without linking again. Never stored.

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use spvld_link::{Options, Traced};
use spvld_spv::diagnostic::Identity;
use spvld_spv::{Diagnostic, Id, Module, Object, Offset, Origins, Run, TypedNames};
use std::sync::Arc;

/// All of a link that its verdict depends on, but for its inputs.
#[derive(Default)]
pub struct Handover {
    pub options: Options,
    /// What the link has reported itself.
    pub said: Vec<Identity>,
    /// `None` if it failed.
    pub result: Option<Traced>,
}

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    flags: Vec<(&'a str, Option<String>)>,
    said: Vec<Identity>,
    #[serde(borrow)]
    result: Option<PackedResult<'a>>,
}

#[derive(Serialize, Deserialize)]
struct PackedResult<'a> {
    #[serde(borrow)]
    words: &'a Bytes,
    names: Vec<(Id, &'a str)>,
    runs: Vec<(usize, usize, u16, bool)>,
    listed: Vec<usize>,
}

impl Handover {
    pub fn pack(options: &Options, said: &[Diagnostic], result: Option<&Traced>) -> Vec<u8> {
        let result = result.map(|Traced { object, origins, listed }| PackedResult {
            words: Bytes::new(object.module.bytes()),
            names: object.typed_names.all(&object.module).collect(),
            runs: origins.0.iter().map(|run| (run.start.index(), run.source.index(), run.input, run.is_copy)).collect(),
            listed: listed.clone(),
        });
        let packed = Packed { flags: options.flags(), said: said.iter().map(Diagnostic::identity).collect(), result };
        postcard::to_vec(&packed).expect("every list knows its length")
    }

    /// `None` for bytes that [`Self::pack`] did not write.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let Packed { flags, said, result } = postcard::from_bytes(bytes).ok()?;
        let mut options = Options::default();
        for (flag, value) in flags {
            options.set(flag, value.as_deref()).ok()?;
        }
        Some(Self { options, said, result: result.map(PackedResult::unpack) })
    }
}

impl PackedResult<'_> {
    fn unpack(self) -> Traced {
        let mut object = Object::new("the result", Module::from_bytes(self.words));
        object.typed_names = TypedNames::new(self.names.len() + 1);
        self.names.into_iter().for_each(|(id, name)| object.typed_names.insert(id, name));
        let runs = self.runs.into_iter().map(|(start, source, input, is_copy)| Run {
            start: Offset::new(start),
            source: Offset::new(source),
            input,
            is_copy,
        });
        Traced { object: Arc::new(object), origins: Origins(runs.collect()), listed: self.listed }
    }
}
