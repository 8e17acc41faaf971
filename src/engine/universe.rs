//! The engine as the rest of the crate sees it: states that can be advanced, compared and copied out.

use super::advance::Workspace;
use super::driver::{Driver, Jumped, Request};
use super::fingerprint::{self, Fingerprints};
use super::schedule::Purpose;
use super::state::State;
use super::tuning::Tuning;
use super::{crop, tiles};
use crate::budget::{Budget, Engine, MAX_COUNT_BITS, Reservation, Stopped};
use crate::pattern::marks::{BLOCKER, WALL};
use crate::pattern::{Family, Pattern, Rule};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// A cycle that every state of the universe is in from generation `start` on.
pub(crate) struct KnownCycle {
    pub start: BigUint,
    pub period: BigUint,
    pub moved: [BigInt; 2],
}

/// Holds any number of states under one rule. They share their nodes and everything learnt about them.
pub(crate) struct Universe {
    workspace: Workspace,
    driver: Driver,
    purpose: Purpose,
    /// Whether the file's own count was odd at generation 0.
    starts_odd: bool,
    cycle: Option<KnownCycle>,
    /// Whether no cell can ever be on an edge of the bounded grid, so that the pattern runs as it would on the plane.
    avoids_edges: bool,
    /// If the rule keeps walls: what `count` gives for them alone.
    wall_count: Option<u64>,
    shapes: Fingerprints<0>,
    populations: Fingerprints<1>,
    /// It covers the first pattern, which the caller keeps.
    _pattern_memory: Reservation,
}

/// In a rule without births, a cell that is 0 stays so. An edge that is joined to nothing then makes no difference.
fn avoids_edges(pattern: &Pattern) -> bool {
    let Some((grid, file)) = pattern.rule.grid.zip(pattern.rule.file()) else { return false };
    let is_inside = || [-1, 1].iter().all(|&along| pattern.offset(along, along).fits_grid());
    (grid.source([-1, 0]).or(grid.source([0, -1])).is_none() || is_inside()) && file.diagram.has_no_births()
}

impl Universe {
    /// A universe whose generation 0 is even.
    pub fn new(rule: &Rule, purpose: Purpose, budget: &Budget, tuning: Tuning) -> Self {
        let universe = Self {
            workspace: Workspace::new(rule, budget, tuning),
            driver: Driver::new(budget),
            purpose,
            starts_odd: false,
            cycle: None,
            avoids_edges: false,
            wall_count: None,
            shapes: Fingerprints::new(tuning.fingerprint_bases.unwrap_or(fingerprint::BASES)),
            populations: Fingerprints::new(fingerprint::COUNTING),
            _pattern_memory: budget.reservation(),
        };
        universe.for_purpose(purpose)
    }

    /// A universe for `pattern`, and its generation 0.
    pub fn of(
        pattern: &Pattern,
        purpose: Purpose,
        budget: &Budget,
        tuning: Tuning,
    ) -> Result<(Self, State), Stopped> {
        if !pattern.fits_grid() {
            return Err(Stopped::OutsideGrid);
        }
        let mut universe = Self {
            starts_odd: pattern.generation.bit(0),
            avoids_edges: avoids_edges(pattern),
            _pattern_memory: pattern.reserve_in(budget)?,
            ..Self::new(&pattern.rule, purpose, budget, tuning)
        };
        let state = match pattern.rule.family {
            Family::Walls => universe.load_with_walls(pattern)?,
            _ => universe.load(pattern, BigUint::ZERO)?,
        };
        Ok((universe, state))
    }

    /// Blockers are gone after one generation. If they change nothing in it, they are left out, so that generation 0 can be
    /// part of a cycle.
    fn load_with_walls(&mut self, pattern: &Pattern) -> Result<State, Stopped> {
        let budget = &self.budget().clone();
        let walls = pattern.with_states(|state| if state == WALL { WALL } else { 0 }, budget)?;
        self.wall_count = (walls.dot_tree().population() % Self::COUNT_MODULUS).to_u64();
        let given = self.load(pattern, BigUint::ZERO)?;
        if pattern.dot_tree().find_state(pattern.grain(), |state| state == BLOCKER).is_none() {
            return Ok(given);
        }
        let unblocked = pattern.with_states(|state| if state == BLOCKER { 0 } else { state }, budget)?;
        let unblocked = self.load(&unblocked, BigUint::ZERO)?;
        let mut next = |state: &State| self.advance(state, &1u8.into()).and_then(|next| self.snapshot(&next));
        let is_same = pattern.is_empty() || next(&given)?.equals(&next(&unblocked)?, budget)?;
        Ok(if is_same { unblocked } else { given })
    }

    /// The same universe, with all that it has learnt, for other work.
    pub fn for_purpose(mut self, purpose: Purpose) -> Self {
        self.set_purpose(purpose);
        self
    }

