//! Running a pattern forward.

use super::far::Run;
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::Zero;

/// The pattern after `generations`. A long run also looks for a proof, and takes the result from that if it comes first.
///
/// ```
/// use lifequery::{Limits, Pattern, parse_count, run};
///
/// let gun = Pattern::builtin("gosper-glider-gun").unwrap();
/// let later = run(&gun, &parse_count("3e9")?, &Limits::default())?;
/// assert_eq!(later.population(), 500_000_036u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(pattern: &Pattern, generations: &BigUint, limits: &Limits) -> Result<Pattern, Stopped> {
    let mut simulation = Simulation::new(pattern, limits)?;
    simulation.advance(generations)?;
    simulation.pattern()
}

/// Generations 1, 2, 3 and so on, without end unless a limit stops them. Use `take` for the first n.
pub fn generations(
    pattern: &Pattern,
    limits: &Limits,
) -> impl Iterator<Item = Result<Pattern, Stopped>> + use<> {
    let mut running = Some(Simulation::new(pattern, limits));
    std::iter::from_fn(move || {
        Some(running.take()?.and_then(|mut simulation| {
            simulation.advance(&1u8.into())?;
            let next = simulation.pattern()?;
            running = Some(Ok(simulation));
            Ok(next)
        }))
    })
}

/// A run that can be looked at on its way. It keeps what it has learnt from one advance to the next.
pub struct Simulation {
    universe: Universe,
    run: Run,
    /// The first pattern, whose cells are dropped once the run has left it.
    first: Pattern,
}

impl Simulation {
    /// Starts at `pattern`. The timeout counts from now.
    pub fn new(pattern: &Pattern, limits: &Limits) -> Result<Self, Stopped> {
        let (universe, state) = Universe::of(pattern, Purpose::Run, &Budget::new(limits), Tuning::default())?;
        Ok(Self { run: Run::new(&universe, pattern, state, None), universe, first: pattern.clone() })
    }

    /// The generation reached: the pattern's own count plus all that has been run.
    pub fn generation(&self) -> BigUint {
        &self.first.generation + self.run.generation()
    }

    /// Runs for `generations`. If it is stopped, the simulation stays at some generation on the way.
    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Stopped> {
        let goal = self.generation() + generations;
        while !self.advance_toward(&goal)? {}
        Ok(())
    }

    /// Runs toward generation `goal`, for some seconds at most (a minute in tight memory), and says whether it is there.
    pub fn advance_toward(&mut self, goal: &BigUint) -> Result<bool, Stopped> {
        if self.generation() < *goal {
            self.run.step(&mut self.universe, &(goal - &self.first.generation))?;
            if !self.run.generation().is_zero() && !self.first.is_empty() {
                self.first = self.first.without_cells();
            }
        }
        Ok(self.generation() >= *goal)
    }

    /// All the work so far, in the budget's units.
    pub(crate) fn work(&self) -> u64 {
        self.universe.budget().work()
    }

    /// Later generations, each one of `steps` after the one before, until the work has passed `most_work`. The simulation
    /// stays where it is.
    pub(crate) fn preview(
        &mut self,
        steps: &[BigUint],
        most_work: u64,
    ) -> impl Iterator<Item = Result<Pattern, Stopped>> {
        let mut run = self.run.fork();
        steps.iter().map_while(move |step| {
            (self.work() <= most_work).then(|| {
                run.advance_to(&mut self.universe, &(run.generation() + step))?;
                let generation = &self.first.generation + run.generation();
                Ok(Pattern { generation, ..run.cells(|state| self.universe.snapshot(state))? })
            })
        })
    }

    /// The cells at the generation reached. This works after a timeout or a cancellation too.
    pub fn pattern(&mut self) -> Result<Pattern, Stopped> {
        if self.run.generation().is_zero() {
            return Ok(self.first.clone());
        }
        let cells = self.run.cells(|state| self.universe.export(state))?;
        Ok(Pattern { generation: self.generation(), notes: self.first.notes.clone(), ..cells })
    }
}
