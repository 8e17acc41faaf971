//! Shows that two parts which spread for ever stay on their own sides of a line.

use crate::analysis::cells::{run_alone, to_pattern, view, xor};
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::parts::escaping;
use crate::analysis::periodic::Ash;
use crate::analysis::proof::Proof;
use crate::analysis::reason::Reason;
use crate::analysis::search::Analysis;
use crate::budget::{Budget, Stopped};
use crate::engine::{Purpose, State, Tuning, Universe};
use crate::pattern::{Pattern, Point, lcm_up_to};
use disjoint::DisjointSet;
use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::ToPrimitive;

/// From generation `from` on, all that a part does in one `span` of generations it does again in the next, at places that have
/// made one of `moves` in each `lap`, or that lie between those.
pub(super) struct Motion {
    pub from: i64,
    span: i64,
    lap: i64,
    moves: Vec<Point>,
}

impl Motion {
    pub fn of(analysis: &mut Analysis) -> Result<Self, Reason> {
        let small = |count: &BigUint| count.to_i64().filter(|&count| count < 1 << 30).ok_or(Reason::Cap);
        let Analysis { proof, universe, origin, .. } = analysis;
        let (from, lap, moves) = match proof {
            Proof::Linear(linear) => {
                let (forecast, mut laps) = (&linear.forecast, linear.forecast.horizon());
                // A forecast that was proved from afar may start to hold later than its own horizon.
                while forecast.generation(&laps) < linear.holds_from {
                    let state = universe.advance(origin, &forecast.generation(&laps))?;
                    if forecast.holds_at(universe, &state, &laps)? {
                        break;
                    }
                    laps *= 2;
                }
                // By the horizon, whatever was there at the start has passed all that it will ever pass. What meets later was made
                // by the engine, and meets as its like did some laps before. Twice as long leaves room for those laps.
                let repeat = forecast.laps_to_repeat().ok_or(Reason::Cap)?;
                let from = forecast.generation(&(2 * (laps + repeat))).to_i64().ok_or(Reason::Cap)?;
                return Ok(Self {
                    from,
                    span: (repeat + 1) * forecast.lap,
                    lap: forecast.lap,
                    moves: forecast.moves(),
                });
            }
            Proof::Death(at) => (small(at)?, 1, Vec::new()),
            Proof::Cycle(Cycle { start, period, dx, dy }) => {
                (small(start)?, small(period)?, Vec::from_iter(Point::from_big([dx, dy])))
            }
            Proof::Ash(Ash { parts, from, .. }) => {
                let lap = lcm_up_to(parts.iter().map(|part| part.period), 1 << 30).ok_or(Reason::Cap)?;
                (
                    *from,
                    lap.cast_signed(),
                    parts.iter().map(|part| part.moved * (lap / part.period).cast_signed()).collect(),
                )
            }
            _ => return Err(Reason::Cap),
        };
        Ok(Self { from, span: lap, lap, moves })
    }

    /// How far the part reaches from generation `first` on, which is not before `from`.
    fn reach(&self, Analysis { universe, origin, .. }: &mut Analysis, first: i64) -> Result<Reach, Reason> {
        let along = |way: Point, cell: &Point| i128::from(way.dot(*cell));
        let paces =
            Point::WAYS.map(|way| self.moves.iter().map(|moved| along(way, moved)).max().unwrap_or(0));
        let (mut state, lap) =
            (universe.advance(origin, &first.unsigned_abs().into())?, i128::from(self.lap));
        let mut edges = [i64::MIN.into(); 8];
        for time in 0..self.span {
            for ((edge, now), pace) in edges.iter_mut().zip(octagon(universe, &state)?).zip(paces) {
                *edge = (i128::from(now) - Integer::div_floor(&(pace * i128::from(time)), &lap)).max(*edge);
            }
            state = universe.advance(&state, &1u8.into())?;
        }
        Ok(Reach { edges, speeds: paces.map(|pace| Ratio::new(pace, lap)) })
    }
}

/// That of no cells is far behind in every way.
fn octagon(universe: &mut Universe, state: &State) -> Result<[i64; 8], Reason> {
    if state.is_empty() {
        return Ok([i64::MIN / 4; 8]);
    }
    view(universe, state)?.octagon(universe.budget())?.ok_or(Reason::Cap)
}

