//! The page's one handle, with a method for each question that a view asks.

use crate::browser::{blob, now};
use crate::editor::OpenText;
use crate::{Result, send, send_all, take};
use js_sys::Uint8Array;
use serde::Serialize;
use spvld_inspect::{
    Bench, Edit, Focus, Folding, Found, Graph, IdFilter, IdOverview, Part, Picture, Revealed, Spot, Step, Style,
    Summary,
};
use spvld_link::FLAGS;
use spvld_spv::{TargetEnv, output::Form};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// A file, or one member of an archive, that the session now holds.
#[derive(Serialize, Tsify)]
pub struct Opened {
    handle: u32,
    name: String,
    /// A copy, since the file on disk may change.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob")]
    content: Blob,
}

impl From<Part<'_>> for Opened {
    fn from(part: Part) -> Self {
        Self { handle: part.handle, name: part.name, content: blob(&part.bytes) }
    }
}

#[derive(Serialize, Tsify)]
pub struct FlagSpec {
    name: &'static str,
    help: &'static str,
    /// Stands for the value. A switch has none.
    placeholder: Option<&'static str>,
    repeats: bool,
    /// Empty unless the values are a fixed list.
    choices: Vec<&'static str>,
}

/// Holds inputs from one link to the next, and answers questions about the latest.
///
/// An `object` parameter is an index of the summary's objects; without it, the linked module is meant.
#[wasm_bindgen]
pub struct Session {
    bench: Bench,
    pub(crate) open_text: OpenText,
}

impl Default for Session {
    fn default() -> Self {
        Self { bench: Bench::new(now), open_text: OpenText::default() }
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn flags(&self) -> Result<Vec<Ts<FlagSpec>>> {
        send_all(FLAGS.iter().map(|flag| {
            let choices = TargetEnv::ALL.iter().filter(|_| flag.name == "target-env").map(|env| env.name).collect();
            FlagSpec { name: flag.name, help: flag.help, placeholder: flag.value, repeats: flag.repeats, choices }
        }))
    }

    /// Reads a file, and gives the handle that `link` takes.
    pub fn load(&mut self, name: &str, bytes: &[u8]) -> u32 {
        self.bench.load(name, bytes)
    }

    /// As `load`, but an archive comes apart into its members.
    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<Ts<Opened>>> {
        send_all(self.bench.open(name, bytes).into_iter().map(Opened::from))
    }

    /// As `open`, for those files of a folder that hold its modules.
    pub fn open_folder(&mut self, paths: Vec<String>, contents: Vec<Uint8Array>) -> Result<Vec<Ts<Opened>>> {
        let contents: Vec<_> = contents.iter().map(Uint8Array::to_vec).collect();
        let files: Vec<_> = paths.iter().zip(&contents).map(|(path, bytes)| (&path[..], &bytes[..])).collect();
        send_all(self.bench.open_folder(&files).into_iter().map(Opened::from))
    }

    /// Whether a link of the files that are held would have use for `set_demangler`.
    pub fn has_cpp_symbols(&self) -> bool {
        self.bench.has_cpp_symbols()
    }

    /// Links the first `linked` of `handles`, and forgets every file that is not among them.
    pub fn link(&mut self, handles: &[u32], linked: usize, flags: Vec<String>) -> Result<Ts<Summary>> {
        send(self.bench.link(handles, linked, &flags))
    }

    /// The latest link, as the bytes that the second module's `Checker` takes.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn handover(&self) -> Vec<u8> {
        self.bench.current().handover()
    }

    /// For when the next files have nothing to do with the last.
    pub fn forget_last_good(&mut self) {
        self.bench.forget_last_good();
    }

    /// The linked module as `spv`, `spvasm` or `c`.
    pub fn download(&self, form: &str) -> Result<Blob> {
        let form: Form = form.parse().map_err(|message: String| JsError::new(&message))?;
        let output = self.bench.current().object(None).ok_or_else(|| JsError::new("the link failed"))?;
        Ok(blob(&form.write(output, &format!("linked.{}", form.extension()))))
    }

    /// An input's text or, for a binary, its disassembly.
    pub fn text(&self, object: usize) -> Option<String> {
        self.bench.text(object)
    }

    pub fn edited(&self, edit: Ts<Edit>) -> Result<Option<String>> {
        Ok(self.bench.edited(&take(edit)?))
    }

    pub fn picture(&self, room: usize, apart: Option<usize>) -> Result<Ts<Picture>> {
        send(self.bench.about(None).picture(room, apart))
    }

    pub fn steps(&self) -> Result<Vec<Ts<Step>>> {
        send_all(self.bench.about(None).steps())
    }

    #[wasm_bindgen(unchecked_return_type = "Excerpt<Row>")]
    pub fn rows(
        &self,
        object: Option<usize>,
        folding: Ts<Folding>,
        style: Ts<Style>,
        start: usize,
        count: usize,
    ) -> Result<JsValue> {
        Ok(serde_wasm_bindgen::to_value(&self.bench.about(object).rows(
            object,
            &take(folding)?,
            take(style)?,
            start,
            count,
        ))?)
    }

    pub fn reveal(&self, object: Option<usize>, folding: Ts<Folding>, offset: usize) -> Result<Ts<Revealed>> {
        send(self.bench.about(object).reveal(object, &take(folding)?, offset))
    }

    pub fn search(&self, object: Option<usize>, text: &str, step: i32) -> Result<Ts<Found>> {
        send(self.bench.about(object).search(object, text, step))
    }

    pub fn focus(&self, spot: Ts<Spot>) -> Result<Option<Ts<Focus>>> {
        let spot = take(spot)?;
        self.bench.about(spot.object).focus(spot).map(send).transpose()
    }

    pub fn dependencies(&self, spot: Ts<Spot>) -> Result<Ts<Graph>> {
        let spot = take(spot)?;
        send(self.bench.about(spot.object).dependencies(spot))
    }

    pub fn difference(&self, a: Ts<Spot>, b: Ts<Spot>) -> Result<Option<String>> {
        Ok(self.bench.about(None).difference(take(a)?, take(b)?))
    }

    pub fn id_overview(&self) -> Result<Ts<IdOverview>> {
        send(self.bench.about(None).id_overview())
    }

    #[wasm_bindgen(unchecked_return_type = "Excerpt<IdRow>")]
    pub fn ids(&self, filter: Ts<IdFilter>, search: &str, start: usize, count: usize) -> Result<JsValue> {
        Ok(serde_wasm_bindgen::to_value(&self.bench.about(None).ids(take(filter)?, search, start, count))?)
    }

    pub fn id_index(&self, filter: Ts<IdFilter>, search: &str, spot: Ts<Spot>) -> Result<Option<usize>> {
        Ok(self.bench.about(None).id_index(take(filter)?, search, take(spot)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Excerpt<SymbolRow>")]
    pub fn symbols(&self, search: &str, start: usize, count: usize) -> Result<JsValue> {
        Ok(serde_wasm_bindgen::to_value(&self.bench.current().symbols(search, start, count))?)
    }

    pub fn symbol_graph(&self, centre: usize) -> Result<Ts<Graph>> {
        send(self.bench.current().symbol_graph(centre))
    }
}
