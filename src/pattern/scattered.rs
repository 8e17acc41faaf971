//! One tree from a few small ones that are very far apart. It needs no table for each level, as laying them over each other does.

use super::builder::Builder;
use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use super::tree::Tree;
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use num_bigint::{BigInt, BigUint};

/// The nodes of the pieces, and above them those that lead down to the pieces.
struct Scattered {
    low: Builder,
    low_level: usize,
    /// For each level from `low_level + 1` on: where its nodes start in `high`. The first of each level is empty.
    starts: Vec<usize>,
    high: Vec<Quadrants>,
}

impl Nodes for Scattered {
    fn leaf(&self, id: NodeId) -> Leaf {
        self.low.leaf(id)
    }

    fn quadrants(&self, level: usize, id: NodeId) -> Quadrants {
        match level.checked_sub(self.low_level + 1) {
            Some(above) => self.high[self.starts[above] + id.index()],
            None => self.low.quadrants(level, id),
        }
    }
}

/// Adds the nodes of `tree` to `builder`, and returns the quadrants of its root.
fn add_nodes(builder: &mut Builder, tree: &Tree) -> Result<Quadrants, Stopped> {
    let mut ids = tree.leaves().iter().map(|&leaf| builder.add_leaf(leaf)).collect::<Result<Vec<_>, _>>()?;
    for (nodes, level) in tree.branches().iter().zip(BRANCH_LEVEL..) {
        ids = nodes
            .iter()
            .map(|node| builder.join(level, node.map(|id| ids[id.index()])))
            .collect::<Result<_, _>>()?;
    }
    Ok(tree.root().quadrants.map(|id| ids[id.index()]))
}

impl Pattern {
    /// The cells of all `pieces`, of which there are some. They are plain, and many times further apart than any is wide.
    pub(crate) fn scattered(pieces: &[Self], budget: &Budget) -> Result<Self, Stopped> {
        let corner = [0, 1]
            .map(|axis| pieces.iter().map(|piece| piece.corner[axis].clone()).min().unwrap_or_default());
        let low_level = pieces.iter().map(|piece| piece.tree.root().level).max().unwrap_or(BRANCH_LEVEL);
        let mut nodes =
            Scattered { low: Builder::new(budget), low_level, starts: Vec::new(), high: Vec::new() };
        // The squares of `low_level` that have cells, each with its column and row among such squares.
        let (mut places, mut ids) = (Vec::<[BigUint; 2]>::new(), Vec::new());
        for piece in pieces {
            let apart = [0, 1].map(|axis| (&piece.corner[axis] - &corner[axis]).into_parts().1);
            let within =
                apart.each_ref().map(|along| -BigInt::from(along % (BigUint::from(1u8) << low_level)));
            let framed = piece.tree.reframe(within.each_ref(), low_level + 1, low_level + 1, budget)?;
            for (id, at) in
                add_nodes(&mut nodes.low, &framed)?.into_iter().zip(0u8..).filter(|(id, _)| !id.is_empty())
            {
                places.push([(&apart[0] >> low_level) + at % 2, (&apart[1] >> low_level) + at / 2]);
                ids.push(id);
            }
        }
        // Two squares have one parent from so many levels up.
        let join = |a: &[BigUint; 2], b: &[BigUint; 2]| (&a[0] ^ &b[0]).bits().max((&a[1] ^ &b[1]).bits());
        let joins = Vec::from_iter(
            places.iter().map(|own| Vec::from_iter(places.iter().map(|other| join(own, other)))),
        );
        let height = places.iter().flatten().map(BigUint::bits).fold(1, u64::max);
        let _memory = budget.reserve(height as usize * (pieces.len() + 2) * size_of::<Quadrants>())?;
        nodes.high.reserve(height as usize * (pieces.len() + 1) + 64 * places.len());
        for up in 0..height {
            budget.spend(places.len().pow(2))?;
            let start = nodes.high.len();
            nodes.starts.push(start);
            nodes.high.push(NO_QUADRANTS);
            let mut parent = |joins: &Vec<u64>| {
                let mut quadrants = NO_QUADRANTS;
                for (other, [x, y]) in places.iter().enumerate().filter(|&(other, _)| joins[other] <= up + 1)
                {
                    quadrants[usize::from(x.bit(up)) + 2 * usize::from(y.bit(up))] = ids[other];
                }
                let known = nodes.high[start..].iter().position(|&node| node == quadrants);
                nodes.high.extend(known.is_none().then_some(quadrants));
                NodeId(known.unwrap_or(nodes.high.len() - 1 - start) as u32)
            };
            ids = joins.iter().map(&mut parent).collect();
        }
        let level = low_level + height as usize;
        Ok(Self::new(
            Tree::gather(&nodes, Square { level, quadrants: nodes.quadrants(level, ids[0]) }, budget)?,
            corner,
        ))
    }
}
