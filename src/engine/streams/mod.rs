//! StreamLife (Adam P. Goucher, 2018), for streams of ships that slide past each other.
//!
//! Hashlife needs a node for each relative position of two such streams. Here a state has two *layers*:
//! the second collects what travels north-west, north, north-east or east, and the first the rest. Where
//! the layers cannot touch, Hashlife advances each alone. Elsewhere the pair takes the Hashlife step in
//! lockstep, a batch at a time, down to the kernel, which unites the layers and sorts the result. Any split
//! is exact, so a small busy square with one layer goes straight to Hashlife, unsorted.

mod motion;
mod probe;

use super::Universe;
use super::jump::{Allowance, Halt};
use super::kernel::Drifts;
use super::nodes::{MAX_NODES, NodeTable, SpareIds};
use super::slab::{Slab, prefetch};
use super::store::Plan;
use crate::pattern::node::{
    BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, four_of_nine, nine_squares,
};
use motion::{Motion, Survey};

/// Lanes have 64 bits, and the recursion uses the native stack.
pub(super) const MAX_STREAM_LEVEL: usize = 60;
const BATCH_MISSES: usize = 128;
/// Up to here, Hashlife takes a lone layer that holds more than ships.
const HIGHEST_UNSORTED_LEVEL: usize = 8;
const SECOND_LAYER_DRIFTS: Drifts = 0xf0;
/// What `Motion` may learn from one batch, and the most memory that this takes.
const FACTS_PER_BATCH: usize = 1 << 18;
const MOST_MOTION_BYTES: usize = 1 << 35;

/// One thing for each layer.
type Pair<T> = [T; 2];

const UNKNOWN: Pair<NodeId> = [NodeId(u32::MAX); 2];
const PENDING: Pair<NodeId> = [NodeId(u32::MAX - 1); 2];

/// Numbers pairs of squares, and holds what each becomes.
struct PairMemo {
    squares: NodeTable<4>,
    spare: SpareIds,
    /// Inverted, so that fresh memory reads as `UNKNOWN`.
    results: Slab<u64>,
}

impl Default for PairMemo {
    fn default() -> Self {
        let squares = NodeTable::default();
        let mut memo = Self { results: Slab::small(squares.capacity()), squares, spare: 0..0 };
        memo.set(NodeId::EMPTY, [NodeId::EMPTY; 2]);
        memo
    }
}

impl PairMemo {
    fn result(&self, entry: NodeId) -> Pair<NodeId> {
        bytemuck::cast(!self.results[entry.index()])
    }

    fn set(&mut self, entry: NodeId, result: Pair<NodeId>) {
        self.results[entry.index()] = !bytemuck::cast::<_, u64>(result);
    }

    fn bytes_for(capacity: usize) -> usize {
        NodeTable::<4>::bytes_for(capacity) + Slab::<u64>::bytes_for(capacity)
    }
}

/// All that StreamLife remembers. A collection drops it, and so ends the jump in progress.
#[derive(Default)]
pub(super) struct Streams {
    /// By level, and by the plan if the results belong to it alone.
    memos: ahash::AHashMap<(usize, Option<Plan>), PairMemo>,
    motion: Motion,
    memo_bytes: usize,
    motion_bytes: usize,
}

impl Streams {
    pub fn bytes(&self) -> usize {
        // `Motion` grows first and is measured afterwards, so it needs room ahead.
        self.memo_bytes + self.motion_bytes * 3 / 2
    }
}

/// How a pair of squares is advanced.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Each layer by Hashlife, and then they change places if `swap`.
    Apart {
        swap: bool,
    },
    Together,
}

/// A jump in progress.
pub(super) struct Flow<'a> {
    universe: &'a mut Universe,
    allowance: Allowance,
    collections: u64,
    work_at_review: u64,
}

impl<'a> Flow<'a> {
    pub fn new(universe: &'a mut Universe, allowance: Allowance) -> Self {
        Self { collections: universe.collections, work_at_review: universe.work().total, universe, allowance }
    }

    /// Ids in the native frames are no roots, so nothing may use them after a collection.
    fn survive<T>(&self, outcome: Result<T, impl Into<Halt>>) -> Result<T, Halt> {
        let value = outcome.map_err(Into::into)?;
        if self.universe.collections == self.collections { Ok(value) } else { Err(Halt::Collected) }
    }

