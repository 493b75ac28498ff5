//! The calls for programs, each complete in itself.

use crate::{Result, send, take};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use spvld_inspect::Problem;
use spvld_link::{Linker, Options};
use spvld_spv::{Diagnostic, Object, dis, input};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A file in any input form: a binary, assembly, a C array, a hex dump or a zip.
#[derive(Deserialize, Tsify)]
pub struct LinkInput {
    /// What problems call it.
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array | string")]
    content: JsValue,
}

fn read(file: Ts<LinkInput>) -> Result<Vec<Object>> {
    let LinkInput { name, content } = take(file)?;
    let bytes = match content.as_string() {
        Some(text) => text.into_bytes(),
        None => serde_wasm_bindgen::from_value::<ByteBuf>(content)?.into_vec(),
    };
    Ok(input::read(&name, &bytes))
}

#[derive(Serialize, Tsify)]
pub struct LinkOutcome {
    /// The contents of a `.spv` file. Absent if any problem is an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Uint8Array", optional)]
    bytes: Option<ByteBuf>,
    problems: Vec<Problem>,
}

fn outcome(bytes: Option<&[u8]>, diagnostics: &[Diagnostic], objects: &[&Object]) -> Result<Ts<LinkOutcome>> {
    let problems = diagnostics.iter().map(|diagnostic| Problem::new(diagnostic, objects)).collect();
    send(LinkOutcome { bytes: bytes.map(ByteBuf::from), problems })
}

/// Links `inputs` as `spvld link` does. Each of `flags` is one option in one piece, such as `--keep=shade`.
///
/// Throws for a bad option. What is wrong with the inputs comes back as problems.
#[wasm_bindgen]
pub fn link(inputs: Vec<Ts<LinkInput>>, flags: Option<Vec<String>>) -> Result<Ts<LinkOutcome>> {
    let options = Options::from_args(flags.unwrap_or_default()).map_err(|message| JsError::new(&message))?;
    let linker: Linker = inputs.into_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let objects: Vec<&Object> = linker.objects().map(AsRef::as_ref).collect();
    match linker.link(&options) {
        Ok(linked) => outcome(Some(linked.bytes()), linked.warnings(), &objects),
        Err(error) => outcome(None, &error.diagnostics, &objects),
    }
}

fn only_module(file: Ts<LinkInput>) -> Result<Object> {
    let one = <[Object; 1]>::try_from(read(file)?);
    one.map(|[object]| object).map_err(|all| JsError::new(&format!("the input holds {} modules", all.len())))
}

/// One module as a binary, as `spvld as` gives it.
#[wasm_bindgen]
pub fn assemble(input: Ts<LinkInput>) -> Result<Ts<LinkOutcome>> {
    let object = only_module(input)?;
    outcome(object.is_readable().then(|| object.module.bytes()), &object.diagnostics(0), &[&object])
}

/// One module as assembly, as `spvld dis` gives it. Damage shows as comments; throws if there are no words at all.
#[wasm_bindgen]
pub fn disassemble(input: Ts<LinkInput>) -> Result<String> {
    let object = only_module(input)?;
    match object.problems.iter().find(|problem| problem.is_error()) {
        Some(problem) => Err(JsError::new(&problem.to_string())),
        None => Ok(dis::disassemble(&object, dis::Options::default())),
    }
}
