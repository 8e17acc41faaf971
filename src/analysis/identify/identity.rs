//! The result of `identify`.

use super::symmetry::Symmetry;
use super::values::{Input, Peak, RuleRange, Stream};
use crate::analysis::census::Census;
use crate::analysis::circuit::Circuit;
use crate::analysis::fate::Fate;
use crate::analysis::object::Object;
use crate::analysis::periodic::Periodic;
use crate::analysis::reason::Reason;
use crate::engine::Universe;
use crate::pattern::{EMPTY_APGCODE, Rule};
use num_bigint::BigUint;
use num_rational::Ratio;

/// What [`identify`](crate::identify) found. A field is `None` where it does not apply, or was left out.
///
/// Everything but [`growth_exponent`](Self::growth_exponent) is exact. For a pattern that enters a cycle,
/// the statistics describe that cycle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identity {
    /// What becomes of it.
    pub fate: Fate,
    /// The generation from which it is only its final objects, each on its own course.
    pub lifespan: Option<BigUint>,
    /// The population at the lifespan, escaping ships included.
    pub final_population: Option<BigUint>,
    /// The least and the greatest population of the cycle, or of the final state.
    pub population_range: Option<[u64; 2]>,
    /// Width and height: of all the cells that an oscillator uses, or the greatest of a ship's phases.
    pub size: Option<[u64; 2]>,
    /// The rotations and reflections of the cycle, in an isotropic rule.
    pub symmetry: Option<Symmetry>,
    /// Births and deaths in a generation, on average.
    pub heat: Option<Ratio<u64>>,
    /// An oscillator's heat for each cell that it uses.
    pub temperature: Option<Ratio<u64>>,
    /// The share of those cells that are not always alive.
    pub volatility: Option<Ratio<u64>>,
    /// The share of those cells that have the full period.
    pub strict_volatility: Option<Ratio<u64>>,
    /// The cells of an oscillator that are alive in only some phases.
    pub rotor_cells: Option<u64>,
    /// The cells of an oscillator that are alive in every phase.
    pub stator_cells: Option<u64>,
    /// The greatest population up to a lifespan that is above 0.
    pub peak: Option<Peak>,
    /// The rules in which the pattern runs just as it does in its own.
    pub rule_range: Option<RuleRange>,
    /// The canonical code of the cycle, such as `xq4_153`. One that begins with `ov_` is only a class.
    pub apgcode: Option<String>,
    /// The objects of the final state, the most common first.
    pub census: Option<Vec<Object>>,
    /// What a gun or a puffer adds in each period. A connected trail is not listed.
    pub output: Option<Vec<Object>>,
    /// Catagolue's `yl` code of a gun or a puffer that is not too large, and whose output is separate objects.
    pub linear_code: Option<String>,
    /// The streams of ships that a gun sends away.
    pub streams: Option<Vec<Stream>>,
    /// Whether all the output of a puffer is ships.
    pub is_rake: Option<bool>,
    /// The ships and the targets that the pattern starts as, if some of them will affect each other.
    pub input: Option<Input>,
    /// The population that a gun or a puffer gains in a period, on average.
    pub growth_per_period: Option<Ratio<u64>>,
    /// When the fate is unknown: an estimate of e, if the population grows like t^e.
    pub growth_exponent: Option<f64>,
    /// A hash of the rule and the object, the same in any phase, place and orientation. Only a pattern that
    /// is itself periodic, or a gun or a puffer, has one. It does not change between releases.
    pub object_key: Option<u128>,
    /// A hash of the rule and the cells as given, the same in any place and orientation. It does not change
    /// between releases.
    pub shape_key: Option<u128>,
    /// What would have outlasted the limits, in words.
    pub left_out: Vec<&'static str>,
    /// Why each of those was left out, in the same order.
    pub left_out_reasons: Vec<Reason>,
    /// See [`Proved::proved_by`](crate::Proved::proved_by).
    pub proved_by: Option<&'static str>,
    /// Its figures as a reflector, an eater or a conduit, if it has an input that restores it.
    pub(crate) circuit: Option<Circuit>,
    /// In a hexagonal rule, the object keys of the other orientations.
    pub(crate) turned_keys: Vec<u128>,
    /// The population, width and height of a gun without its streams, or else of the targets of the input.
    pub(crate) apparatus: Option<[u64; 3]>,
}

impl Identity {
    pub(super) fn of(fate: Fate) -> Self {
        let death = if let Fate::Dies { at } = &fate { Some(at.clone()) } else { None };
        Self {
            fate,
            final_population: death.as_ref().map(|_| BigUint::ZERO),
            census: death.as_ref().map(|_| Vec::new()),
            apgcode: death.as_ref().map(|_| EMPTY_APGCODE.into()),
            lifespan: death,
            population_range: None,
            size: None,
            symmetry: None,
            heat: None,
            temperature: None,
            volatility: None,
            strict_volatility: None,
            rotor_cells: None,
            stator_cells: None,
            peak: None,
            rule_range: None,
            output: None,
            linear_code: None,
            streams: None,
            is_rake: None,
            input: None,
            growth_per_period: None,
            growth_exponent: None,
            object_key: None,
            shape_key: None,
            left_out: Vec::new(),
            left_out_reasons: Vec::new(),
            proved_by: None,
            circuit: None,
            turned_keys: Vec::new(),
            apparatus: None,
        }
    }

    /// Does `work`, and notes `what` as left out if that fails.
    pub(super) fn attempt<T>(
        &mut self,
        what: &'static str,
        work: impl FnOnce(&mut Self) -> Result<T, Reason>,
    ) -> Option<T> {
        work(self).inspect_err(|&reason| self.leave_out(what, reason)).ok()
    }

    fn leave_out(&mut self, what: &'static str, reason: Reason) {
        if !self.left_out.contains(&what) {
            self.left_out.push(what);
            self.left_out_reasons.push(reason);
        }
    }

    /// The lines of `census`, with a note if some of them may be several objects.
    pub(super) fn objects_of(&mut self, census: &Census, rule: &Rule) -> Vec<Object> {
        if census.has_given_up {
            self.leave_out("the splitting of some objects, which may have separate parts", Reason::Cap);
        }
        census.objects(rule)
    }

    /// Takes the census of `parts`. `apgcode` is that of the only one, if it is known.
    pub(super) fn take_census(
        &mut self,
        universe: &mut Universe,
        parts: &[Periodic],
        apgcode: Option<String>,
    ) -> Result<(), Reason> {
        let mut census = Census::default();
        parts.iter().try_for_each(|part| census.add(universe, part, apgcode.as_ref()).map(drop))?;
        self.census = Some(self.objects_of(&census, universe.rule()));
        Ok(())
    }

    pub(super) fn unknown((fate, growth_exponent): (Box<Fate>, Option<f64>)) -> Self {
        Self { growth_exponent, ..Self::of(*fate) }
    }
}
