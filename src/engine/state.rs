//! A pattern inside the engine, at some generation.

use crate::pattern::node::{NodeId, Square};
use num_bigint::{BigInt, BigUint};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// Its nodes survive garbage collection for as long as it, or a clone, exists.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Shared with the `Registry`, so that a collection can renumber it.
    root: Arc<Mutex<Square>>,
    pub(super) corner: [BigInt; 2],
    /// Counted from the pattern that was loaded.
    pub generation: BigUint,
}

fn lock(root: &Mutex<Square>) -> MutexGuard<'_, Square> {
    root.lock().expect("nothing panics while it holds a root")
}

impl State {
    /// The ids hold until the next collection.
    pub(super) fn root(&self) -> Square {
        *lock(&self.root)
    }

    pub fn is_empty(&self) -> bool {
        self.root().is_empty()
    }
}

/// Knows every state that exists.
#[derive(Default)]
pub(super) struct Registry(Vec<Weak<Mutex<Square>>>);

impl Registry {
    pub fn state(&mut self, root: Square, corner: [BigInt; 2], generation: BigUint) -> State {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|root| root.strong_count() > 0);
            self.0.reserve(self.0.len() + 16);
        }
        let root = Arc::new(Mutex::new(root));
        self.0.push(Arc::downgrade(&root));
        State { root, corner, generation }
    }

    pub fn visit_ids(&self, visit: &mut dyn FnMut(usize, &mut [NodeId])) {
        for root in self.0.iter().filter_map(Weak::upgrade) {
            let mut root = lock(&root);
            visit(root.level - 1, &mut root.quadrants);
        }
    }
}
