//! The places at which some cells stand in a pattern, as a tree. The cost follows the nodes, and not the cells.
//!
//! The cells and the dead ones around them are cut into *pieces* of a leaf's size. Whether a piece fits at the places of
//! one leaf depends on four leaves of the pattern. Each piece in turn sieves the places that are left.

use super::cell_list::CellList;
use super::grain::Grain;
use super::node::{LEAF_SIDE, Leaf, NodeId, Nodes, Quadrants};
use super::point::Point;
use super::reframe::derive;
use super::rule::Rule;
use super::tree::Tree;
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use num_bigint::BigInt;
use std::cmp::Reverse;
use std::collections::BTreeMap;

struct Piece {
    /// Its place within the sieve, a multiple of a leaf's side.
    corner: Point,
    /// Each cell that matters: its column and row within the piece, and whether it must be alive.
    cells: Vec<(usize, usize, bool)>,
}

pub(crate) struct Sieve {
    /// The first piece has the most live cells, so it leaves few places and none in empty space.
    pieces: Vec<Piece>,
    longest_side: u64,
    grain: Grain,
}

impl Sieve {
    /// About the most that `new` takes for each live cell.
    pub const BYTES_PER_CELL: usize = 1024;

    /// There must be a live cell. Every other cell that touches one must be dead. The pieces are made of the dots of `grain`.
    pub fn new(live: &CellList, grain: Grain, budget: &Budget) -> Result<Self, Stopped> {
        let (area, side) = (live.area().padded(1), LEAF_SIDE as i64);
        let seen = CellList::sorted(budget.collect(live.iter().flat_map(|cell| cell.around()))?, budget)?;
        let mut pieces = BTreeMap::<Point, Vec<_>>::new();
        for &cell in seen.iter() {
            budget.spend(4)?;
            for dot @ Point { x, y } in grain.dots_at(cell - area.first, grain.highest_state()) {
                let piece = pieces.entry(Point { x: x - x % side, y: y - y % side }).or_default();
                piece.push((
                    (x % side) as usize,
                    (y % side) as usize,
                    live.state_at(cell) & grain.bit_at(dot).1 != 0,
                ));
            }
        }
        let mut pieces = Vec::from_iter(pieces.into_iter().map(|(corner, cells)| Piece { corner, cells }));
        pieces.sort_by_cached_key(|piece| Reverse(piece.cells.iter().filter(|cell| cell.2).count()));
        // Live cells rule out more places than dead ones do.
        pieces.iter_mut().for_each(|piece| piece.cells.sort_by_key(|cell| !cell.2));
        Ok(Self { pieces, longest_side: area.size().length().unsigned_abs() << grain.log2(), grain })
    }

    /// A live cell at the top-left corner of the box of each match.
    pub fn places_in(&self, pattern: &Pattern, budget: &Budget) -> Result<Pattern, Stopped> {
        let (dots, rule) = match self.grain {
            Grain::PLAIN => (pattern, &Rule::LIFE),
            grain if grain == pattern.grain() => (&pattern.dots(), &pattern.rule),
            // The needle has another kind of rule, whose states mean nothing here.
            _ => return Ok(Pattern::from_cells([])),
        };
        // A place may lie before the pattern's tree, so the tree of places has that one as its last quadrant.
        let level = dots.tree.root().level.max(self.longest_side.ilog2() as usize + 1);
        let margin = BigInt::from(1) << level;
        let mut places = None;
        for piece in &self.pieces {
            let left = piece.sieve(places.as_ref(), &dots.tree, level + 1, self.grain, budget)?;
            if places.insert(left).root().is_empty() {
                break;
            }
        }
        let corner = dots.corner.each_ref().map(|along| along - &margin + self.grain.side());
        Pattern::of_dots(Pattern::new(places.expect("there is a piece"), corner), rule.clone(), budget)
    }
}

impl Piece {
    /// Those of `places`, or of all places, at which the piece fits.
    fn sieve(
        &self,
        places: Option<&Tree>,
        tree: &Tree,
        level: usize,
        grain: Grain,
        budget: &Budget,
    ) -> Result<Tree, Stopped> {
        let corner = self.corner.axes().map(|along| along - (BigInt::from(1) << (level - 1)));
        let (corner, needs_life) = (corner.each_ref(), self.cells[0].2);
        let split = |level: usize, (left, covered): (NodeId, Quadrants)| {
            let left = places.map_or([left; 4], |places| places.quadrants(level, left));
            let covered = tree.quarter_window(corner, level, covered);
            std::array::from_fn(|at| match (left[at], covered[at]) {
                (NodeId::EMPTY, _) => Default::default(),
                (_, covered) if needs_life && covered == Quadrants::default() => Default::default(),
                group => group,
            })
        };
        let first_dots = grain
            .leaf_of(
                (0..grain.leaf_side().pow(2)).map(|at| ([at % grain.leaf_side(), at / grain.leaf_side()], 1)),
            )
            .rows();
        let fit = |(left, covered): (NodeId, Quadrants)| {
            let all = if left.is_empty() { [0; LEAF_SIDE] } else { first_dots };
            self.fits(places.map_or(all, |places| places.leaf(left).rows()), covered.map(|id| tree.leaf(id)))
        };
        let top = split(level, (NodeId(1), tree.first_window(corner)));
        let (builder, root) = derive(level, top, split, fit, budget)?;
        builder.finish(root)
    }

    /// `places` are the rows of a leaf, and `leaves` the square of twice the size that starts at that leaf.
    fn fits(&self, mut places: [u16; LEAF_SIDE], leaves: [Leaf; 4]) -> Leaf {
        let rows: [u32; 2 * LEAF_SIDE] = std::array::from_fn(|y| {
            let [west, east] =
                [0, 1].map(|side| u32::from(leaves[y / LEAF_SIDE * 2 + side].row(y % LEAF_SIDE)));
            west | east << LEAF_SIDE
        });
        for &(x, y, is_alive) in &self.cells {
            let unwanted = if is_alive { 0 } else { u16::MAX };
            places
                .iter_mut()
                .zip(&rows[y..])
                .for_each(|(places, row)| *places &= (row >> x) as u16 ^ unwanted);
            if places == [0; LEAF_SIDE] {
                break;
            }
        }
        Leaf::from_rows(places)
    }
}
