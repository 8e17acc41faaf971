//! The census and the lifespan of a pattern that stabilises.

use super::census::Census;
use super::identity::Identity;
use super::islands;
use super::lifespan::{Cluster, lifespan};
use super::phases::{OutOfReach, Periodic, range};
use crate::analysis::effort::view;
use crate::analysis::forecast::Proof;
use crate::analysis::repeat::Repeat;
use crate::engine::{State, Universe};
use crate::pattern::{Pattern, Point};
use num_bigint::BigUint;

/// `cells` come back after `lap` generations, moved by `moved`. This finds their least period.
pub(super) fn shortened(
    universe: &mut Universe,
    cells: &Pattern,
    lap: i64,
    moved: Point,
) -> Result<Periodic, OutOfReach> {
    let first = universe.load(cells, BigUint::ZERO)?;
    let mut repeat =
        Repeat { first, generations: lap.unsigned_abs().into(), moved: moved.axes().map(Into::into) };
    repeat.shorten(universe, &BigUint::ZERO, false)?;
    let moved = Point::from_big(repeat.moved.each_ref()).ok_or(OutOfReach)?;
    Periodic::new(universe, cells, &repeat.generations, moved)
}

pub(super) fn describe(identity: &mut Identity, universe: &mut Universe, origin: &State, proof: &Proof) {
    let (mut flocks, mut clusters) = (Vec::new(), None);
    identity.attempt("census", |identity| {
        let (mut census, mut found, mut populations) = (Census::default(), Vec::new(), Vec::new());
        for flock in proof.forecast.flocks(universe)? {
            let flock = shortened(universe, &flock.cells, proof.forecast.lap, flock.moved_in_lap)?;
            let objects = islands::objects(universe, &flock, &mut identity.left_out)?;
            census.add_all(universe, &objects, flock.period)?;
            populations.push(flock.survey(universe, |_, _, _| Ok(()))?.populations);
            let apart = islands::clusters(universe, &flock)?;
            found.push(Cluster::all(universe, apart, flock.period)?);
            flocks.push(flock);
        }
        let period = populations.iter().map(Vec::len).fold(1, num_integer::lcm);
        let total = |at: usize| populations.iter().map(|counts| counts[at % counts.len()]).sum();
        identity.population_range = Some(range((0..period).map(total)));
        (identity.census, clusters) = (Some(census.finish(universe.rule())), Some(found));
        Ok(())
    });
    identity.attempt("lifespan", |identity| {
        let settled = lifespan(universe, origin, &proof.at_horizon, &flocks, &clusters.ok_or(OutOfReach)?)?;
        identity.final_population = Some(view(universe, &settled)?.population());
        identity.lifespan = Some(settled.generation);
        Ok(())
    });
}
