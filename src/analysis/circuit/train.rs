//! An endless train of signals, proved in a fixed grid.
//!
//! Ships are put in, and taken out, well outside the area in which anything happens. Beyond that area the grid must hold
//! just the ships that are due. So once its cells repeat from one cycle of signals to a later one, they do so for ever.

use super::error::CircuitError;
use super::layout::Input;
use super::passage::{Passage, Sender};
use super::replay::replay;
use crate::analysis::periodic::Phases;
use crate::budget::Budget;
use crate::engine::FixedGrid;
use crate::pattern::{Area, CellList, Point};
use std::ops::Range;

/// A train may use cells this far from those that single signals use.
const SLACK: i64 = 6;
/// No cell crosses this margin between two looks, or comes near a ship beyond it.
const MARGIN: i64 = FixedGrid::LONGEST_PASS as i64 + 2;
/// A train gets this many cycles to repeat, once it fills the circuit.
const MAX_CYCLES: i64 = 256;
/// The last signals of a train get this much longer to settle than a single one.
const SETTLING: i64 = 512;

/// A ship, and the generations during which some of it may be in the margin.
struct Transit {
    ship: Phases,
    during: Range<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    /// A Herschel must be there.
    Expect,
    Remove,
    Add,
}

/// What goes with one signal, in the generations of a signal that is sent at 0.
#[derive(Default)]
struct Script {
    events: Vec<(i64, Action, CellList)>,
    transits: Vec<Transit>,
}

pub(super) struct Train<'a> {
    catalysts: &'a Phases,
    scripts: Vec<Script>,
    area: Area,
    /// The first event of any signal, and the generation by which each is over.
    first: i64,
    last: i64,
    /// Whether ships that are out of the grid could meet, so that no endless train works.
    has_crossing: bool,
    /// For each passage, the generations of its input and of its ships.
    pub generations: Vec<(i64, Vec<i64>)>,
}

/// Whether the paths of two ships are apart for ever, from these generations on and in these ways of time.
fn are_apart(paths: [(&Phases, i64, i64); 2]) -> bool {
    let reach = |(ship, from, way): (&Phases, i64, i64), along: Point| {
        let cells = (0..=ship.period()).flat_map(|phase| ship.at(from + way * phase).to_vec());
        cells.map(|cell| along.dot(cell)).max().filter(|_| along.dot(ship.moved * way) <= 0)
    };
    Point::WAYS.into_iter().any(|along| {
        let gap = reach(paths[0], along).zip(reach(paths[1], -along)).map(|(ahead, behind)| -behind - ahead);
        gap.is_some_and(|gap| gap > 2 * (along.x.abs() + along.y.abs()))
    })
}

impl<'a> Train<'a> {
    pub fn new(
        catalysts: &'a Phases,
        input: &Input,
        passages: &[Passage],
        sender: &mut Sender,
    ) -> Result<Self, CircuitError> {
        let replays =
            passages.iter().map(|passage| replay(passage, input, sender)).collect::<Result<Vec<_>, _>>()?;
        let area = replays.iter().map(|it| it.area).fold(catalysts.area, Area::united).padded(SLACK);
        let ships = || {
            passages.iter().flat_map(|it| &it.ships).chain(if let Input::Ship(ship) = input {
                Some(ship)
            } else {
                None
            })
        };
        // Two ships that are near enough to touch are then in the margin together for a period.
        let margin =
            MARGIN + ships().map(|ship| ship.area.size().length() + ship.moved.length()).max().unwrap_or(0);
        let (mut scripts, mut paths) = (Vec::new(), Vec::new());
        for (passage, replay) in passages.iter().zip(&replays) {
            let mut script = Script::default();
            match input {
                Input::Herschel { cells, .. } => script.events.push((0, Action::Add, cells.clone())),
                Input::Ship(ship) => {
                    let start = ship.clear_of(area.padded(margin), replay.arrival, -1);
                    script.events.push((start, Action::Add, ship.at(start)));
                    script.transits.push(Transit { ship: ship.clone(), during: start..replay.arrival });
                    paths.extend(scripts.is_empty().then_some((ship, start, -1)));
                }
            }
            script
                .events
                .extend(passage.herschels.iter().map(|&(time, it)| (time, Action::Expect, it.cells())));
            script
                .events
                .extend(passage.removals.iter().map(|(time, cells)| (*time, Action::Remove, cells.clone())));
            for (ship, &departure) in passage.ships.iter().zip(&replay.departures) {
                let end = ship.clear_of(area.padded(margin), departure, 1);
                script.events.push((end, Action::Remove, ship.at(end)));
                script.transits.push(Transit { ship: ship.clone(), during: departure..end });
                paths.push((ship, end, 1));
            }
            scripts.push(script);
        }
        // Ships that leave with one velocity keep the places that they had in the margin.
        let may_meet = |pair: [(&Phases, i64, i64); 2]| {
            let [(one, _, one_way), (other, _, other_way)] = pair;
            let fly_together =
                one_way == other_way && one.moved * other.period() == other.moved * one.period();
            !fly_together && !are_apart(pair)
        };
        let has_crossing = paths
            .iter()
            .enumerate()
            .any(|(at, &one)| paths[..at].iter().any(|&other| may_meet([one, other])));
        let times = || scripts.iter().flat_map(|script| &script.events).map(|event| event.0);
        let (first, last) =
            (times().min().unwrap_or(0), times().chain(replays.iter().map(|it| it.end)).max().unwrap_or(0));
        let generations = replays.into_iter().map(|it| (it.arrival, it.departures)).collect();
        Ok(Self { catalysts, scripts, area, first, last, has_crossing, generations })
    }

