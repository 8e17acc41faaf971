//! Signals that go through a circuit one at a time, until it is restored.

use super::error::CircuitError;
use super::herschel::{EATEN_AFTER, Herschel, RUNS_ON};
use super::layout::{Input, Layout};
use crate::analysis::census::split_objects;
use crate::analysis::periodic::{Periodic, Phases};
use crate::analysis::small::SoupRunner;
use crate::budget::{Budget, Stopped};
use crate::engine::{FixedGrid, Purpose, Tuning, Universe};
use crate::pattern::{CellList, Point, Rule};

const MAX_SIGNALS: usize = 4;
/// A signal that puts out more Herschels than this has most likely become a gun.
const MAX_HERSCHELS: usize = 64;
/// Ghosts are watched for this long, if the pattern would not settle with its Herschel left in it.
const LONGEST_WATCH: i64 = 1 << 12;

/// What one signal does.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    /// The circuit before it and after it.
    pub before: Phases,
    pub after: Option<Phases>,
    /// The generation in which the input is put in, and one from which all has settled.
    pub start: i64,
    pub end: i64,
    /// Each with the generation in which it stands on its ghost.
    pub herschels: Vec<(i64, Herschel)>,
    /// The cells of those that are taken out, each with its generation.
    pub removals: Vec<(i64, CellList)>,
    pub ships: Vec<Phases>,
}

/// The equipment for sending signals.
pub(super) struct Sender {
    pub universe: Universe,
    pub grid: FixedGrid,
    runner: SoupRunner,
    /// Whether the first glider of each output Herschel is taken out too.
    pub eats_first_glider: bool,
}

impl Input {
    /// A generation in which it has yet to meet `catalysts`, and its cells then.
    pub fn start(&self, catalysts: &Phases) -> (i64, CellList) {
        match self {
            Self::Herschel { cells, .. } => (0, cells.clone()),
            Self::Ship(ship) => {
                let start = ship.clear_of(catalysts.area.padded(4), 0, -1);
                (start, ship.at(start))
            }
        }
    }
}

impl Sender {
    pub fn new(rule: &Rule, budget: &Budget) -> Result<Self, CircuitError> {
        let mut limits = budget.limits();
        (limits.engine, limits.max_generation, limits.max_population) = (None, None, None);
        let budget = &Budget::new(&limits);
        drop(budget.reserve(SoupRunner::MEMORY_BYTES)?);
        Ok(Self {
            runner: SoupRunner::new(rule, budget).ok_or(CircuitError::TooLarge)?,
            universe: Universe::new(rule, Purpose::Probe, budget, Tuning::default()),
            grid: FixedGrid::new(rule, &Tuning::default()),
            eats_first_glider: false,
        })
    }

    /// The passages of as many signals as restore the circuit. The inner error is the passage of the first.
    pub fn cycle(
        &mut self,
        layout: &Layout,
        input: &Input,
    ) -> Result<Result<Vec<Passage>, Passage>, CircuitError> {
        let mut passages = vec![self.send(&layout.catalysts, &layout.ghosts, input)?];
        while let Some(after) = &passages[passages.len() - 1].after {
            if after.all == layout.catalysts.all {
                return Ok(Ok(passages));
            }
            // A signal that changes nothing would change nothing again.
            if passages.len() == MAX_SIGNALS || after.all == passages[passages.len() - 1].before.all {
                break;
            }
            match self.send(&after.clone(), &layout.ghosts, input) {
                Err(CircuitError::TooLarge) => break,
                passage => passages.push(passage?),
            }
        }
        Ok(Err(passages.swap_remove(0)))
    }

    /// Like `cycle`, for a trial that may well fail.
    pub fn restoring(&mut self, layout: &Layout, input: &Input) -> Result<Option<Vec<Passage>>, Stopped> {
        match self.cycle(layout, input) {
            Err(CircuitError::Stopped(stopped)) => Err(stopped),
            cycle => Ok(cycle.ok().and_then(Result::ok)),
        }
    }

    fn send(&mut self, before: &Phases, ghosts: &[Herschel], input: &Input) -> Result<Passage, CircuitError> {
        let (start, signal) = input.start(before);
        let mut passage = Passage {
            before: before.clone(),
            after: None,
            start,
            end: start,
            herschels: Vec::new(),
            removals: Vec::new(),
            ships: Vec::new(),
        };
        let mut cells = before.at(start).xor(&signal);
        let settled = loop {
            let settled = self.runner.settle(&cells);
            self.universe.budget().check()?;
            match self.watch(&cells, ghosts, settled.unwrap_or(LONGEST_WATCH), &mut passage)? {
                Some(later) if passage.herschels.len() <= MAX_HERSCHELS => cells = later,
                Some(_) => return Err(CircuitError::TooLarge),
                None => break settled.ok_or(CircuitError::TooLarge)?,
            }
        };
        let (rule, budget) = (self.universe.rule().clone(), self.universe.budget().clone());
        for mut part in self.runner.ash()?.parts {
            part.cells = part.at(-passage.end, &rule, &budget)?;
            if part.moved == Point::ZERO {
                passage.after = Some(Phases::of(&part, &rule, &budget)?);
                continue;
            }
            for ship in split_objects(&mut self.universe, &part)?.0 {
                passage.ships.push(Phases::of(
                    &Periodic::least(&mut self.universe, &ship, part.period)?,
                    &rule,
                    &budget,
                )?);
            }
        }
        passage.end += settled;
        Ok(passage)
    }

    /// Runs `cells` from the end of `passage`, for about so many `generations`. If Herschels stand on `ghosts` in that time,
    /// the passage is taken to their removal, and the result is the cells then.
    fn watch(
        &mut self,
        cells: &CellList,
        ghosts: &[Herschel],
        generations: i64,
        passage: &mut Passage,
    ) -> Result<Option<CellList>, CircuitError> {
        let (budget, mut standing, mut removed) = (self.universe.budget(), Vec::new(), 0);
        self.grid.start(cells)?;
        for now in (passage.end + 1..).take_while(|_| !ghosts.is_empty()) {
            if standing.is_empty() && now > passage.end + generations {
                break;
            }
            // Ships that leave may outrun the fixed grid.
            let Ok(work) = self.grid.pass(1) else { break };
            budget.spend(work + 8)?;
            let near = ghosts.iter().filter(|ghost| !self.grid.is_clear(ghost.cells().area()));
            standing
                .extend(near.filter(|ghost| ghost.is_among(&self.grid.cells())).map(|&ghost| (now, ghost)));
            for &(time, herschel) in &standing {
                let taken = match now - time {
                    RUNS_ON => herschel.body(budget)?,
                    EATEN_AFTER => herschel.eaten_glider(),
                    _ => continue,
                };
                if taken.is_in(&self.grid.cells()) {
                    self.grid.flip(&taken)?;
                    passage.herschels.extend((now == time + RUNS_ON).then_some((time, herschel)));
                    passage.removals.push((now, taken));
                    removed += 1;
                }
            }
            standing
                .retain(|(time, _)| now < time + if self.eats_first_glider { EATEN_AFTER } else { RUNS_ON });
            if standing.is_empty() && removed > 0 {
                passage.end = now;
                return Ok(Some(self.grid.cells()));
            }
        }
        Ok(None)
    }
}
