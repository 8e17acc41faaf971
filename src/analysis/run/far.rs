//! Takes a pattern to a later generation by the engine or by a proof, whichever is done first.

use super::cycle_skipper::CycleSkipper;
use super::share::Share;
use crate::analysis::cycles::STEP_WORK;
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::proof::Proof;
use crate::analysis::search::{Proved, Search};
use crate::analysis::tactics::Observations;
use crate::budget::{MAX_COUNT_BITS, Stopped};
use crate::engine::{Purpose, State, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::sync::Mutex;

/// A shorter way is quicker run than worked out from a proof.
const MIN_GENERATIONS: u32 = 1024;
/// A jump of more than 2 to this power costs work and memory for each further bit, so the search goes first.
const DEEP_BITS: u64 = 128;
const SEARCH_WORK_PER_BIT: u64 = 1 << 10;
/// A search that may not have this much for each byte of the pattern's tree would find nothing, so it does not begin.
const OPENING_WORK_PER_BYTE: u64 = 32;

enum Knowledge {
    /// The search has not begun. This is generation 0.
    Unsought(Box<(Pattern, State)>),
    /// The lock is never taken. It only lets a run be shared among threads, which a search cannot be.
    Sought(Box<Mutex<Search>>),
    Proved(Proof),
    Nothing,
}

pub(super) struct Run {
    /// The latest generation that the engine has.
    pub state: State,
    /// A later one that was made from the ash. It may be too wide for the engine.
    ahead: Option<Pattern>,
    knowledge: Knowledge,
    share: Share,
    skipper: CycleSkipper,
}

impl Run {
    /// `origin` is generation 0 of `pattern`. A caller who names an engine gets that engine.
    pub fn new(universe: &Universe, pattern: &Pattern, origin: State, proof: Option<Proof>) -> Self {
        let knowledge = match proof {
            _ if universe.budget().given().engine.is_some() || pattern.rule.grid.is_some() => {
                Knowledge::Nothing
            }
            Some(proof) => Knowledge::Proved(proof),
            None => Knowledge::Unsought((pattern.clone(), origin.clone()).into()),
        };
        Self {
            state: origin,
            ahead: None,
            knowledge,
            share: Share::default(),
            skipper: CycleSkipper::default(),
        }
    }

    /// It counts from the pattern as given.
    pub fn generation(&self) -> &BigUint {
        self.ahead.as_ref().map_or(&self.state.generation, |ahead| &ahead.generation)
    }

    pub fn proof(&self) -> Option<&Proof> {
        if let Knowledge::Proved(proof) = &self.knowledge { Some(proof) } else { None }
    }

    /// A second run from the same place, which knows what this one has proved and looks no further.
    pub fn fork(&self) -> Self {
        let knowledge = self.proof().cloned().map_or(Knowledge::Nothing, Knowledge::Proved);
        let (state, ahead) = (self.state.clone(), self.ahead.clone());
        Self { state, ahead, knowledge, share: Share::default(), skipper: CycleSkipper::default() }
    }

    /// The cells at the generation reached. `copy` takes them out of the engine.
    pub fn cells(&self, copy: impl FnOnce(&State) -> Result<Pattern, Stopped>) -> Result<Pattern, Stopped> {
        self.ahead.clone().map_or_else(|| copy(&self.state), Ok)
    }

    pub fn advance_to(&mut self, universe: &mut Universe, goal: &BigUint) -> Result<(), Stopped> {
        while self.generation() < goal {
            self.step(universe, goal)?;
        }
        Ok(())
    }

    /// Works for some seconds at most toward `goal`, which lies ahead.
    pub fn step(&mut self, universe: &mut Universe, goal: &BigUint) -> Result<(), Stopped> {
        match self.take_turn(universe, goal) {
            // The search holds earlier generations, and the engine may fit without them.
            Err(Stopped::OutOfMemory { .. })
                if matches!(self.knowledge, Knowledge::Unsought(_) | Knowledge::Sought(_)) =>
            {
                self.knowledge = Knowledge::Nothing;
                Ok(())
            }
            taken => taken,
        }
    }

    fn take_turn(&mut self, universe: &mut Universe, goal: &BigUint) -> Result<(), Stopped> {
        let remaining = goal - self.generation();
        if remaining.bits() > MAX_COUNT_BITS {
            return Err(Stopped::CountTooLarge);
        }
        let is_far = self.ahead.is_some() || remaining >= MIN_GENERATIONS.into();
        let Some(search_work) = self.allowance(goal).filter(|_| is_far) else {
            if !(is_far && self.use_proof(universe, goal)?) {
                self.state = self.skipper.jump(universe, &self.state, goal)?;
            }
            return Ok(());
        };
        if self.share.search_work < search_work {
            return self.search(universe);
        }
        let before = universe.budget().work();
        // In tight memory, a jump that pauses loses its work to the collector.
        let pause_at = if universe.is_memory_tight() { u64::MAX } else { before + self.share.turn_left() };
        let jumped = universe.jump_until(&self.state, goal, pause_at)?;
        self.share.engine_work += universe.budget().work() - before;
        self.state = jumped.state;
        if self.share.turn_left() == 0 {
            self.share.end_turn(to_f64(&self.state.generation) + jumped.generations_begun);
        }
        Ok(())
    }

    /// The work that the search may have had by now, unless it is over.
    fn allowance(&mut self, goal: &BigUint) -> Option<u64> {
        let for_depth = goal.bits().saturating_sub(DEEP_BITS) * SEARCH_WORK_PER_BIT;
        let (is_spreading, opening) = match &mut self.knowledge {
            Knowledge::Unsought(start) => (false, start.0.dot_tree().bytes() as u64 * OPENING_WORK_PER_BYTE),
            Knowledge::Sought(search) => (search.get_mut().ok()?.seen.is_spreading, 0),
            _ => return None,
        };
        Some((self.share.allowance(to_f64(goal), is_spreading) + for_depth).saturating_sub(opening))
    }

    /// Gives the search a turn. Whatever stops it, the engine goes on, and meets that limit itself if it is its own too.
    fn search(&mut self, universe: &mut Universe) -> Result<(), Stopped> {
        let (budget, before) = (&universe.budget().clone(), universe.budget().work());
        universe.set_purpose(Purpose::Search);
        self.knowledge = match std::mem::replace(&mut self.knowledge, Knowledge::Nothing) {
            Knowledge::Unsought(start) => Observations::new(universe, &start.0, start.1, None)
                .map_or(Knowledge::Nothing, |seen| {
                    Knowledge::Sought(Mutex::new(Search::new(seen, budget)).into())
                }),
            Knowledge::Sought(mut search) => {
                match search.get_mut().ok().and_then(|search| search.step(universe)) {
                    Some(Proved { proof, .. }) => proof.map_or(Knowledge::Nothing, Knowledge::Proved),
                    None => Knowledge::Sought(search),
                }
            }
            known => known,
        };
        universe.set_purpose(Purpose::Run);
        self.share.search_work += budget.work() - before + STEP_WORK;
        budget.check()
    }

    /// Goes toward `goal` by the proof, and returns whether that was of any use.
    fn use_proof(&mut self, universe: &mut Universe, goal: &BigUint) -> Result<bool, Stopped> {
        let Knowledge::Proved(proof) = &mut self.knowledge else { return Ok(false) };
        universe.budget().check()?;
        if let Proof::Linear(linear) = proof
            && linear.trails.is_empty()
            && universe.rule().is_local()
            && let Ok(ash) = linear.forecast.ash(universe, &linear.holds_from)
        {
            *proof = Proof::Ash(ash);
        }
        self.state = match (&*proof, proof.fate()) {
            (Proof::Ash(ash), _) if ash.is_in_place && *goal >= ash.from.unsigned_abs().into() => {
                self.ahead =
                    Some(Pattern { generation: goal.clone(), ..ash.at(universe, &goal.clone().into())? });
                return Ok(true);
            }
            // Each bit of the count costs the formula a pass over all its levels, so Hashlife is quicker at great depth.
            (Proof::Linear(linear), _)
                if *goal >= &linear.holds_from + linear.forecast.lap.unsigned_abs()
                    && goal.bits() <= DEEP_BITS =>
            {
                match linear.forecast.state_before(universe, goal, &self.state.generation)? {
                    Some(state) => state,
                    None => return Ok(false),
                }
            }
            (Proof::Cycle(_) | Proof::Ash(_), Fate::Cycle(Cycle { start, period, dx, dy })) => {
                let periods = (goal - &self.state.generation) / &period;
                match self.state.generation < start {
                    true => universe.jump(&self.state, goal.min(&start))?,
                    false if periods.is_zero() => return Ok(false),
                    false => universe.repeated(&self.state, periods, &period, [&dx, &dy]),
                }
            }
            (Proof::Death(at), _) if self.state.generation < *at => {
                universe.jump(&self.state, goal.min(at))?
            }
            _ => return Ok(false),
        };
        Ok(true)
    }
}

fn to_f64(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}
