//! One step of a synthesis: ships and targets that all affect each other.

use crate::analysis::cells::{list, run_alone};
use crate::analysis::census::Kind;
use crate::analysis::fate::Fate;
use crate::analysis::identify::{Identity, identify_end};
use crate::analysis::object::Object;
use crate::analysis::parts::{arrivals, come_from_infinity, pieces};
use crate::analysis::periodic::Phases;
use crate::analysis::reason::Reason;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;
use crate::pattern::{CellList, EMPTY_APGCODE, Pattern, Point, wechsler};
use num_bigint::{BigInt, BigUint};
/// A target is looked at this long before a ship touches it, since they may affect each other from two cells away.
const APPROACH: i64 = 4;
/// A step that grows irregularly gets this much work, which is some seconds, so that the others still have their turn.
const MAX_WORK: u64 = 1 << 28;

#[derive(Clone, Debug)]
pub(crate) struct Arrival {
    pub ship: Object,
    pub lane: Option<BigInt>,
    /// When it is first touched.
    pub generation: Option<i64>,
}

/// Periodic objects that stand together.
#[derive(Clone, Debug)]
pub(crate) struct Constellation {
    /// That of all of them as one, if they have one velocity.
    pub apgcode: Option<String>,
    pub objects: Vec<Object>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// The corner of its box.
    pub at: [BigInt; 2],
    /// In their order of arrival.
    pub ships: Vec<Arrival>,
    pub targets: Constellation,
    pub from_infinity: bool,
    /// Whether the target has settled before each next ship arrives.
    pub is_slow: bool,
    pub fate: Fate,
    pub lifespan: Option<BigUint>,
    /// All that it ends as.
    pub result: Constellation,
    /// The apgcode of its greatest object, or of all that it leaves if that is clean. A gun or a puffer has its `yl` code.
    pub product: Option<String>,
    /// Whether it leaves only its product. Objects that stand apart are one product only if another step takes them or makes them too.
    pub is_clean: bool,
}

impl Step {
    /// `None` if none of `ships`, which are all those of `cells`, meets anything.
    pub(super) fn of(
        universe: &mut Universe,
        cells: &CellList,
        ships: &[Phases],
        origin: &[BigInt; 2],
    ) -> Result<Option<Self>, Reason> {
        let (rule, budget) = (&universe.rule().clone(), &universe.budget().clone());
        let mut order = Vec::from_iter(arrivals(universe, cells, ships, i64::MAX)?.into_iter().zip(ships));
        order.sort_by_key(|(generation, _)| generation.unwrap_or(i64::MAX));
        if order.first().is_none_or(|first| first.0.is_none()) {
            return Ok(None);
        }
        let mut arriving = Vec::new();
        for &(generation, ship) in &order {
            let part = ship.part_from(0);
            let ship = Object::new(&Kind::of(universe, &part.cells, part.period)?, 1, rule);
            arriving.push(Arrival { ship, lane: part.lane(universe, origin)?, generation });
        }
        let targets = without(cells, ships.iter(), 0, budget)?;
        let mut parts = pieces(universe, &targets)?.unwrap_or_default();
        parts.extend(ships.iter().map(|ship| ship.part_from(0)));
        let whole = cells.to_pattern(rule, budget)?;
        let (before, after) = (
            identify_end(&targets.to_pattern(rule, budget)?, budget),
            identify_end(&whole, &budget.for_work(MAX_WORK, &budget.limits())),
        );
        budget.check()?;
        let constellation = |identity: &Identity| Constellation {
            apgcode: identity.apgcode.clone().filter(|code| code != EMPTY_APGCODE),
            objects: identity.census.clone().unwrap_or_default(),
        };
        let (result, corner) = (constellation(&after), cells.area().first);
        let is_one = |code: &&String| {
            result.objects.iter().map(|it| it.count).sum::<u64>() == 1
                || cells_of(code).clusters(2, budget).is_ok_and(|it| it.len() == 1)
        };
        let single = result.apgcode.as_ref().filter(is_one);
        let greatest = result.objects.iter().map(|it| &it.apgcode).max_by_key(|code| cells_of(code).len());
        let product = single.or(greatest).or(after.linear_code.as_ref()).cloned();
        Ok(Some(Self {
            at: [&origin[0] + corner.x, &origin[1] + corner.y],
            ships: arriving,
            targets: constellation(&before),
            from_infinity: come_from_infinity(universe, &parts)?,
            is_slow: !targets.is_empty() && is_slow(universe, &whole, &order)?,

            is_clean: single.is_some(),
            fate: after.fate,
            lifespan: after.lifespan,
            result,
            product,
        }))
    }
}

fn without<'a>(
    cells: &CellList,
    ships: impl Iterator<Item = &'a Phases>,
    generation: i64,
    budget: &Budget,
) -> Result<CellList, Stopped> {
    Ok(cells.xor(&CellList::union(&Vec::from_iter(ships.map(|ship| ship.at(generation))), budget)?))
}

/// The shape of a code in a rule of two states.
fn cells_of(apgcode: &str) -> CellList {
    let cells = apgcode
        .split('_')
        .nth(1)
        .filter(|_| apgcode.starts_with('x'))
        .and_then(|text| wechsler::decode(text).ok());
    cells.into_iter().flatten().map(|(x, y)| Point { x, y }).collect()
}

fn is_slow(
    universe: &mut Universe,
    whole: &Pattern,
    order: &[(Option<i64>, &Phases)],
) -> Result<bool, Reason> {
    let (mut now, mut pattern) = (0, whole.clone());
    for next in 1..order.len() {
        let Some(time) = order[next].0.map(|it| it - APPROACH).filter(|&time| Some(time) > order[next - 1].0)
        else {
            return Ok(false);
        };
        (pattern, now) = (run_alone(universe, &pattern, time - now)?, time);
        let (cells, _memory) = list(universe, &pattern, usize::MAX)?;
        let target = without(&cells, order[next..].iter().map(|it| it.1), time, universe.budget())?;
        if pieces(universe, &target)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
