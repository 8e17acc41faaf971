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
    /// One for each bit of the states.
    planes: Vec<Plane>,
}

#[derive(Clone, Default)]
struct Plane {
    /// Generations, with the cells whose bit changes after them.
    changes: Vec<(u64, u64)>,
}

impl History {
    fn record(&mut self, generation: u64, changed: &Word) {
        self.planes.resize(self.planes.len().max(changed.state.ilog2() as usize + 1), Plane::default());
        for (Plane { changes }, _) in
            self.planes.iter_mut().zip(0..).filter(|(_, bit)| changed.state >> bit & 1 == 1)
        {
            match changes.last_mut() {
                Some(last) if last.0 == generation => last.1 |= changed.cells,
                _ => changes.push((generation, changed.cells)),
            }
        }
    }

    fn changes(&self) -> impl Iterator<Item = u64> {
        self.planes.iter().flat_map(|plane| &plane.changes).map(|change| change.1)
    }
}

impl Plane {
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
const BYTES_PER_HISTORY: usize = 320;

impl Changes {
    pub fn new(universe: &mut Universe, oscillator: &Periodic) -> Result<Self, Stopped> {
        let first = Bitmap::of(&oscillator.cells, universe.budget())?;
        let memory = universe.reserve(first.words().len() * BYTES_PER_HISTORY)?;
        let mut by_corner = AHashMap::<_, History>::with_capacity(first.words().len());
        for piece in universe.budget().pieces(first.words(), 4) {
            piece?.iter().for_each(|word| by_corner.entry(word.corner).or_default().first |= word.cells);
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
            piece
                .iter()
                .for_each(|word| self.by_corner.entry(word.corner).or_default().record(generation, word));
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
            let mut words = vec![Word {
                corner,
                cells: history.changes().fold(history.first, |all, cells| all | cells),
                label: self.period as usize,
                state: 1,
            }];
            // A cell's periods are the multiples of its least, so each prime can be dropped on its own.
            for (&prime, &times) in &factors {
                for power in 1..=times as u32 {
                    let unlike = history.planes.iter().fold(0, |all, plane| {
                        all | plane.unlike_after(self.period / prime.pow(power), self.period)
                    });
                    let split = |word: &Word| {
                        let shorter =
                            Word { cells: word.cells & !unlike, label: word.label / prime as usize, ..*word };
                        [Word { cells: word.cells & unlike, ..*word }, shorter]
                    };
                    words = words.iter().flat_map(split).filter(|word| word.cells != 0).collect();
                }
            }
            let work = 4 + history.changes().count() * factors.len();
            universe.with_room(|budget| {
                budget.spend(work).and_then(|()| self.memory.grow(size_of_val(&words[..])))
            })?;
            all.extend(words);
        }
        Ok(all)
    }
}
