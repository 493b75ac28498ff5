#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| spvld_fuzz::share(bytes));
