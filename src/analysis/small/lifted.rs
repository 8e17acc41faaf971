//! The ships that have been lifted out of a fixed grid.
//!
//! No two of them ever meet. Nothing in the fixed grid spreads by more than a cell a generation, so a ship that is far from
//! all of it is safe for a while. Before the fixed grid can reach a ship, that ship is put back.

use super::ship::Ship;
use crate::engine::{FixedGrid, Overflow};

/// A pattern that makes more ships is most likely a gun.
const MAX_SHIPS: usize = 256;
const PASS: i64 = FixedGrid::LONGEST_PASS as i64;

#[derive(Clone)]
struct Lifted {
    ship: Ship,
    /// Nothing in the fixed grid can affect the ship before this generation.
    safe_until: i64,
    /// The generations that the last look at the fixed grid cleared.
    horizon: i64,
}

#[derive(Clone, Default)]
pub(super) struct LiftedShips {
    lifted: Vec<Lifted>,
    /// No ship needs a look before this generation.
    safe_until: i64,
    /// How often a ship has been lifted or put back.
    pub transfers: u64,
}

impl LiftedShips {
    pub fn ships(&self) -> impl Iterator<Item = &Ship> {
        self.lifted.iter().map(|lifted| &lifted.ship)
    }

    /// Takes `ship` out of `grid`, unless it may meet a ship that is out already.
    pub fn lift(&mut self, ship: Ship, grid: &mut FixedGrid, generation: i64) -> Result<(), Overflow> {
        if self.lifted.len() == MAX_SHIPS {
            return Err(Overflow);
        }
        let moving_box = ship.box_from(generation);
        if self.ships().all(|other| other.box_from(generation).never_meets(&moving_box)) {
            grid.flip(&ship.cells_at(generation))?;
            self.lifted.push(Lifted { ship, safe_until: generation, horizon: PASS });
            (self.safe_until, self.transfers) = (generation, self.transfers + 1);
        }
        Ok(())
    }

    /// Puts back each ship that the fixed grid might reach in a pass from `generation`.
    #[inline]
    pub fn watch(&mut self, grid: &mut FixedGrid, generation: i64) -> Result<(), Overflow> {
        if self.safe_until >= generation + PASS {
            return Ok(());
        }
        while let Some(index) = self.lifted.iter_mut().position(|lifted| !lifted.is_safe(grid, generation)) {
            grid.flip(&self.lifted.swap_remove(index).ship.cells_at(generation))?;
            // The looks at the fixed grid did not see this ship.
            self.lifted.iter_mut().for_each(|lifted| lifted.safe_until = generation);
            self.transfers += 1;
        }
        self.safe_until = self.lifted.iter().map(|lifted| lifted.safe_until).min().unwrap_or(i64::MAX);
        Ok(())
    }
}

impl Lifted {
    fn is_safe(&mut self, grid: &FixedGrid, generation: i64) -> bool {
        if self.safe_until >= generation + PASS {
            return true;
        }
        let now = self.ship.area_at(generation);
        self.horizon *= 2;
        while self.horizon >= PASS {
            let path = now.united(self.ship.area_at(generation + self.horizon));
            // In the last generation that counts, the fixed grid must still be three cells away.
            if grid.is_clear(path.padded(self.horizon + 1)) {
                self.safe_until = generation + self.horizon;
                return true;
            }
            self.horizon /= 2;
        }
        false
    }
}
