//! Runs the turns of a search.

use super::schedule::Schedule;
use crate::analysis::fate::{Escape, Fate, Trend};
use crate::analysis::proof::Proof;
use crate::analysis::tactics::{Observations, SearchState, TACTICS, Tactic};
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;

/// What [`prove`] found.
#[derive(Clone)]
#[non_exhaustive]
pub struct Proved {
    /// What becomes of the pattern.
    pub fate: Fate,
    /// The tactic that found the proof, unless there is none. Where several could, this may differ from run to run.
    pub proved_by: Option<&'static str>,
    pub(crate) proof: Option<Proof>,
}

/// Finds whether the pattern repeats, glides, dies, throws off ships or grows regularly.
///
/// Patterns that do none of these, such as sawtooths, are searched until a limit stops it, so set one.
///
/// ```
/// use lifequery::{Answer, Fate, Limits, Pattern, find_fate};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let fate = find_fate(&glider, &Limits::default());
/// assert_eq!((fate.has_period(), fate.glides(None)), (Answer::No, Answer::Yes));
/// let Fate::Cycle(cycle) = fate else { panic!("a glider repeats") };
/// assert_eq!((cycle.period, cycle.dx, cycle.dy), (4u8.into(), 1.into(), 1.into()));
/// # Ok::<(), lifequery::ReadError>(())
/// ```
pub fn find_fate(pattern: &Pattern, limits: &Limits) -> Fate {
    prove(pattern, limits).fate
}

/// Like [`find_fate`], and says how the fate was proved.
///
/// ```
/// use lifequery::{Limits, Pattern, prove};
///
/// let proved = prove(&Pattern::builtin("acorn").unwrap(), &Limits::default());
/// assert_eq!(proved.proved_by, Some("small"));
/// ```
pub fn prove(pattern: &Pattern, limits: &Limits) -> Proved {
    let opened = Search::open(pattern, &Budget::new(limits), Tuning::default(), None);
    opened.map_or_else(|unknown| *unknown, |(mut search, mut universe)| search.finish(&mut universe))
}

pub(crate) struct Search {
    pub(in crate::analysis) seen: Observations,
    pub(super) tactics: Vec<(&'static str, Box<dyn Tactic>)>,
    schedule: Schedule,
}

impl Proved {
    fn unknown(searched: BigUint, stopped: Stopped, trend: Option<Trend>, escapes: Vec<Escape>) -> Self {
        let proved_by = (!escapes.is_empty()).then_some("escape");
        Self { fate: Fate::Unknown { searched, stopped, trend, escapes }, proved_by, proof: None }
    }
}

impl Search {
    /// A search with a universe of its own. The error is an unknown fate.
    pub fn open(
        pattern: &Pattern,
        budget: &Budget,
        tuning: Tuning,
        saved: Option<SearchState>,
    ) -> Result<(Self, Universe), Box<Proved>> {
        let searched = saved.as_ref().map(|saved| saved.giant.generation.clone()).unwrap_or_default();
        let opened =
            Universe::of(pattern, Purpose::Search, budget, tuning).and_then(|(mut universe, origin)| {
                Ok((Self::new(Observations::new(&mut universe, pattern, origin, saved)?, budget), universe))
            });
        opened.map_err(|stopped| Proved::unknown(searched, stopped, None, Vec::new()).into())
    }

    pub(in crate::analysis) fn new(seen: Observations, budget: &Budget) -> Self {
        let tactics =
            Vec::from_iter(TACTICS.iter().filter_map(|&(name, make)| Some((name, make(&seen, budget)?))));
        Self {
            schedule: Schedule(tactics.iter().map(|(_, tactic)| tactic.delay(&seen)).collect()),
            tactics,
            seen,
        }
    }

    pub fn finish(&mut self, universe: &mut Universe) -> Proved {
        std::iter::repeat_with(|| self.step_reporting(universe))
            .flatten()
            .next()
            .expect("the turns go on until one ends the search")
    }

    /// Like `step`. Progress reports then count the periods that are ruled out.
    pub fn step_reporting(&mut self, universe: &mut Universe) -> Option<Proved> {
        universe.budget().note_generations(self.seen.early.reached());
        self.step(universe)
    }

    /// Takes one turn, and returns the result if that ends the search.
    pub fn step(&mut self, universe: &mut Universe) -> Option<Proved> {
        let Self { seen, tactics, schedule } = self;
        let turn = schedule.next(&Vec::from_iter(tactics.iter().map(|(_, tactic)| tactic.bid(seen))));
        let (turn, before) = (turn.expect("the early steps always bid"), universe.budget().work());
        let (name, tactic) = &mut tactics[turn.0];
        let found = tactic.step(universe, seen);
        schedule.charge(turn, universe.budget().work() - before);
        Some(match found.transpose()? {
            Ok(proof) => Proved { fate: proof.fate(), proved_by: Some(name), proof: Some(proof) },
            Err(stopped) => Proved::unknown(
                seen.early.reached().clone(),
                stopped,
                seen.estimator.trend(),
                seen.escapes.clone(),
            ),
        })
    }

    pub fn saved(&self, universe: &mut Universe) -> Result<SearchState, Stopped> {
        self.seen.saved(universe)
    }
}
