//! A sparse grid of tiles, stepped in passes of up to 8 generations.
//!
//! A tile is *due* only if some cell that it can see changed in the last pass. So empty space and ash of
//! period 1, 2, 4 or 8 cost nothing. A pass reads one copy of the cells and writes the other; a tile that
//! is not due is the same in both.

use crate::engine::heap::Slab;
use crate::engine::kernel::{Around, Burst, Kernel, Lonely, TILE_SIDE, Tile, TileBatch};
use crate::pattern::node::{LEAF_SIDE, Leaf};
use ahash::AHashMap;
use bytemuck::Zeroable;
use std::sync::atomic::AtomicBool;

/// A column and a row, of tiles or of leaves. The field stays well inside their range.
pub(super) type Place = [u32; 2];

const LEAVES_ACROSS: u32 = (TILE_SIDE / LEAF_SIDE) as u32;
/// In a large pass, a thread that is held up leaves its later batches to the others.
const MOST_BATCH_TILES: usize = 2048;

/// The position along the curve that visits a quadtree's squares in order.
pub(super) fn z_order([x, y]: Place) -> u64 {
    let spread = |along: u32| {
        let masks =
            [0xffff_0000_ffff, 0xff_00ff_00ff_00ff, 0x0f0f_0f0f_0f0f_0f0f, u64::MAX / 5, u64::MAX / 3];
        masks
            .iter()
            .zip([16, 8, 4, 2, 1])
            .fold(u64::from(along), |bits, (mask, by)| (bits | bits << by) & mask)
    };
    spread(x) | spread(y) << 1
}

fn beside([x, y]: Place, place: usize) -> Place {
    [x + place as u32 % 3 - 1, y + place as u32 / 3 - 1]
}

pub(super) struct Field {
    /// The present, and the copy that the next pass writes. Their length is the capacity.
    cells: [Slab<Tile>; 2],
    /// Which tiles are due in the next pass, and which in the one after it.
    due: [Vec<AtomicBool>; 2],
    around: Vec<Around>,
    places: Vec<Place>,
    indices: AHashMap<Place, u32>,
    /// Neighbours that are due, and must be made before the next pass.
    lonely: Lonely,
    last_generations: u8,
    len_when_tidy: usize,
    pub stepped_last: u64,
}

impl Field {
    /// What a tile takes with its share of the lists, and of the leaves that it turns into.
    pub const BYTES_PER_TILE: usize = 2 * size_of::<Tile>() + 128 + 9 * 48;