    fn memo(&mut self, level: usize) -> &mut PairMemo {
        let plan = Some(self.universe.store.plan()).filter(|plan| level >= plan.first_own_level());
        self.universe.streams.memos.entry((level, plan)).or_default()
    }

    /// Runs the current plan on `squares`.
    pub fn solve(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let entries = self.number(level, squares)?;
        let sweeping = if level >= self.universe.store.plan().base_level { squares.len() } else { 0 };
        self.universe.crew.charge(squares.len() as u64, sweeping as u64);

        let memo = self.memo(level);
        entries.iter().for_each(|entry| prefetch(&memo.results, entry.index()));
        let mut misses = Vec::with_capacity(squares.len());
        for (&entry, square) in entries.iter().zip(squares) {
            if memo.result(entry) == UNKNOWN {
                memo.set(entry, PENDING);
                misses.push((entry, square));
            }
        }
        misses.iter().for_each(|&(entry, _)| memo.set(entry, UNKNOWN));
        for (batch, done) in misses.chunks(BATCH_MISSES).zip((0..).step_by(BATCH_MISSES)) {
            let squares: Vec<Pair<Quadrants>> = batch.iter().map(|miss| *miss.1).collect();
            let within = |halt: Halt| halt.within(done as f64, batch.len() as f64, misses.len() as f64);
            let solved = self.solve_misses(level, &squares).map_err(within)?;
            let memo = self.memo(level);
            batch.iter().zip(solved).for_each(|(&(entry, _), result)| memo.set(entry, result));
        }
        let memo = self.memo(level);
        Ok(entries.into_iter().map(|entry| memo.result(entry)).collect())
    }

