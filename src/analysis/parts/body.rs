//! Cells that run by themselves: awake until they repeat, and asleep from then on.

use super::groups::Groups;
use crate::analysis::periodic::{MovingBox, Periodic};
use crate::budget::{Budget, Stopped};
use crate::pattern::{Area, Bitmap, CellList, Point};

/// Cells with their groups and their states. Unless a function says otherwise, they go row by row.
pub(super) type Cells = Vec<(Point, usize, u8)>;

fn bitmap_of(cells: &Cells, budget: &Budget) -> Result<Bitmap, Stopped> {
    Bitmap::labelled(cells, |_, &cell| cell, budget)
}

fn cells_of(bitmap: &Bitmap, budget: &Budget) -> Result<Cells, Stopped> {
    let cells =
        bitmap.words().iter().flat_map(|word| word.points().map(|cell| (cell, word.label, word.state)));
    let mut cells = budget.collect(cells)?;
    budget.sort_by(&mut cells, Ord::cmp)?;
    Ok(cells)
}

pub(super) fn list_of(cells: &[(Point, usize, u8)]) -> CellList {
    CellList::of_states(cells.iter().map(|cell| (cell.0, cell.2)))
}

pub(super) fn area_of(cells: &Cells) -> Area {
    cells.iter().map(|&(cell, ..)| Area { first: cell, last: cell }).reduce(Area::united).unwrap_or_default()
}

/// The same for moved copies, and seldom for anything else that has their box.
fn signature(cells: &Bitmap, area: Area) -> i64 {
    cells.words().iter().fold(0, |sum, word| {
        let row = word.corner.y - area.first.y + 1;
        sum.wrapping_add(row.wrapping_mul(row).wrapping_mul(word.cells.count_ones().into()))
    })
}

pub(super) struct Awake {
    now: Bitmap,
    /// The cells with which the body began, at generation `since`. It repeats when they come back.
    first: Cells,
    first_area: Area,
    first_signature: i64,
    pub since: i64,
    pub claim: Area,
    /// The generations for which the body waits to repeat, before it begins anew from a later generation.
    pub patience: i64,
    /// Whether the claim has grown since the last look for a gap.
    pub has_grown: bool,
}

pub(super) enum Change {
    Died,
    Goes,
    Repeats(Sleeper),
}

impl Awake {
    /// `cells` may be in any order.
    pub fn new(mut cells: Cells, since: i64, patience: i64, budget: &Budget) -> Result<Self, Stopped> {
        budget.sort_by(&mut cells, Ord::cmp)?;
        let (now, area) = (bitmap_of(&cells, budget)?, area_of(&cells));
        Ok(Self {
            first_signature: signature(&now, area),
            now,
            first: cells,
            first_area: area,
            since,
            claim: area,
            patience,
            has_grown: true,
        })
    }

    pub fn cells(&self, budget: &Budget) -> Result<Cells, Stopped> {
        cells_of(&self.now, budget)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + 2 * size_of_val(self.now.words())
    }

    /// Goes on by one generation, to `generation`.
    pub fn step(&mut self, generation: i64, groups: &mut Groups, budget: &Budget) -> Result<Change, Stopped> {
        let _memory = budget.reserve(self.now.words().len() * Bitmap::WORKING_BYTES_PER_WORD)?;
        self.now = groups.step(&self.now, budget)?;
        if self.now.words().is_empty() {
            return Ok(Change::Died);
        }
        let area = self.now.area();
        self.claim = self.claim.united(area);
        if area.size() != self.first_area.size() || signature(&self.now, area) != self.first_signature {
            return Ok(Change::Goes);
        }
        let (cells, moved) = (self.cells(budget)?, area.first - self.first_area.first);
        if !cells
            .iter()
            .map(|cell| (cell.0, cell.2))
            .eq(self.first.iter().map(|cell| (cell.0 + moved, cell.2)))
        {
            return Ok(Change::Goes);
        }
        // Groups that have taken each other's places count as one, so that the groups repeat with the cells.
        cells.iter().zip(&self.first).for_each(|(now, then)| groups.join(now.1, then.1));
        self.fall_asleep(generation - self.since, moved, groups, budget).map(Change::Repeats)
    }

    fn fall_asleep(
        &mut self,
        period: i64,
        moved: Point,
        groups: &mut Groups,
        budget: &Budget,
    ) -> Result<Sleeper, Stopped> {
        let cells = std::mem::take(&mut self.first);
        let moving_box = MovingBox { area: self.claim, period: period.unsigned_abs(), moved };
        // Until the cells have been run back to generation 0, time counts from `since`.
        let mut sleeper = Sleeper { cells, moving_box, since: self.since, patience: self.patience };
        sleeper.cells = sleeper.cells_at(-self.since, groups, budget)?;
        if moved != Point::ZERO {
            sleeper.moving_box.area = sleeper.moving_box(groups, budget)?;
        }
        Ok(sleeper)
    }
}

pub(super) struct Sleeper {
    /// The cells, run back along their course to generation 0.
    pub cells: Cells,
    /// It has the least period.
    pub moving_box: MovingBox,
    /// The body has been periodic from this generation on.
    pub since: i64,
    pub patience: i64,
}

impl Sleeper {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    pub fn periodic(&self) -> Periodic {
        Periodic::part(list_of(&self.cells), self.moving_box.period, self.moving_box.moved)
    }

    pub fn cells_at(&self, generation: i64, groups: &mut Groups, budget: &Budget) -> Result<Cells, Stopped> {
        let period = self.moving_box.period.cast_signed();
        let shift = self.moving_box.moved * generation.div_euclid(period);
        let cells = budget.map(&self.cells, |&(cell, group, state)| (cell + shift, group, state))?;
        if generation % period == 0 {
            return Ok(cells);
        }
        let mut phase = bitmap_of(&cells, budget)?;
        for _ in 0..generation.rem_euclid(period) {
            phase = groups.step(&phase, budget)?;
        }
        cells_of(&phase, budget)
    }

    /// The least box that holds the ship at all times, if it moves at the ship's velocity.
    fn moving_box(&self, groups: &mut Groups, budget: &Budget) -> Result<Area, Stopped> {
        let (period, moved) = (self.moving_box.period.cast_signed(), self.moving_box.moved);
        let rounded_down = |path: Point| Point { x: path.x.div_euclid(period), y: path.y.div_euclid(period) };
        let mut phase = bitmap_of(&self.cells, budget)?;
        let mut area = phase.area();
        for time in 1..period {
            phase = groups.step(&phase, budget)?;
            let Area { first, last } = phase.area();
            let (first, last) = (first + rounded_down(-moved * time), last - rounded_down(moved * time));
            area = area.united(Area { first, last });
        }
        Ok(area)
    }
}
