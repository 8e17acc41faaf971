//! One jump of StreamLife: the Hashlife recursion on pairs of squares.

use super::motion::{Motion, Tracker};
use super::pairs::{Pair, PairMemo};
use crate::budget::{Budget, Reservation};
use crate::engine::advance::{Allowance, Halt, Workspace};
use crate::engine::hashlife::Hashlife;
use crate::engine::heap::{JumpPlan, Keep, MAX_NODES, NoJump};
use crate::engine::kernel::Drifts;
use crate::pattern::node::{
    BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, four_of_nine, nine_squares,
};

const BATCH_MISSES: usize = 128;
/// Up to this level, Hashlife takes a lone layer that holds more than ships.
const HIGHEST_UNSORTED_LEVEL: usize = 8;
const SECOND_LAYER_DRIFTS: Drifts = 0xf0;
/// `Motion` may learn this many facts from one batch.
const FACTS_PER_BATCH: usize = 1 << 18;
/// `Motion` numbers its lists with 32 bits, which it cannot outgrow in this much memory.
const MAX_MOTION_BYTES: u64 = 1 << 35;

/// All that StreamLife remembers. A collection drops it, and so ends the jump in progress.
struct Knowledge {
    /// By level, and by the plan if the results belong to it alone.
    memos: ahash::AHashMap<(usize, Option<JumpPlan>), PairMemo>,
    motion: Motion,
    memo_memory: Reservation,
    motion_memory: Reservation,
}

impl Knowledge {
    fn new(budget: &Budget) -> Self {
        let (memos, motion) = Default::default();
        Self { memos, motion, memo_memory: budget.reservation(), motion_memory: budget.reservation() }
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
    workspace: &'a mut Workspace,
    hashlife: &'a mut Hashlife,
    allowance: Allowance,
    collections: u64,
    reviewed_at_work: u64,
}

/// The halt of a job of size `whole`, which had `done` behind it and halted inside a `part`.
fn within(halt: Halt, done: f64, part: f64, whole: f64) -> Halt {
    let Halt::GaveUp { progress_log2 } = halt else { return halt };
    Halt::GaveUp { progress_log2: ((done + part * progress_log2.exp2()) / whole).log2() }
}

impl<'a> Flow<'a> {
    pub fn new(workspace: &'a mut Workspace, hashlife: &'a mut Hashlife, allowance: Allowance) -> Self {
        let (collections, reviewed_at_work) = (workspace.heap.collections(), workspace.budget.work());
        Self { workspace, hashlife, allowance, collections, reviewed_at_work }
    }

    /// Ids in the native frames are no roots, so nothing may use them after a collection.
    fn survive<T>(&self, outcome: Result<T, impl Into<Halt>>) -> Result<T, Halt> {
        let value = outcome.map_err(Into::into)?;
        if self.workspace.heap.collections() == self.collections { Ok(value) } else { Err(Halt::Overflowed) }
    }

    fn knowledge(&mut self) -> &mut Knowledge {
        self.workspace.heap.cache(Knowledge::new).1
    }

    fn memo(&mut self, level: usize) -> &mut PairMemo {
        let plan = Some(self.workspace.heap.store().plan()).filter(|plan| level >= plan.first_own_level());
        self.knowledge().memos.entry((level, plan)).or_default()
    }

    /// What each of `squares` becomes under the heap's current plan.
    pub fn solve(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let entries = self.number(level, squares)?;
        if level >= self.workspace.heap.store().plan().base_level {
            self.workspace.count_sweep(squares.len() as u64);
        } else {
            self.workspace.budget.count(squares.len() as u64);
        }
        let misses = self.memo(level).misses(&entries, squares);
        for (batch, done) in misses.chunks(BATCH_MISSES).zip((0..).step_by(BATCH_MISSES)) {
            let squares: Vec<Pair<Quadrants>> = batch.iter().map(|miss| *miss.1).collect();
            let in_batch = |halt: Halt| within(halt, done as f64, batch.len() as f64, misses.len() as f64);
            let solved = self.solve_misses(level, &squares).map_err(in_batch)?;
            let memo = self.memo(level);
            batch.iter().zip(solved).for_each(|(&(entry, _), result)| memo.set(entry, result));
        }
        let memo = self.memo(level);
        Ok(entries.into_iter().map(|entry| memo.result(entry)).collect())
    }

