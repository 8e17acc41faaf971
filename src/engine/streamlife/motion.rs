//! Tells when two layers of a square slide past each other without touching.
//!
//! A layer that has a drift is, inside its light cone, a pure translation every 4 generations, so its
//! cells keep their *lanes* across that direction. Cells more than 8 apart cannot affect one cell within 4
//! generations. So layers with opposite drifts and lanes that far apart never meet, under any rule.

use crate::engine::heap::{Claim, Memo, Store, TableId};
use crate::engine::kernel::{Drifts, Kernel};
use crate::engine::prefetch::prefetch;
use crate::engine::threads::Threads;
use crate::pattern::node::{
    BRANCH_LEVEL, LEAF_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, nine_squares,
};
use std::ops::Range;

/// For each axis of `Drifts`, the factors of x and y in a cell's lane.
const LANE_FACTORS: [[i64; 2]; 4] = [[1, -1], [1, 0], [1, 1], [0, 1]];
/// A node with more separate streams than this counts as one wide stream.
const MAX_STREAMS: usize = 64;
const KNOWN: u16 = 1 << 8;

/// The first and the last lane of a stream of ships, counted from a square's corner.
type Stream = [i64; 2];

fn clearance(axis: usize) -> i64 {
    8 * (LANE_FACTORS[axis][0].abs() + LANE_FACTORS[axis][1].abs())
}

#[derive(Default)]
struct Level {
    /// The drifts of each node by its id, with `KNOWN` set once they are known.
    nodes: Vec<u16>,
    /// The drifts of the squares that straddle nodes, each stored where a memo has a result's id.
    squares: Memo,
    memo_room: usize,
    /// By axis and id, the part of `Motion::streams` that holds its occupied lanes in order.
    /// It is empty until it is known.
    lanes: [Vec<[u32; 2]>; 4],
}

/// What has been worked out so far. It holds until the next collection.
#[derive(Default)]
pub(super) struct Motion {
    /// Indexed by level.
    levels: Vec<Level>,
    streams: Vec<Stream>,
    scratch: [Vec<Stream>; 2],
}

/// `Motion` at work on a store.
pub(super) struct Tracker<'a> {
    pub motion: &'a mut Motion,
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub threads: &'a Threads,
    /// New facts that may still be stored. Past that, nothing more is found to drift, which is safe.
    pub facts_left: usize,
}

impl Motion {
    pub fn bytes(&self) -> usize {
        let maps = |level: &Level| {
            let lanes: usize = level.lanes.iter().map(Vec::capacity).sum();
            2 * level.nodes.capacity() + Memo::bytes_for(level.squares.capacity()) + 8 * lanes
        };
        self.levels.iter().map(maps).sum::<usize>() + size_of::<Stream>() * self.streams.capacity()
    }

    pub fn prefetch(&self, level: usize, id: NodeId) {
        prefetch(&self.levels[level].nodes, id.index());
    }

    pub fn cover(&mut self, level: usize) {
        self.levels.resize_with(self.levels.len().max(level + 1), Level::default);
    }
}

