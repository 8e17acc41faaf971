//! From a quadtree to a field of tiles, and back.

use super::field::{Field, Place};
use super::passes::MAX_PASSES;
use crate::budget::{Reservation, Stopped};
use crate::engine::advance::{Halt, Workspace};
use crate::engine::heap::{Heap, Store};
use crate::engine::state::State;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use ahash::AHashMap;
use num_bigint::BigInt;

/// Places have 32 bits and count leaves, so a field is a square of this level.
const FIELD_LEVEL: usize = 32 + LEAF_LEVEL;
/// A pattern starts 2^this leaves from the field's edges, and is no wider than that.
const MARGIN_LOG2: usize = MAX_PASSES.ilog2() as usize;

/// The trimmed layers, unless they are too wide for a field.
fn narrow_layers(store: &Store, state: &State) -> Option<[Square; 2]> {
    let layers = store.trim_all(state.layers(), BRANCH_LEVEL).0;
    (layers[0].level <= MARGIN_LOG2 + LEAF_LEVEL).then_some(layers)
}

pub(in crate::engine) fn fits_field(store: &Store, state: &State) -> bool {
    narrow_layers(store, state).is_some()
}

/// About how many blocks of tiles `state` covers, unless that is more than `most` or it is too wide for a field.
pub(in crate::engine) fn count_blocks(store: &Store, state: &State, most: f64) -> Option<f64> {
    /// A square of 64 x 64 cells covers fewer blocks than this along a thin line, and more inside a soup.
    const BLOCKS_PER_SQUARE: f64 = 1.7;
    let layers = narrow_layers(store, state)?;
    let mut squares: Vec<(Quadrants, f64)> = layers.iter().map(|layer| (layer.quadrants, 1.0)).collect();
    let mut blocks = 1.0;
    for level in (6..layers[0].level).rev() {
        let mut copies = AHashMap::<NodeId, f64>::new();
        for (quadrants, count) in squares {
            quadrants
                .iter()
                .filter(|id| !id.is_empty())
                .for_each(|&id| *copies.entry(id).or_default() += count);
        }
        blocks = Some(BLOCKS_PER_SQUARE * copies.values().sum::<f64>()).filter(|&blocks| blocks <= most)?;
        squares = copies.into_iter().map(|(id, count)| (store.quadrants(level, id), count)).collect();
    }
    (blocks <= most).then_some(blocks)
}

/// A state that is spread out as tiles.
pub(super) struct TiledState {
    pub field: Field,
    /// Where the field's top-left cell is.
    pub corner: [BigInt; 2],
    memory: Reservation,
}

impl TiledState {
    pub fn new(workspace: &mut Workspace, state: &State) -> Result<Self, Halt> {
        let Workspace { heap, budget, .. } = workspace;
        let most = heap.limit_bytes() / Field::BYTES_PER_BLOCK;
        let blocks = count_blocks(heap.store(), state, most as f64).ok_or(Halt::Unfit)?;
        let mut spread =
            Self { field: Field::new(), corner: Default::default(), memory: budget.reservation() };
        let mut least = blocks as usize * 5 / 4;
        'again: while spread.grow(heap, std::mem::take(&mut least)) {
            // Growing may collect, so the ids are read afresh. Adding a leaf twice does no harm.
            let (layers, moved) = heap.store().trim_all(state.layers(), BRANCH_LEVEL);
            let mut stack: Vec<(Square, Place)> = layers.map(|layer| (layer, [1 << MARGIN_LOG2; 2])).into();
            while let Some((Square { level, quadrants }, [x, y])) = stack.pop() {
                if level == BRANCH_LEVEL + 6 {
                    budget.check()?;
                }
                let half = 1 << (level - BRANCH_LEVEL);
                for (&id, at) in quadrants.iter().zip(0..4).rev().filter(|(id, _)| !id.is_empty()) {
                    let place = [x + at % 2 * half, y + at / 2 * half];
                    if level > BRANCH_LEVEL {
                        stack.push((
                            Square { level: level - 1, quadrants: heap.store().quadrants(level - 1, id) },
                            place,
                        ));
                    } else if !spread.field.add_leaf(place, heap.store().leaf(id)) {
                        continue 'again;
                    }
                }
            }
            let margin = BigInt::from(1u8) << (MARGIN_LOG2 + LEAF_LEVEL);
            return Ok(Self { corner: state.corner_moved(moved).map(|along| along - &margin), ..spread });
        }
        heap.check()?;
        Err(Halt::Unfit)
    }

    /// Makes room for more blocks, and for `least` in all. Returns whether there was the memory.
    pub fn grow(&mut self, heap: &mut Heap, least: usize) -> bool {
        let capacity = least.max(self.field.capacity() * 3 / 2 + 16);
        heap.with_room(|_| self.memory.cover(capacity * Field::BYTES_PER_BLOCK)).is_ok()
            && self.field.grow(capacity)
    }

    /// The square of the whole field, and its corner.
    pub fn gather(self, workspace: &mut Workspace) -> Result<(Square, [BigInt; 2]), Stopped> {
        let (Self { field, corner, mut memory }, Workspace { heap, budget, .. }) = (self, workspace);
        let (keys, leaves) = field.into_leaves();
        memory.record(leaves.len() * 2 * size_of::<Leaf>());
        heap.add_levels(FIELD_LEVEL)?;
        let mut nodes: Vec<(u64, NodeId)> = keys.into_iter().zip(heap.intern_leaves(&leaves)?).collect();
        drop(leaves);
        budget.sort_by_key(&mut nodes, |node| node.0)?;
        let join = |siblings: &[(u64, NodeId)]| {
            let mut quadrants = NO_QUADRANTS;
            siblings.iter().for_each(|&(key, id)| quadrants[key as usize % 4] = id);
            quadrants
        };
        for level in BRANCH_LEVEL..FIELD_LEVEL {
            let families = nodes.chunk_by(|a, b| a.0 / 4 == b.0 / 4);
            let (keys, parents): (Vec<u64>, Vec<Quadrants>) =
                families.map(|siblings| (siblings[0].0 / 4, join(siblings))).unzip();
            nodes = keys.into_iter().zip(heap.intern_branches(level, &parents)?).collect();
        }
        Ok((Square { level: FIELD_LEVEL, quadrants: join(&nodes) }, corner))
    }
}
