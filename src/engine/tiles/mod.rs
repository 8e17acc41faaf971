//! The tiled engine, for chaos: brute force on the tiles that are changing, with nothing remembered.
//!
//! Each jump spreads the quadtree out as a field, steps it, and gathers it up again.

mod border;
mod convert;
mod field;
mod passes;

pub(super) use convert::{count_blocks, fits_field};

use super::advance::{Advance, Halt, Order, Workspace};
use super::kernel::{Burst, TILE_GENERATIONS, TILE_SIDE, Tile, TileBatch};
use super::state::State;
use super::threads::with_threads_awake;
use crate::budget::Stopped;
use border::Border;
use bytemuck::Zeroable;
use convert::TiledState;
use field::Field;
use passes::Passes;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// A jump ends after about this long, so that there is always a recent state to save.
const JUMP_TIME: Duration = Duration::from_millis(500);
/// The budget is looked at after this long.
const PAUSE_INTERVAL: Duration = Duration::from_millis(10);
/// The clock is read once this many tiles have been stepped.
const TILES_PER_LOOK: u64 = 256;
/// Spreading and gathering count as this much work, and as much again for every 32 blocks.
const WORK_PER_FIELD: u64 = 2000;

pub(super) struct Tiles;

impl Advance for Tiles {
    fn jump(&mut self, workspace: &mut Workspace, order: &Order) -> Result<State, Halt> {
        let started = workspace.budget.now();
        let mut spread = TiledState::new(workspace, order.start)?;
        let grain = workspace.rule.grain();
        let border = workspace.rule.grid.map(|grid| Border::new(grid, grain, &spread.corner));
        let border = border.as_ref();
        let time =
            order.allowance.deadline.map_or(JUMP_TIME, |end| end.saturating_sub(started).min(JUMP_TIME));
        // Spreading and gathering are this engine's sweep, and take about as long as each other.
        let least_time = (workspace.budget.now() - started) * workspace.tuning.jump_to_sweep as u32 / 2;
        let mut passes = Passes::new(
            order.remaining.iter_u64_digits().next().unwrap_or(0),
            border.map_or(TILE_GENERATIONS, Border::longest_pass),
            started + time.max(least_time),
        );
        run(workspace, &mut spread, border, &mut passes, order.is_odd)?;
        border.inspect(|border| border.clip(&mut spread.field));
        workspace.count_sweep(WORK_PER_FIELD * (1 + spread.field.block_count() as u64 / 32));
        if passes.generations_done == 0 {
            return Err(Halt::Unfit);
        }
        let (root, corner) = spread.gather(workspace)?;
        Ok(State::new(workspace.heap.root([root]), corner, &order.start.generation + passes.generations_done))
    }
}

/// Takes the passes. It ends early if the field outgrows the memory.
fn run(
    workspace: &mut Workspace,
    spread: &mut TiledState,
    border: Option<&Border>,
    passes: &mut Passes,
    starts_odd: bool,
) -> Result<(), Stopped> {
    let prepare = |field: &mut Field, generations: u8| {
        border.is_none_or(|border| border.join(field))
            && field.prepare(generations, &border.map(|border| border.near_edges(field)).unwrap_or_default())
    };
    while let Some(generations) = passes.next(workspace.budget.now()) {
        if !prepare(&mut spread.field, generations) {
            if spread.grow(&mut workspace.heap, 0) {
                continue;
            }
            return workspace.heap.check();
        }
        let (Workspace { kernel, threads, budget, tuning, .. }, field) = (&*workspace, &mut spread.field);
        let useful_threads =
            |field: &Field| (field.busy_tiles() * kernel.cost() / tuning.tiles_per_thread) as usize;
        let pool = (useful_threads(field) > 1).then(|| threads.start()).flatten();
        let (most_threads, mut now) = (pool.map_or(1, |pool| pool.current_num_threads()), budget.now());
        let helpers = useful_threads(field).saturating_sub(1);
        let (pause_at, mut uncounted_tiles) = (now + PAUSE_INTERVAL, 0);
        let mut run_until_pause = || {
            loop {
                let is_odd = starts_odd != (passes.generations_done % 2 == 1);
                field.pass(kernel, is_odd, useful_threads(field).clamp(1, most_threads));
                border.inspect(|border| border.clip(field));
                passes.count(generations);
                // Even a pass that steps nothing takes a little time.
                uncounted_tiles += field.busy_tiles() + 1 + field.block_count() as u64 / 256;
                if uncounted_tiles >= TILES_PER_LOOK {
                    budget.count(std::mem::take(&mut uncounted_tiles));
                    now = budget.now();
                }
                if now >= pause_at || passes.next(now) != Some(generations) || !prepare(field, generations) {
                    budget.count(uncounted_tiles);
                    return;
                }
            }
        };
        match pool {
            Some(pool) => with_threads_awake(pool, helpers, run_until_pause),
            None => run_until_pause(),
        }
        workspace.check(|| passes.generations_done.into())?;
    }
    Ok(())
}

/// Times one generation of a block whose tiles are all due, on this machine and in this rule.
pub(super) fn seconds_per_block(Workspace { kernel, budget, .. }: &Workspace) -> f64 {
    const TILES: usize = 32;
    // The kernel may skip empty rows, so half of them get cells in no order.
    let mut tile = Tile::zeroed();
    (0..TILE_SIDE / 2).for_each(|y| tile.add_to_row(y, 0x9e37_79b9_u32.wrapping_pow(y as u32 + 1)));
    let (before, around, mut after) = ([tile; TILES], [[1; 8]; TILES], [tile; TILES]);
    let due_next = &[const { AtomicBool::new(false) }; TILES];
    let (due, burst): ([u32; TILES], _) =
        (std::array::from_fn(|index| index as u32), Burst::even(TILE_GENERATIONS));
    let time = |_| {
        let (started, before, around, due, after) = (budget.now(), &before, &around, &due, &mut after);
        let batch = TileBatch { burst, before, around, due_next, due, first: 0, after };
        kernel.step_tiles(std::hint::black_box(batch));
        budget.now() - started
    };
    (0..3).map(time).min().unwrap_or_default().as_secs_f64()
        / (TILES / 4) as f64
        / f64::from(TILE_GENERATIONS)
}
