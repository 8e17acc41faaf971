//! `--ash`: the part of the plane in which a pattern stays, without the ships that leave it.

use crate::analysis::Reason;
use crate::picture::united;
use crate::{BigUint, Bounds, Fate, Limits, Part, Pattern, Simulation, Split, Stopped, objects};
use num_traits::Zero;

/// An animation is framed by this many generations after its first.
const LOOKS: u8 = 8;

/// A ship that is a part by itself never meets anything again.
fn is_escaping(part: &Part) -> bool {
    matches!(&part.fate, Fate::Cycle(cycle) if cycle.moves() && cycle.start.is_zero())
}

/// The box of all parts but the escaping ships.
pub(super) fn bounds(split: &Split) -> Option<Bounds> {
    united(split.parts().filter(|part| !is_escaping(part)).filter_map(|part| part.pattern.bounds()))
}

/// The box of the ash over a run of `generations`, and the reason if some generation that was looked at could not be split.
pub(super) fn bounds_over(
    pattern: &Pattern,
    generations: &BigUint,
    limits: &Limits,
) -> Result<(Option<Bounds>, Option<Reason>), Stopped> {
    let (mut simulation, mut boxes, mut reason) = (Simulation::new(pattern, limits)?, Vec::new(), None);
    for look in 0..=LOOKS {
        simulation.advance(&(pattern.generation() + generations * look / LOOKS - simulation.generation()))?;
        let split = objects(&simulation.pattern()?, limits);
        reason = reason.or(split.reason());
        boxes.extend(bounds(&split));
    }
    Ok((united(boxes), reason))
}
