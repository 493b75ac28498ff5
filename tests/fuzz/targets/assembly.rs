#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|bytes: &[u8]| spvld_fuzz::assembly(bytes));

// Most changes to single letters only misspell a name, so half of the changes move whole tokens and lines.
fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let is_lines = random.bool();
    let mut pieces: Vec<_> =
        bytes[..size].split_inclusive(|&byte| byte == b'\n' || !is_lines && byte == b' ').collect();
    if pieces.is_empty() || random.bool() {
        return fuzzer_mutate(bytes, size, room);
    }
    let (to, from) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
    match random.u8(..4) {
        0 => _ = pieces.remove(to),
        1 => pieces.insert(to, pieces[from]),
        2 => pieces.swap(to, from),
        _ => pieces[to] = pieces[from],
    }
    let text = pieces.concat();
    let len = text.len().min(room);
    bytes[..len].copy_from_slice(&text[..len]);
    len
});
