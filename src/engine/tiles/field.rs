//! A sparse grid of tiles, stepped in passes of up to 4 generations.
//!
//! A tile is *due* only if some cell that it can see changed in the last pass. So empty space and ash of
//! period 1, 2 or 4 cost nothing. A pass reads one copy of the cells and writes the other; a tile that
//! is not due is the same in both. Tiles are made and dropped in *blocks* of 2 x 2, which are 3 x 3 leaves.

use crate::engine::heap::Slab;
use crate::engine::kernel::{Around, Burst, Kernel, Lonely, TILE_SIDE, Tile, TileBatch, WAYS};
use crate::pattern::node::{LEAF_SIDE, Leaf};
use ahash::AHashMap;
use bytemuck::Zeroable;
use std::sync::atomic::AtomicBool;

/// A column and a row, of blocks, tiles or leaves. The field stays well inside their range.
pub(super) type Place = [u32; 2];

/// North-west, north-east, south-west and south-east. Tile i is in block i / 4, and block 0 is always empty.
type Block = [Tile; 4];

const LEAVES_ACROSS: u32 = (2 * TILE_SIDE / LEAF_SIDE) as u32;
/// In a large pass, a thread that is held up leaves its later batches to the others.
const MAX_BATCH_TILES: usize = 8192;

