//! A proof together with the universe in which it was found, from which all else about the pattern is worked out.

use super::turns::{Proved, Search};
use crate::analysis::cells::{to_pattern, view};
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::periodic::{Ash, Periodic, union_at};
use crate::analysis::proof::Proof;
use crate::analysis::reason::Reason;
use crate::analysis::small::SoupRunner;
use crate::analysis::tactics::PartsTactic;
use crate::budget::{Budget, Stopped};
use crate::engine::{Purpose, State, Tuning, Universe};
use crate::pattern::{Pattern, Point};

pub(crate) struct Analysis {
    pub fate: Fate,
    pub proof: Proof,
    pub proved_by: Option<&'static str>,
    pub universe: Universe,
    /// Generation 0.
    pub origin: State,
}

impl Analysis {
    /// The error is an unknown fate, with an estimate of the exponent of its growth.
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<Self, (Box<Fate>, Option<f64>)> {
        let (mut search, mut universe) =
            Search::open(pattern, budget, Tuning::default(), None).map_err(|it| (it.fate.into(), None))?;
        search.seen.wants_exponent = true;
        let (Proved { fate, proof, proved_by }, mut seen) = (search.finish(&mut universe), search.seen);
        let Some(proof) = proof else {
            while seen.estimator.is_behind(&seen.furthest.generation)
                && seen.estimator.step(&mut universe).is_ok()
            {}
            return Err((fate.into(), seen.estimator.exponent()));
        };
        Ok(Self {
            fate,
            proof,
            proved_by,
            universe: universe.for_purpose(Purpose::Probe),
            origin: seen.early.anchor,
        })
    }

    /// The generation at which `cycle`, which is the fate, starts.
    pub fn first_phase(&mut self, cycle: &Cycle) -> Result<Pattern, Stopped> {
        let Self { universe, proof, origin, .. } = self;
        if let Proof::Ash(Ash { parts, from: from @ 1.., is_in_place: true }) = proof {
            return union_at(universe, parts.iter(), *from).and_then(|cells| to_pattern(universe, &cells));
        }
        universe.advance(origin, &cycle.start).and_then(|first| view(universe, &first))
    }

    /// What a pattern that repeats or stabilises ends as. If the whole of it enters one cycle, the one part may be the
    /// first phase of that cycle.
    pub fn ash(&mut self) -> Result<Ash, Reason> {
        let ash = match self.proof.clone() {
            Proof::Ash(ash) => Ok(ash),
            Proof::Linear(linear) => linear.forecast.ash(&mut self.universe, &linear.holds_from),
            Proof::Cycle(cycle) => {
                self.whole_cycle(&cycle).map(|whole| Ash { parts: vec![whole], from: 0, is_in_place: true })
            }
            _ => return Err(Reason::Rule),
        };
        // A period that is too long to go through may be that of a collection, which another tactic found first.
        ash.or_else(|reason| {
            PartsTactic::alone(&mut self.universe, &self.origin).map_err(|other| reason.min(other))
        })
    }

    /// All of `cycle`, which is the fate, as one part.
    pub fn whole_cycle(&mut self, cycle: &Cycle) -> Result<Periodic, Reason> {
        let (first, moved) =
            (self.first_phase(cycle)?, Point::from_big([&cycle.dx, &cycle.dy]).ok_or(Reason::Cap)?);
        Periodic::new(&mut self.universe, &first, &cycle.period, moved)
    }

    /// Like `Ash::first_generation`. A pattern that settled in a fixed grid is quickest there again.
    pub fn first_ash(&mut self, ash: &Ash, first: i64) -> Result<i64, Reason> {
        let (pattern, budget) = (view(&mut self.universe, &self.origin)?, self.universe.budget());
        let quickly = || {
            SoupRunner::new(&pattern.rule, budget)?.first_ash(
                &SoupRunner::cells_of(&pattern, budget)?,
                ash,
                first,
            )
        };
        let found = (self.proved_by == Some("small")).then(quickly).flatten();
        found.map_or_else(|| ash.first_generation(&mut self.universe, &self.origin, first), Ok)
    }
}
