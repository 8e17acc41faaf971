//! Where a small pattern stands in a large one.

use super::fate::Fate;
use super::run::generations;
use super::search::find_fate;
use crate::budget::{Budget, Limits, Reservation, Stopped};
use crate::pattern::{CellList, Grain, Orientation, Pattern, Point, Rule, Sieve};
use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Why a pattern cannot be looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NeedleError {
    /// It has no live cell.
    #[error("an empty pattern cannot be looked for")]
    Empty,
    /// Its box does not fit machine words.
    #[error("a pattern to look for must be less than 2^60 cells across")]
    TooWide,
    /// Its other phases were asked for, but it does not come back.
    #[error("it is not a still life, an oscillator or a spaceship, so it has no other phases")]
    NotPeriodic,
    /// A limit was met.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// One phase of a needle, in one orientation.
struct Variant {
    phase: u64,
    orientation: Orientation,
    size: Point,
    sieve: Sieve,
}

/// A pattern to look for. It stands at a place when all its live cells are alive there, and every other cell that
/// touches one of them is dead. If it has a rule with more states, each cell must have its own state too.
///
/// ```
/// use lifequery::{Limits, Needle, Pattern, run};
///
/// let limits = Limits::default();
/// let stream = run(&Pattern::builtin("gosper-glider-gun").unwrap(), &3_000_000u32.into(), &limits)?;
/// let glider = Needle::in_any_phase(&"bo$2bo$3o!".parse()?, true, &limits)?;
/// assert_eq!(glider.find_in(&stream, &limits)?.count(), 100_000u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Needle {
    variants: Vec<Variant>,
    _memory: Reservation,
}

/// One place at which a needle stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The top edge of the box of the matched cells.
    pub y: BigInt,
    /// The left edge of that box.
    pub x: BigInt,
    /// The generations that the needle was run for. The lowest that fits is given.
    pub phase: u64,
    /// How that phase was then turned. The first of [`Orientation::ALL`] that fits is given.
    pub orientation: Orientation,
}

/// All the places at which a needle stands. They are kept as quadtrees, so they may be very many.
pub struct Matches {
    /// The phase, the orientation and the places of each variant that stands anywhere.
    found: Vec<(u64, Orientation, Pattern)>,
    _memory: Reservation,
}

impl Needle {
    /// Only the given phase.
    pub fn new(pattern: &Pattern, in_any_orientation: bool, limits: &Limits) -> Result<Self, NeedleError> {
        Self::of_phases([Ok(pattern.clone())].into_iter(), in_any_orientation, &Budget::new(limits))
    }

    /// Every phase of a still life, an oscillator or a spaceship, as it runs in its rule on the unbounded plane.
    pub fn in_any_phase(
        pattern: &Pattern,
        in_any_orientation: bool,
        limits: &Limits,
    ) -> Result<Self, NeedleError> {
        let (budget, rule) = (Budget::new(limits), Rule { grid: None, ..pattern.rule.clone() });
        let pattern = pattern.clone().with_rule(rule);
        let period = match find_fate(&pattern, &budget.limits()) {
            Fate::Cycle(cycle) if cycle.start.is_zero() => cycle.period.to_usize().unwrap_or(usize::MAX),
            Fate::Unknown { stopped, .. } => return Err(stopped.into()),
            _ if pattern.is_empty() => return Err(NeedleError::Empty),
            _ => return Err(NeedleError::NotPeriodic),
        };
        let phases = [Ok(pattern.clone())].into_iter().chain(generations(&pattern, &budget.limits()));
        Self::of_phases(phases.take(period), in_any_orientation, &budget)
    }

    fn of_phases(
        phases: impl Iterator<Item = Result<Pattern, Stopped>>,
        in_any_orientation: bool,
        budget: &Budget,
    ) -> Result<Self, NeedleError> {
        let (mut variants, mut shapes, mut memory) = (Vec::new(), AHashSet::new(), budget.reservation());
        for (pattern, phase) in phases.zip(0..) {
            let pattern = pattern?;
            let bounds = pattern.bounds().ok_or(NeedleError::Empty)?;
            let bytes =
                pattern.population().to_usize().unwrap_or(usize::MAX).saturating_mul(Sieve::BYTES_PER_CELL);
            let _listed = budget.reserve(bytes)?;
            let cells =
                CellList::of(&pattern.offset(-bounds.x, -bounds.y), budget)?.ok_or(NeedleError::TooWide)?;
            let (area, grain) =
                (cells.area(), pattern.rule.states().map_or(Grain::PLAIN, |_| pattern.grain()));
            for orientation in Orientation::ALL.into_iter().take(if in_any_orientation { 8 } else { 1 }) {
                let shape = CellList::sorted_states(
                    cells.with_states().map(|(cell, state)| (orientation.place(cell, area), state)),
                    budget,
                )?;
                if !shapes.contains(&shape) {
                    memory.grow(bytes / 2)?;
                    variants.push(Variant {
                        phase,
                        orientation,
                        size: orientation.of_size(area.size()),
                        sieve: Sieve::new(&shape, grain, budget)?,
                    });
                    shapes.insert(shape);
                }
            }
        }
        Ok(Self { variants, _memory: memory })
    }

    /// The time this takes follows the size of the pattern's quadtree, and not its population. On a bounded grid, a match
    /// may lie across an edge that is joined to another, and the cells that touch it there count.
    pub fn find_in(&self, pattern: &Pattern, limits: &Limits) -> Result<Matches, Stopped> {
        let budget = Budget::new(limits);
        let (mut found, mut memory) = (Vec::new(), budget.reservation());
        let grid = pattern.rule.grid;
        let fits = |it: &&Variant| {
            grid.is_none_or(|grid| {
                grid.size.iter().zip(it.size.axes()).all(|(&side, own)| side == 0 || own <= side)
            })
        };
        let margin =
            self.variants.iter().filter(fits).map(|variant| variant.size.length()).max().unwrap_or(0);
        let unrolled = grid.map(|grid| pattern.unrolled(grid, margin, &budget)).transpose()?;
        for Variant { phase, orientation, size, sieve } in self.variants.iter().filter(fits) {
            let mut places = sieve.places_in(unrolled.as_ref().unwrap_or(pattern), &budget)?;
            if let Some(grid) = grid {
                places =
                    places.inside(&pattern.grid_window(grid, [0, grid.first_row_for(size.y)], 0), &budget)?;
            }
            if !places.is_empty() {
                memory.grow(places.tree.scan_bytes())?;
                found.push((*phase, *orientation, places));
            }
        }
        Ok(Matches { found, _memory: memory })
    }
}

impl Matches {
    /// How many there are. This does not go through them.
    pub fn count(&self) -> BigUint {
        self.found.iter().map(|(.., places)| places.population()).sum()
    }

    /// The matches, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Match> + use<> {
        let mut lists = Vec::from_iter(self.found.iter().map(|(.., places)| places.shared_cells()));
        let variants = Vec::from_iter(self.found.iter().map(|&(phase, orientation, _)| (phase, orientation)));
        let mut next_of = move |index: usize| lists[index].next().map(|(x, y)| Reverse((y, x, index)));
        let mut heads: BinaryHeap<_> = (0..variants.len()).filter_map(&mut next_of).collect();
        std::iter::from_fn(move || {
            let Reverse((y, x, index)) = heads.pop()?;
            heads.extend(next_of(index));
            let (phase, orientation) = variants[index];
            Some(Match { y, x, phase, orientation })
        })
    }
}
