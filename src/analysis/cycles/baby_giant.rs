//! Baby steps and giant steps: every period from one anchor, in about its square root of steps.
//!
//! The baby records the fingerprints of m consecutive generations. The giant moves by at most m, so it
//! cannot step over a whole copy of those. m doubles as the giant's steps add up. Where baby steps are
//! dear, the fingerprints are those of a `EdgeStrip`.

use super::edge_strip::EdgeStrip;
use super::repeat::Repeat;
use super::witness::Witness;
use crate::budget::{Reservation, Stopped};
use crate::engine::{State, Universe};
use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::One;

/// What a step costs besides the work that the engine counts.
pub(crate) const STEP_WORK: u64 = 200;
/// A giant step of up to 8 generations costs as much as a baby step.
const MIN_GIANT_STEP: usize = 8;
/// A fingerprint takes this much in the list and the map together, at the moment when they double.
const BYTES_PER_PRINT: usize = 64;
/// Cheap prints would let the giant overshoot, so its step stays this many times shorter than its way so far.
const MIN_STEPS_BEHIND: usize = 4;

enum Baby {
    Whole(State),
    EdgeStrip(EdgeStrip),
    /// The edge strip has repeated, or was lost. If the whole repeats too, the giant's next step shows it.
    Stuck(EdgeStrip),
}

pub(crate) struct BabyGiant {
    pub anchor: State,
    pub anchor_print: u64,
    baby: Baby,
    has_tried_strips: bool,
    pub giant: State,
    pub previous_giant: State,
    /// The fingerprint of each generation from the anchor to the baby.
    prints: Vec<u64>,
    first_with_print: AHashMap<u64, usize>,
    /// Indices of `prints` that repeat an earlier one although their patterns differ.
    twins: Vec<usize>,
    reserved_prints: usize,
    memory: Reservation,
    /// False once there is no memory for more prints.
    can_grow: bool,
    /// What the giant has spent that longer steps would have saved, less what the baby has spent.
    baby_credit: i64,
}

impl BabyGiant {
    /// `anchor` is not empty.
    pub fn new(universe: &mut Universe, anchor: State) -> Result<Self, Stopped> {
        let prints = vec![universe.fingerprint(&anchor)?];
        Self::resume(universe, anchor.clone(), prints, anchor)
    }

    pub fn resume(
        universe: &mut Universe,
        anchor: State,
        prints: Vec<u64>,
        giant: State,
    ) -> Result<Self, Stopped> {
        let reserved_prints = prints.len().next_power_of_two();
        let memory = universe.reserve(reserved_prints * BYTES_PER_PRINT)?;
        let mut steps = Self {
            baby: Baby::Whole(universe.advance(&anchor, &(prints.len() - 1).into())?),
            has_tried_strips: false,
            previous_giant: anchor.clone(),
            anchor,
            anchor_print: prints[0],
            giant,
            prints: Vec::new(),
            first_with_print: AHashMap::new(),
            twins: Vec::new(),
            reserved_prints,
            memory,
            can_grow: true,
            baby_credit: 0,
        };
        prints.into_iter().for_each(|print| steps.record(print));
        Ok(steps)
    }

    /// The fingerprints that `resume` takes. Those of an edge strip are left out, since they are quick to find again.
    pub fn whole_prints(&self) -> Vec<u64> {
        if matches!(self.baby, Baby::Whole(_)) { self.prints.clone() } else { vec![self.anchor_print] }
    }

    /// The furthest generation. Up to there the anchor has neither come back nor died.
    pub fn reached(&self) -> &BigUint {
        &self.giant.generation
    }

