//! The value of an operand such as a storage class, whether or not rspirv knows it.

use crate::grammar::{Entry, EnumId};
use crate::spirv::*;
use std::{fmt, marker::PhantomData};

/// It compares with rspirv's `T`, and prints as the specification's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Enumerant<T>(u32, PhantomData<T>);

pub type Storage = Enumerant<StorageClass>;
pub type Model = Enumerant<ExecutionModel>;

/// One of rspirv's enums.
pub trait Vocabulary: Copy {
    const KIND: EnumId;
    fn from_word(word: u32) -> Option<Self>;
    fn to_word(self) -> u32;
}

macro_rules! vocabulary {
    ($($name:ident $kind:ident),*) => {$(
        impl Vocabulary for $name {
            const KIND: EnumId = EnumId::$kind;

            #[inline]
            fn from_word(word: u32) -> Option<Self> {
                Self::from_u32(word)
            }

            #[inline]
            fn to_word(self) -> u32 {
                self as u32
            }
        }
    )*};
}

vocabulary! {
    AccessQualifier ACCESS_QUALIFIER, AddressingModel ADDRESSING_MODEL, BuiltIn BUILT_IN, Capability CAPABILITY,
    Decoration DECORATION, Dim DIM, ExecutionMode EXECUTION_MODE, ExecutionModel EXECUTION_MODEL,
    FPEncoding FP_ENCODING, GroupOperation GROUP_OPERATION, ImageFormat IMAGE_FORMAT, LinkageType LINKAGE_TYPE,
    MemoryModel MEMORY_MODEL, SourceLanguage SOURCE_LANGUAGE, StorageClass STORAGE_CLASS
}

impl<T: Vocabulary> Enumerant<T> {
    #[inline]
    pub const fn new(word: u32) -> Self {
        Self(word, PhantomData)
    }

    #[inline]
    pub fn word(self) -> u32 {
        self.0
    }

    /// `None` for one that is newer than rspirv.
    #[inline]
    pub fn known(self) -> Option<T> {
        T::from_word(self.0)
    }

    #[inline]
    pub fn is_any(self, of: &[T]) -> bool {
        of.iter().any(|&other| self == other)
    }

    pub fn entry(self) -> Option<&'static Entry> {
        T::KIND.get(self.0)
    }

    /// `?` for a value that the grammar lacks.
    pub fn name(self) -> &'static str {
        T::KIND.name_of(self.0)
    }
}

impl Storage {
    #[inline]
    pub fn is_input_or_output(self) -> bool {
        self == StorageClass::Input || self == StorageClass::Output
    }
}

impl<T> Default for Enumerant<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Vocabulary> From<T> for Enumerant<T> {
    #[inline]
    fn from(known: T) -> Self {
        Self::new(known.to_word())
    }
}

impl<T: Vocabulary> PartialEq<T> for Enumerant<T> {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.0 == other.to_word()
    }
}

impl<T: Vocabulary> fmt::Display for Enumerant<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
