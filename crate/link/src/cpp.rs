//! C++ names. Their demangler is a tenth of the linker's code, so in WebAssembly the host brings it if it wants it.

use std::sync::OnceLock;

pub type Demangler = fn(&[u8]) -> Option<String>;

static FROM_HOST: OnceLock<Demangler> = OnceLock::new();

/// A name in the mangling of the Itanium C++ ABI, as it stood in the source.
pub fn demangle(name: &[u8]) -> Option<String> {
    cpp_demangle::Symbol::new(name).ok()?.demangle().ok()
}

/// Sets what demangles C++ names for diagnostics and symbol lists. Only the first call counts.
///
/// Natively, [`demangle`] does unless this says otherwise. In WebAssembly, names stay mangled without it.
pub fn set_demangler(demangler: Demangler) {
    FROM_HOST.get_or_init(|| demangler);
}

pub(crate) fn demangler() -> Option<Demangler> {
    FROM_HOST.get().copied().or(if cfg!(target_family = "wasm") { None } else { Some(demangle) })
}
