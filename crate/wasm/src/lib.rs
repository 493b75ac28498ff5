//! spvld for JavaScript: [`link`] for programs, and the [`Session`] that the page keeps in a worker.

mod browser;
mod editor;
mod oneshot;
mod session;

pub use oneshot::{assemble, disassemble, link};
pub use session::Session;

use serde::{Serialize, de::DeserializeOwned};
use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

type Result<T> = std::result::Result<T, JsError>;

fn send<T: Tsify + Serialize>(value: T) -> Result<Ts<T>> {
    Ok(value.into_ts()?)
}

fn send_all<T: Tsify + Serialize>(values: impl IntoIterator<Item = T>) -> Result<Vec<Ts<T>>> {
    values.into_iter().map(send).collect()
}

fn take<T: Tsify<JsType: Clone> + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    Ok(value.to_rust()?)
}

// The generated declarations use this alias of Rust's by name.
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const ID: &str = "export type Id = number;";
