//! Steps bitmaps in vector registers. One source serves every instruction set and every kind of rule.

mod bits;
mod burst;
mod logic;
mod lookup;
mod square;
mod tile;

pub(super) use burst::{Burst, KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
pub(super) use square::Drifts;
pub(super) use tile::{Around, Lonely, TILE_SIDE, Tile, TileBatch};

use crate::pattern::node::Leaf;
use crate::pattern::{Rule, Table};
use fearless_simd::{Fallback, Level, dispatch};
use logic::{Life, Task, Totalistic};
use lookup::Lookup;
use square::{Advance, FindDrifts};

/// The instruction sets that this machine can run, by name, fastest first.
pub(crate) fn instruction_sets() -> Vec<(&'static str, Level)> {
    let _best = Level::new();
    let mut sets = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        sets.extend(_best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        sets.extend(_best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
        sets.extend(_best.as_sse4_2().map(|token| ("sse4.2", Level::Sse4_2(token))));
        sets.extend(_best.as_sse2().map(|token| ("sse2", Level::Sse2(token))));
    }
    #[cfg(target_arch = "aarch64")]
    sets.extend(_best.as_neon().map(|token| ("neon", Level::Neon(token))));
    sets.push(("portable", Level::Fallback(Fallback::new())));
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
    logic: AnyLogic,
}

#[derive(Clone)]
enum AnyLogic {
    Life,
    Totalistic(Box<Totalistic>),
    Lookup(Box<Lookup>),
}

impl Kernel {
    pub fn new(rule: &Rule, instructions: Level) -> Self {
        let phases = rule.phases();
        let logic = match phases[0].counts() {
            _ if phases == [Table::LIFE; 2] => AnyLogic::Life,
            Some(counts) if phases[0] == phases[1] => AnyLogic::Totalistic(Totalistic::new(counts).into()),
            _ => AnyLogic::Lookup(Lookup::new(&phases).into()),
        };
        Self { instructions, logic }
    }

    /// Sets `centres` to the central leaf of each square after `burst`.
    pub fn advance(&self, squares: &[[Leaf; 4]], burst: Burst, centres: &mut Vec<Leaf>) {
        centres.resize(squares.len(), Leaf::default());
        self.run(Advance { squares, burst, centres });
    }

    pub fn drifts(&self, square: &[Leaf; 4]) -> Drifts {
        self.run(FindDrifts(square))
    }

    pub fn step_tiles(&self, batch: TileBatch) -> Lonely {
        self.run(batch)
    }

    fn run<T: Task>(&self, task: T) -> T::Output {
        match &self.logic {
            AnyLogic::Life => dispatch!(self.instructions, simd => task.run(simd, &mut &Life)),
            AnyLogic::Totalistic(logic) => {
                dispatch!(self.instructions, simd => task.run(simd, &mut &**logic))
            }
            AnyLogic::Lookup(logic) => dispatch!(self.instructions, simd => task.run(simd, &mut &**logic)),
        }
    }
}