    /// Takes one step, not past `limit`, which is beyond `reached`.
    pub fn step(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<Option<Witness>, Stopped> {
        let (is_baby, work, sweep_work) =
            (self.is_babys_turn(universe), universe.budget().work(), universe.sweep_work());
        let witness = if is_baby { self.step_baby(universe) } else { self.step_giant(universe, limit) }?;
        let (spent, sweeping) = (universe.budget().work() - work, universe.sweep_work() - sweep_work);
        if !is_baby {
            self.baby_credit += (STEP_WORK + sweeping + (spent - sweeping) / 8) as i64;
            return Ok(witness);
        }
        self.baby_credit -= (STEP_WORK + spent) as i64;
        let is_dear =
            spent >= universe.tuning().lookups_per_whole_step && self.prints.len() <= MIN_GIANT_STEP;
        if is_dear && witness.is_none() && !std::mem::replace(&mut self.has_tried_strips, true) {
            let strip = EdgeStrip::first(universe, &self.anchor)?;
            self.restart_baby(universe, strip)?;
        }
        Ok(witness)
    }

    fn is_babys_turn(&mut self, universe: &mut Universe) -> bool {
        let is_far_enough =
            || self.reached() - &self.anchor.generation >= (MIN_STEPS_BEHIND * self.prints.len()).into();
        let wants_prints = match self.baby {
            Baby::Stuck(_) => false,
            _ if self.prints.len() <= MIN_GIANT_STEP => true,
            Baby::Whole(_) => self.baby_credit >= 0,
            Baby::EdgeStrip(_) => self.baby_credit >= 0 && is_far_enough(),
        };
        if wants_prints && self.can_grow && self.prints.len() == self.reserved_prints {
            self.can_grow =
                universe.cover_if_spare(&mut self.memory, 2 * self.reserved_prints * BYTES_PER_PRINT);
            self.reserved_prints <<= u8::from(self.can_grow);
        }
        wants_prints && self.prints.len() < self.reserved_prints
    }

    fn step_baby(&mut self, universe: &mut Universe) -> Result<Option<Witness>, Stopped> {
        let from = match &mut self.baby {
            Baby::Whole(from) => from.clone(),
            Baby::EdgeStrip(strip) | Baby::Stuck(strip) => {
                match strip.next_print(universe, &self.anchor)? {
                    Some(print) if !self.first_with_print.contains_key(&print) => self.record(print),
                    _ => self.baby = Baby::Stuck(strip.clone()),
                }
                return Ok(None);
            }
        };
        let next = universe.advance(&from, &BigUint::one())?;
        if next.is_empty() {
            return Ok(Some(Witness::Death { alive: from, dead: next.generation }));
        }
        let print = universe.fingerprint(&next)?;
        if let Some(repeat) = self.find_repeat(universe, &next, print)? {
            return Ok(Some(Witness::Repeat(repeat)));
        }
        self.record(print);
        self.baby = Baby::Whole(next.clone());
        self.reach(next);
        Ok(None)
    }

    fn step_giant(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<Option<Witness>, Stopped> {
        let next = universe.advance(&self.giant, &self.giant_step(limit))?;
        if next.is_empty() {
            return Ok(Some(Witness::Death { alive: self.giant.clone(), dead: next.generation }));
        }
        let print = match &self.baby {
            Baby::Whole(_) => universe.fingerprint(&next)?,
            Baby::EdgeStrip(strip) | Baby::Stuck(strip) => strip.print(universe, &next)?,
        };
        if let Some(repeat) = self.find_repeat(universe, &next, print)? {
            return Ok(Some(Witness::Repeat(repeat)));
        }
        let is_false_match = self.matches(&next, print).next().is_some();
        self.reach(next);
        let wider = match &self.baby {
            Baby::Whole(_) => return Ok(None),
            Baby::EdgeStrip(_) if !is_false_match => return Ok(None),
            Baby::EdgeStrip(strip) | Baby::Stuck(strip) => strip.wider(universe, &self.anchor)?,
        };
        self.restart_baby(universe, wider).map(|()| None)
    }

    fn reach(&mut self, state: State) {
        if state.generation > self.giant.generation {
            self.previous_giant = std::mem::replace(&mut self.giant, state);
        }
    }

    fn restart_baby(&mut self, universe: &mut Universe, strip: Option<EdgeStrip>) -> Result<(), Stopped> {
        let print =
            strip.as_ref().map_or(Ok(self.anchor_print), |strip| strip.print(universe, &self.anchor))?;
        self.baby = strip.map_or(Baby::Whole(self.anchor.clone()), Baby::EdgeStrip);
        (self.prints, self.first_with_print, self.twins) = Default::default();
        self.record(print);
        Ok(())
    }

    /// Ends on a multiple of a power of two, so that the giant's jumps share their results with others.
    fn giant_step(&self, limit: &BigUint) -> BigUint {
        let longest = BigUint::one() << self.prints.len().ilog2();
        let past = (&self.giant.generation - &self.anchor.generation) % &longest;
        (longest - past).min(limit - &self.giant.generation)
    }

    fn record(&mut self, print: u64) {
        let index = self.prints.len();
        if *self.first_with_print.entry(print).or_insert(index) != index {
            self.twins.push(index);
        }
        self.prints.push(print);
    }

    /// The earlier generations with this print, by index. An edge strip's baby may be ahead of `state`.
    fn matches(&self, state: &State, print: u64) -> impl Iterator<Item = usize> {
        let twins = self.twins.iter().rev().filter(move |&&twin| self.prints[twin] == print);
        let first = self.first_with_print.get(&print);
        let all = first.map(|first| twins.chain([first])).into_iter().flatten().copied();
        all.filter(|&index| &self.anchor.generation + index < state.generation)
    }

    fn find_repeat(
        &self,
        universe: &mut Universe,
        state: &State,
        print: u64,
    ) -> Result<Option<Repeat>, Stopped> {
        for index in self.matches(state, print) {
            // If the anchor itself has come back, it has done so since the giant's last stop.
            let back_at = &state.generation - index;
            if index > 0 && back_at > self.giant.generation {
                let back = universe.advance(&self.giant, &(back_at - &self.giant.generation))?;
                if let Some(repeat) = Repeat::confirm(universe, self.anchor.clone(), &back)? {
                    return Ok(Some(repeat));
                }
            }
            let earlier = universe.advance(&self.anchor, &index.into())?;
            if let Some(repeat) = Repeat::confirm(universe, earlier, state)? {
                return Ok(Some(repeat));
            }
        }
        Ok(None)
    }
}
