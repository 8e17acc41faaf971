//! A *fixed grid* runs one small pattern after another, with no quadtree, no hashing and next to no allocation.
//!
//! Its size is fixed, but it moves to stay around the pattern. Whatever is the same as before the last pass costs nothing, so with passes of four
//! generations, blinkers and the like are free.

use super::kernel::patches::{
    BAND_COUNT, BAND_HEIGHT, COLUMN_COUNT, COLUMN_WIDTH, Patches, bands, ones, span_of,
};
use super::kernel::{Kernel, TILE_GENERATIONS};
use super::tuning::Tuning;
use crate::budget::Budget;
use crate::pattern::{Area, CellList, Grain, Point, Rule};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// The pattern is too large for the fixed grid, or keeps running into its edge.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Overflow;

#[derive(Clone)]
pub(crate) struct FixedGrid {
    kernel: Kernel,
    patches: Patches,
    /// The patches hold the dots of cells of this grain. Only the methods that are public speak of cells.
    grain: Grain,
    /// The ticks of the last call of the kernel.
    pass_length: u8,
    /// Where the fixed grid's first dot is on the plane.
    corner: Point,
    moves_left: u8,
}

/// All the cells that are alive in some phase of a fixed grid.
pub(crate) struct Envelope(Patches);

impl Default for Envelope {
    fn default() -> Self {
        Self(Patches::new())
    }
}

/// A ship that is too large to be lifted out would move the fixed grid for ever.
const MAX_MOVES: u8 = 4;

/// A rectangle of patches.
#[derive(Clone, PartialEq)]
struct Block {
    columns: RangeInclusive<usize>,
    bands: RangeInclusive<usize>,
}

const LAST_CELL: Point =
    Point { x: (COLUMN_COUNT * COLUMN_WIDTH) as i64 - 1, y: (BAND_COUNT * BAND_HEIGHT) as i64 - 1 };

impl Block {
    /// The patches that have a cell of `area`, if there are any.
    fn over(Area { first, last }: Area) -> Option<Self> {
        let span = |first: i64, last: i64, end: i64, size: usize| {
            (last >= 0 && first <= end).then(|| first.max(0) as usize / size..=last.min(end) as usize / size)
        };
        Some(Self {
            columns: span(first.x, last.x, LAST_CELL.x, COLUMN_WIDTH)?,
            bands: span(first.y, last.y, LAST_CELL.y, BAND_HEIGHT)?,
        })
    }

    /// The smallest block around all the live cells, if there are any.
    fn around(patches: &Patches) -> Option<Self> {
        let occupied = || ones(patches.used_columns).filter(|&column| patches.occupied[column] != 0);
        let bands = span_of(occupied().fold(0, |all, column| all | patches.occupied[column]));
        Some(Self { columns: occupied().next()?..=occupied().last()?, bands })
    }

    /// Whether there is room around it for the next pass.
    fn is_inside(&self) -> bool {
        let is_inside =
            |span: &RangeInclusive<usize>, count: usize| *span.start() > 1 && *span.end() < count - 2;
        is_inside(&self.columns, COLUMN_COUNT) && is_inside(&self.bands, BAND_COUNT)
    }

    fn area(&self) -> Area {
        let corner = |column: usize, band: usize| Point {
            x: (COLUMN_WIDTH * column) as i64,
            y: (BAND_HEIGHT * band) as i64,
        };
        let last = corner(self.columns.end() + 1, self.bands.end() + 1) - Point { x: 1, y: 1 };
        Area { first: corner(*self.columns.start(), *self.bands.start()), last }
    }
}

impl FixedGrid {
    pub const LONGEST_PASS: u8 = TILE_GENERATIONS;

    /// The rule must have neither B0 nor a bounded grid.
    pub fn new(rule: &Rule, tuning: &Tuning) -> Self {
        let (kernel, patches) = (Kernel::new(rule, tuning.instructions), Patches::new());
        Self {
            kernel,
            patches,
            grain: rule.grain(),
            pass_length: Self::LONGEST_PASS,
            corner: Point::ZERO,
            moves_left: MAX_MOVES,
        }
    }

    /// Replaces all that the fixed grid holds.
    pub fn start(&mut self, cells: &CellList) -> Result<(), Overflow> {
        (self.moves_left, self.pass_length) = (MAX_MOVES, Self::LONGEST_PASS);
        self.move_around(&self.dots_of(cells))
    }

