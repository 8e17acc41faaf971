//! Steps cells in vector registers. One source serves every instruction set.
//!
//! A `Logic` for each kind of rule steps a `Window`. The squares of the quadtree engines, the tiles of the
//! tiled engine and the patches of a fixed grid are all copied into windows, a few at a time.

mod batch;
mod bits;
mod burst;
mod clusters;
mod corrected;
mod generations;
mod history;
mod life;
mod lookup;
mod marks;
pub(super) mod patches;
mod square;
mod states;
mod strips;
mod tile;
mod totalistic;
mod window;

pub(super) use batch::{Lonely, TileBatch};
pub(super) use burst::{Burst, KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
pub(super) use square::Drifts;
pub(super) use tile::{Around, TILE_GENERATIONS, TILE_SIDE, Tile, WAYS};

use crate::pattern::node::Leaf;
use crate::pattern::{Point, Rule, Table};
use bytemuck::Zeroable;
use corrected::Corrected;
use fearless_simd::{Level, dispatch};
use life::Life;
use lookup::Lookup;
use patches::Patches;
use states::States;
use totalistic::Totalistic;
use window::{WINDOWS_AT_ONCE, Window, step_all};

/// The instruction sets that this machine can run, by name, fastest first.
pub(crate) fn instruction_sets() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let mut sets = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        sets.extend(best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        sets.extend(best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
        sets.extend(best.as_sse4_2().map(|token| ("sse4.2", Level::Sse4_2(token))));
        sets.extend(best.as_sse2().map(|token| ("sse2", Level::Sse2(token))));
    }
    #[cfg(target_arch = "aarch64")]
    sets.extend(best.as_neon().map(|token| ("neon", Level::Neon(token))));
    if sets.is_empty() {
        sets.push(("portable", best));
    }
    sets
}

/// The set that `LIFEQUERY_KERNEL` names, if the machine has it, or else the fastest.
pub(crate) fn chosen_instruction_set() -> (&'static str, Level) {
    let (sets, wanted) = (instruction_sets(), std::env::var("LIFEQUERY_KERNEL").unwrap_or_default());
    *sets.iter().find(|set| set.0 == wanted).unwrap_or(&sets[0])
}

#[derive(Clone)]
pub(crate) struct Kernel {
    instructions: Level,
    /// That of the base rule, if there are `states`.
    logic: AnyLogic,
    states: Option<Box<States>>,
}

#[derive(Clone)]
enum AnyLogic {
    Life,
    Moore(Totalistic<true>),
    FewerNeighbours(Totalistic<false>),
    Corrected(Corrected),
    Lookup(Box<Lookup>),
}

impl Kernel {
    pub fn new(rule: &Rule, instructions: Level) -> Self {
        let phases = rule.phases();
        let logic = ((phases == [Table::LIFE; 2]).then_some(AnyLogic::Life))
            .or_else(|| Totalistic::new(&phases).map(AnyLogic::Moore))
            .or_else(|| Totalistic::new(&phases).map(AnyLogic::FewerNeighbours))
            .or_else(|| Corrected::new(&phases).map(AnyLogic::Corrected))
            .unwrap_or_else(|| AnyLogic::Lookup(Lookup::new(&phases).into()));
        Self { instructions, logic, states: (!rule.is_plain()).then(|| States::new(rule).into()) }
    }

    /// Roughly how many times as long a tile takes as in Life.
    pub fn cost(&self) -> u64 {
        match self.logic {
            _ if self.states.as_ref().is_some_and(|states| states.counts_up_to().is_none()) => 16,
            AnyLogic::Corrected(_) => 2,
            AnyLogic::Lookup(_) => 3,
            _ => 1,
        }
    }

    /// Sets `centres` to the central leaf of each square after `burst`.
    pub fn advance(&self, squares: &[[Leaf; 4]], burst: Burst, centres: &mut Vec<Leaf>) {
        centres.resize(squares.len(), Leaf::default());
        dispatch!(self.instructions, simd => {
            let mut windows = [Window::zeroed(); WINDOWS_AT_ONCE];
            for (squares, centres) in squares.chunks(WINDOWS_AT_ONCE).zip(centres.chunks_mut(WINDOWS_AT_ONCE)) {
                for (window, square) in windows.iter_mut().zip(squares) {
                    *window = square::window_of(simd, square);
                }
                self.step(&mut windows[..squares.len()], burst);
                for (centre, window) in centres.iter_mut().zip(&windows) {
                    *centre = square::centre_of(simd, window);
                }
            }
        });
    }

    pub fn drifts(&self, square: &[Leaf; 4]) -> Drifts {
        dispatch!(self.instructions, simd => {
            let before = square::window_of(simd, square);
            let mut later = [before];
            self.step(&mut later, Burst::even(4));
            square::drifts(simd, &before, &later[0])
        })
    }

    pub fn step_tiles(&self, batch: TileBatch) -> Lonely {
        dispatch!(self.instructions, simd => batch.run(simd, |windows, burst| self.step(windows, burst)))
    }

    /// See `Patches::pass`.
    pub fn step_patches(&self, patches: &mut Patches, generations: u8) -> Option<usize> {
        let step = |windows: &mut [Window]| {
            windows
                .chunks_mut(WINDOWS_AT_ONCE)
                .for_each(|windows| self.step(windows, Burst::even(generations)));
        };
        dispatch!(self.instructions, simd => patches.pass(simd, step))
    }

    /// The instruction that counts bits is not among those that every machine has.
    pub fn population(&self, patches: &Patches) -> usize {
        dispatch!(self.instructions, _simd => patches.population())
    }

    /// See `clusters::take_all`.
    pub fn take_clusters(&self, envelope: &mut Patches, phase: &Patches, visit: impl FnMut(Vec<Point>)) {
        dispatch!(self.instructions, simd => clusters::take_all(simd, envelope, phase, visit));
    }

    #[inline]
    fn step(&self, windows: &mut [Window], burst: Burst) {
        let step_base = |window: &mut Window| self.step_plain(std::slice::from_mut(window), Burst::even(1));
        match &self.states {
            Some(states) if let Some(highest_state) = states.counts_up_to() => {
                self.step_planes(windows, burst, highest_state)
            }
            Some(states) => states.step_all(windows, burst, &step_base),
            None => self.step_plain(windows, burst),
        }
    }

    #[inline(never)]
    fn step_planes(&self, windows: &mut [Window], burst: Burst, highest_state: u8) {
        let (count, step_base) =
            (burst.generations / 2, |planes: &mut [Window]| self.step_plain(planes, Burst::even(1)));
        match highest_state {
            ..4 => {
                dispatch!(self.instructions, simd => generations::step_all::<_, 1>(simd, windows, count, highest_state, step_base))
            }
            _ => {
                dispatch!(self.instructions, simd => generations::step_all::<_, 2>(simd, windows, count, highest_state, step_base))
            }
        }
    }

    /// All callers share this one copy of the rules' code, which keeps the build short.
    #[inline(never)]
    fn step_plain(&self, windows: &mut [Window], burst: Burst) {
        match &self.logic {
            AnyLogic::Life => dispatch!(self.instructions, simd => step_all(simd, &Life, windows, burst)),
            AnyLogic::Moore(logic) => {
                dispatch!(self.instructions, simd => step_all(simd, logic, windows, burst))
            }
            AnyLogic::FewerNeighbours(logic) => {
                dispatch!(self.instructions, simd => step_all(simd, logic, windows, burst))
            }
            AnyLogic::Corrected(logic) => {
                dispatch!(self.instructions, simd => step_all(simd, logic, windows, burst))
            }
            AnyLogic::Lookup(logic) => {
                dispatch!(self.instructions, simd => logic.step_all(simd, windows, burst))
            }
        }
    }
}
