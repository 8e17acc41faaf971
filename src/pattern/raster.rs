//! Building a tree from runs of live cells that arrive in reading order.
//!
//! Sixteen rows of cells make a row of leaves, and two rows of nodes make a row of the next level, so
//! only the unfinished rows of each level are held. Rows are run-length coded: a line of 10^15 cells
//! costs no more than a short one.

use super::builder::Builder;
use super::node::{BRANCH_LEVEL, LEAF_LEVEL, LEAF_SIDE, Leaf, NodeId, Nodes, Square};
use super::tree::Tree;
use crate::budget::{Budget, Reservation, Stopped};

/// Columns `first..=last`, which all hold `content`: 64 cells, or the ids of two nodes.
#[derive(Clone, Copy)]
struct Span {
    first: u64,
    last: u64,
    content: u64,
}

#[derive(Clone, Default)]
struct Row(Vec<Span>);

impl Row {
    /// Sets places `first..=last`, packed 2^`pack_log2` to a column. `content` turns a mask of places
    /// within a column into what the column holds.
    #[inline]
    fn fill(&mut self, first: u64, last: u64, pack_log2: usize, content: impl Fn(u64) -> u64) {
        let full = u64::MAX >> (64 - (1 << pack_log2));
        let within = (1 << pack_log2) - 1;
        let (head, tail) = (full << (first & within) & full, full >> (within - (last & within)));
        let (first, last) = (first >> pack_log2, last >> pack_log2);
        if first == last {
            return self.add(first, first, content(head & tail));
        }
        self.add(first, first, content(head));
        if last - first > 1 {
            self.add(first + 1, last - 1, content(full));
        }
        self.add(last, last, content(tail));
    }

    /// Adds nodes, each with its first and last column. Numbering them all first lets their cache misses overlap.
    #[inline]
    fn place<T: Copy>(
        &mut self,
        nodes: &[(u64, u64, T)],
        mut number: impl FnMut(T) -> Result<NodeId, Stopped>,
    ) -> Result<(), Stopped> {
        let mut ids = Vec::with_capacity(nodes.len());
        nodes.iter().try_for_each(|node| number(node.2).map(|id| ids.push(id)))?;
        for (&(first, last, _), id) in nodes.iter().zip(ids) {
            self.fill(first, last, 1, |mask| u64::from(id.0) * (mask & 1 | (mask & 2) << 31));
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, first: u64, last: u64, content: u64) {
        match self.0.last_mut() {
            Some(previous) if previous.last == first => previous.content |= content,
            _ => self.0.push(Span { first, last, content }),
        }
    }
}

/// Empties `rows`, reporting each range of columns over which all of them are constant.
fn drain_columns<const N: usize>(rows: &mut [Row; N], mut report: impl FnMut(u64, u64, [u64; N])) {
    let mut rests = rows.each_ref().map(|row| row.0.as_slice());
    let mut from = 0;
    while let Some(first) =
        rests.iter().filter_map(|rest| rest.first()).map(|span| span.first.max(from)).min()
    {
        let mut last = u64::MAX;
        let contents = rests.map(|rest| match rest.first() {
            Some(span) if span.first <= first => {
                last = last.min(span.last);
                span.content
            }
            Some(span) => {
                last = last.min(span.first - 1);
                0
            }
            None => 0,
        });
        report(first, last, contents);
        for rest in &mut rests {
            *rest = &rest[usize::from(rest.first().is_some_and(|span| span.last == last))..];
        }
        from = last + 1;
    }
    rows.iter_mut().for_each(|row| row.0.clear());
}

/// Coordinates are `u64`, so the root has level 64.
const ROOT_LEVEL: usize = 64;
const WORD_LOG2: usize = 6;
/// This includes a span's share of the leaves, which are listed when their row is closed.
const BYTES_PER_SPAN: usize = size_of::<Span>() + 2 * size_of::<(u64, u64, Leaf)>();

/// Takes runs from top to bottom and, within a row, from left to right.
pub(crate) struct Raster {
    builder: Builder,
    y: u64,
    /// The spans that were added since the last row of leaves was closed.
    open_spans: usize,
    span_memory: Reservation,
    cells: [Row; LEAF_SIDE],
    /// For each level from the leaves up, the two rows of nodes that `y` is in or next to.
    nodes: Vec<[Row; 2]>,
}

impl Raster {
    pub fn new(budget: &Budget) -> Self {
        Self {
            builder: Builder::new(budget),
            y: 0,
            open_spans: 0,
            span_memory: budget.reservation(),
            cells: Default::default(),
            nodes: vec![Default::default(); ROOT_LEVEL - LEAF_LEVEL],
        }
    }

