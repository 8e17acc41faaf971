//! Cutting a state along a row or a column. Only the nodes on the cut are touched.

use super::{State, Universe};
use crate::limits::Stopped;
use crate::pattern::Numbering;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_SIDE, Leaf, NodeId, Nodes, Quadrants, Square};
use num_bigint::{BigInt, BigUint};

/// The places, among quadrants laid end to end, that are in one half along `axis`.
fn in_half(ids: &mut [NodeId], axis: usize, is_second: bool) -> impl Iterator<Item = &mut NodeId> {
    ids.iter_mut().enumerate().filter(move |(at, _)| (at >> axis & 1 == 1) == is_second).map(|(_, id)| id)
}

impl Universe {
    /// The first occupied column (`axis` 0) or row, or the last if `side` is 1.
    pub fn edge(&self, state: &State, axis: usize, side: usize) -> Option<BigInt> {
        let layers = state.layers().into_iter().filter(|layer| !layer.is_empty());
        let edges = layers.map(|layer| self.store.edge(layer, axis, side));
        let edge = if side == 0 { edges.min() } else { edges.max() }?;
        Some(&state.corner[axis] + BigInt::from(edge))
    }

    /// The cells of `state` that lie before `end` along `axis`.
    pub fn crop(&mut self, state: &State, axis: usize, end: &BigInt) -> Result<State, Stopped> {
        let (layers, kept) = (state.layers(), (end - &state.corner[axis]).to_biguint().unwrap_or_default());
        let level = layers[0].level;
        if kept.bits() > level as u64 {
            return Ok(state.clone());
        }
        let held = self.scratch_ids.len();
        let roots = self.cut(level, layers.map(|layer| layer.quadrants).concat(), axis, &kept);
        self.scratch_ids.truncate(held);
        let roots = roots?;
        let layers = [0, 1].map(|layer| Square { level, quadrants: roots.as_chunks().0[layer] });
        Ok(state.followed_by(&mut self.registry, layers, state.corner.clone(), BigUint::ZERO))
    }

    /// Keeps `kept` lines of each square. `ids` and the result are their quadrants, laid end to end.
    fn cut(
        &mut self,
        top_level: usize,
        mut ids: Vec<NodeId>,
        axis: usize,
        kept: &BigUint,
    ) -> Result<Vec<NodeId>, Stopped> {
        let cuts_second = |level: usize| kept.bit(level as u64 - 1);
        // For each level, which of the nodes on the cut below each of its own cut quadrants is.
        let (mut links, mut leaves) = (Vec::new(), Vec::new());
        for level in (BRANCH_LEVEL..=top_level).rev() {
            let mut below = Numbering::default();
            let cut = in_half(&mut ids, axis, cuts_second(level)).map(|id| below.id(*id));
            links.push(Vec::from_iter(cut));
            if !cuts_second(level) {
                in_half(&mut ids, axis, true).for_each(|id| *id = NodeId::EMPTY);
            }
            self.scratch_ids.push((level - 1, std::mem::take(&mut ids)));
            match level {
                BRANCH_LEVEL => leaves.extend(below.values.iter().map(|&id| self.store.leaf(id))),
                _ => ids.extend(below.values.iter().flat_map(|&id| self.store.quadrants(level - 1, id))),
            }
        }
        let lines = kept.iter_u32_digits().next().unwrap_or(0) as usize % LEAF_SIDE;
        let row_mask = |y: usize| if axis == 0 { (1 << lines) - 1 } else { u16::MAX * u16::from(y < lines) };
        for leaf in &mut leaves {
            *leaf = Leaf::from_rows(std::array::from_fn(|y| leaf.row(y) & row_mask(y)));
        }
        let mut below = self.intern_leaves(&leaves)?;
        for (level, links) in (BRANCH_LEVEL..=top_level).zip(links.into_iter().rev()) {
            ids = self.scratch_ids.pop().map(|(_, ids)| ids).unwrap_or_default();
            in_half(&mut ids, axis, cuts_second(level))
                .zip(links)
                .for_each(|(id, link)| *id = below[link.index()]);
            if level < top_level {
                let nodes: &[Quadrants] = ids.as_chunks().0;
                below = self.intern_branches(level, nodes)?;
            }
        }
        Ok(ids)
    }
}
