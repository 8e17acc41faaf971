//! When each cell of an oscillator changes, and so its own period.

use crate::analysis::periodic::Periodic;
use crate::budget::{Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::{Bitmap, Point, Word};
use ahash::AHashMap;
use num_prime::nt_funcs::factorize64;

/// The past of one word of a `Bitmap`.
#[derive(Default)]
struct History {
    first: u64,
    /// Generations, with the cells that change after them.
    changes: Vec<(u64, u64)>,
}

impl History {
    fn changing(&self) -> u64 {
        self.changes.iter().fold(0, |all, change| all | change.1)
    }

    /// The cells that do not repeat after `part`, which divides `period`.
    fn unlike_after(&self, part: u64, period: u64) -> u64 {
        let before = |generation: u64| self.changes.partition_point(|change| change.0 < generation);
        // An odd number of changes would leave the cell in the other state.
        let mut unlike = self.changes[..before(part)].iter().fold(0, |odd, change| odd ^ change.1);
        let (mut early, mut late) = (&self.changes[..before(period - part)], &self.changes[before(part)..]);
        while let (Some(&(a, early_cells)), Some(&(b, late_cells))) = (early.first(), late.first()) {
            let (is_early, is_late) = (a + part <= b, b <= a + part);
            unlike |= (early_cells * u64::from(is_early)) ^ (late_cells * u64::from(is_late));
            (early, late) = (&early[is_early.into()..], &late[is_late.into()..]);
        }
        early.iter().chain(late).fold(unlike, |unlike, change| unlike | change.1)
    }
}

pub(super) struct Changes {
    by_corner: AHashMap<Point, History>,
    period: u64,
    memory: Reservation,
}

/// These allow for lists and a map that double.
const BYTES_PER_CHANGE: usize = 2 * size_of::<(u64, u64)>();
const BYTES_PER_HISTORY: usize = 192;

impl Changes {
    pub fn new(universe: &mut Universe, oscillator: &Periodic) -> Result<Self, Stopped> {
        let first = Bitmap::of(&oscillator.cells, universe.budget())?;
        let memory = universe.reserve(first.words().len() * BYTES_PER_HISTORY)?;
        let mut by_corner = AHashMap::with_capacity(first.words().len());
        for piece in universe.budget().pieces(first.words(), 4) {
            by_corner.extend(
                piece?.iter().map(|word| (word.corner, History { first: word.cells, changes: Vec::new() })),
            );
        }
        Ok(Self { by_corner, period: oscillator.period, memory })
    }

    pub fn record(
        &mut self,
        universe: &mut Universe,
        generation: u64,
        changed: &Bitmap,
    ) -> Result<(), Stopped> {
        for piece in changed.words().chunks(4096) {
            let before = self.by_corner.len();
            piece.iter().for_each(|word| {
                self.by_corner.entry(word.corner).or_default().changes.push((generation, word.cells))
            });
            let bytes = BYTES_PER_CHANGE * piece.len() + BYTES_PER_HISTORY * (self.by_corner.len() - before);
            universe
                .with_room(|budget| budget.spend(4 * piece.len()).and_then(|()| self.memory.grow(bytes)))?;
        }
        Ok(())
    }

    /// All the cells that are ever alive, each labelled with the least period of its own states.
    pub fn cell_periods(&mut self, universe: &mut Universe) -> Result<Vec<Word>, Stopped> {
        let (factors, mut all) = (factorize64(self.period), Vec::new());
        for (&corner, history) in &self.by_corner {
            let mut words =
                vec![Word { corner, cells: history.first | history.changing(), label: self.period as usize }];
            // A cell's periods are the multiples of its least, so each prime can be dropped on its own.
            for (&prime, &times) in &factors {
                for power in 1..=times as u32 {
                    let unlike = history.unlike_after(self.period / prime.pow(power), self.period);
                    let split = |word: &Word| {
                        let shorter =
                            Word { cells: word.cells & !unlike, label: word.label / prime as usize, corner };
                        [Word { cells: word.cells & unlike, ..*word }, shorter]
                    };
                    words = words.iter().flat_map(split).filter(|word| word.cells != 0).collect();
                }
            }
            let work = 4 + history.changes.len() * factors.len();
            universe.with_room(|budget| {
                budget.spend(work).and_then(|()| self.memory.grow(size_of_val(&words[..])))
            })?;
            all.extend(words);
        }
        Ok(all)
    }
}