    /// Makes cells `first..=last` of row `y` live.
    #[inline]
    pub fn add_run(&mut self, y: u64, first: u64, last: u64) -> Result<(), Stopped> {
        let row = self.row(y)?;
        let before = row.0.len();
        row.fill(first, last, WORD_LOG2, |mask| mask);
        self.open_spans += row.0.len() - before;
        self.span_memory.cover(self.open_spans * BYTES_PER_SPAN)
    }

    /// Like `add_run`, for pieces of a row: each is an x, and the 64 cells from there on, not all dead.
    #[inline]
    pub fn add_cells(&mut self, y: u64, pieces: &[[u64; 2]]) -> Result<(), Stopped> {
        let row = self.row(y)?;
        let before = row.0.len();
        // Most pieces lie inside the same word as the one before, which stays in a register.
        let (mut word, mut cells) = (0, 0);
        let mut close = |word: u64, cells: u64| {
            if cells != 0 {
                row.add(word, word, cells);
            }
        };
        for &[x, piece] in pieces {
            let (own, spilt) = (piece << (x % 64), piece >> 1 >> (63 - x % 64));
            if x >> WORD_LOG2 > word {
                close(word, cells);
                (word, cells) = (x >> WORD_LOG2, 0);
            }
            cells |= own;
            if spilt != 0 {
                close(word, cells);
                (word, cells) = (word + 1, spilt);
            }
        }
        close(word, cells);
        self.open_spans += row.0.len() - before;
        self.span_memory.cover(self.open_spans * BYTES_PER_SPAN)
    }

    #[inline]
    fn row(&mut self, y: u64) -> Result<&mut Row, Stopped> {
        if (y ^ self.y) >> LEAF_LEVEL != 0 {
            self.close_rows((y ^ self.y).ilog2() as usize)?;
        }
        self.y = y;
        Ok(&mut self.cells[y as usize % LEAF_SIDE])
    }

    /// Finishes the current row of nodes at each level up to `top_level`.
    fn close_rows(&mut self, top_level: usize) -> Result<(), Stopped> {
        let Self { builder, y, open_spans, cells, nodes, .. } = self;
        *open_spans = 0;
        let mut leaves = Vec::with_capacity(cells[0].0.len() * 4);
        drain_columns(cells, |first, last, rows| {
            let leaf = |at: u64| Leaf::from_rows(rows.map(|row| (row >> (16 * at)) as u16));
            if first < last {
                // Only the inside of a run spans several words.
                return leaves.push((4 * first, 4 * last + 3, leaf(0)));
            }
            let used = rows.iter().fold(0, |used, row| used | row);
            let places = (0..4).filter(|at| (used >> (16 * at)) as u16 != 0);
            leaves.extend(places.map(|at| (4 * first + at, 4 * first + at, leaf(at))));
        });
        nodes[0][(*y >> LEAF_LEVEL & 1) as usize].place(&leaves, |leaf| builder.add_leaf(leaf))?;
        let mut squares = Vec::new();
        for level in LEAF_LEVEL + 1..=top_level {
            let (below, above) = nodes.split_at_mut(level - LEAF_LEVEL);
            squares.clear();
            drain_columns(&mut below[below.len() - 1], |first, last, pairs| {
                squares.push((first, last, quadrants_of(pairs)))
            });
            above[0][(*y >> level & 1) as usize]
                .place(&squares, |quadrants| builder.join(level, quadrants))?;
        }
        Ok(())
    }

    /// The tree of everything added. Its corner is (0, 0).
    pub fn finish(mut self) -> Result<Tree, Stopped> {
        self.close_rows(ROOT_LEVEL - 1)?;
        let mut root = Square { level: ROOT_LEVEL, ..Square::EMPTY };
        let top = &mut self.nodes[ROOT_LEVEL - 1 - LEAF_LEVEL];
        drain_columns(top, |_, _, pairs| root.quadrants = quadrants_of(pairs));
        let root = self.builder.corner_square(root, BRANCH_LEVEL);
        self.builder.finish(root)
    }
}

fn quadrants_of([north, south]: [u64; 2]) -> [NodeId; 4] {
    [north, north >> 32, south, south >> 32].map(|id| NodeId(id as u32))
}
