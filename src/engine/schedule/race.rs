//! Which engine runs next.
//!
//! The *leader* runs in *turns*, each as long as all the time before it. Between two turns a rival gets a short
//! *trial* if there is reason to think that it would do better. It takes the lead if it gains more generations a
//! second. What a trial gains is kept.

use super::facts::{Measurement, Outcome, Purpose, Survey};
use crate::budget::Engine;

const ENGINES: [Engine; 3] = [Engine::Hashlife, Engine::Streamlife, Engine::Tiles];
/// No turn is shorter than this. Most jobs are over before the first one ends.
const SHORTEST_TURN_SECONDS: f64 = 0.004;
/// Hashlife may at any time take off and finish at once. So it gets this share of the time that its rival
/// would need to finish, both as a head start and in each later trial.
const HASHLIFE_SHARE: f64 = 1.0 / 64.0;
/// However far the goal is, the head start ends after this long.
const LONGEST_HEAD_START_SECONDS: f64 = 0.25;
/// After this long, a search or a series of short steps is expected to go on for any time.
const SETTLED_SECONDS: f64 = 0.75;
/// In tight memory an interrupted jump loses its work to the collector, so Hashlife is left alone for this long,
/// unless the tiles promise to be much faster.
const UNDISTURBED_SECONDS: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
struct Turn {
    engine: Engine,
    length_seconds: f64,
    spent_seconds: f64,
    /// What earlier turns spent on the jump that this one takes over.
    inherited_seconds: f64,
    /// The generations of the jumps that have arrived.
    generations: f64,
    /// An estimate for the jump that is not finished.
    partial_generations: f64,
}

impl Turn {
    fn new(engine: Engine, length_seconds: f64, inherited_seconds: f64) -> Self {
        let (spent_seconds, generations, partial_generations) = Default::default();
        Self { engine, length_seconds, spent_seconds, inherited_seconds, generations, partial_generations }
    }

