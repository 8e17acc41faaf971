//! Any number of generations, as a series of leaps that each take a few seconds at most, or about a
//! minute once memory is tight.
//!
//! The count's low bits go first, so a growing pattern takes its short jumps while it is small. A jump
//! that proves too long is given up for shorter ones, which find its partial results in the memo. So
//! there is always a recent state to save or to report, and a fast run is still a single jump.

use super::jump::{Allowance, Halt, Milestone, Step};
use super::kernel::{KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
use super::race::Race;
use super::streams::MAX_STREAM_LEVEL;
use super::{State, Universe};
use crate::limits::{Engine, Stopped};
use crate::pattern::MAX_COUNT_BITS;
use crate::pattern::node::Square;
use cpu_time::ProcessTime;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

const TILE_LEAP: Duration = Duration::from_millis(500);
/// A jump is given up when it has cost this many times its target.
const PATIENCE: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// The longest jump worth trying.
    stride_log2: usize,
    /// What it cost to sweep the pattern last time.
    sweep_lookups: u64,
    race: Race,
}

impl Default for Pace {
    fn default() -> Self {
        Self { stride_log2: usize::MAX, sweep_lookups: 0, race: Race::default() }
    }
}

/// A cycle that every state of the universe is in from generation `start` on.
pub(crate) struct Lap {
    pub start: BigUint,
    pub period: BigUint,
    pub moved: [BigInt; 2],
}

enum Attempt {
    Done(Box<State>),
    /// About this many generations' worth of the work is done and remembered.
    Partial(f64),
    /// The engine cannot take this pattern, or not in this memory.
    Unfit,
}

impl Universe {
    pub fn advance(&mut self, state: &State, generations: &BigUint) -> Result<State, Stopped> {
        let (mut state, goal) = (state.clone(), &state.generation + generations);
        while state.generation < goal {
            state = self.leap(&state, &goal)?;
        }
        Ok(state)
    }

    /// Takes one leap toward generation `goal`, which lies ahead.
    pub fn leap(&mut self, state: &State, goal: &BigUint) -> Result<State, Stopped> {
        let mut remaining = goal - &state.generation;
        if remaining.bits() > MAX_COUNT_BITS {
            return Err(Stopped::CountTooLarge);
        }
        if let Milestone::Running(from) = &mut self.milestone {
            from.clone_from(&state.generation);
        }
        // Even leaps that cost nothing may come in an endless series.
        self.check_limits(|_| BigUint::ZERO)?;
        if state.is_empty() {
            return Ok(self.registry.state([Square::EMPTY], Default::default(), goal.clone()));
        }
        if self.rule.grid.is_some() {
            return self.leap_on_grid(state, &remaining);
        }
        let (mut pace, mut jump_began) = (state.pace, self.work().total);
        let mut forced = self.watch.limits.engine;
        // All that the quadtree engines share between jumps holds from even generations only.
        if self.is_odd(state) {
            (remaining, forced) = (1u8.into(), Some(Engine::Hashlife));
        } else if self.rule.alternates() && remaining.bits() > 1 {
            remaining.set_bit(0, false);
        }
        loop {
            if forced.is_none() && pace.race.time_left().is_zero() {
                self.start_stint(&mut pace.race, state, to_f64(&remaining));
            }
            let (engine, started) = (forced.unwrap_or(pace.race.runner()), Instant::now());
            let time = forced.is_none().then(|| pace.race.time_left());
            let attempt = if engine == Engine::Tiles {
                let next = self.run_tiles(state, &remaining, time.unwrap_or(TILE_LEAP).min(TILE_LEAP))?;
                next.map(Box::new).map_or(Attempt::Unfit, Attempt::Done)
            } else {
                let deadline = time.map(|time| started + time);
                self.try_jump(state, engine, &remaining, &mut pace, &mut jump_began, deadline)?
            };
            match attempt {
                Attempt::Done(mut next) => {
                    pace.race.record(
                        time_since(started),
                        to_f64(&(&next.generation - &state.generation)),
                        0.0,
                    );
                    next.pace = pace;
                    return Ok(*next);
                }
                Attempt::Partial(generations) => pace.race.record(time_since(started), 0.0, generations),
                Attempt::Unfit => {
                    pace.race.retire_runner();
                    forced = forced.and(Some(Engine::Hashlife));
                }
            }
        }
    }

