//! All that can be said about a pattern: its fate first, then whatever the limits leave time for.

mod apgcode;
mod ash;
mod census;
mod changes;
mod cycle;
mod islands;
mod key;
mod lifespan;
mod names;
mod output;
mod partition;
mod phases;
mod symmetry;
#[cfg(test)]
mod tests;

pub use census::Object;
pub use cycle::cell_periods;
pub use symmetry::Symmetry;

use super::fate::Fate;
use super::search::Search;
use crate::engine::Tuning;
use crate::limits::{Limits, Stopped};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_rational::Ratio;

/// What [`identify`] found. A field is `None` where it does not apply, or was left out.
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
}

/// The work ran into a limit, or clearly would.
struct OutOfReach;

impl From<Stopped> for OutOfReach {
    fn from(_: Stopped) -> Self {
        Self
    }
}

impl Identity {
    fn of(fate: Fate) -> Self {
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
        }
    }

    fn attempt(&mut self, what: &'static str, work: impl FnOnce(&mut Self) -> Result<(), OutOfReach>) {
        if work(self).is_err() {
            self.left_out.push(what);
        }
    }
}

/// Finds the pattern's fate, as [`find_fate`](crate::find_fate) does, and describes it.
///
/// ```
/// use lifequery::{Fate, Limits, Pattern, identify};
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let identity = identify(&r_pentomino, &Limits::default());
/// assert!(matches!(identity.fate, Fate::Stabilises { .. }));
/// assert_eq!(identity.lifespan, Some(1103u16.into()));
/// let commonest = &identity.census.unwrap()[0];
/// assert_eq!((commonest.name, commonest.count), (Some("block"), 8));
/// # Ok::<(), lifequery::ReadError>(())
/// ```
pub fn identify(pattern: &Pattern, limits: &Limits) -> Identity {
    // Lists of cells need small coordinates. Only on a bounded grid does the place matter.
    let pattern = &match pattern.bounds().filter(|_| pattern.rule.grid.is_none()) {
        Some(bounds) => pattern.offset(-bounds.x, -bounds.y),
        None => pattern.clone(),
    };
    let shape_key = key::of_shape(pattern);
    let mut identity = match Search::new(pattern, limits, Tuning::default(), None) {
        Ok(search) => describe(search),
        Err(fate) => Identity::of(fate),
    };
    if let Fate::Dies { at } = &identity.fate {
        (identity.lifespan, identity.final_population) = (Some(at.clone()), Some(BigUint::ZERO));
        (identity.census, identity.apgcode) = (Some(Vec::new()), Some(apgcode::EMPTY.into()));
    }
    Identity { shape_key, ..identity }
}

fn describe(mut search: Search) -> Identity {
    let (fate, origin) = (search.finish(), search.origin().clone());
    let (mut identity, universe) = (Identity::of(fate.clone()), &mut search.universe);
    match (fate, search.proof) {
        (Fate::Cycle(cycle), _) => cycle::describe(&mut identity, universe, &origin, &cycle),
        (Fate::Emits(emitter), Some(proof)) => output::describe(&mut identity, universe, &proof, &emitter),
        (Fate::Stabilises {}, Some(proof)) => ash::describe(&mut identity, universe, &origin, &proof),
        (Fate::Unknown { .. }, _) => identity.growth_exponent = search.growth.exponent(),
        _ => {}
    }
    identity
}
