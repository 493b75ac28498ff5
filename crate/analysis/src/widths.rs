//! The capabilities that allow a type of some width, which the grammar does not say.
//!
//! The first of each list allows arithmetic. Those for storage allow only loads, stores and conversions.

use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::{Capability::*, Op};
use spvld_spv::{Inst, Version};

macro_rules! any_of {
    ($($capability:ident),*) => {
        Requirements {
            first_version: Some(Version::V1_0),
            last_version: None,
            capabilities: &[$($capability as u32),*],
            extensions: &[],
        }
    };
}

macro_rules! or_16_bit_storage {
    ($($capability:ident),*) => {
        any_of![
            $($capability,)* StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
            StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR
        ]
    };
}

pub static INT8: Requirements = any_of![
    Int8,
    StorageBuffer8BitAccess,
    UniformAndStorageBuffer8BitAccess,
    StoragePushConstant8,
    WorkgroupMemoryExplicitLayout8BitAccessKHR
];
pub static INT16: Requirements = or_16_bit_storage![Int16];
pub static FLOAT16: Requirements = or_16_bit_storage![Float16, Float16Buffer];
static INT64: Requirements = any_of![Int64];
static FLOAT64: Requirements = any_of![Float64];
static VECTOR16: Requirements = any_of![Vector16, LongVectorEXT];

/// What the declaration `ty` needs for its width.
pub fn need(ty: Inst) -> Option<&'static Requirements> {
    match (ty.op(), ty.operands()) {
        (Op::TypeInt, [8, _]) => Some(&INT8),
        (Op::TypeInt, [16, _]) => Some(&INT16),
        (Op::TypeInt, [64, _]) => Some(&INT64),
        (Op::TypeFloat, [16]) => Some(&FLOAT16),
        (Op::TypeFloat, [64]) => Some(&FLOAT64),
        (Op::TypeVector, [_, 8 | 16]) => Some(&VECTOR16),
        _ => None,
    }
}