impl Tracker<'_> {
    /// Whether each layer may be advanced alone, given their drifts.
    pub fn pass_by(&mut self, level: usize, layers: [Quadrants; 2], [first, second]: [Drifts; 2]) -> bool {
        let opposed = first & second.rotate_left(4);
        (0..4).filter(|axis| opposed >> axis & 0x11 != 0).any(|axis| {
            let mut streams = std::mem::take(&mut self.motion.scratch);
            layers
                .iter()
                .zip(&mut streams)
                .for_each(|(layer, streams)| self.square_lanes(level, layer, axis, streams));
            let are_apart = are_apart(&streams[0], &streams[1], clearance(axis));
            self.motion.scratch = streams;
            are_apart
        })
    }

    pub fn drifts(&mut self, level: usize, square: &Quadrants) -> Drifts {
        if *square == NO_QUADRANTS {
            return Drifts::MAX;
        }
        if level == BRANCH_LEVEL {
            return self.kernel.drifts(&square.map(|id| self.store.leaf(id)));
        }
        // The quadrants are the cheapest to ask, and usually settle it.
        let mut drifts = Drifts::MAX;
        for &id in square {
            drifts &= self.node_drifts(level - 1, id);
            if drifts == 0 {
                return 0;
            }
        }
        let nine = nine_squares(square.map(|id| self.store.quadrants(level - 1, id)));
        let straddlers = [1, 3, 4, 5, 7].map(|index| &nine[index]);
        straddlers.iter().for_each(|straddler| self.motion.levels[level - 1].squares.prefetch(straddler));
        for straddler in straddlers {
            drifts &= self.straddler_drifts(level - 1, straddler);
            if drifts == 0 {
                return 0;
            }
        }
        drifts
    }

    /// Whether a square above the lowest level holds more than ships that are clear of each other.
    pub fn is_busy(&mut self, level: usize, square: &Quadrants) -> bool {
        square.iter().any(|&id| {
            self.node_drifts(level - 1, id) == 0
                && (level - 1 == BRANCH_LEVEL
                    || self.is_busy(level - 1, &self.store.quadrants(level - 1, id)))
        })
    }

    fn node_drifts(&mut self, level: usize, id: NodeId) -> Drifts {
        let nodes = &mut self.motion.levels[level].nodes;
        if nodes.len() <= id.index() {
            nodes.resize(self.store.fill(TableId::Nodes { level }).1, 0);
        }
        if nodes[id.index()] == 0 {
            let drifts = self.drifts(level, &self.store.quadrants(level, id));
            self.motion.levels[level].nodes[id.index()] = KNOWN | u16::from(drifts);
        }
        self.motion.levels[level].nodes[id.index()] as Drifts
    }

    fn straddler_drifts(&mut self, level: usize, square: &Quadrants) -> Drifts {
        if *square == NO_QUADRANTS {
            return Drifts::MAX;
        }
        while self.facts_left > 0 {
            let Level { squares, memo_room, .. } = &mut self.motion.levels[level];
            match squares.claim(square, 0, memo_room) {
                Ok(Claim::Known(drifts)) => return drifts.0 as Drifts,
                Ok(Claim::Won(slot) | Claim::Pending(slot)) => {
                    self.facts_left -= 1;
                    let drifts = self.drifts(level, square);
                    self.motion.levels[level].squares.publish(slot, NodeId(drifts.into()));
                    return drifts;
                }
                Err(_) if squares.grow(2 * squares.capacity(), self.threads).is_ok() => {}
                Err(_) => break,
            }
        }
        0
    }

    fn square_lanes(&mut self, level: usize, square: &Quadrants, axis: usize, streams: &mut Vec<Stream>) {
        streams.clear();
        for (&id, quadrant) in square.iter().zip(0..).filter(|(id, _)| !id.is_empty()) {
            let [x, y] = LANE_FACTORS[axis];
            let offset = (x * (quadrant % 2) + y * (quadrant / 2)) << (level - 1);
            let own = self.node_lanes(level - 1, id, axis);
            let own = &self.motion.streams[own.start as usize..own.end as usize];
            streams.extend(own.iter().map(|stream| stream.map(|lane| lane + offset)));
        }
        streams.sort_unstable();
        // No stream of the other layer could pass through a narrower gap.
        let least_gap = 2 * clearance(axis);
        join_streams(streams, least_gap);
        if streams.len() > MAX_STREAMS {
            join_streams(streams, i64::MAX);
        }
    }

    fn node_lanes(&mut self, level: usize, id: NodeId, axis: usize) -> Range<u32> {
        let lanes = &mut self.motion.levels[level].lanes[axis];
        if lanes.len() <= id.index() {
            lanes.resize(self.store.fill(TableId::Nodes { level }).1, [0; 2]);
        }
        if let [start, end @ (1..)] = lanes[id.index()] {
            return start..end;
        }
        let mut streams = Vec::new();
        if level == LEAF_LEVEL {
            streams.push(leaf_lanes(&self.store.leaf(id), axis));
        } else {
            self.square_lanes(level, &self.store.quadrants(level, id), axis, &mut streams);
        }
        let start = self.motion.streams.len();
        self.motion.streams.extend(streams);
        let end = u32::try_from(self.motion.streams.len()).expect("`Motion` is dropped long before that");
        self.motion.levels[level].lanes[axis][id.index()] = [start as u32, end];
        start as u32..end
    }
}

fn leaf_lanes(leaf: &Leaf, axis: usize) -> Stream {
    let [per_x, per_y] = LANE_FACTORS[axis];
    let rows = leaf.rows().into_iter().zip(0..).filter(|&(row, _)| row != 0);
    let ends =
        rows.map(|(row, y)| [row.trailing_zeros(), row.ilog2()].map(|x| per_x * i64::from(x) + per_y * y));
    ends.fold([i64::MAX, i64::MIN], |all, row| [all[0].min(row[0]), all[1].max(row[1])])
}

fn join_streams(sorted: &mut Vec<Stream>, least_gap: i64) {
    sorted.dedup_by(|next, kept| {
        let is_near = next[0] - kept[1] <= least_gap;
        if is_near {
            kept[1] = kept[1].max(next[1]);
        }
        is_near
    });
}

fn are_apart(mut first: &[Stream], mut second: &[Stream], clearance: i64) -> bool {
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (first, second) {
        if b[0] - a[1] > clearance {
            first = after_a;
        } else if a[0] - b[1] > clearance {
            second = after_b;
        } else {
            return false;
        }
    }
    true
}