    fn dots_of<'a>(&self, cells: &'a CellList) -> Cow<'a, CellList> {
        if self.grain == Grain::PLAIN {
            Cow::Borrowed(cells)
        } else {
            Cow::Owned(cells.dots(self.grain).collect())
        }
    }

    fn cells_of(&self, dots: CellList) -> CellList {
        if self.grain == Grain::PLAIN { dots } else { CellList::of_dots(&dots, self.grain) }
    }

    fn move_around(&mut self, cells: &CellList) -> Result<(), Overflow> {
        // A soup of 16 x 16 then starts in the middle of one column.
        const CENTRE: Point = Point { x: (LAST_CELL.x + COLUMN_WIDTH as i64) / 2, y: LAST_CELL.y / 2 };
        self.patches.clear();
        let area = cells.area();
        let corner = area.first + Point { x: area.size().x / 2, y: area.size().y / 2 } - CENTRE;
        let side = self.grain.side() as i64;
        self.corner = Point { x: corner.x & -side, y: corner.y & -side };
        self.moves_left = self.moves_left.checked_sub(1).ok_or(Overflow)?;
        self.flip_in_place(cells)
    }

    /// Adds `cells`, or removes them if they are there.
    pub fn flip(&mut self, cells: &CellList) -> Result<(), Overflow> {
        let dots = self.dots_of(cells);
        self.flip_in_place(&dots).or_else(|_| self.move_around(&self.dots().xor(&dots)))
    }

    fn flip_in_place(&mut self, cells: &CellList) -> Result<(), Overflow> {
        let block = Block::over(cells.area().moved(-self.corner)).filter(Block::is_inside).ok_or(Overflow)?;
        for Point { x, y } in cells.iter().map(|&cell| cell - self.corner) {
            self.patches.flip(x as usize, y as usize);
        }
        block.columns.for_each(|column| self.patches.refresh(column, block.bands.clone()));
        Ok(())
    }

    /// Runs up to `LONGEST_PASS` generations, and returns the work. After an overflow, the fixed grid must start again.
    #[inline]
    pub fn pass(&mut self, generations: u8) -> Result<usize, Overflow> {
        let (mut ticks, mut work) = (generations << self.grain.log2(), 0);
        while ticks > 0 {
            work += self.step(ticks.min(TILE_GENERATIONS))?;
            ticks = ticks.saturating_sub(TILE_GENERATIONS);
        }
        Ok(work)
    }

    #[inline]
    fn step(&mut self, ticks: u8) -> Result<usize, Overflow> {
        if std::mem::replace(&mut self.pass_length, ticks) != ticks {
            for column in ones(self.patches.used_columns) {
                self.patches.wake(column, self.patches.occupied[column]);
            }
        }
        while !self.is_settled() {
            match self.kernel.step_patches(&mut self.patches, ticks) {
                Some(work) => return Ok(work),
                None => self.move_around(&self.dots())?,
            }
        }
        Ok(0)
    }

    /// Runs `lap` generations, after which the cells must be back in place. It fills `envelope`, and returns a box
    /// around that unless it is empty.
    pub fn sweep(&mut self, lap: u64, Envelope(envelope): &mut Envelope) -> Result<Option<Area>, Overflow> {
        let corner = self.corner;
        envelope.clear();
        for _ in 0..lap {
            envelope.absorb(&self.patches);
            self.pass(1)?;
            if self.is_settled() {
                break;
            }
        }
        (self.corner == corner)
            .then(|| {
                Block::around(envelope).map(|block| {
                    let Area { first, last } = block.area().moved(corner);
                    let [first, last] = [first, last]
                        .map(|Point { x, y }| Point { x: x >> self.grain.log2(), y: y >> self.grain.log2() });
                    Area { first, last }
                })
            })
            .ok_or(Overflow)
    }

    /// After a `sweep`: the shapes of parts that never share a neighbour. This uses up the envelope.
    pub fn clusters(&self, Envelope(envelope): &mut Envelope) -> Vec<CellList> {
        if self.grain != Grain::PLAIN {
            let used =
                Block::around(envelope).map(|block| self.dots_in(envelope, &block, None)).unwrap_or_default();
            let (cells, clusters) =
                (self.cells(), Budget::unlimited(|budget| self.cells_of(used).clusters(2, budget)));
            let phase = |cluster: &CellList| {
                CellList::of_states(
                    cluster.iter().map(|&cell| (cell, cells.state_at(cell))).filter(|it| it.1 != 0),
                )
            };
            return clusters.iter().map(|cluster| phase(cluster).shape()).collect();
        }
        let (mut shapes, mut taken) = (Vec::with_capacity(32), 0);
        self.kernel.take_clusters(envelope, &self.patches, |cells| {
            taken += cells.len();
            shapes.push(CellList::in_order(cells));
        });
        if taken < self.population() {
            let is_left = |cell: &Point| {
                let [x, y] = (*cell - self.corner).axes().map(|along| along as usize);
                envelope.row(x / COLUMN_WIDTH, y) >> (x % COLUMN_WIDTH) & 1 == 1
            };
            shapes.push(self.cells().iter().copied().filter(is_left).collect::<CellList>().shape());
        }
        shapes
    }

    /// Whether another pass like the last would change nothing.
    pub fn is_settled(&self) -> bool {
        self.patches.due_columns == 0
    }

    /// A hash of where the last pass changed something.
    pub fn activity(&self) -> u128 {
        ones(self.patches.due_columns).fold(0, |hash, column| hash.rotate_left(37) ^ self.patches.due[column])
    }

    /// If this is true, `area` has no live cell. Cells near it can make it false too.
    pub fn is_clear(&self, area: Area) -> bool {
        Block::over(self.area_of_dots(area)).is_none_or(|block| {
            self.patches.occupied[block.columns].iter().fold(0, |all, column| all | column)
                & bands(block.bands)
                == 0
        })
    }

    /// The number of dots.
    pub fn population(&self) -> usize {
        self.kernel.population(&self.patches)
    }

    pub fn cells(&self) -> CellList {
        self.cells_of(self.dots())
    }

    /// This is quick if most cells are in `area`.
    pub fn cells_outside(&self, area: Area) -> CellList {
        let hole = Some(self.area_of_dots(area));
        self.cells_of(
            Block::around(&self.patches)
                .map(|block| self.dots_in(&self.patches, &block, hole))
                .unwrap_or_default(),
        )
    }

    /// The dots of the cells of `area`, counted from the fixed grid's corner.
    fn area_of_dots(&self, Area { first, last }: Area) -> Area {
        let (side, one) = (self.grain.side() as i64, Point { x: 1, y: 1 });
        Area { first: first * side, last: (last + one) * side - one }.moved(-self.corner)
    }

    fn dots(&self) -> CellList {
        Block::around(&self.patches)
            .map(|block| self.dots_in(&self.patches, &block, None))
            .unwrap_or_default()
    }

    /// Leaves out the dots of `hole`.
    fn dots_in(&self, patches: &Patches, block: &Block, hole: Option<Area>) -> CellList {
        let (mut occupied, mut cells) = (Cow::Borrowed(&patches.occupied[..]), Vec::with_capacity(32));
        // Only the patches along the edge of the hole need a look.
        let inset = Point { x: COLUMN_WIDTH as i64, y: BAND_HEIGHT as i64 };
        let inner = hole.map(|hole| Area { first: hole.first + inset, last: hole.last - inset });
        let inner = inner.filter(|inner| inner.first.x <= inner.last.x && inner.first.y <= inner.last.y);
        if let Some(Block { columns, bands: inner }) = inner.and_then(Block::over) {
            occupied.to_mut()[columns].iter_mut().for_each(|column| *column &= !bands(inner.clone()));
        }
        // The bits of `column` that are west of `x`.
        let before = |column: usize, x: i64| {
            (1u32 << (x - (COLUMN_WIDTH * column) as i64).clamp(0, COLUMN_WIDTH as i64)) - 1
        };
        let mut left =
            block.columns.clone().fold(0, |all, column| all | occupied[column]) & bands(block.bands.clone());
        while left != 0 {
            let band = left.trailing_zeros() as usize;
            left &= left - 1;
            let columns = block
                .columns
                .clone()
                .map(|column| (occupied[column] >> band & 1) as u32 * (1 << column))
                .sum();
            for y in BAND_HEIGHT * band..BAND_HEIGHT * (band + 1) {
                let hole = hole.filter(|hole| (hole.first.y..=hole.last.y).contains(&(y as i64)));
                for column in ones(columns) {
                    let hidden =
                        hole.map_or(0, |hole| before(column, hole.last.x + 1) ^ before(column, hole.first.x));
                    for x in ones(patches.row(column, y) & !hidden) {
                        cells
                            .push(self.corner + Point { x: (COLUMN_WIDTH * column + x) as i64, y: y as i64 });
                    }
                }
            }
        }
        CellList::in_order(cells)
    }

    /// The parts that are changing, have several dead cells all around them, and are about `size` at most.
    pub fn lone_parts(&self, size: Point) -> Vec<CellList> {
        let mut blocks = Vec::new();
        for column in ones(self.patches.due_columns) {
            let changing = self.patches.due[column] & self.patches.occupied[column];
            let mut tops = changing & !(self.patches.occupied[column] << 1);
            while tops != 0 {
                let block =
                    self.lone_block(column, tops.trailing_zeros() as usize, size * self.grain.side() as i64);
                blocks.extend(block.filter(|block| !blocks.contains(block)));
                tops &= tops - 1;
            }
        }
        blocks.iter().map(|block| self.cells_of(self.dots_in(&self.patches, block, None))).collect()
    }

    /// Grows a block from one patch until nothing else is near it, or it is too large.
    fn lone_block(&self, column: usize, band: usize, size: Point) -> Option<Block> {
        let clear_bands = 2 * self.grain.side();
        let ([mut left, mut right], [mut top, mut bottom]) = ([column; 2], [band; 2]);
        while right - left < size.x as usize / COLUMN_WIDTH && bottom - top < size.y as usize / BAND_HEIGHT {
            let block = Block { columns: left..=right, bands: top..=bottom };
            let near = bands(top.saturating_sub(clear_bands)..=(bottom + clear_bands).min(BAND_COUNT - 1));
            let [west, east] = [left - 1, right + 1].map(|at| self.patches.occupied[at] & near);
            let all = self.patches.occupied[left..=right]
                .iter()
                .fold(west | east, |all, column| all | column & near);
            (left, right) = (left - usize::from(west != 0), right + usize::from(east != 0));
            (top, bottom) = (all.trailing_zeros() as usize, all.ilog2() as usize);
            if block == (Block { columns: left..=right, bands: top..=bottom }) {
                return Some(block);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::engine::kernel::instruction_sets;
    use crate::naive::{self, seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn passes_and_flips_match_the_naive_model(
            rule in naive::rule_without_b0(),
            first in naive::soup(20),
            second in naive::soup(6),
            lengths in prop::collection::vec(prop_oneof![Just(4u8), 1..=4u8], 1..10),
        ) {
            for (name, instructions) in instruction_sets() {
                let mut grid = FixedGrid::new(&rule, &Tuning { instructions, ..Tuning::default() });
                let mut expected = naive::Cells::new();
                grid.start(&CellList::default()).unwrap();
                for cells in [&first, &second].map(|cells| naive::list(cells).shape()) {
                    grid.flip(&cells).unwrap();
                    expected = &expected ^ &cells.iter().map(|cell| (cell.x, cell.y)).collect();
                    for &length in &lengths {
                        grid.pass(length).unwrap();
                        expected = naive::run(&expected, &rule, length.into());
                        prop_assert_eq!(grid.cells(), naive::list(&expected), "{}", name);
                        prop_assert_eq!(grid.population(), expected.len());
                    }
                }
            }
        }
    }

    #[test]
    fn the_dish_follows_a_glider_in_every_direction_for_a_while() {
        let mut grid = FixedGrid::new(&Rule::LIFE, &Tuning::default());
        for (dx, dy) in [(1, 1), (-1, -1), (1, -1), (-1, 1)] {
            let glider =
                [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point { x: x * dx, y: y * dy });
            let (glider, mut laps) = (CellList::from_iter(glider), 0);
            grid.start(&glider).unwrap();
            while grid.pass(4).is_ok() {
                laps += 1;
                assert_eq!(
                    grid.lone_parts(Point { x: 48, y: 24 }),
                    [glider.moved(Point { x: dx, y: dy } * laps)]
                );
            }
            assert!((900..1100).contains(&laps), "{laps}");
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        /// In this rule nothing ever changes.
        #[test]
        fn clusters_are_those_of_the_list_but_that_large_ones_stay_together(
            cells in prop::collection::vec((0..70i64, 0..70i64), 0..700),
        ) {
            let cells: CellList = cells.into_iter().map(|(x, y)| Point { x, y }).collect();
            for (name, instructions) in instruction_sets() {
                let mut grid = FixedGrid::new(&"B/S012345678".parse().unwrap(), &Tuning { instructions, ..Tuning::default() });
                let envelope = &mut Envelope::default();
                grid.start(&cells).unwrap();
                let area = grid.sweep(4, envelope).unwrap();
                prop_assert!(cells.iter().all(|&cell| area.unwrap().has(cell)));
                let apart = |cells: &CellList| Budget::unlimited(|budget| cells.clusters(2, budget));
                let sorted = |parts: Vec<CellList>| {
                    let mut shapes = Vec::from_iter(parts.iter().map(|part| part.shape().to_vec()));
                    shapes.sort();
                    shapes
                };
                let found = grid.clusters(envelope);
                prop_assert_eq!(sorted(found.iter().flat_map(apart).collect()), sorted(apart(&cells)), "{}", name);
                let is_large = |part: &CellList| part.area().size().length() > 12;
                prop_assert!(found.iter().map(apart).all(|parts| parts.len() == 1 || parts.iter().all(is_large)));
            }
        }
    }
}
