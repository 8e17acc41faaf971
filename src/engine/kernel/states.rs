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
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone)]
pub(super) struct States {
    rule: Rule,
    /// The base rule, for cells that differ from the background.
    table: Table,
    outcomes: Arc<Outcomes>,
}

/// The cells for which `is_alive` holds.
#[inline(always)]
fn living(around: &Around, is_alive: impl Fn(u8) -> bool) -> Neighbourhood {
    around.iter().fold(0, |cells, &state| 2 * cells + usize::from(is_alive(state)))
}

impl States {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            table: rule.phases()[0],
            outcomes: Outcomes([const { AtomicU64::new(0) }; _]).into(),
        }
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
            Family::Tabled(file) => self
                .outcomes
                .step_cells::<ROWS>(window, generations, |around| file.diagram.next_state(around)),
            Family::Generations => {
                self.outcomes.step_cells::<ROWS>(window, generations, |around| self.rule.next_state(around))
            }
            _ if let Some(mut history) = History::<ROWS>::of(window, *neighbours) => {
                for _ in 0..generations {
                    let mut live_cells = history.live_cells();
                    step_base(&mut live_cells);
                    history.follow(&live_cells, keeps_marks);
                }
                *window = history.window();
            }
            _ => self.outcomes.step_cells::<ROWS>(window, generations, |around| {
                let lives = self.table.lives(living(around, |state| state % 2 == 1));
                let next = marks::next_state(around, *neighbours, lives);
                if keeps_marks { next } else { marks::without_marks(next) }
            }),
        }
    }
}

/// What became of the neighbourhoods seen lately, in a rule of up to 16 states. Each slot has the dots of one, and above
/// those the bits of its centre that change. A slot that is still 0 says that empty space stays empty. All threads share it.
struct Outcomes([AtomicU64; 1 << Self::SLOT_BITS]);

impl Outcomes {
    const SLOT_BITS: u32 = 12;
    const DOTS: u32 = 36;

    #[inline(always)]
    fn get(&self, dots: u64, work_out: impl FnOnce() -> u8) -> u8 {
        let slot =
            &self.0[(dots.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - Self::SLOT_BITS)) as usize];
        let known = slot.load(Relaxed);
        if known & ((1 << Self::DOTS) - 1) == dots {
            return (known >> Self::DOTS) as u8;
        }
        let state = work_out();
        slot.store(dots | u64::from(state) << Self::DOTS, Relaxed);
        state
    }

    /// Only the cells that the edges of the window cannot have reached are right afterwards.
    #[inline(never)]
    fn step_cells<const ROWS: usize>(
        &self,
        window: &mut Window,
        generations: usize,
        next_state: impl Fn(&Around) -> u8,
    ) {
        let grain = if ROWS == WINDOW_SIDE / 2 { Grain::SMALL } else { Grain::LARGE };
        let side = grain.side();
        // For each row, the first dots of the cells that have just changed. Empty space never does.
        let mut changed: [u32; ROWS] = std::array::from_fn(|y| grain.occupied(|y| window.row(y), y));
        for margin in 1..=generations {
            let before: [u32; WINDOW_SIDE] = std::array::from_fn(|y| window.row(y));
            // Large cells have too many dots to be remembered, but there are few of them to read.
            let states: [[u8; ROWS]; ROWS] = match grain {
                Grain::SMALL => [[0; ROWS]; ROWS],
                _ => std::array::from_fn(|y| std::array::from_fn(|x| grain.state_at(|y| before[y], [x, y]))),
            };
            let had_changed = std::mem::replace(&mut changed, [0; ROWS]);
            let exact_dots = u32::MAX << (margin * side) & u32::MAX >> (margin * side);
            for y in margin..ROWS - margin {
                let (near, mut flips) = (had_changed[y - 1] | had_changed[y] | had_changed[y + 1], [0; 2]);
                for x in grain.columns((near << side | near | near >> side) & exact_dots) {
                    let change = if grain == Grain::SMALL {
                        let state_at =
                            |at: usize| grain.state_at(|y| before[y], [x - 1 + at % 3, y - 1 + at / 3]);
                        let rows = before[2 * y - 2..][..6].iter();
                        let dots = rows.fold(0, |dots, row| dots << 6 | u64::from(row >> (2 * x - 2) & 63));
                        self.get(dots, || next_state(&std::array::from_fn(state_at)) ^ state_at(ITSELF))
                    } else {
                        next_state(&std::array::from_fn(|at| states[y - 1 + at / 3][x - 1 + at % 3]))
                            ^ states[y][x]
                    };
                    changed[y] |= u32::from(change != 0) << (x * side);
                    flips
                        .iter_mut()
                        .zip(grain.dots_of(change, [x, y]))
                        .for_each(|(flips, (_, dots))| *flips |= dots);
                }
                window.flip(y * side, flips[0]);
                window.flip(y * side + 1, flips[1]);
            }
        }
    }
}
