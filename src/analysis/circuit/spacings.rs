//! The spacings at which a circuit works: alone, behind an F117, and with its output's first glider eaten.

use super::conduits::F117_REPEAT_TIME;
use super::error::CircuitError;
use super::layout::{Input, Layout};
use super::passage::{Passage, Sender};
use super::train::Train;
use num_integer::Integer;

/// The repeat time, if there is one, and the smaller spacings that work.
type Spacings = (Option<i64>, Vec<i64>);

pub(super) fn spacings(
    train: &Train,
    passages: &[Passage],
    sender: &mut Sender,
) -> Result<Spacings, CircuitError> {
    // Between signals the circuit may have another period. Past the span, only the phase of that can matter.
    let (period, lap) =
        (passages[0].before.period(), passages.iter().fold(1, |lap, it| it.before.period().lcm(&lap)));
    let (mut working, mut last_failure) = (Vec::new(), 0);
    for spacing in (period..=train.span() + lap).step_by(period as usize) {
        match train.works(spacing, &mut sender.grid, sender.universe.budget())? {
            true => working.push(spacing),
            false => last_failure = spacing,
        }
    }
    let repeat_time = (last_failure <= train.span()).then_some(last_failure + period);
    working.retain(|&spacing| spacing < last_failure);
    Ok((repeat_time, working))
}

/// The spacings of a conduit `alone`, or those that it has behind an F117 if that holds it back.
pub(super) fn with_feed(
    layout: &Layout,
    input: &Input,
    alone: Spacings,
    sender: &mut Sender,
) -> Result<Spacings, CircuitError> {
    let Some((layout, input)) = layout.fed(input, 1, sender.universe.budget())? else { return Ok(alone) };
    let Some(passages) = sender.restoring(&layout, &input)? else { return Ok(alone) };
    let fed = spacings(&Train::new(&layout.catalysts, &input, &passages, sender)?, &passages, sender)?;
    let least = Integer::next_multiple_of(&F117_REPEAT_TIME, &layout.catalysts.period());
    Ok(if fed.0.zip(alone.0).is_some_and(|(fed, alone)| fed > least.max(alone)) { fed } else { alone })
}

/// The repeat time if the first glider of each output Herschel is taken out.
pub(super) fn with_glider_eaten(
    layout: &Layout,
    input: &Input,
    sender: &mut Sender,
) -> Result<Option<i64>, CircuitError> {
    let Some(passages) = sender.restoring(layout, input)? else { return Ok(None) };
    let alone = spacings(&Train::new(&layout.catalysts, input, &passages, sender)?, &passages, sender)?;
    Ok(with_feed(layout, input, alone, sender)?.0)
}
