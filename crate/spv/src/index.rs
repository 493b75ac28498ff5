//! Indices with types, so that one cannot be taken for another, or for an ID.

/// Declares 32-bit indices, each of which can index a `Vec` or a slice.
#[macro_export]
macro_rules! indices {
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        $crate::indices!($name indexes [T], Vec<T>);
    )*};
    ($name:ident indexes $($list:ty),*) => {$(
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            #[inline]
            fn index(&self, at: $name) -> &T {
                &self[at.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            #[inline]
            fn index_mut(&mut self, at: $name) -> &mut T {
                &mut self[at.index()]
            }
        }
    )*};
}

indices! {
    /// A word of a module, where a table holds many. Elsewhere an offset is a `usize`.
    pub struct Offset;
    /// Which definition of its module defines an ID, counting from 1. A dense stand-in for the ID.
    pub struct Ordinal;
}

impl Ordinal {
    /// Of an ID that nothing defines.
    pub const NONE: Self = Self(0);
}