    pub fn new() -> Self {
        Self {
            cells: [(); 2].map(|()| Slab::small(1)),
            due: [(); 2].map(|()| vec![false.into()]),
            around: vec![[0; 9]],
            places: vec![[0; 2]],
            indices: AHashMap::new(),
            lonely: Vec::new(),
            last_generations: 0,
            len_when_tidy: 0,
            stepped_last: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn capacity(&self) -> usize {
        self.cells[0].len()
    }

    /// Returns whether the system gave the memory.
    pub fn grow(&mut self, capacity: usize) -> bool {
        self.cells.iter_mut().all(|cells| cells.resize(capacity).is_ok())
    }

    pub fn place(&self, index: usize) -> Place {
        self.places[index]
    }

    pub fn tiles(&self) -> impl Iterator<Item = (Place, &Tile)> {
        self.places.iter().copied().zip(self.cells[0].iter()).skip(1)
    }

    pub fn tile(&self, place: Place) -> Option<&Tile> {
        self.indices.get(&place).map(|&index| &self.cells[0][index as usize])
    }

    /// The tile will differ from its copy, so it becomes due.
    pub fn edit(&mut self, index: usize) -> &mut Tile {
        self.due[0][index] = true.into();
        &mut self.cells[0][index]
    }

    /// The index of the tile at `place`, unless it is new and there is no room.
    #[inline]
    pub fn tile_at(&mut self, place: Place) -> Option<usize> {
        if let Some(&index) = self.indices.get(&place) {
            return Some(index as usize);
        }
        (self.len() < self.capacity()).then(|| self.add_place(place))
    }

    fn add_place(&mut self, place: Place) -> usize {
        let index = self.len() as u32;
        self.indices.insert(place, index);
        self.places.push(place);
        self.due.iter_mut().for_each(|due| due.push(false.into()));
        let around: Around = std::array::from_fn(|at| *self.indices.get(&beside(place, at)).unwrap_or(&0));
        self.around.push(around);
        for (at, &neighbour) in around.iter().enumerate().filter(|(_, neighbour)| **neighbour != 0) {
            self.around[neighbour as usize][8 - at] = index;
        }
        index as usize
    }

    /// This works only before the first pass. Returns whether there was room.
    #[inline]
    pub fn add_leaf(&mut self, place: Place, leaf: Leaf) -> bool {
        let index = self.tile_at(place.map(|along| along / LEAVES_ACROSS));
        let within = place.map(|along| (along % LEAVES_ACROSS) as usize);
        index.map(|index| self.cells[0][index].add_leaf(within, leaf)).is_some()
    }

    /// The leaves that have live cells.
    pub fn leaves(&self) -> impl Iterator<Item = (Place, Leaf)> {
        let leaves = self.tiles().flat_map(|([x, y], tile)| {
            (0..LEAVES_ACROSS * LEAVES_ACROSS).map(move |index| {
                let [dx, dy] = [index % LEAVES_ACROSS, index / LEAVES_ACROSS];
                ([x * LEAVES_ACROSS + dx, y * LEAVES_ACROSS + dy], tile.leaf([dx as usize, dy as usize]))
            })
        });
        leaves.filter(|(_, leaf)| *leaf != Leaf::default())
    }

    /// Makes the tiles that a pass of `generations` needs. Returns whether there was room.
    pub fn prepare(&mut self, generations: u8, has_edges: bool) -> bool {
        if std::mem::replace(&mut self.last_generations, generations) != generations || has_edges {
            // What was settled under one step need not be under another, or beside an edge.
            let occupied =
                (0..).zip(&self.cells[0][..self.len()]).map(|(index, tile)| (index, tile.occupied()));
            self.lonely.extend(occupied);
        }
        while let Some(&(index, regions)) = self.lonely.last() {
            for at in (0..9).filter(|at| regions >> at & 1 == 1) {
                let neighbour = match self.around[index as usize][at] {
                    0 => self.tile_at(beside(self.places[index as usize], at)),
                    known => Some(known as usize),
                };
                let Some(neighbour) = neighbour else { return false };
                self.due[0][neighbour] = true.into();
            }
            self.lonely.pop();
        }
        if self.len_when_tidy == 0 {
            self.len_when_tidy = self.len();
        } else if self.len() > self.len_when_tidy * 3 / 2 + 256 {
            self.tidy();
        }
        true
    }

    /// Drops the empty trails that ships leave, and puts neighbours near each other in memory.
    fn tidy(&mut self) {
        let (len, places) = (self.len(), std::mem::replace(&mut self.places, vec![[0; 2]]));
        let is_due: Vec<bool> = self.due[0].drain(..).map(AtomicBool::into_inner).collect();
        let mut kept: Vec<usize> =
            (1..len).filter(|&index| is_due[index] || self.cells[0][index] != Tile::zeroed()).collect();
        kept.sort_by_cached_key(|&index| z_order(places[index]));
        self.due = [(); 2].map(|()| vec![false.into()]);
        self.around.truncate(1);
        self.indices.clear();
        for old in kept {
            let new = self.add_place(places[old]);
            self.due[0][new] = is_due[old].into();
            self.cells[1][new] = self.cells[0][old];
        }
        self.len_when_tidy = self.len();
        let [present, copy] = &mut self.cells;
        bytemuck::fill_zeroes(&mut copy[self.len_when_tidy..len]);
        present[..len].copy_from_slice(&copy[..len]);
    }

    /// Follows a successful `prepare`. More `threads` than one come from the current rayon pool.
    pub fn pass(&mut self, kernel: &Kernel, starts_odd: bool, threads: usize) {
        let burst = Burst { generations: self.last_generations, starts_odd };
        let Self { cells: [before, after], due: [flags, due_next], around, .. } = self;
        let due = &take_flags(flags, self.stepped_last as usize);
        let batch = TileBatch { burst, before, around, due_next, due, first: 0, after };
        // Equal shares keep each tile on one thread, and so in its cache, from pass to pass.
        let share = if threads == 1 { due.len() } else { due.len().div_ceil(threads).min(MOST_BATCH_TILES) };
        (self.stepped_last, self.lonely) = (due.len() as u64, step_in_shares(kernel, batch, share));
        // Waking a missing neighbour woke the empty tile.
        due_next[0] = false.into();
        self.cells.swap(0, 1);
        self.due.swap(0, 1);
    }
}

fn step_in_shares(kernel: &Kernel, batch: TileBatch, share: usize) -> Lonely {
    if batch.due.len() <= share {
        return kernel.step_tiles(batch);
    }
    let count = batch.due.len().div_ceil(share) / 2 * share;
    let [first, second] = batch.split(count).map(|half| move || step_in_shares(kernel, half, share));
    let (mut lonely, more) = rayon::join(first, second);
    lonely.extend(more);
    lonely
}

/// Clears the flags, and lists those that were set: about `expected` of them.
fn take_flags(flags: &mut [AtomicBool], expected: usize) -> Vec<u32> {
    let mut set = Vec::with_capacity(2 * expected);
    for (flags, first) in flags.chunks_mut(64).zip((0..).step_by(64)) {
        let mut bytes = [0u8; 64];
        bytes.iter_mut().zip(flags).for_each(|(byte, flag)| *byte = std::mem::take(flag.get_mut()).into());
        // The multiplication gathers the lowest bit of each byte in the top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits = bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight));
        set.extend((0..bits.count_ones()).map(|_| {
            let index = first + bits.trailing_zeros();
            bits &= bits - 1;
            index
        }));
    }
    set
}
