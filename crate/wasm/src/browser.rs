//! Where Rust touches its host: blobs and the clock.

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Performance};

#[wasm_bindgen]
extern "C" {
    /// A global in windows, workers and Node alike.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

pub fn now() -> f64 {
    PERFORMANCE.with(Performance::now)
}

pub fn blob(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).expect_throw("bytes make a blob")
}

/// The bytes of files or other blobs, read side by side.
#[wasm_bindgen(unchecked_return_type = "Uint8Array[]")]
pub async fn read_blobs(blobs: Vec<Blob>) -> Result<Array, JsValue> {
    let reads: Array = blobs.iter().map(Blob::array_buffer).collect();
    let buffers = JsFuture::from(Promise::all(&reads)).await?;
    Ok(Array::from(&buffers).iter().map(|buffer| Uint8Array::new(&buffer)).collect())
}
