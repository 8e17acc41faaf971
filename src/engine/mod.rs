//! Advances patterns. Three engines share one canonical quadtree: Hashlife (`solver`), StreamLife (`streams`)
//! and a tiled stepper (`tiles`). `pace` splits a run into leaps, and `race` picks the engine for each.
//!
//! All of the crate's `unsafe` code is in `slab`.

mod crew;
mod crop;
mod crowding;
mod fingerprint;
mod gc;
mod jump;
mod kernel;
mod memo;
mod memory;
mod nodes;
mod pace;
mod race;
mod slab;
mod solver;
mod state;
mod store;
mod streams;
mod team;
#[cfg(test)]
mod tests;
mod tiles;
mod watch;

pub(crate) use jump::Milestone;
pub(crate) use pace::Lap;
pub(crate) use state::State;

use crate::limits::{Limits, Stopped};
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NodeId, Nodes, Quadrants, Square};
use crate::pattern::{Pattern, Rule, Tree};
use crew::Crew;
use fingerprint::Fingerprints;
use kernel::Kernel;
use num_bigint::{BigInt, BigUint};
use solver::Work;
use store::{BYTES_PER_LEVEL, Store, Table};

/// Settings that never change an answer. Tests push them to extremes.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub instructions: fearless_simd::Level,
    /// Between looks at the clock: about 10 ms.
    pub lookups_per_turn: u64,
    /// Of each jump, before other threads join in.
    pub lookups_alone: u64,
    /// What one jump of a long run aims at: about half a second.
    pub lookups_per_leap: u64,
    /// How many times the cost of sweeping the pattern such a jump may take, if that is more.
    pub leap_to_sweep: u64,
    /// If a single generation costs more, a search looks at one end of the pattern instead.
    pub lookups_per_whole_step: u64,
    /// A thread takes no fewer tiles of a pass.
    pub tiles_per_thread: u64,
    /// The engines take turns after this long, however they fare.
    pub forced_stint: Option<std::time::Duration>,
    pub collect_always: bool,
    pub fingerprint_bases: [u64; 2],
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            instructions: kernel::chosen_instruction_set().1,
            lookups_per_turn: 1 << 19,
            lookups_alone: 1 << 15,
            lookups_per_leap: 1 << 25,
            leap_to_sweep: 64,
            lookups_per_whole_step: 1 << 14,
            tiles_per_thread: 24,
            forced_stint: None,
            collect_always: false,
            fingerprint_bases: fingerprint::BASES,
        }
    }
}

/// Holds any number of states under one rule. They share their nodes and everything learnt about them.
pub(crate) struct Universe {
    pub milestone: Milestone,
    /// On a bounded grid, lets leaps skip whole periods.
    pub lap: Option<Lap>,
    rule: Rule,
    /// The parity of the file's own count at generation 0.
    starts_odd: bool,
    kernel: Kernel,
    store: Store,
    crew: Crew,
    registry: state::Registry,
    /// Ids, by level, that must survive a collection but are in no state or frame.
    scratch_ids: Vec<(usize, Vec<NodeId>)>,
    /// For shapes, and for populations.
    fingerprints: [Fingerprints; 2],
    streams: streams::Streams,
    collections: u64,
    watch: watch::Watch,
    pub tuning: Tuning,
    /// Memory that the caller holds, such as the loaded pattern.
    outside_bytes: usize,
    frame_bytes: usize,
    work_at_tick: u64,
    is_broken: bool,
}

impl Universe {
    pub fn new(rule: &Rule, limits: &Limits, tuning: Tuning) -> Self {
        Self {
            milestone: Milestone::Running(BigUint::ZERO),
            lap: None,
            rule: rule.clone(),
            starts_odd: false,
            kernel: Kernel::new(rule, tuning.instructions),
            store: Store::new(),
            crew: Crew::new(),
            registry: Default::default(),
            scratch_ids: Vec::new(),
            fingerprints: [tuning.fingerprint_bases, fingerprint::COUNTING].map(Fingerprints::new),
            streams: Default::default(),
            collections: 0,
            watch: watch::Watch::new(limits),
            tuning,
            outside_bytes: 0,
            frame_bytes: 0,
            work_at_tick: 0,
            is_broken: false,
        }
    }

