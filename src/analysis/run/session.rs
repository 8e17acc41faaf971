//! Many short runs, with the engines kept warm from one to the next.

use super::far::Run;
use super::simulation::run;
use crate::analysis::proof::Proof;
use crate::analysis::search::{Proved, prove};
use crate::analysis::small::SoupRunner;
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::{Pattern, Rule, Tree};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// A session that holds more than this after a run gives all of it back.
const MAX_KEPT_BYTES: usize = 256 << 20;
const RECENT_PATTERNS: usize = 16;
const MAX_PROOFS: usize = 256;

/// Runs one pattern after another, and keeps what it has learnt. In a loop that is far cheaper than [`run`].
///
/// Each call has its own limits. The session starts afresh when the rule, the memory, the threads or the engine differ
/// from those of the call before. Between calls its engines keep at most 256 MiB. It also remembers the proofs of the last
/// 256 patterns that had one, for as long as those exist.
///
/// ```
/// use lifequery::{Limits, Pattern, Session};
///
/// let (gun, mut session) = (Pattern::builtin("gosper-glider-gun").unwrap(), Session::default());
/// for periods in 0..100u32 {
///     let later = session.run(&gun, &(30 * periods).into(), &Limits::default())?;
///     assert_eq!(later.population(), (36 + 5 * periods).into());
/// }
/// # Ok::<(), lifequery::Stopped>(())
/// ```
#[derive(Default)]
pub struct Session {
    engines: Option<Box<Engines>>,
    /// The proofs of patterns that still exist.
    proofs: VecDeque<Remembered>,
}

struct Remembered {
    tree: Weak<Tree>,
    corner: [BigInt; 2],
    rule: Rule,
    proof: Proof,
}

struct Engines {
    universe: Universe,
    runner: Option<SoupRunner>,
    /// The last few patterns that were run.
    recent: VecDeque<Weak<Tree>>,
}

impl Session {
    /// Like [`crate::prove`]. Later runs of the same pattern take any generation from the proof.
    pub fn prove(&mut self, pattern: &Pattern, limits: &Limits) -> Proved {
        let (proved, earlier) = (prove(pattern, limits), self.take_proof(pattern));
        self.keep_proof(pattern, proved.proof.clone().or(earlier));
        proved
    }

    fn take_proof(&mut self, pattern: &Pattern) -> Option<Proof> {
        let tree = Arc::as_ptr(pattern.dot_tree());
        let is_its = |it: &Remembered| {
            it.tree.as_ptr() == tree && it.corner == pattern.corner && it.rule == pattern.rule
        };
        self.proofs.remove(self.proofs.iter().position(is_its)?).map(|it| it.proof)
    }

    fn keep_proof(&mut self, pattern: &Pattern, proof: Option<Proof>) {
        let Some(proof) = proof.filter(|_| pattern.rule.is_local()) else { return };
        self.proofs.retain(|it| it.tree.strong_count() > 0);
        self.proofs.truncate(MAX_PROOFS - 1);
        let (tree, corner, rule) =
            (Arc::downgrade(pattern.dot_tree()), pattern.corner.clone(), pattern.rule.clone());
        self.proofs.push_front(Remembered { tree, corner, rule, proof });
    }

    /// The pattern after `generations`.
    pub fn run(
        &mut self,
        pattern: &Pattern,
        generations: &BigUint,
        limits: &Limits,
    ) -> Result<Pattern, Stopped> {
        // What a universe learns about a grid or a flashing background holds for one pattern only.
        if !pattern.rule.is_local() || generations.is_zero() {
            return run(pattern, generations, limits);
        }
        let settings = |limits: &Limits| (limits.memory_bytes, limits.threads, limits.engine);
        let suits = |kept: &Engines| {
            *kept.universe.rule() == pattern.rule
                && settings(kept.universe.budget().given()) == settings(limits)
        };
        let mut engines = self.engines.take().filter(|kept| suits(kept)).unwrap_or_else(|| {
            let mut lasting = Limits::default();
            (lasting.memory_bytes, lasting.threads, lasting.engine) = settings(limits);
            Engines::new(pattern, &Budget::new(&lasting)).into()
        });
        let budget = engines.universe.budget().clone();
        budget.work_for(Some(Budget::new(limits)));
        let mut proof = self.take_proof(pattern);
        let later = budget.check().and_then(|()| engines.run(pattern, generations, &mut proof));
        self.keep_proof(pattern, proof);
        budget.work_for(None);
        let is_sound = matches!(later, Ok(_) | Err(Stopped::Timeout | Stopped::Cancelled));
        self.engines = Some(engines).filter(|_| is_sound && budget.memory().held_bytes() <= MAX_KEPT_BYTES);
        let Pattern { tree, mosaic, corner, .. } = later?;
        Ok(Pattern { tree, mosaic, corner, generation: &pattern.generation + generations, ..pattern.clone() })
    }
}

impl Engines {
    fn new(pattern: &Pattern, budget: &Budget) -> Self {
        Self {
            universe: Universe::new(&pattern.rule, Purpose::Run, budget, Tuning::default()),
            runner: SoupRunner::new(&pattern.rule, budget),
            recent: VecDeque::new(),
        }
    }

    /// A new small pattern is quickest in the fixed grid. One that comes again gains from the quadtree's memory of it.
    fn run(
        &mut self,
        pattern: &Pattern,
        generations: &BigUint,
        proof: &mut Option<Proof>,
    ) -> Result<Pattern, Stopped> {
        let (tree, budget) = (Arc::downgrade(&pattern.tree), self.universe.budget());
        if !self.recent.iter().any(|recent| recent.ptr_eq(&tree)) {
            self.recent.truncate(RECENT_PATTERNS - 1);
            self.recent.push_front(tree);
            let mut in_grid =
                || self.runner.as_mut()?.run(&SoupRunner::cells_of(pattern, budget)?, generations.to_i64()?);
            if let Some(cells) = in_grid() {
                return cells.to_pattern(&pattern.rule, budget);
            }
        }
        let state = self.universe.load(pattern, BigUint::ZERO)?;
        let mut run = Run::new(&self.universe, pattern, state, proof.clone());
        let arrived = run.advance_to(&mut self.universe, generations);
        *proof = run.proof().cloned().or(proof.take());
        arrived.and_then(|()| run.cells(|state| self.universe.snapshot(state)))
    }
}