    /// With a greater spacing than this, one signal is over before the next begins.
    pub fn span(&self) -> i64 {
        self.last - self.first
    }

    /// Whether an endless train with this `spacing` gives every output, and any whole number of its cycles leaves the circuit
    /// as it would have been without them.
    pub fn works(&self, spacing: i64, grid: &mut FixedGrid, budget: &Budget) -> Result<bool, CircuitError> {
        if self.has_crossing {
            return Ok(false);
        }
        let (signals, lap) = (self.scripts.len() as i64, self.scripts.len() as i64 * spacing);
        // After so many cycles, each begins with the same events left over from earlier ones.
        let filling = (self.span() + lap - spacing) / lap;
        let mut states = vec![self.catalysts.at(self.first)];
        loop {
            let (cycles, cells) = (states.len() as i64, &states[states.len() - 1]);
            let during = self.first + (cycles - 1) * lap..self.first + cycles * lap;
            let Some(next) = self.run(cells, spacing, cycles * signals, during, grid, budget)? else {
                return Ok(false);
            };
            if states.iter().skip(filling as usize).any(|earlier| *earlier == next) {
                break;
            }
            states.push(next);
            if cycles > filling + MAX_CYCLES {
                return Err(CircuitError::TooLarge);
            }
        }
        for (cells, cycles) in states.iter().zip(0..).skip(1) {
            let from = self.first + cycles * lap;
            let end = from.max(self.last + cycles * lap - spacing + 1);
            let mut stop = |cells: &CellList, during: Range<i64>| {
                self.run(cells, spacing, cycles * signals, during, grid, budget)
            };
            let Some(left) = stop(cells, from..end)? else { return Ok(false) };
            if left != self.catalysts.at(end)
                && stop(&left, end..end + SETTLING)? != Some(self.catalysts.at(end + SETTLING))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The cells at the end of `during`, in a train of `count` signals, unless something goes wrong.
    fn run(
        &self,
        cells: &CellList,
        spacing: i64,
        count: i64,
        during: Range<i64>,
        grid: &mut FixedGrid,
        budget: &Budget,
    ) -> Result<Option<CellList>, CircuitError> {
        let signals = ((during.start - self.last) / spacing).max(0)..count;
        let scripts = || {
            signals
                .clone()
                .map(|signal| (signal * spacing, &self.scripts[signal as usize % self.scripts.len()]))
        };
        let events = scripts().flat_map(|(delay, script)| {
            script.events.iter().map(move |(time, action, cells)| (time + delay, *action, cells))
        });
        let mut events = Vec::from_iter(events.filter(|event| during.contains(&event.0)));
        events.sort_by_key(|&(time, action, _)| (time, action));
        let (mut events, mut now) = (events.into_iter().peekable(), during.start);
        grid.start(cells)?;
        while now < during.end {
            while let Some((_, action, cells)) = events.next_if(|event| event.0 == now) {
                let present = grid.cells();
                let is_right = match action {
                    Action::Add => cells.iter().all(|&cell| !present.has(cell)),
                    Action::Expect | Action::Remove => cells.is_in(&present),
                };
                if !is_right {
                    return Ok(None);
                }
                if action != Action::Expect {
                    grid.flip(cells)?;
                }
            }
            let transits = scripts().flat_map(|(delay, script)| {
                script.transits.iter().map(move |transit| (now - delay, transit))
            });
            let due = transits.filter(|(time, transit)| transit.during.contains(time));
            let due = due.fold(CellList::default(), |all, (time, transit)| {
                all.xor(&transit.ship.at(time).outside(self.area))
            });
            if grid.cells_outside(self.area) != due {
                return Ok(None);
            }
            let next = events
                .peek()
                .map_or(during.end, |event| event.0)
                .min(now + i64::from(FixedGrid::LONGEST_PASS));
            budget.spend(grid.pass((next - now) as u8)? + self.catalysts.all[0].len())?;
            now = next;
        }
        Ok(Some(grid.cells()))
    }
}