    /// A universe for `pattern`, and its generation 0.
    pub fn of(pattern: &Pattern, limits: &Limits, tuning: Tuning) -> Result<(Self, State), Stopped> {
        if !pattern.fits_grid() {
            return Err(Stopped::OutsideGrid);
        }
        let mut universe = Self::new(&pattern.rule, limits, tuning);
        universe.starts_odd = pattern.generation.bit(0);
        universe.reserve(pattern.tree.bytes())?;
        let state = universe.load(pattern, BigUint::ZERO)?;
        Ok((universe, state))
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether the rule alternates and `state` is at an odd generation.
    fn is_odd(&self, state: &State) -> bool {
        self.rule.alternates() && self.starts_odd != state.generation.bit(0)
    }

    /// Whether the grid has edges across x, and across y. A move that way is no symmetry of the grid.
    fn finite_axes(&self) -> [bool; 2] {
        self.rule.grid.map_or([false; 2], |grid| grid.size.map(|size| size > 0))
    }

    /// Everything spent so far.
    pub fn work(&self) -> Work {
        self.crew.work()
    }

    /// Counts work done outside the engine, worth this many lookups, and checks the limits.
    pub fn spend(&mut self, lookups: usize) -> Result<(), Stopped> {
        self.crew.charge(lookups as u64, 0);
        self.check_limits(|_| BigUint::ZERO)
    }

    pub fn time_left(&self) -> Option<std::time::Duration> {
        self.watch.time_left()
    }

    pub fn load(&mut self, pattern: &Pattern, generation: BigUint) -> Result<State, Stopped> {
        let (tree, root) = (&pattern.tree, pattern.tree.root());
        self.make_room(tree.bytes() / 2 + root.level * BYTES_PER_LEVEL)?;
        self.store.add_levels(root.level);
        let mut ids = self.intern_leaves(tree.leaves())?;
        for (nodes, level) in tree.branches().iter().zip(BRANCH_LEVEL..) {
            let nodes: Vec<Quadrants> =
                nodes.iter().map(|node| node.map(|child| ids[child.index()])).collect();
            ids = self.intern_branches(level, &nodes)?;
        }
        let root = Square { quadrants: root.quadrants.map(|child| ids[child.index()]), ..root };
        Ok(self.registry.state([root], pattern.corner.clone(), generation))
    }

    /// The state's cells, with the universe's rule.
    pub fn snapshot(&mut self, state: &State) -> Result<Pattern, Stopped> {
        if self.is_broken {
            return Err(self.out_of_memory());
        }
        // The copy is smaller than the node tables, which have an index and garbage besides.
        let [Square { level, .. }, second] = state.layers();
        let node_bytes = |store: &Store| {
            let used = |table: Table| table.bytes_for(store.fill(table).0);
            let one_copy: usize = (LEAF_LEVEL..level).map(|level| used(Table::Nodes { level })).sum();
            // Two layers are united in a builder, which hashes its nodes.
            one_copy * if second.is_empty() { 1 } else { 3 }
        };
        if !self.has_room(node_bytes(&self.store)) {
            self.collect(0)?;
            self.make_room(node_bytes(&self.store))?;
        }
        let (layers, moved) = self.store.trim_all(state.layers(), BRANCH_LEVEL);
        Ok(Pattern::new(Tree::union(&self.store, layers), state.corner_moved(moved))
            .with_rule(self.rule.clone()))
    }

    /// The same cells in one layer.
    fn united(&mut self, state: &State) -> Result<State, Stopped> {
        if state.layers()[1].is_empty() {
            return Ok(state.clone());
        }
        let pattern = self.snapshot(state)?;
        self.reserve(pattern.tree.bytes())?;
        let united = self.load(&pattern, state.generation.clone());
        self.release(pattern.tree.bytes());
        united
    }

    fn sums(&mut self, which: usize, state: &State) -> Result<[u64; 2], Stopped> {
        let level = state.layers()[0].level;
        if !self.has_room(self.fingerprints[which].bytes_needed(&self.store, level)) {
            self.collect(0)?;
            self.make_room(self.fingerprints[which].bytes_needed(&self.store, level))?;
        }
        let (sums, new_nodes) =
            self.fingerprints[which].sums(&self.store, state.layers()).map_err(|_| self.out_of_memory())?;
        // A new node costs about as much as two lookups.
        self.crew.charge(2 * new_nodes, 2 * new_nodes);
        Ok(sums)
    }

    /// The population modulo 2^61 - 1. Only the nodes that are new since the last call cost anything.
    pub fn count(&mut self, state: &State) -> Result<u64, Stopped> {
        Ok(self.sums(1, state)?[0])
    }

    /// Equal for states that have a `displacement`, and almost surely different otherwise.
    pub fn fingerprint(&mut self, state: &State) -> Result<u64, Stopped> {
        let fingerprint = fingerprint::from_sums(self.sums(0, state)?);
        let mut position = 0;
        if self.rule.grid.is_some() {
            let bounds = self.snapshot(state)?.bounds().unwrap_or_default();
            for (along, _) in [bounds.x, bounds.y].iter().zip(self.finite_axes()).filter(|axis| axis.1) {
                position = position << 32 | i32::try_from(along).unwrap_or(0).cast_unsigned() as u64;
            }
        }
        Ok(fingerprint ^ position.rotate_left(1) ^ u64::from(self.is_odd(state)))
    }

    /// The (dx, dy) that moves `from` onto `to`, if there is one. This compares nodes, not fingerprints.
    /// Only a move that gives both the same future counts.
    pub fn displacement(&mut self, from: &State, to: &State) -> Result<Option<[BigInt; 2]>, Stopped> {
        if self.is_odd(from) != self.is_odd(to) {
            return Ok(None);
        }
        let from = self.snapshot(from)?;
        self.reserve(from.tree.bytes())?;
        // Moving a tree takes up to four times its size, and both are moved.
        let to = self.snapshot(to).and_then(|to| self.make_room(5 * to.tree.bytes()).map(|()| to));
        self.release(from.tree.bytes());
        let is_symmetry =
            |moved: &[BigInt; 2]| (0..2).all(|axis| !self.finite_axes()[axis] || moved[axis] == BigInt::ZERO);
        Ok(from.displacement_to(&to?).filter(is_symmetry))
    }

    fn intern_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<NodeId>, Stopped> {
        self.intern_in_pieces(LEAF_LEVEL, leaves.len(), |universe, piece, ids| {
            let spare = universe.crew.solvers[0].spare_ids(LEAF_LEVEL);
            universe.store.leaves.intern_all(&leaves[piece], ids, spare)
        })
    }

    fn intern_branches(&mut self, level: usize, nodes: &[Quadrants]) -> Result<Vec<NodeId>, Stopped> {
        let held = self.scratch_ids.len();
        self.scratch_ids.push((level - 1, nodes.as_flattened().to_vec()));
        let ids = self.intern_in_pieces(level, nodes.len(), |universe, piece, ids| {
            let nodes: &[Quadrants] = universe.scratch_ids[held].1.as_chunks().0;
            universe.store.nodes(level).intern_all(
                &nodes[piece],
                ids,
                universe.crew.solvers[0].spare_ids(level),
            )
        });
        self.scratch_ids.pop();
        ids
    }

    /// Interns outside a jump. A full table may set off a collection, so the ids so far count as roots.
    fn intern_in_pieces(
        &mut self,
        level: usize,
        count: usize,
        intern: impl Fn(&mut Self, std::ops::Range<usize>, &mut Vec<NodeId>) -> Result<(), nodes::Full>,
    ) -> Result<Vec<NodeId>, Stopped> {
        const PIECE: usize = 128;
        let (mut ids, mut piece_ids) = (Vec::with_capacity(count), Vec::new());
        while ids.len() < count {
            if intern(self, ids.len()..count.min(ids.len() + PIECE), &mut piece_ids).is_ok() {
                ids.extend_from_slice(&piece_ids);
                continue;
            }
            self.scratch_ids.push((level, ids));
            let relieved = self.relieve(Table::Nodes { level });
            ids = self.scratch_ids.pop().map(|(_, ids)| ids).unwrap_or_default();
            relieved?;
        }
        Ok(ids)
    }
}
