//! C++ names. Their demangler is a tenth of the linker's code, so in WebAssembly the host brings it if it wants it.

use std::{fmt, sync::OnceLock};

/// A name refers back to its own parts, so a few bytes can double it. One that grows more than this stays mangled.
const MAX_EXPANSION: usize = 64;

pub type Demangler = fn(&[u8]) -> Option<String>;

static FROM_HOST: OnceLock<Demangler> = OnceLock::new();

/// A name in the mangling of the Itanium C++ ABI, as it stood in the source.
pub fn demangle(name: &[u8]) -> Option<String> {
    let mut spelled = Bounded { text: String::new(), most_bytes: name.len().saturating_mul(MAX_EXPANSION) };
    cpp_demangle::Symbol::new(name).ok()?.structured_demangle(&mut spelled, &Default::default()).ok()?;
    Some(spelled.text)
}

struct Bounded {
    text: String,
    most_bytes: usize,
}

impl fmt::Write for Bounded {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.text.push_str(part);
        if self.text.len() > self.most_bytes { Err(fmt::Error) } else { Ok(()) }
    }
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
