//! The schedule on recorded measurements. No engine runs here, and no clock is read.

use super::*;

/// A run on one core of a Xeon with AVX2, with each engine forced. A row has the base-2 logarithm of a
/// generation, the seconds that Hashlife and the tiles took to get there, and the blocks of tiles there.
struct Recording {
    rows: &'static [[f64; 4]],
    goal_log2: u32,
    block_seconds: f64,
}

const WHITE_WHALE: Recording = Recording {
    rows: &[
        [10., 0.0016, 0.0015, 2.],
        [12., 0.0061, 0.0026, 2.],
        [14., 0.0206, 0.0061, 2.],
        [16., 0.0755, 0.0260, 2.],
        [18., 0.3752, 0.0714, 2.],
        [20., 1.1629, 0.3405, 2.],
    ],
    goal_log2: 20,
    block_seconds: 0.15e-6,
};

const WICKSTRETCHER_EXPLOSION: Recording = Recording {
    rows: &[
        [8., 0.0046, 0.0011, 26.],
        [9., 0.0136, 0.0080, 61.],
        [10., 0.0562, 0.0249, 156.],
        [11., 0.2474, 0.1130, 473.],
        [12., 1.5886, 0.5006, 1622.],
    ],
    goal_log2: 12,
    block_seconds: 0.35e-6,
};

/// Hashlife takes off once the ash has settled. The tiles' last figure is extended from the one before.
const METHUSELAH: Recording = Recording {
    rows: &[
        [10., 0.0026, 0.0013, 15.],
        [12., 0.0163, 0.0073, 63.],
        [14., 0.1054, 0.0860, 177.],
        [16., 0.3036, 0.5850, 262.],
        [18., 0.3956, 2.0256, 262.],
        [30., 0.3957, 7868.0, 262.],
    ],
    goal_log2: 30,
    block_seconds: 0.1e-6,
};

const GENERATION: usize = 0;
const HASHLIFE: usize = 1;
const TILES: usize = 2;
const BLOCKS: usize = 3;
const TARGETS: Targets = Targets { work: 1 << 25, work_to_sweep: 64, has_collected: false };

impl Recording {
    /// The value in column `to` where column `from` has `value`, on straight lines between the rows.
    fn convert(&self, from: usize, value: f64, to: usize) -> f64 {
        let rows =
            self.rows.iter().map(|&[log2, hashlife, tiles, blocks]| [log2.exp2(), hashlife, tiles, blocks]);
        let rows: Vec<[f64; 4]> = [[0., 0., 0., 1.]].into_iter().chain(rows).collect();
        let [a, b] = rows.array_windows().find(|[_, b]| value <= b[from]).or(rows.last_chunk()).unwrap();
        a[to] + (b[to] - a[to]) * (value - a[from]) / (b[from] - a[from])
    }
}

struct Replay<'a> {
    recording: &'a Recording,
    purpose: Purpose,
    is_memory_tight: bool,
    generation: u64,
    /// How far the memo reaches after a jump that was given up.
    remembered: f64,
}

impl Survey for Replay<'_> {
    fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn generations_done(&self) -> f64 {
        self.generation as f64
    }

    fn generations_left(&self) -> f64 {
        self.left() as f64
    }

    fn is_memory_tight(&self) -> bool {
        self.is_memory_tight
    }

    fn share_of_crossings(&self) -> f64 {
        0.0
    }

    fn block_seconds(&self) -> f64 {
        self.recording.block_seconds
    }

    fn count_blocks(&self, most: f64) -> Option<f64> {
        Some(self.recording.convert(GENERATION, self.generation as f64, BLOCKS))
            .filter(|&blocks| blocks <= most)
    }
}

impl<'a> Replay<'a> {
    fn new(recording: &'a Recording) -> Self {
        Self { recording, purpose: Purpose::Run, is_memory_tight: false, generation: 0, remembered: 0.0 }
    }

    fn left(&self) -> u64 {
        (1 << self.recording.goal_log2) - self.generation
    }

