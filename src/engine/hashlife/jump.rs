//! From a state to the one large square whose result is the next state, and back.

use crate::budget::Stopped;
use crate::engine::advance::{Halt, Order, Workspace};
use crate::engine::heap::{Heap, JumpPlan};
use crate::engine::kernel::{Burst, KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
use crate::engine::state::State;
use crate::pattern::node::{NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use num_bigint::{BigInt, BigUint};
use num_traits::One;

/// A number of generations that one jump on the quadtree can take: from 1 to 7, or a power of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// The base squares have room for 2 to this power, which is at least 8 generations.
    pub log2: usize,
    kernel_generations: u8,
}

impl Step {
    /// The low bits of a count go first, so that a growing pattern takes its short jumps while it is small.
    pub fn toward(remaining: &BigUint, longest_log2: usize) -> Self {
        let low_bits = remaining.iter_u32_digits().next().unwrap_or(0) % u32::from(KERNEL_GENERATIONS);
        let log2 = longest_log2.min(remaining.trailing_zeros().unwrap_or(0) as usize);
        let kernel_generations = if low_bits > 0 { low_bits as u8 } else { KERNEL_GENERATIONS };
        Self { log2: log2.max(KERNEL_STEP_LOG2), kernel_generations }
    }

    pub fn generations(self) -> BigUint {
        BigUint::from(self.kernel_generations) << (self.log2 - KERNEL_STEP_LOG2)
    }
}

/// Carries out `order`. `solve` gets a level and a square for each layer, and gives what they become.
pub(in crate::engine) fn jump<const LAYERS: usize>(
    workspace: &mut Workspace,
    order: &Order,
    solve: impl FnOnce(&mut Workspace, usize, [Quadrants; LAYERS]) -> Result<Vec<NodeId>, Halt>,
) -> Result<State, Halt> {
    let (state, step, heap) =
        (order.start, Step::toward(order.remaining, order.longest_log2), &mut workspace.heap);
    // A root keeps the level that its jumps need, so that its grid stays the same from one to the next.
    let base_level = step.log2 + 2;
    let (roots, trimmed) =
        heap.store().trim_all::<LAYERS>(std::array::from_fn(|at| state.layers()[at]), base_level);
    let (root_level, level) = (roots[0].level, roots[0].level.max(base_level) + 1);
    let roots = heap.root(roots);
    heap.add_levels(level)?;
    let padded = pad(heap, &roots.layers()[..LAYERS], level)?;

    // The grid slips by 2^log2, so this bit of the corner alternates, and the direction with it.
    let power = |exponent: usize| BigInt::one() << exponent;
    let margin = power(level - 1) - power(root_level - 1);
    let mut corner = state.corner_moved(trimmed).map(|along| along - &margin);
    let backward = corner[0].bit(step.log2 as u64);
    corner.iter_mut().for_each(|along| *along += if backward { -power(step.log2) } else { power(step.log2) });
    let mut squares = [NO_QUADRANTS; LAYERS];
    squares.iter_mut().zip(padded).for_each(|(square, id)| square[if backward { 3 } else { 0 }] = id);

    let burst = Burst { generations: step.kernel_generations, starts_odd: order.is_odd };
    heap.begin_jump(JumpPlan { base_level, burst, backward }, level + 1);
    let (results, heap) = (solve(workspace, level + 1, squares)?, &mut workspace.heap);
    let layers: [Square; LAYERS] =
        std::array::from_fn(|at| Square { level, quadrants: heap.store().quadrants(level, results[at]) });
    Ok(State::new(heap.root(layers), corner, step.generations() + &state.generation))
}

/// The nodes of `level` that have `squares`, which are of one level, at their centres.
fn pad(heap: &mut Heap, squares: &[Square], level: usize) -> Result<Vec<NodeId>, Stopped> {
    let mut quadrants: Vec<NodeId> = squares.iter().flat_map(|square| square.quadrants).collect();
    for level in squares[0].level..level {
        let mut around = vec![NO_QUADRANTS; quadrants.len()];
        quadrants.iter().enumerate().for_each(|(index, &id)| around[index][3 - index % 4] = id);
        quadrants = heap.intern_branches(level, &around)?;
    }
    heap.intern_branches(level, quadrants.as_chunks().0)
}
