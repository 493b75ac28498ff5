//! Where Rust touches its host: blobs, the clock and a demangler.

use js_sys::{Array, Function, Promise, Uint8Array};
use spvld_spv::limits::MAX_INPUT_BYTES;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Performance};

#[wasm_bindgen]
extern "C" {
    /// A global in windows, workers and Node alike.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

thread_local! {
    static DEMANGLER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Sets what turns C++ symbol names into their source form in problems. Without it they stay mangled.
#[wasm_bindgen]
pub fn set_demangler(
    #[wasm_bindgen(unchecked_param_type = "(name: string) => string | undefined")] demangle: Function,
) {
    DEMANGLER.set(Some(demangle));
    spvld_link::cpp::set_demangler(|name| {
        let name = JsValue::from_str(str::from_utf8(name).ok()?);
        DEMANGLER.with_borrow(|demangle| demangle.as_ref()?.call1(&JsValue::NULL, &name).ok()?.as_string())
    });
}

pub fn now() -> f64 {
    PERFORMANCE.with(Performance::now)
}

pub fn blob(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).expect_throw("bytes make a blob")
}

/// The bytes of files or other blobs, read side by side. Throws at once for more than a link can take.
#[wasm_bindgen(unchecked_return_type = "Uint8Array[]")]
pub async fn read_blobs(blobs: Vec<Blob>) -> Result<Array, JsValue> {
    if blobs.iter().map(Blob::size).sum::<f64>() > MAX_INPUT_BYTES as f64 {
        return Err(JsError::new(&format!("a link takes at most {} MiB", MAX_INPUT_BYTES >> 20)).into());
    }
    let reads: Array = blobs.iter().map(Blob::array_buffer).collect();
    let buffers = JsFuture::from(Promise::all(&reads)).await?;
    Ok(Array::from(&buffers).iter().map(|buffer| Uint8Array::new(&buffer)).collect())
}