    fn number(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<NodeId>, Halt> {
        let mut entries = Vec::new();
        loop {
            let memo = self.memo(level);
            if memo.squares.intern_all(squares, &mut entries, &mut memo.spare).is_ok() {
                return Ok(entries);
            }
            let before = memo.squares.capacity();
            let capacity = 2 * before + squares.len();
            let extra_bytes = PairMemo::bytes_for(capacity) - PairMemo::bytes_for(before);
            self.require(capacity <= MAX_NODES && self.universe.has_room(extra_bytes * 3 / 2))?;
            let memo = self.memo(level);
            let has_grown = memo.results.resize(capacity).and_then(|()| memo.squares.grow(capacity)).is_ok();
            self.universe.streams.memo_bytes += extra_bytes;
            self.require(has_grown)?;
        }
    }

    fn require(&mut self, has_room: bool) -> Result<(), Halt> {
        if !has_room {
            self.universe.collect(self.universe.store.bytes() / 2)?;
            return Err(Halt::Collected);
        }
        Ok(())
    }

    fn solve_misses(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        self.review()?;
        let routes = self.routes(level, squares);
        let taking = |together: bool| -> Vec<Pair<Quadrants>> {
            let routed = squares.iter().zip(&routes);
            routed
                .filter(|(_, route)| (**route == Route::Together) == together)
                .map(|(square, _)| *square)
                .collect()
        };
        let (apart, together) = (taking(false), taking(true));
        let mut alone = Vec::new();
        if !apart.is_empty() {
            let solved = self.universe.solve(level, apart.as_flattened(), self.allowance);
            alone = self.survive(solved)?;
        }
        let joint = match level {
            _ if together.is_empty() => Vec::new(),
            BRANCH_LEVEL => self.run_kernel(&together)?,
            _ => self.in_lockstep(level, &together)?,
        };
        let (mut alone, mut joint) = (alone.as_chunks().0.iter(), joint.into_iter());
        let result = |route: Route| match route {
            Route::Apart { swap } => alone.next().map(|&[a, b]| if swap { [b, a] } else { [a, b] }),
            Route::Together => joint.next(),
        };
        Ok(routes.into_iter().filter_map(result).collect())
    }

    fn review(&mut self) -> Result<(), Halt> {
        let work = self.universe.work().total;
        if work - self.work_at_review < self.universe.tuning.lookups_per_turn / 16 {
            return Ok(());
        }
        self.work_at_review = work;
        self.universe.check_limits(|_| Default::default())?;
        let bytes = self.universe.streams.motion.bytes();
        self.universe.streams.motion_bytes = bytes;
        self.require(bytes < MOST_MOTION_BYTES && self.universe.has_room(0))?;
        if self.allowance.is_spent(self.universe) { Err(Halt::GaveUp { progress_log2: 0.0 }) } else { Ok(()) }
    }

    fn routes(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Vec<Route> {
        let Universe { streams, store, kernel, .. } = &mut *self.universe;
        streams.motion.cover(level);
        let ids = squares.as_flattened().as_flattened();
        ids.iter().for_each(|&id| streams.motion.prefetch(level - 1, id));
        store.prefetch(level - 1, ids);
        let mut survey = Survey { motion: &mut streams.motion, store, kernel, allowance: FACTS_PER_BATCH };
        let route = |layers: &Pair<Quadrants>| {
            let lone = layers.iter().position(|layer| *layer == NO_QUADRANTS).map(|empty| 1 - empty);
            // The kernel sorts a lone layer by itself.
            if level == BRANCH_LEVEL && lone.is_some() {
                return Route::Together;
            }
            let first = survey.drifts(level, &layers[0]);
            let second = if first == 0 { 0 } else { survey.drifts(level, &layers[1]) };
            match lone {
                // Ships that leave a busy place can as well be sorted when they are clear of it.
                Some(layer)
                    if second == 0
                        && level <= HIGHEST_UNSORTED_LEVEL
                        && survey.is_busy(level, &layers[layer]) =>
                {
                    Route::Apart { swap: layer != 0 }
                }
                _ if second == 0 => Route::Together,
                Some(layer) => Route::Apart { swap: layer != layer_for(first & second) },
                None if survey.pass_by(level, *layers, [first, second]) => Route::Apart { swap: false },
                None => Route::Together,
            }
        };
        squares.iter().map(route).collect()
    }

    fn run_kernel(&mut self, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let Universe { store, kernel, .. } = &*self.universe;
        squares.as_flattened().as_flattened().iter().for_each(|&id| store.leaves.prefetch(id));
        let unite =
            |[a, b]: &Pair<Quadrants>| std::array::from_fn(|at| store.leaf(a[at]).united(store.leaf(b[at])));
        let united: Vec<[Leaf; 4]> = squares.iter().map(unite).collect();
        let mut centres = Vec::new();
        kernel.advance(&united, store.plan().burst, &mut centres);
        let layers: Vec<usize> = united.iter().map(|square| layer_for(kernel.drifts(square))).collect();
        let ids = self.universe.intern_leaves(&centres);
        let sort =
            |(id, layer): (NodeId, usize)| if layer == 0 { [id, NodeId::EMPTY] } else { [NodeId::EMPTY, id] };
        Ok(self.survive(ids)?.into_iter().zip(layers).map(sort).collect())
    }

    fn in_lockstep(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let (plan, nodes) = (self.universe.store.plan(), self.universe.store.nodes(level - 1));
        squares.as_flattened().as_flattened().iter().for_each(|&id| nodes.prefetch(id));
        let nine = |layers: &Pair<Quadrants>| -> [Pair<Quadrants>; 9] {
            let [a, b] = layers.map(|layer| nine_squares::<NodeId>(layer.map(|id| nodes.get(id))));
            std::array::from_fn(|at| [a[at], b[at]])
        };
        let quarters = if level > plan.base_level {
            let corner = if plan.backward { 4 } else { 0 };
            let four: Vec<_> = squares.iter().map(|layers| four_of_nine(&nine(layers), corner)).collect();
            self.solve(level - 1, four.as_flattened())?
        } else {
            let nines: Vec<_> = squares.iter().map(nine).collect();
            let half_way =
                self.solve(level - 1, nines.as_flattened()).map_err(|halt| halt.within(0.0, 1.0, 2.0))?;
            let regroup = |nine| [0, 1, 3, 4].map(|corner| by_layer(&four_of_nine(nine, corner)));
            let four: Vec<_> = half_way.as_chunks().0.iter().map(regroup).collect();
            self.solve(level - 1, four.as_flattened()).map_err(|halt| halt.within(1.0, 1.0, 2.0))?
        };
        let results: Vec<Pair<Quadrants>> = quarters.as_chunks().0.iter().map(by_layer).collect();
        let ids = self.universe.intern_branches(level - 1, results.as_flattened());
        Ok(self.survive(ids)?.as_chunks().0.to_vec())
    }
}

fn layer_for(drifts: Drifts) -> usize {
    usize::from(drifts & SECOND_LAYER_DRIFTS != 0)
}

fn by_layer(quadrants: &[Pair<NodeId>; 4]) -> Pair<Quadrants> {
    [0, 1].map(|layer| quadrants.map(|pair| pair[layer]))
}
