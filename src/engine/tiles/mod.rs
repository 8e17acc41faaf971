//! The tiled engine, for chaos: brute force on the tiles that are changing, with nothing remembered.
//!
//! Each leap spreads the quadtree out as a field, steps it, and gathers it up again.

mod border;
mod field;

use super::kernel::KERNEL_GENERATIONS;
use super::{State, Universe};
use crate::limits::Stopped;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use ahash::AHashMap;
use border::Border;
use field::{Field, Place, z_order};
use num_bigint::{BigInt, BigUint};
use std::time::{Duration, Instant};

/// Places have 32 bits and count leaves, so a field is a square of this level.
const FIELD_LEVEL: usize = 32 + LEAF_LEVEL;
/// A pattern starts this many leaves from the field's edges, and is no wider than that.
const MARGIN_LOG2: usize = 30;
/// Too few passes for anything to cross the margin.
const MOST_PASSES: u32 = 1 << MARGIN_LOG2;
/// Between looks at the limits.
const TURN: Duration = Duration::from_millis(10);
/// Stepping a tile counts as this much work.
const LOOKUPS_PER_TILE: u64 = 8;
/// Spreading and gathering count as this much, and as much again for every 32 tiles.
const LOOKUPS_PER_FIELD: u64 = 2000;

/// The passes of one leap.
struct Course {
    /// A first, shorter pass.
    odd_generations: u8,
    pass_generations: u8,
    passes_left: u32,
    passes_done: u32,
    generations_done: u64,
    deadline: Instant,
}

impl Course {
    /// The generations of the next pass. Past the deadline it goes on a little, to leave a round number
    /// for the quadtree engines, or to finish if it is more than half-way.
    fn next(&self, now: Instant) -> Option<u8> {
        let is_round = self.passes_left.trailing_zeros() >= (self.passes_done / 4).max(1).ilog2();
        let may_stop = is_round && self.generations_done > 0 && self.passes_left > self.passes_done;
        let is_over = self.passes_left == 0 || (now >= self.deadline && may_stop);
        if self.odd_generations > 0 {
            Some(self.odd_generations)
        } else {
            (!is_over).then_some(self.pass_generations)
        }
    }

    fn count(&mut self, generations: u8) {
        self.generations_done += u64::from(generations);
        if std::mem::take(&mut self.odd_generations) == 0 {
            (self.passes_left, self.passes_done) = (self.passes_left - 1, self.passes_done + 1);
        }
    }
}

impl Universe {
    /// The trimmed layers, unless they are too wide for a field.
    pub(super) fn narrow_layers(&self, state: &State) -> Option<[Square; 2]> {
        let layers = self.store.trim_all(state.layers(), BRANCH_LEVEL).0;
        (layers[0].level <= MARGIN_LOG2 + LEAF_LEVEL).then_some(layers)
    }

    /// About how many tiles `state` covers, unless that is more than `most` or it is too wide for a field.
    pub(super) fn count_tiles(&self, state: &State, most: f64) -> Option<f64> {
        /// Of 64 x 64 cells: less for a thin line, more inside a soup.
        const TILES_PER_SQUARE: f64 = 1.7;
        let layers = self.narrow_layers(state)?;
        let level = layers[0].level;
        let mut squares: Vec<(Quadrants, f64)> = layers.iter().map(|layer| (layer.quadrants, 1.0)).collect();
        let mut tiles = 1.0;
        for level in (6..level).rev() {
            let mut copies = AHashMap::<NodeId, f64>::new();
            for (quadrants, count) in squares {
                quadrants
                    .iter()
                    .filter(|id| !id.is_empty())
                    .for_each(|&id| *copies.entry(id).or_default() += count);
            }
            tiles = Some(TILES_PER_SQUARE * copies.values().sum::<f64>()).filter(|&tiles| tiles <= most)?;
            squares =
                copies.into_iter().map(|(id, count)| (self.store.quadrants(level, id), count)).collect();
        }
        (tiles <= most).then_some(tiles)
    }

    /// Runs for `generations`, or for a little more than `time`. Returns `None` if the pattern does not
    /// fit in a field, or the field in memory.
    pub(super) fn run_tiles(
        &mut self,
        state: &State,
        generations: &BigUint,
        time: Duration,
    ) -> Result<Option<State>, Stopped> {
        let started = Instant::now();
        let Some((mut field, corner)) = self.spread(state)? else { return Ok(None) };
        let deadline = started + time.max(started.elapsed() * self.tuning.leap_to_sweep as u32 / 2);
        let low_bits = generations.iter_u64_digits().next().unwrap_or(0);
        field.border = self.rule.grid.map(|grid| {
            // The field's corner may be anywhere in an infinite direction, where there is no edge to place.
            let place = |axis: usize| {
                i64::try_from(grid.corner()[axis] - &corner[axis]).ok().filter(|_| grid.size[axis] > 0)
            };
            Border { grid, corner: [0, 1].map(|axis| place(axis).unwrap_or(0)) }
        });
        let pass_generations = if field.border.is_some() { 1 } else { KERNEL_GENERATIONS };
        let passes = (low_bits / u64::from(pass_generations) % u64::from(MOST_PASSES)) as u32;
        let odd_generations = (low_bits % u64::from(pass_generations)) as u8;
        let passes_left = if passes == 0 && odd_generations == 0 { MOST_PASSES } else { passes };
        let mut course = Course {
            odd_generations,
            pass_generations,
            passes_left,
            passes_done: 0,
            generations_done: 0,
            deadline,
        };
        self.follow(&mut field, &mut course, self.is_odd(state))?;
        field.clip();
        let conversion = LOOKUPS_PER_FIELD * (1 + field.len() as u64 / 32);
        self.crew.charge(conversion, conversion);
        if course.generations_done == 0 {
            return Ok(None);
        }
        let (keys, leaves): (Vec<u64>, Vec<Leaf>) =
            field.leaves().map(|(place, leaf)| (z_order(place), leaf)).unzip();
        drop(field);
        let bytes = leaves.len() * 2 * size_of::<Leaf>();
        self.reserve(bytes)?;
        let root = self.gather(keys, leaves);
        self.release(bytes);
        Ok(Some(state.followed_by(&mut self.registry, [root?], corner, course.generations_done.into())))
    }

