//! The result of `identify`.

use super::census::Object;
use super::phases::OutOfReach;
use super::symmetry::Symmetry;
use crate::analysis::fate::Fate;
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
    /// The canonical code of the cycle, such as `xq4_153`. One that begins with `ov_` is only a class.
    pub apgcode: Option<String>,
    /// The objects of the final state, the most common first.
    pub census: Option<Vec<Object>>,
    /// What a gun or a puffer adds in each period. A connected trail is not listed.
    pub output: Option<Vec<Object>>,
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
    /// In a hexagonal rule, the object keys of the other orientations.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the pattern library looks these up"))]
    pub(crate) turned_keys: Vec<u128>,
}

impl Identity {
    pub(super) fn of(fate: Fate) -> Self {
        Self {
            fate,
            lifespan: None,
            final_population: None,
            population_range: None,
            size: None,
            symmetry: None,
            heat: None,
            temperature: None,
            volatility: None,
            strict_volatility: None,
            apgcode: None,
            census: None,
            output: None,
            growth_per_period: None,
            growth_exponent: None,
            object_key: None,
            shape_key: None,
            left_out: Vec::new(),
            turned_keys: Vec::new(),
        }
    }

    /// Does `work`, and notes `what` as left out if that fails.
    pub(super) fn attempt(
        &mut self,
        what: &'static str,
        work: impl FnOnce(&mut Self) -> Result<(), OutOfReach>,
    ) {
        if work(self).is_err() {
            self.left_out.push(what);
        }
    }
}
