//! The C++ demangler, which is too large for the page's first module and which few links need.

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn demangle(name: &str) -> Option<String> {
    spvld_link::cpp::demangle(name.as_bytes())
}
