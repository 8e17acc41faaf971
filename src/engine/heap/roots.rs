//! The squares that a collection must keep.

use crate::pattern::node::{NO_QUADRANTS, NodeId, Square};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// Two squares of one level, with no cell in common. The pattern is their union. Only StreamLife puts
/// cells in the second, and how it splits them depends on the past.
pub(crate) type Layers = [Square; 2];

/// Its nodes survive garbage collection for as long as it, or a clone, exists.
#[derive(Clone, Debug)]
pub(crate) struct Root(Arc<Mutex<Layers>>);

fn lock(layers: &Mutex<Layers>) -> MutexGuard<'_, Layers> {
    layers.lock().expect("nothing panics while it holds a root")
}

impl Root {
    /// The ids hold until the next collection, which renumbers them.
    pub fn layers(&self) -> Layers {
        *lock(&self.0)
    }
}

/// Knows every root that exists.
#[derive(Default)]
pub(super) struct Roots(Vec<Weak<Mutex<Layers>>>);

impl Roots {
    /// With one square, the second layer is empty.
    pub fn add<const LAYERS: usize>(&mut self, given: [Square; LAYERS]) -> Root {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|layers| layers.strong_count() > 0);
            self.0.reserve(self.0.len() + 16);
        }
        let second = given.get(1).copied().unwrap_or(Square { quadrants: NO_QUADRANTS, ..given[0] });
        let layers = Arc::new(Mutex::new([given[0], second]));
        self.0.push(Arc::downgrade(&layers));
        Root(layers)
    }

    pub fn visit_ids(&self, visit: &mut dyn FnMut(usize, &mut [NodeId])) {
        for layers in self.0.iter().filter_map(Weak::upgrade) {
            lock(&layers).iter_mut().for_each(|root| visit(root.level - 1, &mut root.quadrants));
        }
    }
}