    fn number(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<NodeId>, Halt> {
        let mut entries = Vec::new();
        while !self.memo(level).number(squares, &mut entries) {
            let before = self.memo(level).capacity();
            let capacity = 2 * before + squares.len();
            let extra_bytes = PairMemo::bytes_for(capacity) - PairMemo::bytes_for(before);
            let threads = self.workspace.threads.clone();
            // The old index stays until the new one is built.
            let has_grown = capacity <= MAX_NODES
                && self.workspace.heap.has_room(extra_bytes * 3 / 2)
                && self.knowledge().memo_memory.grow(extra_bytes).is_ok()
                && self.memo(level).grow(capacity, &threads);
            self.require(has_grown)?;
        }
        Ok(entries)
    }

    fn require(&mut self, has_room: bool) -> Result<(), Halt> {
        if !has_room {
            self.workspace.heap.collect(Keep::Share(0.25), &mut NoJump)?;
            return Err(Halt::Overflowed);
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
            let solved = self.hashlife.solve(self.workspace, level, apart.as_flattened(), self.allowance);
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
        let work = self.workspace.budget.work();
        if work - self.reviewed_at_work < self.workspace.tuning.lookups_per_pause / 16 {
            return Ok(());
        }
        self.reviewed_at_work = work;
        self.workspace.check(Default::default)?;
        // `Motion` grows first and is measured afterwards, so it needs room ahead.
        let Knowledge { motion, motion_memory, .. } = self.knowledge();
        let fits =
            (motion.bytes() as u64) < MAX_MOTION_BYTES && motion_memory.cover(motion.bytes() * 3 / 2).is_ok();
        self.require(fits)?;
        if self.allowance.is_spent(&self.workspace.budget) {
            Err(Halt::GaveUp { progress_log2: 0.0 })
        } else {
            Ok(())
        }
    }

    fn routes(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Vec<Route> {
        let Workspace { heap, kernel, threads, .. } = &mut *self.workspace;
        let (store, Knowledge { motion, .. }) = heap.cache(Knowledge::new);
        motion.cover(level);
        let ids = squares.as_flattened().as_flattened();
        ids.iter().for_each(|&id| motion.prefetch(level - 1, id));
        store.prefetch(level - 1, ids);
        let mut tracker = Tracker { motion, store, kernel, threads, facts_left: FACTS_PER_BATCH };
        let route = |layers: &Pair<Quadrants>| {
            let lone = layers.iter().position(|layer| *layer == NO_QUADRANTS).map(|empty| 1 - empty);
            // The kernel sorts a lone layer by itself.
            if level == BRANCH_LEVEL && lone.is_some() {
                return Route::Together;
            }
            let first = tracker.drifts(level, &layers[0]);
            let second = if first == 0 { 0 } else { tracker.drifts(level, &layers[1]) };
            match lone {
                // Ships that leave a busy place can as well be sorted when they are clear of it.
                Some(layer)
                    if second == 0
                        && level <= HIGHEST_UNSORTED_LEVEL
                        && tracker.is_busy(level, &layers[layer]) =>
                {
                    Route::Apart { swap: layer != 0 }
                }
                _ if second == 0 => Route::Together,
                Some(layer) => Route::Apart { swap: layer != layer_for(first & second) },
                None if tracker.pass_by(level, *layers, [first, second]) => Route::Apart { swap: false },
                None => Route::Together,
            }
        };
        squares.iter().map(route).collect()
    }

    fn run_kernel(&mut self, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let (store, kernel) = (self.workspace.heap.store(), &self.workspace.kernel);
        squares.as_flattened().as_flattened().iter().for_each(|&id| store.leaves.prefetch(id));
        let unite =
            |[a, b]: &Pair<Quadrants>| std::array::from_fn(|at| store.leaf(a[at]).united(store.leaf(b[at])));
        let united: Vec<[Leaf; 4]> = squares.iter().map(unite).collect();
        let mut centres = Vec::new();
        kernel.advance(&united, store.plan().burst, &mut centres);
        let layers: Vec<usize> = united.iter().map(|square| layer_for(kernel.drifts(square))).collect();
        let ids = self.workspace.heap.intern_leaves(&centres);
        let sort =
            |(id, layer): (NodeId, usize)| if layer == 0 { [id, NodeId::EMPTY] } else { [NodeId::EMPTY, id] };
        Ok(self.survive(ids)?.into_iter().zip(layers).map(sort).collect())
    }

    fn in_lockstep(&mut self, level: usize, squares: &[Pair<Quadrants>]) -> Result<Vec<Pair<NodeId>>, Halt> {
        let (plan, nodes) =
            (self.workspace.heap.store().plan(), self.workspace.heap.store().nodes(level - 1));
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
                self.solve(level - 1, nines.as_flattened()).map_err(|halt| within(halt, 0.0, 1.0, 2.0))?;
            let regroup = |nine| [0, 1, 3, 4].map(|corner| by_layer(&four_of_nine(nine, corner)));
            let four: Vec<_> = half_way.as_chunks().0.iter().map(regroup).collect();
            self.solve(level - 1, four.as_flattened()).map_err(|halt| within(halt, 1.0, 1.0, 2.0))?
        };
        let results: Vec<Pair<Quadrants>> = quarters.as_chunks().0.iter().map(by_layer).collect();
        let ids = self.workspace.heap.intern_branches(level - 1, results.as_flattened());
        Ok(self.survive(ids)?.as_chunks().0.to_vec())
    }
}

fn layer_for(drifts: Drifts) -> usize {
    usize::from(drifts & SECOND_LAYER_DRIFTS != 0)
}

fn by_layer(quadrants: &[Pair<NodeId>; 4]) -> Pair<Quadrants> {
    [0, 1].map(|layer| quadrants.map(|pair| pair[layer]))
}