    pub fn set_purpose(&mut self, purpose: Purpose) {
        (self.purpose, self.workspace.reports_jumps) = (purpose, purpose == Purpose::Run);
    }

    /// Lets later jumps skip whole periods.
    pub fn learn_cycle(&mut self, cycle: KnownCycle) {
        self.cycle = Some(cycle);
    }

    pub fn knows_cycle(&self) -> bool {
        self.cycle.is_some()
    }

    pub fn is_memory_tight(&self) -> bool {
        self.workspace.heap.is_tight()
    }

    pub fn rule(&self) -> &Rule {
        &self.workspace.rule
    }

    pub fn budget(&self) -> &Budget {
        &self.workspace.budget
    }

    pub fn tuning(&self) -> &Tuning {
        &self.workspace.tuning
    }

    /// The part of the budget's work that longer jumps would have saved.
    pub fn sweep_work(&self) -> u64 {
        self.workspace.sweep_work
    }

    /// Does `work` outside the engine. If memory runs out, the engine forgets what it can, and `work` starts again.
    pub fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&Budget) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        let Workspace { heap, budget, .. } = &mut self.workspace;
        heap.with_room(|_| work(budget))
    }

    /// Like `Budget::reserve`, but the engine's tables shrink if that is what it takes.
    pub fn reserve(&mut self, bytes: usize) -> Result<Reservation, Stopped> {
        self.workspace.heap.reserve(bytes)
    }

    /// Like `Reservation::cover`, in the same way.
    pub fn cover(&mut self, memory: &mut Reservation, bytes: usize) -> Result<(), Stopped> {
        self.with_room(|_| memory.cover(bytes))
    }

    /// Like `cover`, for memory that only buys speed. It may have a quarter of what the tables have.
    pub fn cover_if_spare(&mut self, memory: &mut Reservation, bytes: usize) -> bool {
        const ALWAYS_SPARE_BYTES: usize = 1 << 20;
        let is_spare = bytes < ALWAYS_SPARE_BYTES || bytes <= self.workspace.heap.limit_bytes() / 4;
        is_spare && self.cover(memory, bytes).is_ok()
    }

    pub fn load(&mut self, pattern: &Pattern, generation: BigUint) -> Result<State, Stopped> {
        let corner = pattern.corner.each_ref().map(|along| along << pattern.grain().log2());
        let mut state = State::new(self.workspace.heap.load(pattern.dot_tree())?, corner, generation);
        state.is_only_walls = pattern.is_empty();
        Ok(state)
    }

    /// The state's cells, with the universe's rule.
    pub fn snapshot(&mut self, state: &State) -> Result<Pattern, Stopped> {
        self.snapshot_within(state, &self.budget().clone())
    }

    fn snapshot_within(&mut self, state: &State, budget: &Budget) -> Result<Pattern, Stopped> {
        let Workspace { heap, rule, .. } = &mut self.workspace;
        let dots = state.snapshot(heap, budget)?;
        heap.with_room(|_| Pattern::of_dots(dots.clone(), rule.clone(), budget))
    }

    /// Like `snapshot`, for showing or saving. It works after a timeout or a cancellation too, and it leaves room
    /// to write the copy if it can.
    pub fn export(&mut self, state: &State) -> Result<Pattern, Stopped> {
        const WRITING_TO_TREE: usize = 4;
        let pattern = self.snapshot_within(state, &self.budget().overtime())?;
        _ = self.reserve(WRITING_TO_TREE * pattern.dot_tree().bytes());
        Ok(pattern)
    }

    pub fn advance(&mut self, state: &State, generations: &BigUint) -> Result<State, Stopped> {
        let (mut state, goal) = (state.clone(), &state.generation + generations);
        while state.generation < goal {
            state = self.jump(&state, &goal)?;
        }
        Ok(state)
    }

    /// Takes one jump toward generation `goal`, which lies ahead. That takes a few seconds at most, or about a
    /// minute once memory is tight.
    pub fn jump(&mut self, state: &State, goal: &BigUint) -> Result<State, Stopped> {
        self.jump_until(state, goal, u64::MAX).map(|jumped| jumped.state)
    }

    /// The same cells moved, as they are after some whole periods of a cycle.
    pub fn repeated(&self, state: &State, periods: BigUint, period: &BigUint, moved: [&BigInt; 2]) -> State {
        let moved = moved.map(|along| (along * BigInt::from(periods.clone())) << self.rule().grain().log2());
        state.repeated(moved, periods * period)
    }

    /// Like `jump`, but one on the quadtree pauses when the budget's work has reached `pause_at`.
    pub fn jump_until(&mut self, state: &State, goal: &BigUint, pause_at: u64) -> Result<Jumped, Stopped> {
        let at_once = |state: State| Ok(Jumped { state, generations_begun: 0.0 });
        let (mut remaining, is_odd, workspace) =
            (goal - &state.generation, self.is_odd(state), &mut self.workspace);
        if remaining.bits() > MAX_COUNT_BITS {
            return Err(Stopped::CountTooLarge);
        }
        if workspace.reports_jumps {
            workspace.budget.note_generations(&state.generation);
        }
        // Even jumps that cost nothing may come in an endless series.
        workspace.check(Default::default)?;
        if state.is_empty() {
            return at_once(state.repeated(Default::default(), remaining));
        }
        let grain_log2 = workspace.rule.grain().log2();
        if let Some(KnownCycle { start, period, moved }) = &self.cycle
            && state.generation >= *start
            && remaining >= *period
        {
            return at_once(self.repeated(state, remaining / period, period, moved.each_ref()));
        }
        let mut forced = workspace.budget.given().engine;
        if workspace.rule.grid.is_some() && !self.avoids_edges {
            if !tiles::fits_field(workspace.heap.store(), state) {
                return Err(Stopped::StripTooLong);
            }
            forced = Some(Engine::Tiles);
        } else if is_odd {
            // All that the quadtree engines share between jumps holds from even generations only.
            (remaining, forced) = (1u8.into(), Some(Engine::Hashlife));
        } else if workspace.rule.alternates() && remaining.bits() > 1 {
            remaining.set_bit(0, false);
        }
        let (mut start, ticks) = (state.clone(), remaining << grain_log2);
        start.generation <<= grain_log2;
        let request = Request { start: &start, is_odd, remaining: &ticks, purpose: self.purpose, pause_at };
        let Jumped { state: mut next, generations_begun } = self.driver.jump(workspace, request, forced)?;
        next.generation >>= grain_log2;
        if let Some(wall_count) = self.wall_count {
            next.is_only_walls = self.count(&next)? == wall_count && self.snapshot(&next)?.is_empty();
        }
        Ok(Jumped { state: next, generations_begun: generations_begun / f64::from(1 << grain_log2) })
    }

    /// Whether the rule alternates and `state` is at an odd generation.
    pub fn is_odd(&self, state: &State) -> bool {
        self.rule().alternates() && self.starts_odd != state.generation.bit(0)
    }

    /// Whether the grid has edges across x, and across y. A move that way is no symmetry of the grid.
    fn finite_axes(&self) -> [bool; 2] {
        self.rule().grid.map_or([false; 2], |grid| grid.size.map(|size| size > 0))
    }

    /// The first occupied column (`axis` 0) or row, or the last if `side` is 1.
    pub fn edge(&self, state: &State, axis: usize, side: usize) -> Option<BigInt> {
        crop::edge(&self.workspace.heap, state, axis, side).map(|dot| dot >> self.rule().grain().log2())
    }

    /// The cells of `state` that lie before `line` along `axis`, or all the others if `side` is 1.
    pub fn crop(&mut self, state: &State, axis: usize, line: &BigInt, side: usize) -> Result<State, Stopped> {
        let line = line << self.rule().grain().log2();
        crop::crop(&mut self.workspace.heap, state, axis, &line, side)
    }

    pub const COUNT_MODULUS: u64 = fingerprint::PRIME;

    /// The number of dots, which in a two-state rule is the population, modulo `COUNT_MODULUS`. Only the nodes that are new since the last call cost anything.
    pub fn count(&mut self, state: &State) -> Result<u64, Stopped> {
        Ok(self.populations.sums(&mut self.workspace, state)?[0])
    }

    /// Equal for states that have a `displacement`, and almost surely different otherwise.
    pub fn fingerprint(&mut self, state: &State) -> Result<u64, Stopped> {
        let fingerprint = fingerprint::from_sums(self.shapes.sums(&mut self.workspace, state)?);
        let mut position = 0;
        for axis in (0..2).filter(|&axis| self.finite_axes()[axis]) {
            let along = self.edge(state, axis, 0).and_then(|along| i32::try_from(along).ok());
            position = position << 32 | u64::from(along.unwrap_or(0).cast_unsigned());
        }
        Ok(fingerprint ^ position.rotate_left(1) ^ u64::from(self.is_odd(state)))
    }

    /// The (dx, dy) that moves `from` onto `to`, if there is one. This compares nodes, not fingerprints.
    /// Only a move that gives both the same future counts.
    pub fn displacement(&mut self, from: &State, to: &State) -> Result<Option<[BigInt; 2]>, Stopped> {
        if self.is_odd(from) != self.is_odd(to) {
            return Ok(None);
        }
        let (from, to) = (self.snapshot(from)?, self.snapshot(to)?);
        let moved = self.with_room(|budget| from.displacement_to(&to, budget))?;
        Ok(moved.filter(|moved| (0..2).all(|axis| !self.finite_axes()[axis] || moved[axis] == BigInt::ZERO)))
    }

    #[cfg(test)]
    pub(super) fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }
}
