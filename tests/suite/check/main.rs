//! The structural checks on whole modules. Each rule's own case is in `data/rules.txt`.

mod agreement;
mod inputs;
mod size;

use spvld_check::{Options, check};
use spvld_spv::{Diagnostic, Module, Object, asm};

fn under(env: &str) -> Options {
    Options { target_env: Some(env.parse().unwrap()), ..Options::default() }
}

fn of_bytes(bytes: &[u8], options: &Options) -> Vec<Diagnostic> {
    check(&Object::new("module", Module::from_bytes(bytes)), options)
}

fn codes_of(text: &str, options: &Options) -> Vec<&'static str> {
    check(&asm::assemble("text", text), options).iter().map(|found| found.code.name).collect()
}
