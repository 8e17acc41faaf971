//! Dense ids for distinct values.

use super::node::NodeId;
use hashbrown::HashTable;
use std::hash::Hash;

/// Numbers distinct values in order of arrival. The default value stands for empty space, and has id 0.
pub(crate) struct Numbering<T> {
    /// It holds ids and not values, which keeps it small beside them.
    index: HashTable<NodeId>,
    hasher: ahash::RandomState,
    pub values: Vec<T>,
}

impl<T: Copy + Default + Eq + Hash> Default for Numbering<T> {
    fn default() -> Self {
        Self { index: HashTable::new(), hasher: ahash::RandomState::new(), values: vec![T::default()] }
    }
}

impl<T: Copy + Default + Eq + Hash> Numbering<T> {
    /// The most that a value takes with its share of the index, which is at the moment when that doubles.
    pub const BYTES_PER_VALUE: usize = size_of::<T>() + 18;

    #[inline]
    pub fn id(&mut self, value: T) -> NodeId {
        if value == T::default() {
            return NodeId::EMPTY;
        }
        let Self { index, hasher, values } = self;
        let (is_equal, rehash) =
            (|id: &NodeId| values[id.index()] == value, |id: &NodeId| hasher.hash_one(values[id.index()]));
        let fresh = NodeId(values.len() as u32);
        let id = *index.entry(hasher.hash_one(value), is_equal, rehash).or_insert(fresh).get();
        if id == fresh {
            values.push(value);
        }
        id
    }

    /// Frees the index. No value may be added afterwards.
    pub fn seal(&mut self) {
        self.index = HashTable::new();
    }

    pub fn bytes(&self) -> usize {
        self.values.len() * if self.index.is_empty() { size_of::<T>() } else { Self::BYTES_PER_VALUE }
    }
}
