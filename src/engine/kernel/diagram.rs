//! Any rule, compiled to a binary decision diagram: a list of selections, one instruction each.

use super::bits::{Rows, select};
use super::logic::Logic;
use crate::pattern::{FULL, Table};
use fearless_simd::Simd;

/// Slots 0 to 8 hold the cells of the neighbourhood, by their bit in it.
const DEAD: u8 = 9;
const ALIVE: u8 = 10;
/// Enough for the inputs and for the largest diagram of nine variables, which has 141 nodes.
const SLOTS: usize = 256;
/// Orders in which to ask about the cells. The smallest diagram wins.
const ORDERS: [[u8; 9]; 4] = [
    [4, 1, 3, 5, 7, 0, 2, 6, 8],
    [4, 0, 1, 2, 5, 8, 7, 6, 3],
    [0, 2, 6, 8, 1, 3, 5, 7, 4],
    [0, 1, 2, 3, 5, 6, 7, 8, 4],
];

#[derive(Clone)]
pub(super) struct Diagram {
    /// Each cell with the nodes that ask about it: the slots of the result if it is alive, and if it is dead.
    /// Each node writes the next slot after `ALIVE`.
    layers: Vec<(u8, Vec<[u8; 2]>)>,
    result: u8,
}

impl Diagram {
    pub fn new(table: &Table) -> Self {
        let diagrams = ORDERS.iter().map(|order| Self::in_order(table, order));
        diagrams
            .min_by_key(|diagram| diagram.layers.iter().map(|layer| layer.1.len()).sum::<usize>())
            .expect("there are orders")
    }

    /// Builds from the last cell up, so that a node's inputs come well before it.
    fn in_order(table: &Table, order: &[u8; 9]) -> Self {
        let cells = |path: usize| (0..9).map(|depth| (path >> (8 - depth) & 1) << order[depth]).sum();
        let mut slots: Vec<u8> = (0..=FULL).map(|path| DEAD + u8::from(table.lives(cells(path)))).collect();
        let mut nodes = Vec::new();
        for &cell in order.iter().rev() {
            let join = |&[if_dead, if_alive]: &[u8; 2]| match [cell, if_alive, if_dead] {
                _ if if_dead == if_alive => if_dead,
                [_, ALIVE, DEAD] => cell,
                node => {
                    let index = nodes.iter().position(|known| *known == node).unwrap_or(nodes.len());
                    nodes.extend((index == nodes.len()).then_some(node));
                    ALIVE + 1 + index as u8
                }
            };
            slots = slots.as_chunks().0.iter().map(join).collect();
        }
        let layer = |nodes: &[[u8; 3]]| (nodes[0][0], nodes.iter().map(|node| [node[1], node[2]]).collect());
        Self { layers: nodes.chunk_by(|a, b| a[0] == b[0]).map(layer).collect(), result: slots[0] }
    }
}

/// Works on two vectors at a time, which keeps its slots in the fastest cache.
#[repr(C, align(64))]
pub(super) struct Interpreter<'a> {
    slots: [[[u64; 8]; 2]; SLOTS],
    /// From an even generation and from an odd one.
    phases: &'a [Diagram; 2],
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    pub fn new(phases: &'a [Diagram; 2]) -> Self {
        let mut interpreter = Self { slots: [[[0; 8]; 2]; SLOTS], phases };
        interpreter.slots[usize::from(ALIVE)] = [[u64::MAX; 8]; 2];
        interpreter
    }

    #[inline(always)]
    fn load<S: Simd, V: Rows<S>>(&self, simd: S, slot: u8, half: usize) -> V {
        V::load_array(simd, bytemuck::cast(self.slots[usize::from(slot)][half]))
    }

    #[inline(always)]
    fn store<S: Simd, V: Rows<S>>(&mut self, slot: u8, half: usize, cells: V) {
        self.slots[usize::from(slot)][half] = bytemuck::cast(cells.to_array());
    }
}

impl Logic for Interpreter<'_> {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>, const N: usize>(&mut self, bitmap: &mut [V; N], is_odd: bool) {
        let (before, simd, diagram) = (*bitmap, bitmap[0].token(), &self.phases[usize::from(is_odd)]);
        for first in (0..N).step_by(2) {
            for half in 0..2 {
                let v = first + half;
                let above = if v == 0 { before[N - 1].rotate_elements_right::<1>() } else { before[v - 1] };
                let below = if v == N - 1 { before[0].rotate_elements_left::<1>() } else { before[v + 1] };
                for (east, row) in [(0, below), (3, before[v]), (6, above)] {
                    self.store(east, half, row >> 1);
                    self.store(east + 1, half, row);
                    self.store(east + 2, half, row << 1);
                }
            }
            let mut slot = ALIVE;
            for (cell, nodes) in &diagram.layers {
                // Loads are the limit, so the cell stays in registers.
                let cells: [V; 2] = [self.load(simd, *cell, 0), self.load(simd, *cell, 1)];
                for &[if_alive, if_dead] in nodes {
                    slot = slot.wrapping_add(1);
                    let low = select(cells[0], self.load(simd, if_alive, 0), self.load(simd, if_dead, 0));
                    let high = select(cells[1], self.load(simd, if_alive, 1), self.load(simd, if_dead, 1));
                    self.store(slot, 0, low);
                    self.store(slot, 1, high);
                }
            }
            (bitmap[first], bitmap[first + 1]) =
                (self.load(simd, diagram.result, 0), self.load(simd, diagram.result, 1));
        }
    }
}
