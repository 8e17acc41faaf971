//! Picks the engine by measured progress.
//!
//! The *leader* runs in stints that grow with the time spent. Between them, another engine gets a trial if
//! there is reason to think that it would do better, and it takes the lead if it gains more generations a
//! second. What a trial gains is kept.

use super::crew::team_size;
use super::kernel::KERNEL_GENERATIONS;
use super::{Milestone, State, Universe};
use crate::limits::Engine;
use num_traits::ToPrimitive;
use std::time::Duration;

const FIRST_STINT_SECONDS: f64 = 0.004;
const ENGINES: [Engine; 3] = [Engine::Hashlife, Engine::Streamlife, Engine::Tiles];

#[derive(Clone, Copy, Debug)]
struct Stint {
    engine: Engine,
    length_seconds: f64,
    spent_seconds: f64,
    /// What earlier stints spent on the jump that this one takes over.
    inherited_seconds: f64,
    generations: f64,
    /// An estimate, for a jump that is not finished.
    partial_generations: f64,
}

impl Stint {
    fn new(engine: Engine, length_seconds: f64, inherited_seconds: f64) -> Self {
        let (spent_seconds, generations, partial_generations) = Default::default();
        Self { engine, length_seconds, spent_seconds, inherited_seconds, generations, partial_generations }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Race {
    stint: Stint,
    leader: Engine,
    /// Generations a second, in the leader's last stint.
    leading_rate: f64,
    /// If tiles lead: how many times that rate has fallen since the stint before, as the pattern grows.
    slowdown: f64,
    elapsed_seconds: f64,
    /// By engine, the elapsed time before which it gets no trial.
    rests_until: [f64; ENGINES.len()],
    /// By engine, the time spent since a jump was last finished.
    unfinished_seconds: [f64; ENGINES.len()],
}

impl Default for Race {
    fn default() -> Self {
        Self {
            stint: Stint::new(Engine::Hashlife, FIRST_STINT_SECONDS, 0.0),
            leader: Engine::Hashlife,
            leading_rate: 0.0,
            slowdown: 1.0,
            elapsed_seconds: 0.0,
            rests_until: [0.0; ENGINES.len()],
            unfinished_seconds: [0.0; ENGINES.len()],
        }
    }
}

impl Race {
    pub fn runner(&self) -> Engine {
        self.stint.engine
    }

    pub fn time_left(&self) -> Duration {
        Duration::from_secs_f64((self.stint.length_seconds - self.stint.spent_seconds).max(0.0))
    }

    pub fn record(&mut self, time: Duration, generations: f64, partial_generations: f64) {
        self.elapsed_seconds += time.as_secs_f64();
        self.stint.spent_seconds += time.as_secs_f64();
        self.stint.generations += generations;
        self.stint.partial_generations = partial_generations;
        self.unfinished_seconds[self.stint.engine as usize] += time.as_secs_f64();
        if generations > 0.0 {
            self.unfinished_seconds.fill(0.0);
        }
    }

    /// The runner cannot go on. Hashlife always can.
    pub fn retire_runner(&mut self) {
        self.rest(self.stint.engine);
        if self.leader == self.stint.engine {
            self.leader = Engine::Hashlife;
        }
        self.begin(self.leader, self.elapsed_seconds.max(FIRST_STINT_SECONDS));
    }

    fn begin(&mut self, engine: Engine, length_seconds: f64) {
        self.stint = Stint::new(engine, length_seconds, self.unfinished_seconds[engine as usize]);
    }

    fn rate(&self) -> f64 {
        let Stint { spent_seconds, inherited_seconds, generations, partial_generations, .. } = self.stint;
        (generations + partial_generations) / (spent_seconds + inherited_seconds)
    }

    fn rest(&mut self, engine: Engine) {
        // StreamLife can take off as Hashlife does, so its rivals are needed less often.
        let is_outrun = self.leader == Engine::Streamlife && engine != self.leader;
        self.rests_until[engine as usize] = if is_outrun { 8.0 } else { 2.0 } * self.elapsed_seconds;
    }

    fn end_stint(&mut self) {
        let (engine, rate) = (self.stint.engine, self.rate());
        let promise = match engine {
            Engine::Hashlife => self.slowdown,
            // It starts slowest, while it sorts the streams and learns their lanes.
            Engine::Streamlife => 2.0,
            // They learn nothing, and get no faster.
            Engine::Tiles => 0.5,
        };
        let wins = rate * promise > self.leading_rate;
        if engine == self.leader || wins {
            let has_slowed = engine == Engine::Tiles && self.leader == engine;
            self.slowdown = if has_slowed { (self.leading_rate / rate).clamp(1.0, 4.0) } else { 1.0 };
        }
        if engine != self.leader {
            self.rest(if wins { self.leader } else { engine });
        }
        if engine == self.leader || wins {
            (self.leader, self.leading_rate) = (engine, rate);
        }
    }
}

impl Universe {
    /// Judges the stint that is over, and starts the next from `state`.
    pub(super) fn start_stint(&self, race: &mut Race, state: &State, remaining: f64) {
        if let Some(length) = self.tuning.forced_stint {
            let next = ENGINES[self.work().total as usize % ENGINES.len()];
            // Growing stints let every jump finish in the end.
            return race.begin(next, length.as_secs_f64().max(race.stint.length_seconds * 1.1));
        }
        race.end_stint();
        // Collections drop what an interrupted jump has done, which doubles the time of a short job.
        const UNDISTURBED_SECONDS: f64 = 20.0;
        if race.leader == Engine::Hashlife && race.elapsed_seconds < UNDISTURBED_SECONDS && self.is_tight() {
            return race.begin(Engine::Hashlife, UNDISTURBED_SECONDS);
        }
        let is_rested = |&engine: &Engine| {
            engine != race.leader && race.rests_until[engine as usize] <= race.elapsed_seconds
        };
        let trial = |engine: Engine| {
            let length = match engine {
                Engine::Hashlife => hashlife_trial(race, remaining),
                Engine::Streamlife => self.streamlife_trial(race, self.outlook(race, state, remaining)),
                Engine::Tiles => self.tile_trial(race, state, remaining),
            };
            Some((engine, length?))
        };
        let trial = ENGINES.into_iter().filter(is_rested).find_map(trial);
        let (engine, length) = trial.unwrap_or((race.leader, race.elapsed_seconds));
        race.begin(engine, length);
    }

    fn is_tight(&self) -> bool {
        !self.has_room(2 * self.store.bytes())
    }

    /// The generations that are likely to follow. A search, or a series of short steps, that has lasted a
    /// while may go on for any time.
    fn outlook(&self, race: &Race, state: &State, remaining: f64) -> f64 {
        const A_WHILE_SECONDS: f64 = 0.6;
        let is_series = state.generation.to_f64().is_some_and(|done| done > 16.0 * remaining);
        let is_open = is_series || matches!(self.milestone, Milestone::Searched(_));
        if is_open && race.elapsed_seconds >= A_WHILE_SECONDS { f64::INFINITY } else { remaining }
    }

    fn streamlife_trial(&self, race: &Race, remaining: f64) -> Option<f64> {
        const LEAST_SECONDS: f64 = 0.03;
        const LEAST_CROSSINGS: f64 = 0.25;
        /// A trial needs time to fill its memo, but seldom more than this.
        const AMPLE_SECONDS: f64 = 10.0;
        let length = race.elapsed_seconds.min(AMPLE_SECONDS + race.elapsed_seconds / 16.0);
        // A lost trial leaves nothing behind, and in tight memory it also costs Hashlife its memo.
        let cost = if self.is_tight() { 4.0 * length } else { length };
        let is_due = race.leader == Engine::Hashlife && length >= LEAST_SECONDS;
        let is_cheap = 10.0 * cost < remaining / race.leading_rate;
        (is_due && is_cheap && self.share_of_crossings() >= LEAST_CROSSINGS).then_some(length)
    }

    /// The tiles' speed can be foretold from their number.
    fn tile_trial(&self, race: &Race, state: &State, remaining: f64) -> Option<f64> {
        /// Spreading a tile out and gathering it up again.
        const CONVERSION_SECONDS: f64 = 0.5e-6;
        /// Hashlife starts slowly and then takes off, so it gets this long, or a part of the time that tiles
        /// would need to finish.
        const HEAD_START_SECONDS: f64 = 0.25;
        const HEAD_START_SHARE: f64 = 1.0 / 64.0;
        /// In a rule with a slow kernel, the start lasts as long as this many passes over a tile.
        const HEAD_START_PASSES: f64 = 1.0e6;
        /// A small pattern seldom stays small.
        const GENERATIONS_PER_NEW_TILE: f64 = 64.0;
        const LEAST_GAIN: f64 = 3.0;
        const SHARED_SECONDS: f64 = 1.0;
        const MOST_SHARED_TILES: f64 = 8192.0;
        let threads = team_size(self.watch.limits.threads) as f64;
        let pass_seconds = self.kernel.seconds_per_tile() / threads;
        let seconds_per_tile = |generations: f64| {
            CONVERSION_SECONDS + (generations / f64::from(KERNEL_GENERATIONS)).ceil() * pass_seconds
        };
        let horizon = remaining.min(race.leading_rate * 32.0 * race.elapsed_seconds).min(f64::from(u32::MAX));
        let mut most_tiles = horizon / race.leading_rate / LEAST_GAIN / seconds_per_tile(horizon);
        if race.elapsed_seconds < HEAD_START_SECONDS.max(HEAD_START_PASSES * pass_seconds * threads) {
            let affordable = race.elapsed_seconds / HEAD_START_SHARE / seconds_per_tile(remaining);
            most_tiles = most_tiles.min(affordable - remaining / GENERATIONS_PER_NEW_TILE);
        }
        // The lanes of a search go the same way, and only Hashlife passes what it learns on to the others.
        let is_shared =
            matches!(self.milestone, Milestone::Searched(_)) && race.elapsed_seconds < SHARED_SECONDS;
        let tiles = self.count_tiles(state, most_tiles)?;
        (!is_shared || tiles > MOST_SHARED_TILES)
            .then_some(FIRST_STINT_SECONDS.max(race.elapsed_seconds / 4.0))
    }
}

/// Hashlife may at any time take off and finish, so the further the goal, the more it is worth trying.
fn hashlife_trial(race: &Race, remaining: f64) -> Option<f64> {
    const SHARE: f64 = 1.0 / 128.0;
    let seconds_to_go = (remaining / race.leading_rate * race.slowdown.powi(2)).max(race.elapsed_seconds);
    Some((SHARE * seconds_to_go).min(race.elapsed_seconds / 2.0))
        .filter(|&length| length >= FIRST_STINT_SECONDS)
}
