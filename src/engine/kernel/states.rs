//! Steps the cells of a window in a rule with more than two states.
//!
//! The engines see only dots, and count time in *ticks*, in which light moves by one dot. So a generation is as many ticks
//! as a cell is dots wide. Most windows go one cell at a time, and a cell is worked out only if it or a neighbour has just
//! changed.

use super::burst::Burst;
use super::history::History;
use super::marks;
use super::window::{WINDOW_SIDE, Window};
use crate::pattern::diagram::{Around, ITSELF};
use crate::pattern::{Family, Grain, Neighbourhood, Rule, Table};

#[derive(Clone)]
pub(super) struct States {
    rule: Rule,
    /// The base rule, for cells that differ from the background.
    table: Table,
}

/// The cells for which `is_alive` holds.
#[inline(always)]
fn living(around: &Around, is_alive: impl Fn(u8) -> bool) -> Neighbourhood {
    around.iter().fold(0, |cells, &state| 2 * cells + usize::from(is_alive(state)))
}

impl States {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), table: rule.phases()[0] }
    }

    /// The highest state, if this is a Generations rule that can be stepped as planes.
    pub fn counts_up_to(&self) -> Option<u8> {
        (self.rule.family == Family::Generations && self.rule.grain() == Grain::SMALL)
            .then_some(self.rule.highest_state)
    }

    /// `step_base` takes a window of live cells one generation further in the base rule.
    #[inline(never)]
    pub fn step_all(&self, windows: &mut [Window], burst: Burst, step_base: &dyn Fn(&mut Window)) {
        let generations = usize::from(burst.generations) >> self.rule.grain().log2();
        for window in windows {
            match self.rule.grain() {
                Grain::SMALL => self.step::<{ WINDOW_SIDE / 2 }>(window, generations, step_base),
                _ => self.step::<{ WINDOW_SIDE / 4 }>(window, generations, step_base),
            }
        }
    }

    /// The window has `ROWS` rows of cells.
    fn step<const ROWS: usize>(
        &self,
        window: &mut Window,
        generations: usize,
        step_base: &dyn Fn(&mut Window),
    ) {
        let Rule { family, neighbours, .. } = &self.rule;
        let keeps_marks = matches!(family, Family::Marks);
        match family {
            Family::Tabled(file) => {
                step_cells::<ROWS>(window, generations, |around| file.diagram.next_state(around))
            }
            Family::Generations => {
                step_cells::<ROWS>(window, generations, |around| self.rule.next_state(around))
            }
            _ if let Some(mut history) = History::<ROWS>::of(window, *neighbours) => {
                for _ in 0..generations {
                    let mut live_cells = history.live_cells();
                    step_base(&mut live_cells);
                    history.follow(&live_cells, keeps_marks);
                }
                *window = history.window();
            }
            _ => step_cells::<ROWS>(window, generations, |around| {
                let lives = self.table.lives(living(around, |state| state % 2 == 1));
                let next = marks::next_state(around, *neighbours, lives);
                if keeps_marks { next } else { marks::without_marks(next) }
            }),
        }
    }
}

/// Only the cells that the edges of the window cannot have reached are right afterwards.
#[inline(always)]
fn step_cells<const ROWS: usize>(
    window: &mut Window,
    generations: usize,
    next_state: impl Fn(&Around) -> u8,
) {
    let grain = if ROWS == WINDOW_SIDE / 2 { Grain::SMALL } else { Grain::LARGE };
    let (side, row) = (grain.side(), |y: usize| window.row(y));
    let mut states: [[u8; ROWS]; ROWS] =
        std::array::from_fn(|y| std::array::from_fn(|x| grain.state_at(row, [x, y])));
    // For each row, the first dots of the cells that have just changed. Empty space never does.
    let mut changed: [u32; ROWS] = std::array::from_fn(|y| grain.occupied(row, y));
    for margin in 1..=generations {
        let (before, had_changed) = (states, std::mem::replace(&mut changed, [0; ROWS]));
        let exact_dots = u32::MAX << (margin * side) & u32::MAX >> (margin * side);
        for y in margin..ROWS - margin {
            let near = had_changed[y - 1] | had_changed[y] | had_changed[y + 1];
            for x in grain.columns((near << side | near | near >> side) & exact_dots) {
                let around: Around = std::array::from_fn(|at| before[y - 1 + at / 3][x - 1 + at % 3]);
                states[y][x] = next_state(&around);
                changed[y] |= u32::from(states[y][x] != around[ITSELF]) << (x * side);
            }
            for x in grain.columns(changed[y]) {
                grain.dots_of(states[y][x] ^ before[y][x], [x, y]).for_each(|(y, dots)| window.flip(y, dots));
            }
        }
    }
}
