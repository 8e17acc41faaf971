//! Any number of generations, as a series of jumps that each take about a second at most.
//!
//! The count's low bits go first, so a growing pattern takes its short jumps while it is small. A jump
//! that proves too long is given up for shorter ones, which find its partial results in the memo. So
//! there is always a recent state to save or to report, and a fast run is still a single jump.

use super::jump::{Jump, Milestone, Step};
use super::kernel::{KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
use super::{State, Universe};
use crate::limits::Stopped;
use crate::pattern::MAX_COUNT_BITS;
use num_bigint::BigUint;

pub(super) struct Pace {
    /// The longest jump worth trying.
    stride_log2: usize,
    /// What it cost to sweep the pattern last time.
    sweep_lookups: u64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { stride_log2: usize::MAX, sweep_lookups: 0 }
    }
}

impl Universe {
    pub fn advance(&mut self, state: &State, generations: &BigUint) -> Result<State, Stopped> {
        let (mut state, goal) = (state.clone(), &state.generation + generations);
        while state.generation < goal {
            state = self.leap(&state, &goal)?;
        }
        Ok(state)
    }

    /// Takes one jump toward generation `goal`, which lies ahead.
    pub fn leap(&mut self, state: &State, goal: &BigUint) -> Result<State, Stopped> {
        let remaining = goal - &state.generation;
        if remaining.bits() > MAX_COUNT_BITS {
            return Err(Stopped::CountTooLarge);
        }
        if let Milestone::Running(from) = &mut self.milestone {
            from.clone_from(&state.generation);
        }
        if state.is_empty() {
            return Ok(self.registry.state(state.root(), Default::default(), goal.clone()));
        }
        let odd_generations =
            (remaining.iter_u32_digits().next().unwrap_or(0) % u32::from(KERNEL_GENERATIONS)) as u8;
        loop {
            let log2 = self.pace.stride_log2.min(remaining.trailing_zeros().unwrap_or(0) as usize);
            let step = if odd_generations > 0 { Step::few(odd_generations) } else { Step::power(log2) };
            // Sweeping is the price of splitting a run, so it is held to a few percent.
            let target = self
                .tuning
                .lookups_per_leap
                .max(self.pace.sweep_lookups.saturating_mul(self.tuning.leap_to_sweep));
            let allowance = if log2 <= KERNEL_STEP_LOG2 { u64::MAX } else { 3 * target };
            let before = self.work();
            let jump = self.jump(state, step, allowance)?;
            let after = self.work();
            match jump {
                Jump::Done(next) => {
                    self.pace.sweep_lookups = after.sweeping - before.sweeping;
                    if log2 == self.pace.stride_log2 && after.total - before.total < target / 2 {
                        self.pace.stride_log2 += 1;
                    }
                    return Ok(next);
                }
                Jump::GaveUp { progress_log2 } => {
                    let affordable = (log2 as f64 + progress_log2) as usize;
                    self.pace.stride_log2 = affordable.clamp(KERNEL_STEP_LOG2, log2 - 1);
                }
            }
        }
    }
}