    /// In generations a second.
    fn rate(&self) -> f64 {
        (self.generations + self.partial_generations) / (self.spent_seconds + self.inherited_seconds)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Race {
    turn: Turn,
    leader: Engine,
    /// The rate of the leader's last turn.
    leading_rate: f64,
    /// The rate of the leader's turn before that one, or 0 if it has had only one.
    earlier_rate: f64,
    /// The rate of a trial that the tiles lost just before this turn, or 0.
    lost_tile_rate: f64,
    elapsed_seconds: f64,
    /// For each engine, the elapsed time before which it gets no trial.
    rests_until: [f64; ENGINES.len()],
    /// For each engine, the time that it has spent since a jump last arrived.
    unfinished_seconds: [f64; ENGINES.len()],
}

impl Default for Race {
    fn default() -> Self {
        Self {
            turn: Turn::new(Engine::Hashlife, SHORTEST_TURN_SECONDS, 0.0),
            leader: Engine::Hashlife,
            leading_rate: 0.0,
            earlier_rate: 0.0,
            lost_tile_rate: 0.0,
            elapsed_seconds: 0.0,
            rests_until: [0.0; ENGINES.len()],
            unfinished_seconds: [0.0; ENGINES.len()],
        }
    }
}

impl Race {
    pub fn runner(&self) -> Engine {
        self.turn.engine
    }

    pub fn seconds_left(&self) -> f64 {
        self.turn.length_seconds - self.turn.spent_seconds
    }

    pub fn record(&mut self, &Measurement { engine, seconds, outcome, .. }: &Measurement) {
        self.elapsed_seconds += seconds;
        self.turn.spent_seconds += seconds;
        self.turn.partial_generations = 0.0;
        self.unfinished_seconds[engine as usize] += seconds;
        match outcome {
            Outcome::Arrived { generations } => {
                self.turn.generations += generations;
                self.unfinished_seconds.fill(0.0);
            }
            Outcome::GaveUp { generations_log2 } => self.turn.partial_generations = generations_log2.exp2(),
            Outcome::Overflowed => {}
            // A rival may need less.
            Outcome::OutOfMemory => self.turn.length_seconds = 0.0,
            Outcome::Unfit => {
                self.rest(engine);
                // Hashlife can take any pattern.
                self.leader = if self.leader == engine { Engine::Hashlife } else { self.leader };
                self.begin(self.leader, self.elapsed_seconds);
            }
        }
    }

    /// Judges the turn that is over, and starts the next.
    pub fn start_turn(&mut self, survey: &impl Survey) {
        if let Some(seconds) = survey.rotation_seconds() {
            // Turns that grow let every jump arrive in the end.
            let next = ENGINES[(self.runner() as usize + 1) % ENGINES.len()];
            self.turn = Turn::new(next, seconds.max(self.elapsed_seconds / 16.0), 0.0);
            return;
        }
        self.judge_turn();
        if let Some(engine) = self.second_look(survey) {
            return self.begin(engine, self.elapsed_seconds / 4.0);
        }
        let is_undisturbed = self.leader == Engine::Hashlife
            && self.elapsed_seconds < UNDISTURBED_SECONDS
            && survey.is_memory_tight();
        let is_rested = |&engine: &Engine| {
            engine != self.leader && self.rests_until[engine as usize] <= self.elapsed_seconds
        };
        let trial = |engine: Engine| {
            let seconds = match engine {
                Engine::Hashlife => self.hashlife_trial(survey),
                Engine::Streamlife if is_undisturbed => None,
                Engine::Streamlife => self.streamlife_trial(survey),
                Engine::Tiles => self.tile_trial(survey),
            };
            Some((engine, seconds?))
        };
        let trial = ENGINES.into_iter().filter(is_rested).find_map(trial);
        let (engine, seconds) = trial.unwrap_or((
            self.leader,
            if is_undisturbed { UNDISTURBED_SECONDS } else { self.elapsed_seconds },
        ));
        self.begin(engine, seconds);
    }

    /// A pattern that grows slows every engine, so the tiles may lose only because their trial came later than the leader's
    /// turn. If they could soon finish, the leader's next turn is short, and they try again if that one is slower than theirs.
    fn second_look(&mut self, survey: &impl Survey) -> Option<Engine> {
        let (rate, lost_rate) = (self.turn.rate(), std::mem::take(&mut self.lost_tile_rate));
        if self.leader != Engine::Hashlife || survey.purpose() != Purpose::Run || survey.is_memory_tight() {
            None
        } else if self.runner() == Engine::Tiles && !self.is_far(rate, survey) {
            self.lost_tile_rate = rate;
            Some(Engine::Hashlife)
        } else {
            (lost_rate > rate).then_some(Engine::Tiles)
        }
    }

    /// Whether the goal is so far at `rate` that Hashlife is likely to take off on the way.
    fn is_far(&self, rate: f64, survey: &impl Survey) -> bool {
        survey.generations_left() / rate > self.elapsed_seconds / HASHLIFE_SHARE
    }

    fn begin(&mut self, engine: Engine, seconds: f64) {
        self.turn =
            Turn::new(engine, seconds.max(SHORTEST_TURN_SECONDS), self.unfinished_seconds[engine as usize]);
    }

    fn rest(&mut self, engine: Engine) {
        // StreamLife can take off as Hashlife does, so its rivals are needed less often.
        let is_outrun = self.leader == Engine::Streamlife && engine != self.leader;
        self.rests_until[engine as usize] = if is_outrun { 8.0 } else { 2.0 } * self.elapsed_seconds;
    }

    fn judge_turn(&mut self) {
        let (engine, rate) = (self.turn.engine, self.turn.rate());
        // A trial shows an engine cold. This is how its later rate is expected to compare.
        let promise = match engine {
            Engine::Hashlife => self.slowdown(),
            // It starts slowest, while it sorts the streams and learns their lanes.
            Engine::Streamlife => 2.0,
            // They learn nothing, so they must be well ahead of a rival that is still getting faster.
            Engine::Tiles if self.leading_rate > 1.25 * self.earlier_rate => 0.5,
            Engine::Tiles => 1.0,
        };
        let leads = engine == self.leader || rate * promise > self.leading_rate;
        if engine != self.leader {
            self.rest(if leads { self.leader } else { engine });
        }
        if leads {
            self.earlier_rate = if self.leader == engine { self.leading_rate } else { 0.0 };
            (self.leader, self.leading_rate) = (engine, rate);
        }
    }

    /// While tiles lead, this is how many times their rate fell in their last turn, as the pattern grew.
    fn slowdown(&self) -> f64 {
        if self.leader == Engine::Tiles {
            (self.earlier_rate / self.leading_rate).clamp(1.0, 4.0)
        } else {
            1.0
        }
    }

    /// The length of a trial, if one is worth it. The same goes for the next two functions.
    fn hashlife_trial(&self, survey: &impl Survey) -> Option<f64> {
        let seconds_to_go = survey.generations_left() / self.leading_rate * self.slowdown();
        let seconds =
            (HASHLIFE_SHARE * seconds_to_go.max(self.elapsed_seconds)).min(self.elapsed_seconds / 2.0);
        (seconds >= SHORTEST_TURN_SECONDS).then_some(seconds)
    }

    fn streamlife_trial(&self, survey: &impl Survey) -> Option<f64> {
        const MIN_CROSSINGS: f64 = 0.25;
        /// A trial needs time to fill its memo, but seldom more than the end of this range.
        const SECONDS: std::ops::Range<f64> = 0.03..10.0;
        /// A lost trial leaves nothing behind, so the rest of the run must be this many times as long.
        const RUN_TO_TRIAL: f64 = 10.0;
        let seconds = self.elapsed_seconds.min(SECONDS.end + self.elapsed_seconds / 16.0);
        let is_series = survey.generations_done() > 16.0 * survey.generations_left();
        let is_open =
            (is_series || survey.purpose() == Purpose::Search) && self.elapsed_seconds >= SETTLED_SECONDS;
        // In tight memory, a trial also costs Hashlife its memo.
        let cost = if survey.is_memory_tight() { 4.0 * seconds } else { seconds };
        let is_cheap = is_open || RUN_TO_TRIAL * cost < survey.generations_left() / self.leading_rate;
        let is_due = self.leader == Engine::Hashlife && seconds >= SECONDS.start;
        (is_due && is_cheap && survey.share_of_crossings() >= MIN_CROSSINGS).then_some(seconds)
    }

    /// The tiles get a trial if they would keep up with the leader even if none of them could be skipped.
    fn tile_trial(&self, survey: &impl Survey) -> Option<f64> {
        /// Spreading a block out and gathering it up again takes this long.
        const CONVERSION_SECONDS: f64 = 0.5e-6;
        /// Hashlife passes what it learns on to other states that go the same way, which tiles cannot. That
        /// outweighs their speed at first, unless there are more blocks than this.
        const MAX_SHARED_BLOCKS: f64 = 8192.0;
        let (left, block_seconds) = (survey.generations_left(), survey.block_seconds());
        let seconds_per_block = |generations: f64| CONVERSION_SECONDS + generations.max(8.0) * block_seconds;
        // One conversion serves a whole jump, which is some multiple of the time so far.
        let jump = left.min(self.leading_rate * 32.0 * self.elapsed_seconds).min(f64::from(u32::MAX));
        let least_gain = if self.is_far(self.leading_rate, survey) { 3.0 } else { 1.0 };
        let mut most_blocks = jump / self.leading_rate / least_gain / seconds_per_block(jump);
        if self.elapsed_seconds < LONGEST_HEAD_START_SECONDS && !survey.is_memory_tight() {
            most_blocks = most_blocks.min(self.elapsed_seconds / HASHLIFE_SHARE / seconds_per_block(left));
        }
        let is_shared = survey.purpose() != Purpose::Run && self.elapsed_seconds < SETTLED_SECONDS;
        let blocks = survey.count_blocks(most_blocks)?;
        (!is_shared || blocks > MAX_SHARED_BLOCKS).then_some(self.elapsed_seconds / 4.0)
    }
}