    /// Also returns where the field's corner is.
    fn spread(&mut self, state: &State) -> Result<Option<(Field, [BigInt; 2])>, Stopped> {
        let most = self.budget_bytes() / Field::BYTES_PER_TILE;
        let Some(tiles) = self.count_tiles(state, most as f64) else { return Ok(None) };
        let mut field = Field::new();
        if !self.grow_field(&mut field, tiles as usize * 5 / 4) {
            return Ok(None);
        }
        'again: loop {
            // Growing may collect, so the ids are read afresh. Adding a leaf twice does no harm.
            self.check_limits(|_| BigUint::ZERO)?;
            let (layers, moved) = self.store.trim_all(state.layers(), BRANCH_LEVEL);
            let mut stack: Vec<(Square, Place)> = layers.map(|layer| (layer, [1 << MARGIN_LOG2; 2])).into();
            while let Some((Square { level, quadrants }, [x, y])) = stack.pop() {
                let half = 1 << (level - BRANCH_LEVEL);
                for (&id, at) in quadrants.iter().zip(0..4).rev().filter(|(id, _)| !id.is_empty()) {
                    let place = [x + at % 2 * half, y + at / 2 * half];
                    if level > BRANCH_LEVEL {
                        stack.push((
                            Square { level: level - 1, quadrants: self.store.quadrants(level - 1, id) },
                            place,
                        ));
                    } else if !field.add_leaf(place, self.store.leaf(id)) {
                        if !self.grow_field(&mut field, 0) {
                            return Ok(None);
                        }
                        continue 'again;
                    }
                }
            }
            let margin = BigInt::from(1u8) << (MARGIN_LOG2 + LEAF_LEVEL);
            return Ok(Some((field, state.corner_moved(moved).map(|along| along - &margin))));
        }
    }

    fn grow_field(&mut self, field: &mut Field, least: usize) -> bool {
        let capacity = least.max(field.capacity() * 3 / 2 + 16);
        self.make_room(capacity * Field::BYTES_PER_TILE).is_ok() && field.grow(capacity).is_ok()
    }

    /// Ends early if the field outgrows the memory.
    fn follow(&mut self, field: &mut Field, course: &mut Course, starts_odd: bool) -> Result<(), Stopped> {
        while let Some(generations) = course.next(Instant::now()) {
            if !field.prepare(generations) {
                if self.grow_field(field, 0) {
                    continue;
                }
                // A collection that failed has left the tables unusable.
                return self.check_limits(|_| course.generations_done.into());
            }
            let tiles_per_thread = self.tuning.tiles_per_thread;
            let useful_threads = |field: &Field, done: u64| {
                (if done == 0 { field.len() as u64 } else { field.stepped_last } / tiles_per_thread) as usize
            };
            let together = useful_threads(field, course.generations_done) > 1;
            if together {
                self.crew.hire(self.watch.limits.threads);
            }
            let (pool, kernel, turn_end) =
                (self.crew.pool().filter(|_| together), &self.kernel, Instant::now() + TURN);
            let mut take_turn = || {
                let mut stepped = 0;
                loop {
                    let is_odd = starts_odd != (course.generations_done % 2 == 1);
                    let threads = pool.map_or(1, |pool| pool.current_num_threads());
                    field.pass(
                        kernel,
                        is_odd,
                        useful_threads(field, course.generations_done).clamp(1, threads),
                    );
                    course.count(generations);
                    stepped += field.stepped_last;
                    let now = Instant::now();
                    if now >= turn_end || course.next(now) != Some(generations) || !field.prepare(generations)
                    {
                        return stepped;
                    }
                }
            };
            let stepped = match pool {
                Some(pool) => pool.install(take_turn),
                None => take_turn(),
            };
            self.crew.charge(LOOKUPS_PER_TILE * stepped, 0);
            self.check_limits(|_| course.generations_done.into())?;
        }
        Ok(())
    }

    /// The square of the whole field, from its leaves and their places in z-order.
    fn gather(&mut self, keys: Vec<u64>, leaves: Vec<Leaf>) -> Result<Square, Stopped> {
        self.store.add_levels(FIELD_LEVEL);
        let mut nodes: Vec<(u64, NodeId)> = keys.into_iter().zip(self.intern_leaves(&leaves)?).collect();
        drop(leaves);
        nodes.sort_unstable_by_key(|node| node.0);
        let join = |siblings: &[(u64, NodeId)]| {
            let mut quadrants = NO_QUADRANTS;
            siblings.iter().for_each(|&(key, id)| quadrants[key as usize % 4] = id);
            quadrants
        };
        for level in BRANCH_LEVEL..FIELD_LEVEL {
            let families = nodes.chunk_by(|a, b| a.0 / 4 == b.0 / 4);
            let (keys, parents): (Vec<u64>, Vec<Quadrants>) =
                families.map(|siblings| (siblings[0].0 / 4, join(siblings))).unzip();
            nodes = keys.into_iter().zip(self.intern_branches(level, &parents)?).collect();
        }
        Ok(Square { level: FIELD_LEVEL, quadrants: join(&nodes) })
    }
}
