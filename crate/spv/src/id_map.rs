use crate::Id;
use hashbrown::HashMap;

/// A value for each ID, `T::default()` until set.
///
/// IDs below `dense` index an array and the rest a hash table, so a lone `%4000000` costs nothing.
#[derive(Clone, Debug, Default)]
pub struct IdMap<T> {
    dense: Vec<T>,
    sparse: HashMap<Id, T>,
}

impl<T: Copy + Default> IdMap<T> {
    pub fn new(dense: usize) -> Self {
        Self { dense: vec![T::default(); dense], sparse: HashMap::new() }
    }

    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.dense.get(id as usize) {
            Some(&value) => value,
            None => self.get_sparse(id),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> &mut T {
        match self.dense.get_mut(id as usize) {
            Some(value) => value,
            None => sparse_entry(&mut self.sparse, id),
        }
    }

    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        *self.get_mut(id) = value;
    }

    #[cold]
    fn get_sparse(&self, id: Id) -> T {
        self.sparse.get(&id).copied().unwrap_or_default()
    }
}

#[cold]
fn sparse_entry<T: Default>(sparse: &mut HashMap<Id, T>, id: Id) -> &mut T {
    sparse.entry(id).or_default()
}
