//! A pattern inside the engine, at some generation.

use super::pace::Pace;
use crate::pattern::node::{NO_QUADRANTS, NodeId, Square};
use num_bigint::{BigInt, BigUint};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// Two squares of one level, with no cell in common. The pattern is their union. Only StreamLife puts
/// cells in the second, and how it splits them depends on the past.
pub(super) type Layers = [Square; 2];

/// Its nodes survive garbage collection for as long as it, or a clone, exists.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Shared with the `Registry`, so that a collection can renumber them.
    layers: Arc<Mutex<Layers>>,
    pub(super) corner: [BigInt; 2],
    /// Counted from the pattern that was loaded.
    pub generation: BigUint,
    /// What the way here has taught about how to go on.
    pub(super) pace: Pace,
}

fn lock(layers: &Mutex<Layers>) -> MutexGuard<'_, Layers> {
    layers.lock().expect("nothing panics while it holds a root")
}

impl State {
    /// The ids hold until the next collection.
    pub(super) fn layers(&self) -> Layers {
        *lock(&self.layers)
    }

    pub fn is_empty(&self) -> bool {
        self.layers().iter().all(Square::is_empty)
    }

    pub(super) fn corner_moved(&self, [dx, dy]: [BigUint; 2]) -> [BigInt; 2] {
        [&self.corner[0] + BigInt::from(dx), &self.corner[1] + BigInt::from(dy)]
    }

    pub(super) fn followed_by<const LAYERS: usize>(
        &self,
        registry: &mut Registry,
        layers: [Square; LAYERS],
        corner: [BigInt; 2],
        generations: BigUint,
    ) -> Self {
        registry.state(layers, corner, generations + &self.generation)
    }
}

/// Knows every state that exists.
#[derive(Default)]
pub(super) struct Registry(Vec<Weak<Mutex<Layers>>>);

impl Registry {
    pub fn state<const LAYERS: usize>(
        &mut self,
        given: [Square; LAYERS],
        corner: [BigInt; 2],
        generation: BigUint,
    ) -> State {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|layers| layers.strong_count() > 0);
            self.0.reserve(self.0.len() + 16);
        }
        let second = given.get(1).copied().unwrap_or(Square { quadrants: NO_QUADRANTS, ..given[0] });
        let layers = Arc::new(Mutex::new([given[0], second]));
        self.0.push(Arc::downgrade(&layers));
        State { layers, corner, generation, pace: Pace::default() }
    }

    pub fn visit_ids(&self, visit: &mut dyn FnMut(usize, &mut [NodeId])) {
        for layers in self.0.iter().filter_map(Weak::upgrade) {
            lock(&layers).iter_mut().for_each(|root| visit(root.level - 1, &mut root.quadrants));
        }
    }
}
