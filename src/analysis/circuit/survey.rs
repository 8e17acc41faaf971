//! From a pattern to its figures as a circuit.

use super::answer::{Circuit, Signal, glider};
use super::error::CircuitError;
use super::layout::{Input, Layout, base_rule};
use super::passage::{Passage, Sender};
use super::replay::replay;
use super::spacings::{spacings, with_feed, with_glider_eaten};
use super::train::Train;
use crate::analysis::census::Census;
use crate::analysis::parts::arrivals;
use crate::analysis::periodic::{Periodic, Phases};
use crate::budget::{Budget, Stopped};
use crate::pattern::{Orientation, Pattern, Point};

/// The pattern's figures with its own input or a `given` one, or else with each glider that works.
pub(crate) fn circuits(
    pattern: &Pattern,
    given: Option<&Pattern>,
    budget: &Budget,
) -> Result<Vec<Circuit>, CircuitError> {
    let sender = &mut Sender::new(&base_rule(pattern)?, budget)?;
    let (layout, input) = Layout::read(&mut sender.universe, pattern, given)?;
    let Some(input) = input else { return with_any_glider(&layout, sender) };
    match sender.cycle(&layout, &input)? {
        Ok(passages) => Ok(vec![measure(&layout, input, &passages, sender)?]),
        Err(first) => {
            replay(&first, &input, sender)?;
            let mut census = Census::default();
            for part in first.after.iter().chain(&first.ships) {
                census.add(&mut sender.universe, &part.part_from(0), None)?;
            }
            Err(CircuitError::NotRestored(census.objects(sender.universe.rule())))
        }
    }
}

/// The figures of a pattern that is a circuit with its own input.
pub(crate) fn circuit_of(pattern: &Pattern, budget: &Budget) -> Result<Option<Circuit>, Stopped> {
    let attempt = || {
        let sender = &mut Sender::new(&base_rule(pattern)?, budget)?;
        let (layout, Some(input)) = Layout::read(&mut sender.universe, pattern, None)? else {
            return Ok(None);
        };
        sender
            .cycle(&layout, &input)?
            .ok()
            .map(|passages| measure(&layout, input, &passages, sender))
            .transpose()
    };
    attempt()
        .or_else(|error| if let CircuitError::Stopped(stopped) = error { Err(stopped) } else { Ok(None) })
}

/// Most circuits eat some glider with one of their parts. That counts only if none gives an output, or is eaten with fewer signals.
fn with_any_glider(layout: &Layout, sender: &mut Sender) -> Result<Vec<Circuit>, CircuitError> {
    let (rule, budget) = (&sender.universe.rule().clone(), &sender.universe.budget().clone());
    let (area, mut working) = (layout.catalysts.area.padded(4), Vec::new());
    for &turn in &Orientation::ALL[..4] {
        let glider = Phases::within(&glider().turned(turn), 4, rule, budget)?
            .filter(|it| it.moved != Point::ZERO)
            .ok_or(CircuitError::NoInput)?;
        // One glider of each lane crosses the box's top row.
        let height = area.size().y;
        for x in area.first.x - height..=area.last.x + height {
            for delay in 0..layout.catalysts.period() {
                // It starts outside the box, on its way in.
                let cells = glider.at(-delay - 4 * (height + 4)).moved(Point { x, y: area.first.y });
                let ship = Phases::of(&Periodic::part(cells, 4, glider.moved), rule, budget)?;
                let cells = layout.catalysts.at(0).xor(&ship.at(0));
                let Some(arrival) =
                    arrivals(&mut sender.universe, &cells, std::slice::from_ref(&ship), i64::MAX)?[0]
                else {
                    continue;
                };
                let outside = ship.clear_of(area, arrival, -1);
                let wait = outside - outside.rem_euclid(layout.catalysts.period());
                let input = Input::Ship(Phases::of(&ship.part_from(wait), rule, budget)?);
                working.extend(sender.restoring(layout, &input)?.map(|passages| (input, passages)));
            }
        }
    }
    let is_silent =
        |passages: &[Passage]| passages.iter().all(|it| it.ships.is_empty() && it.herschels.is_empty());
    let rank = |passages: &[Passage]| if is_silent(passages) { passages.len() } else { 0 };
    let best = working.iter().map(|it| rank(&it.1)).min().ok_or(CircuitError::NoInput)?;
    working.retain(|it| rank(&it.1) == best);
    working.into_iter().map(|(input, passages)| measure(layout, input, &passages, sender)).collect()
}

fn measure(
    layout: &Layout,
    source: Input,
    passages: &[Passage],
    sender: &mut Sender,
) -> Result<Circuit, CircuitError> {
    let train = Train::new(&layout.catalysts, &source, passages, sender)?;
    let (universe, arrival) = (&mut sender.universe, train.generations[0].0);
    let input = match &source {
        Input::Ship(_) if arrival < 0 => return Err(CircuitError::Obstructed),
        Input::Ship(ship) => Signal::of_ship(universe, layout, ship, arrival, 0)?,
        &Input::Herschel { place, lead, .. } => Signal::of_herschel(layout, place, lead, 0),
    };
    let mut outputs = Vec::new();
    for (index, (passage, (_, departures))) in passages.iter().zip(&train.generations).enumerate() {
        outputs.extend(
            passage
                .herschels
                .iter()
                .map(|&(time, herschel)| Signal::of_herschel(layout, herschel, time, index)),
        );
        for (ship, &departure) in passage.ships.iter().zip(departures) {
            outputs.push(Signal::of_ship(universe, layout, ship, departure, index)?);
        }
    }
    outputs.sort_by_key(|output| (output.input, output.generation));
    let (repeat_time, overclock) = with_feed(layout, &source, spacings(&train, passages, sender)?, sender)?;
    sender.eats_first_glider = outputs.iter().any(|output| output.herschel.is_some());
    let eaten = if sender.eats_first_glider { with_glider_eaten(layout, &source, sender)? } else { None };
    sender.eats_first_glider = false;
    Ok(Circuit {
        period: layout.catalysts.period().unsigned_abs(),
        inputs_per_cycle: passages.len(),
        input,
        outputs,
        repeat_time,
        overclock,
        repeat_time_glider_eaten: eaten.filter(|&time| repeat_time.is_none_or(|usual| time < usual)),
        apparatus: layout.catalysts.at(0).measures(),
        rule: sender.universe.rule().clone(),
        layout: layout.clone(),
        source,
    })
}
