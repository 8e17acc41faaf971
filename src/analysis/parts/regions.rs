//! A pattern of any extent, as regions whose coordinates fit machine words.

use super::region::{Region, cut_at_gaps};
use crate::analysis::periodic::{Ash, MovingBox};
use crate::budget::{Budget, Stopped};
use crate::pattern::{CellList, Pattern, Point};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A pattern whose sides have more bits than this is cut into regions.
const MAX_SIDE_BITS: u64 = 56;
/// Regions are further apart than this. So they cannot touch before half as many generations have passed.
const GAP: i64 = 1 << 40;

pub(crate) struct Regions {
    /// Each region, with the place of its origin. A pattern that is not cut keeps its own coordinates if it can.
    pub all: Vec<([BigInt; 2], Region)>,
    /// The regions before this one are settled.
    current: usize,
    budget: Budget,
}

/// The cells of each region, counted from its origin.
fn cut(pattern: &Pattern, budget: &Budget) -> Result<Vec<([BigInt; 2], CellList)>, Stopped> {
    let bounds = pattern.bounds().unwrap_or_default();
    let (side_bits, corner) = (bounds.width.bits().max(bounds.height.bits()), [bounds.x, bounds.y]);
    let bits = side_bits.max(corner[0].bits()).max(corner[1].bits());
    let count = pattern.population().to_usize().unwrap_or(usize::MAX);
    let _memory = budget.reserve(count.saturating_mul(Region::BYTES_PER_CELL + bits as usize / 2))?;
    if side_bits <= MAX_SIDE_BITS {
        let origin = if bits <= MAX_SIDE_BITS { Default::default() } else { corner };
        let cells = CellList::of(&pattern.offset(-&origin[0], -&origin[1]), budget)?;
        return Ok(vec![(origin, cells.expect("the coordinates are small"))]);
    }
    let cells = budget.collect(pattern.cell_states())?;
    let pieces = cut_at_gaps(cells, |(x, y, _)| [x, y], |a, b| b - a > GAP.into(), budget)?;
    let region = |cells: Vec<(BigInt, BigInt, u8)>| {
        let (left, top, _) = cells[0].clone();
        let local = |(x, y, state): &(BigInt, BigInt, u8)| {
            Point::from_big([&(x - &left), &(y - &top)])
                .filter(|cell| cell.length() < 1 << MAX_SIDE_BITS)
                .zip(Some(*state))
        };
        let cells: Option<Vec<_>> = budget.map(&cells, local)?.into_iter().collect();
        let cells = CellList::sorted_states(cells.ok_or(Stopped::GenerationLimit)?.into_iter(), budget)?;
        Ok(([left, top], cells))
    };
    pieces.into_iter().map(region).collect()
}

impl Regions {
    /// The rule must be local. `Stopped::GenerationLimit` here and in `step` means that some meeting is too far off.
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<Self, Stopped> {
        let region = |(origin, cells)| Ok((origin, Region::new(&cells, &pattern.rule, budget)?));
        let regions = cut(pattern, budget)?.into_iter().map(region).collect::<Result<_, Stopped>>()?;
        Ok(Self { all: regions, current: 0, budget: budget.clone() })
    }

    /// The only region, if it has the pattern's own coordinates.
    pub fn only(&self) -> Option<&Region> {
        match &self.all[..] {
            [(origin, region)] if *origin == <[BigInt; 2]>::default() => Some(region),
            _ => None,
        }
    }

    /// Does a little work, and returns whether all is settled.
    pub fn step(&mut self) -> Result<bool, Stopped> {
        let is_cut = self.all.len() > 1;
        let Some((_, region)) = self.all.get_mut(self.current) else {
            return self.stay_apart()?.then_some(true).ok_or(Stopped::GenerationLimit);
        };
        region.step()?;
        if is_cut && region.generation() >= GAP / 4 {
            return Err(Stopped::GenerationLimit);
        }
        self.current += usize::from(region.is_settled());
        Ok(false)
    }

    /// What the pattern ends as, once all is settled.
    pub fn ash(&self) -> Result<Ash, Stopped> {
        let mut whole = Ash { parts: Vec::new(), from: 0, is_in_place: self.only().is_some() };
        for (_, region) in &self.all {
            whole.parts.extend(Ash::new(region.ash(), 0, &self.budget)?.parts);
            whole.from = whole.from.max(region.horizon());
        }
        Ok(whole)
    }

    /// Whether no ship will come near a body of another region.
    fn stay_apart(&self) -> Result<bool, Stopped> {
        for (index, (origin, region)) in self.all.iter().enumerate() {
            for ship in region.boxes().filter(|moving_box| moving_box.moved != Point::ZERO) {
                for (other_origin, other) in self.all[..index].iter().chain(&self.all[index + 1..]) {
                    let apart = [0, 1].map(|axis| &other_origin[axis] - &origin[axis]);
                    for moving_box in
                        other.boxes().filter(|moving_box: &MovingBox| !moving_box.has_velocity_of(&ship))
                    {
                        self.budget.spend(64)?;
                        if !ship.never_meets_afar(&moving_box, apart.clone()) {
                            return Ok(false);
                        }
                    }
                }
            }
        }
        Ok(true)
    }
}