    fn attempt(&mut self, Decision { engine, seconds, longest_log2, .. }: Decision) -> Measurement {
        let (column, now) = (if engine == Engine::Tiles { TILES } else { HASHLIFE }, self.generation as f64);
        let time_at = |generation: f64| self.recording.convert(GENERATION, generation, column);
        let started = time_at(if column == TILES { now } else { self.remembered.max(now) });
        let reach = self.recording.convert(column, started + seconds.unwrap_or(1e5), GENERATION);
        let length_log2 = longest_log2.min(self.left().trailing_zeros() as usize);
        // The tiles go on a little past their time, to leave a round number.
        let round = 1 << ((reach - now) as u64 / 4).max(8).ilog2();
        let by_tiles = self.left() - self.left().saturating_sub((reach - now + 1.0) as u64) / round * round;
        let length = if column == TILES { by_tiles } else { 1 << length_log2 };
        let (end, outcome) = if column == TILES || reach >= now + length as f64 {
            self.generation += length;
            (now + length as f64, Outcome::Arrived { generations: length as f64 })
        } else {
            self.remembered = reach;
            (reach, Outcome::GaveUp { generations_log2: (reach - now).log2() })
        };
        let seconds = (time_at(end) - started).max(0.0) + 1e-5;
        Measurement { engine, seconds, length_log2, work: (seconds * 3e7) as u64, sweep_work: 100, outcome }
    }

    fn run(mut self, forced: Option<Engine>) -> Vec<Measurement> {
        let (mut schedule, mut measurements) = (Schedule::default(), Vec::new());
        while self.left() > 0 {
            let decision;
            (schedule, decision) = schedule.decide(forced, TARGETS, &self);
            measurements.push(self.attempt(decision));
            schedule = schedule.after(&measurements[measurements.len() - 1], TARGETS);
        }
        measurements
    }
}

fn seconds(measurements: &[Measurement]) -> f64 {
    measurements.iter().map(|measurement| measurement.seconds).sum()
}

#[test]
fn a_run_takes_little_longer_than_on_its_best_engine() {
    let cases =
        [("white whale", WHITE_WHALE), ("explosion", WICKSTRETCHER_EXPLOSION), ("methuselah", METHUSELAH)];
    for (name, recording) in &cases {
        let [chosen, hashlife, tiles] = [None, Some(Engine::Hashlife), Some(Engine::Tiles)]
            .map(|forced| seconds(&Replay::new(recording).run(forced)));
        assert!(
            chosen <= 1.3 * hashlife.min(tiles),
            "{name}: {chosen} s, against {hashlife} s and {tiles} s"
        );
    }
}

#[test]
fn tight_memory_does_not_keep_chaos_on_hashlife() {
    let measurements = Replay { is_memory_tight: true, ..Replay::new(&WHITE_WHALE) }.run(None);
    assert!(seconds(&measurements) < 0.45, "{measurements:?}");
}

#[test]
fn a_search_keeps_a_small_pattern_on_hashlife_at_first() {
    let measurements = Replay { purpose: Purpose::Search, ..Replay::new(&WHITE_WHALE) }.run(None);
    let first_tiles = measurements.iter().position(|measurement| measurement.engine == Engine::Tiles);
    assert!(seconds(&measurements[..first_tiles.unwrap()]) >= 0.75);
}

#[test]
fn a_jump_that_proves_too_long_is_followed_by_shorter_ones_which_grow_again() {
    let next_length = |schedule: Schedule| {
        schedule.decide(Some(Engine::Hashlife), TARGETS, &Replay::new(&METHUSELAH)).1.longest_log2
    };
    let measured = |length_log2, work, outcome| Measurement {
        engine: Engine::Hashlife,
        seconds: 1.0,
        length_log2,
        work,
        sweep_work: 0,
        outcome,
    };
    let too_long = measured(30, 8 * TARGETS.work, Outcome::GaveUp { generations_log2: 17.5 });
    let shortened = Schedule::default().after(&too_long, TARGETS);
    let lengthened =
        shortened.after(&measured(17, 1000, Outcome::Arrived { generations: 131_072.0 }), TARGETS);
    assert_eq!([Schedule::default(), shortened, lengthened].map(next_length), [usize::MAX, 17, 18]);
}

#[test]
fn tiles_that_lose_a_trial_try_again_only_if_hashlife_then_proves_slower() {
    for (later_generations, expected) in [(64.0, Engine::Tiles), (2048.0, Engine::Hashlife)] {
        let (survey, mut schedule) = (Replay::new(&WICKSTRETCHER_EXPLOSION), Schedule::default());
        let turns =
            [(Engine::Hashlife, 512.0), (Engine::Tiles, 400.0), (Engine::Hashlife, later_generations)];
        for (engine, generations) in turns {
            let decision;
            (schedule, decision) = schedule.decide(None, TARGETS, &survey);
            assert_eq!(decision.engine, engine);
            let outcome = Outcome::Arrived { generations };
            let measurement =
                Measurement { engine, seconds: 0.008, length_log2: 9, work: 1, sweep_work: 0, outcome };
            schedule = schedule.after(&measurement, TARGETS);
        }
        assert_eq!(schedule.decide(None, TARGETS, &survey).1.engine, expected);
    }
}
