#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvld_spv::grammar::OPCODES;
use spvld_spv::{HEADER_WORDS, spirv::MAGIC_NUMBER};

fuzz_target!(|bytes: &[u8]| spvld_fuzz::binary(bytes));

// Changes to bytes seldom get past the reader, so most changes keep the instructions whole.
fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let words: Vec<u32> = bytes[..size].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut insts = instructions(&words);
    if insts.is_empty() || random.u8(..5) == 0 {
        return fuzzer_mutate(bytes, size, room);
    }
    change(&mut insts, &mut random);
    let changed: Vec<u8> = insts.concat().into_iter().flat_map(u32::to_le_bytes).take(room).collect();
    bytes[..changed.len()].copy_from_slice(&changed);
    changed.len()
});

/// A header counts as one.
fn instructions(mut words: &[u32]) -> Vec<Vec<u32>> {
    let mut insts = Vec::new();
    while let Some(&first) = words.first() {
        let len = if first == MAGIC_NUMBER { HEADER_WORDS } else { first as usize >> 16 };
        let (inst, rest) = words.split_at(len.clamp(1, words.len()));
        insts.push(inst.to_vec());
        words = rest;
    }
    insts
}

fn change(insts: &mut Vec<Vec<u32>>, random: &mut fastrand::Rng) {
    let (to, from) = (random.usize(..insts.len()), random.usize(..insts.len()));
    let donor = insts[from].clone();
    let (at, donated) = (random.usize(..insts[to].len()), donor[random.usize(..donor.len())]);
    let inst = &mut insts[to];
    match random.u8(..12) {
        0 => _ = insts.remove(to),
        1 => insts.insert(to, donor),
        2 => insts.swap(to, from),
        3 => inst[0] = inst[0] & !0xffff | OPCODES[random.usize(..OPCODES.len())].number,
        4 => inst[0] = inst[0] & !0xffff | random.u32(..90),
        5 => {
            inst.push(donated);
            inst[0] = inst[0].wrapping_add(1 << 16);
        }
        6 if inst.len() > 1 => {
            inst.pop();
            inst[0] = inst[0].wrapping_sub(1 << 16);
        }
        7 => inst[at] = [0, u32::MAX, 1 << 31, 1 << 30, 1 << 16][random.usize(..5)],
        8 | 9 => inst[at] = random.u32(..64),
        _ => inst[at] = donated,
    }
}
