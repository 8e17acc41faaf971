//! How much work a run may spend on looking for a proof, from counts of work alone.
//!
//! A proof is worth a small part of what the engine would take without it. That is estimated from how fast the engine's
//! generations have been getting cheaper.

/// The engine works this much, about 10 ms, before a search is thought of.
const FIRST_TURN: u64 = 1 << 19;
/// The search may have this part of the engine's estimated work. Early estimates are the least sure, so it starts at a quarter
/// of that, and gains another quarter with each `SURE_WORK` of the engine.
const SHARE_OF_ESTIMATE: f64 = 0.02;
const SURE_WORK: f64 = (1 << 23) as f64;
/// An estimate can be far too high, so the search also has at most this many times what the engine has really had. That ratio
/// rises by 1 with each `WORK_PER_RATIO`.
const MAX_RATIO: f64 = 16.0;
const WORK_PER_RATIO: f64 = (1 << 20) as f64;
/// Hashlife is good at most patterns that spread, so their ratio rises far more slowly.
const WORK_PER_SPREADING_RATIO: f64 = (1u64 << 31) as f64;

#[derive(Default)]
pub(super) struct Share {
    pub engine_work: u64,
    pub search_work: u64,
    /// The engine's work and its generations at the ends of its last three turns, the latest first.
    turns: [(f64, f64); 3],
}

impl Share {
    /// The work that is left of the engine's turn. Each turn adds half to what it has had.
    pub fn turn_left(&self) -> u64 {
        ((1.5 * self.turns[0].0) as u64).max(FIRST_TURN).saturating_sub(self.engine_work)
    }

    /// By now the engine has done the work of about so many `generations`.
    pub fn end_turn(&mut self, generations: f64) {
        self.turns =
            [(self.engine_work as f64, generations.max(self.turns[0].1)), self.turns[0], self.turns[1]];
    }

    /// All the work that the search may have had by now, on the way to generation `goal`.
    pub fn allowance(&self, goal: f64, is_spreading: bool) -> u64 {
        let [(work, generations), _, (earlier_work, earlier)] = self.turns;
        // The work grows like the generation to this power. It is 0 until there are turns to compare.
        let exponent = if earlier > 0.0 {
            ((work / earlier_work).ln() / (generations / earlier).ln()).min(1.0)
        } else {
            0.0
        };
        let estimate = work * (goal / generations.max(1.0)).max(1.0).powf(exponent);
        let ratio = work / if is_spreading { WORK_PER_SPREADING_RATIO } else { WORK_PER_RATIO };
        let share = SHARE_OF_ESTIMATE * ((1.0 + work / SURE_WORK) / 4.0).min(1.0);
        (share * estimate).min(work * ratio.clamp(SHARE_OF_ESTIMATE, MAX_RATIO)) as u64
    }
}