    fn leap_on_grid(&mut self, state: &State, remaining: &BigUint) -> Result<State, Stopped> {
        if let Some(Lap { start, period, moved }) = &self.lap
            && state.generation >= *start
            && remaining >= period
        {
            let (laps, mut next) = (remaining / period, state.clone());
            next.generation += &laps * period;
            next.corner
                .iter_mut()
                .zip(moved)
                .for_each(|(along, moved)| *along += moved * BigInt::from(laps.clone()));
            return Ok(next);
        }
        self.narrow_layers(state).ok_or(Stopped::StripTooLong)?;
        self.run_tiles(state, remaining, TILE_LEAP)?.ok_or(self.out_of_memory())
    }

    /// `jump_began` is the work before the first attempt at a jump of this length.
    fn try_jump(
        &mut self,
        state: &State,
        engine: Engine,
        remaining: &BigUint,
        pace: &mut Pace,
        jump_began: &mut u64,
        deadline: Option<Instant>,
    ) -> Result<Attempt, Stopped> {
        let odd_generations =
            (remaining.iter_u32_digits().next().unwrap_or(0) % u32::from(KERNEL_GENERATIONS)) as u8;
        let log2 = pace.stride_log2.min(remaining.trailing_zeros().unwrap_or(0) as usize);
        let step = if odd_generations > 0 { Step::few(odd_generations) } else { Step::power(log2) };
        let is_shortest = log2 <= KERNEL_STEP_LOG2;
        // Sweeping is the price of splitting a run, so it is held to a few percent.
        let target =
            self.tuning.lookups_per_leap.max(pace.sweep_lookups.saturating_mul(self.tuning.leap_to_sweep));
        let lookups = if is_shortest { u64::MAX } else { target.saturating_mul(PATIENCE) };
        let (allowance, sweeping) =
            (Allowance { began: *jump_began, lookups, deadline }, self.work().sweeping);
        let jump = if engine == Engine::Hashlife {
            let united = self.united(state)?;
            self.jump::<1>(&united, step, allowance)
        } else if state.layers()[0].level.max(step.log2() + 2) + 2 <= MAX_STREAM_LEVEL {
            self.jump::<2>(state, step, allowance)
        } else {
            return Ok(Attempt::Unfit);
        };
        let spent = self.work().total - *jump_began;
        let done_log2 = match jump {
            Ok(next) => {
                pace.sweep_lookups = self.work().sweeping - sweeping;
                if log2 == pace.stride_log2 && spent < target / 2 {
                    pace.stride_log2 += 1;
                }
                return Ok(Attempt::Done(next.into()));
            }
            Err(Halt::Stopped(stopped)) => return Err(stopped),
            Err(Halt::Collected) if is_shortest => return Ok(Attempt::Unfit),
            Err(Halt::Collected) => {
                (pace.stride_log2, *jump_began) = (log2 - 1, self.work().total);
                return Ok(Attempt::Partial(0.0));
            }
            Err(Halt::GaveUp { progress_log2 }) => (step.generations().bits() - 1) as f64 + progress_log2,
        };
        if allowance.is_out_of_work(self) {
            (pace.stride_log2, *jump_began) =
                ((done_log2 as usize).clamp(KERNEL_STEP_LOG2, log2 - 1), self.work().total);
        }
        Ok(Attempt::Partial(done_log2.exp2()))
    }
}

/// A process that was suspended must not blame its engine for all that time.
fn time_since(started: Instant) -> Duration {
    let elapsed = started.elapsed();
    if elapsed > TILE_LEAP { elapsed.min(ProcessTime::now().as_duration()) } else { elapsed }
}

fn to_f64(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY)
}
