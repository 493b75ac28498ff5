//! How views are declared, and how each kind of field is read.

use crate::enumerant::Vocabulary;
use crate::{Enumerant, Inst};
use std::borrow::Cow;

/// An instruction by the names of its operands.
pub trait View<'a>: Copy {
    /// `None` for an instruction with another opcode.
    fn of(inst: Inst<'a>) -> Option<Self>;
}

pub trait Field<'a> {
    fn read(inst: Inst<'a>, index: usize) -> Self;
}

macro_rules! fields {
    ($(impl[$($parameter:tt)*] $ty:ty = $read:expr;)*) => {$(
        impl<$($parameter)*> Field<'a> for $ty {
            #[inline]
            fn read(inst: Inst<'a>, index: usize) -> Self {
                $read(inst, index)
            }
        }
    )*};
}

fields! {
    impl['a] u32 = Inst::word;
    impl['a] &'a [u32] = Inst::tail;
    impl['a] &'a [u8] = Inst::string_bytes;
    impl['a] Cow<'a, str> = Inst::string;
    impl['a, T: Vocabulary] Enumerant<T> = |inst: Inst, index| Self::new(inst.word(index));
    impl['a, T: Field<'a>] Option<T> = |inst: Inst<'a>, index| (index < inst.words.len()).then(|| T::read(inst, index));
}

/// `Name(Opcode | …) { field: Type = word index as CONSTANT }`. The constant is for pointing at the word, or changing it.
macro_rules! views {
    ($($(#[$doc:meta])* $name:ident $(($($op:ident)|+))? {
        $($(#[$field_doc:meta])* $field:ident: $ty:ty = $index:literal $(as $constant:ident)?),* $(,)?
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(pub Inst<'a>);

        impl<'a> $name<'a> {$(
            $(pub const $constant: usize = $index;)?

            $(#[$field_doc])*
            #[inline]
            pub fn $field(self) -> $ty {
                field::Field::read(self.0, $index)
            }
        )*}

        impl<'a> std::ops::Deref for $name<'a> {
            type Target = Inst<'a>;

            #[inline]
            fn deref(&self) -> &Inst<'a> {
                &self.0
            }
        }

        $(impl<'a> View<'a> for $name<'a> {
            #[inline]
            fn of(inst: Inst<'a>) -> Option<Self> {
                ($(inst.opcode() == Op::$op as u16)||+).then_some(Self(inst))
            }
        })?
    )*};
}

pub(super) use views;
