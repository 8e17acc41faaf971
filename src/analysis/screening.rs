//! Tells the soups that plainly will not settle from those that are worth a search. It goes by counts, so it says the same
//! on every machine, and it proves nothing.

use super::cells::{view, xor};
use crate::budget::{Budget, Engine, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A soup explodes if the cells that are changing grow to so many times its first population.
const MAX_ACTIVITY_PER_CELL: u64 = 64;
/// Nearly all ash is back in place after so many generations.
const ASH_PERIOD: u8 = 12;
/// Chaos is followed on tiles to 2 to this power, and replicators by Hashlife to 2 to the next.
const LAST_CHAOS_LOG2: u32 = 13;
const LAST_LOG2: u32 = 18;
/// Every other look comes so many generations before a round one.
const LEAD: u32 = 48;
const WORK_FOR_REPLICATORS: u64 = 1 << 22;

/// Whether the soup is to be given up, and an estimate of e if its population grows like t^e.
pub(crate) fn screen(pattern: &Pattern, budget: &Budget) -> Result<(bool, Option<f64>), Stopped> {
    let open =
        |pattern: &Pattern, budget: &Budget| Universe::of(pattern, Purpose::Probe, budget, Tuning::default());
    let count = |pattern: &Pattern| pattern.population().to_u64().unwrap_or(u64::MAX);
    let Limits { max_generation, max_population, .. } = budget.given();
    let is_allowed = |log2: &u32| max_generation.as_ref().is_none_or(|last| last.bits() > (*log2).into());
    // The greatest population so far, at each power of two.
    let mut peaks = vec![count(pattern).max(1)];
    let exponent = |peaks: &[u64]| {
        peaks.last_chunk().map(|&[earlier, _, last]| (last as f64 / earlier as f64).log2() / 2.0)
    };
    let (mut universe, mut state) = open(pattern, &Budget::new(&budget.limits().with_engine(Engine::Tiles)))?;
    let (most, mut activity) = (MAX_ACTIVITY_PER_CELL.saturating_mul(peaks[0].max(128)), 0);
    let mut look = |generation: u32| {
        state = universe.advance(&state, &(generation - &state.generation))?;
        let later = universe.advance(&state, &ASH_PERIOD.into())?;
        let (now, later) = (view(&mut universe, &state)?, view(&mut universe, &later)?);
        Ok::<_, Stopped>((count(&xor(&mut universe, &now, &later)?), now))
    };
    let (mut earlier, mut last) = (0, pattern.clone());
    for log2 in (4..=LAST_CHAOS_LOG2).take_while(is_allowed) {
        earlier = activity;
        (activity, last) = look(1 << log2)?;
        peaks.push(count(&last).max(peaks[peaks.len() - 1]));
        if (activity > most && activity > earlier + earlier / 2)
            || max_population.is_some_and(|most| count(&last) > most)
        {
            return Ok((true, exponent(&peaks)));
        }
    }
    let at_last_round = activity;
    // A slow explosion is followed further. It must outgrow the output of any gun or puffer, which is linear.
    for eighths in (10..=32).step_by(2).take_while(|_| is_allowed(&(LAST_CHAOS_LOG2 + 2))) {
        if activity < most / 16 {
            break;
        }
        activity = look(eighths << (LAST_CHAOS_LOG2 - 3))?.0;
        let is_superlinear = activity * 3 > earlier * u64::from(eighths);
        if is_superlinear && activity > most {
            return Ok((true, exponent(&peaks)));
        }
        if !is_superlinear && eighths >= 12 && activity < 2 * at_last_round {
            break;
        }
    }
    // A replicator is at its largest just before round generations, and falls back by a sixth or more in each doubling.
    let limits = budget.limits().with_engine(Engine::Hashlife);
    let (mut universe, mut state) = open(&last, &budget.for_work(WORK_FOR_REPLICATORS, &limits))?;
    let mut falls = 0;
    for log2 in (LAST_CHAOS_LOG2 + 1..=LAST_LOG2).take_while(is_allowed) {
        let (mut peak, mut has_fallen) = (peaks[peaks.len() - 1], false);
        for sixteenths in 9..=16u32 {
            let goal =
                BigUint::from((sixteenths << (log2 - 4)) - (1 << LAST_CHAOS_LOG2) - LEAD * (sixteenths % 2));
            let Ok(population) = universe.advance(&state, &(goal - &state.generation)).and_then(|next| {
                state = next;
                Ok(count(&view(&mut universe, &state)?))
            }) else {
                return budget.check().map(|()| (falls > 1, exponent(&peaks)));
            };
            (peak, has_fallen) = (peak.max(population), has_fallen || population < peak - peak / 6);
        }
        falls += u8::from(has_fallen && peak > peaks[peaks.len() - 1]);
        peaks.push(peak);
        if falls > 2 {
            break;
        }
    }
    Ok((falls > 2, exponent(&peaks)))
}
