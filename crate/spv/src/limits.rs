//! The limits past which input is refused, or work is cut short. `docs/limits.md` says which does what.

/// The size of one input file, and of the inputs of one link together.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// What one share link restores: its inputs, names and options together.
pub const MAX_LINK_BYTES: usize = 32 << 20;

/// The ID bound of an input: four times the 4,194,303 that the specification guarantees (2.17).
pub const MAX_ID_BOUND: u32 = 1 << 24;

/// The largest ID bound that every consumer must take (specification, 2.17).
pub const PORTABLE_ID_BOUND: u32 = 0x3f_ffff;

/// The global variables that every consumer must take (specification, 2.17).
pub const PORTABLE_GLOBAL_VARIABLES: usize = 65_535;

/// The objects in one link.
pub const MAX_OBJECTS: usize = 65_535;

/// The words in one instruction, whose count has 16 bits.
pub const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// The diagnostics of one kind that are spelled out for one object or link.
pub const MAX_DIAGNOSTICS: usize = 1_000;

/// The words that one module's decoration groups would fill, written out for each target.
pub const MAX_GROUP_WORDS: u64 = 1 << 24;

/// The parts of the composites that folding one module's specialization constants builds. Later ones stay unknown.
pub const MAX_FOLDED_PARTS: usize = 1 << 20;

/// How deep types, constants and control flow nest in what naga is given, since it recurses.
pub const MAX_NAGA_NESTING: usize = 1_023;

/// An entry point's functions times its constants and variables: naga builds an expression for each pair.
pub const MAX_NAGA_EXPRESSIONS: usize = 8_000_000;

/// The time that naga gets for one module.
pub const NAGA_SECONDS: u64 = 3;

/// The size of one buffer that the page's Run view supplies.
pub const MAX_RUN_BUFFER_BYTES: u32 = 1 << 20;

/// The locations of one input or output that are compared and drawn. Devices offer 16 to 64.
pub const MAX_LOCATIONS: usize = 256;

/// The definitions and references that a link follows from its entry points, counted once for each 64 of those.
pub const MAX_REACH_STEPS: usize = 1 << 25;

/// The length of a friendly name in disassembly. A longer one is cut; its `OpName` keeps all of it.
pub const MAX_NAME_BYTES: usize = 256;

/// The variables, members and locations that one module's interfaces list together. Later entry points list none.
pub const MAX_INTERFACE_ITEMS: usize = 1 << 20;

/// What a zip or a hex dump of `packed` bytes may unpack to. No module in the tests deflates to less than a ninth.
pub fn inflated_bytes(packed: usize) -> usize {
    packed.saturating_mul(200).min(MAX_INPUT_BYTES)
}

/// The steps that the structural checks spend, beyond one for each word, on work that sharing multiplies.
pub const MAX_CHECK_STEPS: usize = 1 << 23;

/// The variables that the entry points of one link reach, counted once for each entry point.
pub const MAX_INTERFACE_VARIABLES: usize = 1 << 23;

/// The different variables in one slot that a link tries to merge another with. Past them it stays apart, with a warning.
pub const MAX_ALIASES: usize = 16;

/// The entry points, on each side in file order, that are tried as the next or the previous stage of another.
pub const MAX_NEIGHBOURS: usize = 4;
