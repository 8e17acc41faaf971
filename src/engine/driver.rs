//! Takes one jump toward a goal: asks the schedule, runs the engine that it names, and tells it how that went.

use super::advance::{Advance, Allowance, Halt, Order, Workspace};
use super::hashlife::{Hashlife, Step};
use super::kernel::KERNEL_STEP_LOG2;
use super::schedule::{Decision, Measurement, Outcome, Purpose, Survey, Targets};
use super::state::State;
use super::streamlife::{Streamlife, share_of_crossings};
use super::tiles::{self, Tiles};
use crate::budget::{Budget, Engine, Stopped};
use cpu_time::ProcessTime;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;

/// A longer jump that does not fit in memory is not tried in shorter ones, because those would never end.
const LONGEST_SHORTENED_LOG2: usize = 32;

pub(super) struct Driver {
    hashlife: Hashlife,
    streamlife: Streamlife,
    tiles: Tiles,
}

/// A state on its way to a goal.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub start: &'a State,
    pub is_odd: bool,
    pub remaining: &'a BigUint,
    pub purpose: Purpose,
    /// The budget's work at which a jump that is under way pauses.
    pub pause_at: u64,
}

/// Where a jump has come to. If it has paused, that is its start, and the memo has what it has done.
pub(crate) struct Jumped {
    pub state: State,
    /// About how many generations a jump that has paused is worth so far.
    pub generations_begun: f64,
}

impl Driver {
    pub fn new(budget: &Budget) -> Self {
        Self { hashlife: Hashlife::new(budget), streamlife: Streamlife::new(budget), tiles: Tiles }
    }

    /// Tries engines and lengths until one jump arrives or pauses. `forced` runs wherever it can.
    pub fn jump(
        &mut self,
        workspace: &mut Workspace,
        request: Request,
        mut forced: Option<Engine>,
    ) -> Result<Jumped, Stopped> {
        let mut schedule = request.start.schedule;
        loop {
            let decision;
            (schedule, decision) =
                schedule.decide(forced, targets(workspace), &TableSurvey { workspace, request });
            let (measurement, arrived) = self.attempt(workspace, request, decision)?;
            schedule = schedule.after(&measurement, targets(workspace));
            if let Some(mut state) = arrived {
                state.schedule = schedule;
                return Ok(Jumped { state, generations_begun: 0.0 });
            }
            if let Outcome::GaveUp { generations_log2 } = measurement.outcome
                && workspace.budget.work() >= request.pause_at
            {
                let mut state = request.start.clone();
                state.schedule = schedule;
                return Ok(Jumped { state, generations_begun: generations_log2.exp2() });
            }
            if let Outcome::Unfit = measurement.outcome {
                // Only tiles can run a bounded grid.
                if workspace.rule.grid.is_some() && forced == Some(Engine::Tiles) {
                    return Err(workspace.budget.memory().exhausted());
                }
                forced = forced.and(Some(Engine::Hashlife));
            }
            workspace.check(Default::default)?;
        }
    }

    fn attempt(
        &mut self,
        workspace: &mut Workspace,
        Request { start, is_odd, remaining, pause_at, .. }: Request,
        Decision { engine, seconds, longest_log2, work }: Decision,
    ) -> Result<(Measurement, Option<State>), Stopped> {
        let (budget, step) = (workspace.budget.clone(), Step::toward(remaining, longest_log2));
        let (started, work_before, sweep_before) = (budget.now(), budget.work(), workspace.sweep_work);
        let is_shortest = step.log2 == KERNEL_STEP_LOG2;
        let may_shorten = engine != Engine::Tiles && !is_shortest && step.log2 <= LONGEST_SHORTENED_LOG2;
        let allowance = Allowance {
            work_limit: if is_shortest { u64::MAX } else { work_before.saturating_add(work).min(pause_at) },
            deadline: seconds.map(|seconds| started + Duration::from_secs_f64(seconds)),
        };
        let runner: &mut dyn Advance = match engine {
            Engine::Hashlife => &mut self.hashlife,
            Engine::Streamlife => &mut self.streamlife,
            Engine::Tiles => &mut self.tiles,
        };
        let jump = runner.jump(workspace, &Order { start, is_odd, remaining, longest_log2, allowance });
        let outcome = match &jump {
            Ok(next) => Outcome::Arrived { generations: to_f64(&(&next.generation - &start.generation)) },
            Err(Halt::Stopped(Stopped::OutOfMemory { .. })) if may_shorten => Outcome::OutOfMemory,
            Err(Halt::Stopped(stopped)) => return Err(*stopped),
            Err(Halt::GaveUp { progress_log2 }) => {
                Outcome::GaveUp { generations_log2: (step.generations().bits() - 1) as f64 + progress_log2 }
            }
            Err(Halt::Overflowed) if !is_shortest => Outcome::Overflowed,
            Err(Halt::Overflowed | Halt::Unfit) => Outcome::Unfit,
        };
        let measurement = Measurement {
            engine,
            seconds: without_suspension(budget.now() - started).as_secs_f64(),
            length_log2: step.log2,
            work: budget.work() - work_before,
            sweep_work: workspace.sweep_work - sweep_before,
            outcome,
        };
        Ok((measurement, jump.ok()))
    }
}

fn targets(Workspace { tuning, heap, .. }: &Workspace) -> Targets {
    Targets {
        work: tuning.lookups_per_jump,
        work_to_sweep: tuning.jump_to_sweep,
        has_collected: heap.collections() > 0,
    }
}

/// A process that was suspended must not blame its engine for all that time.
fn without_suspension(elapsed: Duration) -> Duration {
    const SUSPECT: Duration = Duration::from_secs(1);
    if elapsed > SUSPECT { elapsed.min(ProcessTime::now().as_duration()) } else { elapsed }
}

fn to_f64(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY)
}

/// Answers the schedule's questions from the tables.
struct TableSurvey<'a> {
    workspace: &'a Workspace,
    request: Request<'a>,
}

impl Survey for TableSurvey<'_> {
    fn purpose(&self) -> Purpose {
        self.request.purpose
    }

    fn generations_done(&self) -> f64 {
        to_f64(&self.request.start.generation)
    }

    fn generations_left(&self) -> f64 {
        to_f64(self.request.remaining)
    }

    fn is_memory_tight(&self) -> bool {
        self.workspace.heap.is_tight()
    }

    fn share_of_crossings(&self) -> f64 {
        share_of_crossings(self.workspace)
    }

    fn block_seconds(&self) -> f64 {
        tiles::seconds_per_block(self.workspace) / self.workspace.threads.count() as f64
    }

    fn count_blocks(&self, most: f64) -> Option<f64> {
        tiles::count_blocks(self.workspace.heap.store(), self.request.start, most)
    }

    fn rotation_seconds(&self) -> Option<f64> {
        self.workspace.tuning.rotation_seconds
    }
}