/// An octagon that always holds a part. Each side starts at an edge, and moves outward at a speed.
struct Reach {
    edges: [i128; 8],
    speeds: [Ratio<i128>; 8],
}

impl Reach {
    /// Whether the two stay more than 2 cells apart.
    fn never_meets(&self, other: &Self) -> bool {
        Point::WAYS.iter().enumerate().any(|(way, normal)| {
            let (back, room) = ((way + 4) % 8, -2 * normal.dot(*normal));
            self.speeds[way] <= -other.speeds[back] && self.edges[way] + other.edges[back] < room.into()
        })
    }
}

/// Generation `time` of `group`, with the first few ships that escape from it as pieces of their own. A box around all of
/// it would hold much that they never come near.
fn pieces_at(group: &Pattern, time: i64, budget: &Budget) -> Result<Vec<Pattern>, Stopped> {
    const MAX_ROUNDS: usize = 8;
    let universe = &mut Universe::new(&group.rule, Purpose::Probe, budget, Tuning::default());
    let (mut rest, mut pieces) = (run_alone(universe, group, time)?, Vec::new());
    for way in Point::WAYS {
        let limit = group.rule.speed_limit(way);
        for _ in 0..MAX_ROUNDS {
            for ships in escaping(universe, &rest, way, limit)? {
                let ships = to_pattern(universe, &ships.cells)?;
                rest = xor(universe, &rest, &ships)?;
                pieces.push(ships);
            }
        }
    }
    Ok(pieces.into_iter().chain([rest]).collect())
}

/// Joins the `groups` that are not shown to stay apart from generation `first` on.
pub(super) fn may_meet(groups: &[Pattern], first: i64, budget: &Budget) -> Result<DisjointSet, Reason> {
    const MAX_LOOKS: usize = 1 << 14;
    let (mut parts, mut owners) = (Vec::new(), Vec::new());
    for (owner, group) in groups.iter().enumerate() {
        for piece in pieces_at(group, first, budget)? {
            parts.push(Analysis::new(&piece, budget).map_err(|(fate, _)| reason_of(*fate))?);
            owners.push(owner);
        }
    }
    let motions = parts.iter_mut().map(Motion::of).collect::<Result<Vec<_>, _>>()?;
    let regular = motions.iter().map(|motion| motion.from).max().unwrap_or(0);
    let reaches = motions
        .iter()
        .zip(&mut parts)
        .map(|(motion, part)| motion.reach(part, regular))
        .collect::<Result<Vec<_>, _>>()?;
    let (count, mut sets) = (parts.len(), DisjointSet::with_len(groups.len()));
    let pairs = || {
        (0..count)
            .flat_map(|one| (0..one).map(move |other| [one, other]))
            .filter(|&[one, other]| owners[one] != owners[other])
    };
    for [one, other] in pairs().filter(|&[one, other]| !reaches[one].never_meets(&reaches[other])) {
        sets.join(owners[one], owners[other]);
    }
    // Until they are regular, they are looked at as often as light could close the gaps between them.
    let (mut now, mut states) = (0, Vec::from_iter(parts.iter().map(|part| part.origin.clone())));
    for _ in 0..MAX_LOOKS {
        if now >= regular || sets.sets().len() < groups.len() {
            return Ok(sets);
        }
        let mut edges = Vec::new();
        for (Analysis { universe, .. }, state) in parts.iter_mut().zip(&mut states) {
            *state = universe.advance(state, &(i64::unsigned_abs(now) - &state.generation))?;
            let own = octagon(universe, state)?;
            universe.budget().spend(8 * count)?;
            edges.push(own);
        }
        let mut safe = regular - now;
        for [one, other] in pairs() {
            let time_to_close = |(way, normal): (usize, &Point)| {
                (-edges[one][way] - edges[other][(way + 4) % 8] - 1) / (2 * normal.dot(*normal)) - 1
            };
            match Point::WAYS.iter().enumerate().map(time_to_close).max() {
                Some(time @ 1..) => safe = safe.min(time),
                _ => _ = sets.join(owners[one], owners[other]),
            }
        }
        now += safe;
    }
    Err(Reason::Cap)
}

/// A longer search is unlikely to decide a pattern that has a trend.
pub(super) fn reason_of(unknown: Fate) -> Reason {
    if let Fate::Unknown { stopped, trend: None, .. } = unknown { stopped.into() } else { Reason::Cap }
}
