//! Suggests a lap: a period of the changes in population.

use crate::budget::{Budget, Reservation, Stopped};
use crate::engine::{State, Universe};

/// Generations between samples. The usual ships repeat within this.
pub(crate) const INTERVAL: i64 = 8;

pub(crate) struct Sampler {
    pub state: State,
    changes: Vec<u64>,
    memory: Reservation,
    population: u64,
    review_at: usize,
    /// The last suggestion, which is not made again until there are this many samples.
    suggested: (i64, usize),
}

impl Sampler {
    pub fn new(state: State, budget: &Budget) -> Self {
        Self {
            state,
            changes: Vec::new(),
            memory: budget.reservation(),
            population: 0,
            review_at: 8,
            suggested: (0, 0),
        }
    }

    pub fn samples(&self) -> usize {
        self.changes.len()
    }

    /// Takes one sample, and now and then suggests a lap.
    pub fn step(&mut self, universe: &mut Universe) -> Result<Option<i64>, Stopped> {
        self.state = universe.advance(&self.state, &INTERVAL.unsigned_abs().into())?;
        let population = universe.count(&self.state)?;
        self.changes.push(population.wrapping_sub(std::mem::replace(&mut self.population, population)));
        let samples = self.samples();
        if samples < self.review_at {
            return Ok(None);
        }
        self.review_at = samples + samples / 4;
        // A sample takes as much again while its period is looked for.
        universe.cover(&mut self.memory, 2 * size_of::<u64>() * self.review_at)?;
        let recent = &self.changes[samples / 4..];
        let period = least_period(recent);
        let lap = period as i64 * INTERVAL;
        if recent.len() < 2 * period + 4 || (lap == self.suggested.0 && samples < self.suggested.1) {
            return Ok(None);
        }
        self.suggested = (lap, 3 * samples);
        Ok(Some(lap))
    }
}

/// The length less that of the longest proper prefix that is also a suffix.
fn least_period(values: &[u64]) -> usize {
    let mut borders = vec![0; values.len()];
    for at in 1..values.len() {
        let mut border = borders[at - 1];
        while border > 0 && values[at] != values[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(values[at] == values[border]);
    }
    values.len() - borders.last().unwrap_or(&0)
}
