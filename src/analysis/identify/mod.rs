//! All that can be said about a pattern: its fate first, then whatever the limits leave time for.

mod ash;
mod changes;
mod cycle;
mod identity;
mod input;
mod key;
mod linear_code;
mod output;
mod states;
mod story;
mod streams;
mod symmetry;
#[cfg(test)]
mod tests;
mod values;

pub(super) use ash::lifespan;
pub use cycle::cell_periods;
pub use identity::Identity;
pub use symmetry::Symmetry;
pub use values::{Input, Peak, RuleRange, Stream};

use super::circuit::circuit_of;
use super::fate::Fate;
use super::proof::Proof;
use super::search::Analysis;
use crate::budget::{Budget, Limits};
use crate::pattern::Pattern;
use num_bigint::BigInt;
use story::Ending;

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
    let ((pattern, corner), budget) = (pattern.at_origin(), &Budget::new(limits));
    // The key takes a moment at most, and a library needs it even for a pattern that gets no time.
    let shape_key = key::of_shape(&pattern, &budget.overtime());
    let identity = Analysis::new(&pattern, budget).map_or_else(Identity::unknown, |mut analysis| {
        let (mut identity, ending) = describe(&mut analysis, &corner);
        if let Some(ending) = ending {
            story::describe(&mut identity, &mut analysis.universe, &pattern, &ending);
        }
        input::describe(&mut identity, &mut analysis.universe, &pattern);
        if input::may_be_circuit(&identity, &pattern, budget) {
            let in_place = pattern.offset(corner[0].clone(), corner[1].clone());
            identity.circuit =
                identity.attempt("the circuit", |_| Ok(circuit_of(&in_place, budget)?)).flatten();
        }
        identity
    });
    Identity { shape_key, ..identity }
}

/// Like `identify`, without the values that would run the pattern again from generation 0.
pub(crate) fn identify_end(pattern: &Pattern, budget: &Budget) -> Identity {
    let (pattern, corner) = pattern.at_origin();
    Analysis::new(&pattern, budget)
        .map_or_else(Identity::unknown, |mut analysis| describe(&mut analysis, &corner).0)
}

/// Describes what the pattern ends as. `corner` is where the pattern's origin is in its file.
fn describe(analysis: &mut Analysis, corner: &[BigInt; 2]) -> (Identity, Option<Ending>) {
    let mut identity = Identity { proved_by: analysis.proved_by, ..Identity::of(analysis.fate.clone()) };
    let ending = match (analysis.fate.clone(), analysis.proof.clone()) {
        (fate, _) if analysis.universe.rule().has_walls_or_marks() => {
            states::describe(&mut identity, analysis, &fate);
            None
        }
        (Fate::Cycle(cycle), _) => cycle::describe(&mut identity, analysis, &cycle),
        (Fate::Stabilises {}, _) if !analysis.universe.rule().has_b0() => {
            ash::describe(&mut identity, analysis)
        }
        (Fate::Dies { at }, _) => Some(Ending { parts: Vec::new(), calm_from: at }),
        (Fate::Emits(emitter), Proof::Linear(linear)) => {
            output::describe(&mut identity, &mut analysis.universe, &linear, &emitter, corner);
            None
        }
        _ => None,
    };
    (identity, ending)
}