/// The position along the curve that visits a quadtree's squares in order.
fn z_order([x, y]: Place) -> u64 {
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

fn beside([x, y]: Place, way: usize) -> Place {
    [x.wrapping_add_signed(WAYS[way][0]), y.wrapping_add_signed(WAYS[way][1])]
}

/// Which tile of its block the tile at `place` is.
fn quadrant([x, y]: Place) -> usize {
    (x % 2 + y % 2 * 2) as usize
}

pub(super) struct Field {
    /// The present, and the copy that the next pass writes. Their length is the capacity.
    cells: [Slab<Block>; 2],
    /// Which tiles are due in the next pass, and which in the one after it.
    due: [Vec<AtomicBool>; 2],
    /// The tiles that the last pass stepped.
    stepped: Vec<u32>,
    around: Vec<Around>,
    /// Where each block is, and which block is at each place.
    places: Vec<Place>,
    indices: AHashMap<Place, u32>,
    /// Neighbours that are due, and must be made before the next pass.
    lonely: Lonely,
    last_generations: u8,
    blocks_when_tidy: usize,
}

impl Field {
    /// What a block takes with its share of the lists. The leaves that it turns into take less than its copy.
    pub const BYTES_PER_BLOCK: usize = 2 * size_of::<Block>() + 4 * size_of::<Around>() + 128;

    pub fn new() -> Self {
        Self {
            cells: [(); 2].map(|()| Slab::small(1)),
            due: [(); 2].map(|()| Vec::from(<[AtomicBool; 4]>::default())),
            stepped: Vec::new(),
            around: vec![[0; 8]; 4],
            places: vec![[0; 2]],
            indices: AHashMap::new(),
            lonely: Vec::new(),
            last_generations: 0,
            blocks_when_tidy: 0,
        }
    }

    pub fn block_count(&self) -> usize {
        self.places.len()
    }

    /// How many blocks there is room for.
    pub fn capacity(&self) -> usize {
        self.cells[0].len()
    }

    /// How many tiles the last pass stepped, or before the first pass how many there are.
    pub fn busy_tiles(&self) -> u64 {
        (if self.stepped.capacity() == 0 { self.around.len() } else { self.stepped.len() }) as u64
    }

    /// Returns whether the system gave the memory.
    pub fn grow(&mut self, capacity: usize) -> bool {
        self.cells.iter_mut().all(|cells| cells.resize(capacity).is_ok())
    }

    /// The place of a block's north-western tile.
    pub fn first_place(&self, block: usize) -> Place {
        self.places[block].map(|along| 2 * along)
    }

    pub fn place(&self, tile: usize) -> Place {
        let [x, y] = self.first_place(tile / 4);
        [x + tile as u32 % 2, y + tile as u32 / 2 % 2]
    }

    pub fn tile(&self, index: usize) -> &Tile {
        &self.cells[0].as_flattened()[index]
    }

    /// The index of the tile at `place`, or of an empty one.
    pub fn find(&self, place: Place) -> usize {
        self.indices
            .get(&place.map(|along| along / 2))
            .map_or(0, |&block| 4 * block as usize + quadrant(place))
    }

    /// The tile will differ from its copy, so it becomes due.
    pub fn edit(&mut self, index: usize) -> &mut Tile {
        self.due[0][index] = true.into();
        &mut self.cells[0].as_flattened_mut()[index]
    }

    /// The index of the tile at `place`, unless it is new and there is no room.
    #[inline]
    pub fn tile_at(&mut self, place: Place) -> Option<usize> {
        Some(4 * self.block_at(place.map(|along| along / 2))? + quadrant(place))
    }

    #[inline]
    fn block_at(&mut self, place: Place) -> Option<usize> {
        if let Some(&index) = self.indices.get(&place) {
            return Some(index as usize);
        }
        (self.block_count() < self.capacity()).then(|| self.add_block(place))
    }

    fn add_block(&mut self, place: Place) -> usize {
        let block = self.block_count();
        self.indices.insert(place, block as u32);
        self.places.push(place);
        self.due.iter_mut().for_each(|due| due.extend(<[AtomicBool; 4]>::default()));
        self.around.extend([[0; 8]; 4]);
        let mut blocks = [[block as u32; 3]; 3];
        for (way, [dx, dy]) in WAYS.into_iter().enumerate() {
            blocks[(dy + 1) as usize][(dx + 1) as usize] =
                *self.indices.get(&beside(place, way)).unwrap_or(&0);
        }
        for (own, way) in (0..4).flat_map(|own| (0..8).map(move |way| (own, way))) {
            // Counted in tiles from the north-western one of those nine blocks.
            let [x, y] = beside([2 + own % 2, 2 + own / 2], way);
            if let other @ 1.. = blocks[y as usize / 2][x as usize / 2] {
                let (tile, neighbour) = (4 * block as u32 + own, 4 * other + quadrant([x, y]) as u32);
                (self.around[tile as usize][way], self.around[neighbour as usize][7 - way]) =
                    (neighbour, tile);
            }
        }
        block
    }

    /// This works only before the first pass. Returns whether there was room.
    #[inline]
    pub fn add_leaf(&mut self, place: Place, leaf: Leaf) -> bool {
        let Some(block) = self.block_at(place.map(|along| along / LEAVES_ACROSS)) else { return false };
        let [left, top] = place.map(|along| (along % LEAVES_ACROSS) as usize * LEAF_SIDE);
        for (cells, y) in leaf.rows().into_iter().zip(top..) {
            let (tiles, cells) = (&mut self.cells[0][block][y / TILE_SIDE * 2..], u64::from(cells) << left);
            tiles[0].add_to_row(y % TILE_SIDE, cells as u32);
            tiles[1].add_to_row(y % TILE_SIDE, (cells >> TILE_SIDE) as u32);
        }
        true
    }

    /// The leaves that have live cells, each with its `z_order`.
    pub fn into_leaves(self) -> (Vec<u64>, Vec<Leaf>) {
        let (Self { cells: [present, copy], places, .. }, mut all) = (self, (Vec::new(), Vec::new()));
        drop(copy);
        for (&[x, y], block) in
            places.iter().zip(present.iter()).filter(|(_, block)| **block != Block::zeroed())
        {
            let rows: [u64; 2 * TILE_SIDE] = std::array::from_fn(|y| {
                let [west, east] = [0, 1].map(|side| block[y / TILE_SIDE * 2 + side].row(y % TILE_SIDE));
                u64::from(west) | u64::from(east) << TILE_SIDE
            });
            for (rows, dy) in rows.as_chunks::<LEAF_SIDE>().0.iter().zip(0..) {
                let leaf = |dx: u32| {
                    (dx, Leaf::from_rows(rows.map(|row| (row >> (dx as usize * LEAF_SIDE)) as u16)))
                };
                let filled = (0..LEAVES_ACROSS).map(leaf).filter(|(_, leaf)| *leaf != Leaf::default());
                all.extend(
                    filled
                        .map(|(dx, leaf)| (z_order([x * LEAVES_ACROSS + dx, y * LEAVES_ACROSS + dy]), leaf)),
                );
            }
        }
        all
    }

    /// Makes the tiles that a pass of `generations` needs. Returns whether there was room.
    /// `near_edges` are the tiles that a border may have changed.
    pub fn prepare(&mut self, generations: u8, near_edges: &[usize]) -> bool {
        // What was settled under one step need not be under another, or beside an edge.
        let is_new = std::mem::replace(&mut self.last_generations, generations) != generations;
        for index in (0..if is_new { self.around.len() } else { 0 }).chain(near_edges.iter().copied()) {
            let Some(neighbours) = self.tile(index).occupied() else { continue };
            self.due[0][index] = true.into();
            self.lonely.push((index as u32, neighbours));
        }
        while let Some(&(index, neighbours)) = self.lonely.last() {
            for way in (0..8).filter(|way| neighbours >> way & 1 == 1) {
                let neighbour = match self.around[index as usize][way] {
                    0 => self.tile_at(beside(self.place(index as usize), way)),
                    known => Some(known as usize),
                };
                let Some(neighbour) = neighbour else { return false };
                self.due[0][neighbour] = true.into();
            }
            self.lonely.pop();
        }
        if self.blocks_when_tidy == 0 {
            self.blocks_when_tidy = self.block_count();
        } else if self.block_count() > self.blocks_when_tidy * 3 / 2 + 256 {
            self.tidy();
        }
        true
    }

    /// Drops the empty trails that ships leave, and puts neighbours near each other in memory.
    fn tidy(&mut self) {
        let (count, places) = (self.block_count(), std::mem::replace(&mut self.places, vec![[0; 2]]));
        let is_due: Vec<bool> = self.due[0].drain(..).map(AtomicBool::into_inner).collect();
        let is_due: &[[bool; 4]] = is_due.as_chunks().0;
        let is_kept =
            |&block: &usize| is_due[block].contains(&true) || self.cells[0][block] != Block::zeroed();
        let mut kept: Vec<usize> = (1..count).filter(is_kept).collect();
        kept.sort_by_cached_key(|&block| z_order(places[block]));
        self.due = Self::new().due;
        self.around.truncate(4);
        self.indices.clear();
        for old in kept {
            let new = self.add_block(places[old]);
            self.due[0].splice(4 * new.., is_due[old].map(AtomicBool::new));
            self.cells[1][new] = self.cells[0][old];
        }
        self.blocks_when_tidy = self.block_count();
        let [present, copy] = &mut self.cells;
        bytemuck::fill_zeroes(&mut copy[self.blocks_when_tidy..count]);
        present[..count].copy_from_slice(&copy[..count]);
    }

    /// Follows a successful `prepare`. More `threads` than one come from the current rayon pool.
    pub fn pass(&mut self, kernel: &Kernel, starts_odd: bool, threads: usize) {
        let burst = Burst { generations: self.last_generations, starts_odd };
        let Self { cells: [before, after], due: [flags, due_next], stepped: due, around, .. } = self;
        take_flags(flags, due);
        let (before, after) = (before.as_flattened(), after.as_flattened_mut());
        let batch = TileBatch { burst, before, around, due_next, due, first: 0, after };
        // Equal shares keep each tile on one thread, and so in its cache, from pass to pass.
        let share = if threads == 1 { due.len() } else { due.len().div_ceil(threads).min(MAX_BATCH_TILES) };
        self.lonely = step_in_shares(kernel, batch, share);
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

/// Clears the flags, and lists those that were set.
fn take_flags(flags: &mut [AtomicBool], set: &mut Vec<u32>) {
    set.clear();
    let (whole, rest) = flags.as_chunks_mut::<64>();
    for (flags, first) in whole.iter_mut().zip((0..).step_by(64)) {
        let bytes: [u8; 64] = std::array::from_fn(|at| (*flags[at].get_mut()).into());
        if bytes == [0; 64] {
            continue;
        }
        *flags = std::array::from_fn(|_| false.into());
        // The multiplication gathers the lowest bit of each byte in the top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits = bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight));
        set.extend((0..bits.count_ones()).map(|_| {
            let index = first + bits.trailing_zeros();
            bits &= bits - 1;
            index
        }));
    }
    let indices = 64 * whole.len() as u32..;
    set.extend(
        rest.iter_mut()
            .zip(indices)
            .filter_map(|(flag, index)| std::mem::take(flag.get_mut()).then_some(index)),
    );
}
