//! From a proved drawing to a fate.

use super::drawing::Drawing;
use super::engines::engines;
use super::guess::Guesser;
use super::ray::Ray;
use super::window::FarView;
use crate::analysis::fate::Growth;
use crate::analysis::forecast::{Forecast, Verified, rate};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// How a pattern goes on for ever.
pub(crate) enum Regular {
    /// It is ash, one gun or one puffer.
    Linear(Box<Verified>),
    Polynomial(Growth),
}

/// Guesses the rays of `state`, which start at `origin`, and proves them. The result is `None` if it takes a later generation
/// to tell. No new lap is looked for once the budget's work has reached `work_limit`.
pub(crate) fn try_to_prove(
    universe: &mut Universe,
    guesser: &mut Guesser,
    (state, origin): (State, &[BigInt; 2]),
    work_limit: u64,
) -> Result<Option<Regular>, Stopped> {
    let generation = state.generation.to_i64().expect("no try is past the last generation");
    let far = &FarView::new(universe, state, generation, origin)?;
    let Some(corners) = guesser.corners(universe, far, work_limit)? else { return Ok(None) };
    let Some(drawing) = &Drawing::proved(far, corners, universe.budget())? else { return Ok(None) };
    let (rays, budget) =
        (Vec::from_iter(drawing.corners.iter().map(|it| it.ray)), &universe.budget().clone());
    let within_reach = |lap: i64, ray: &Ray| {
        (lap / lap.gcd(&ray.lap)).checked_mul(ray.lap).filter(|&lap| lap <= far.generation / 4)
    };
    let Some(lap) = rays.iter().try_fold(1, within_reach) else { return Ok(None) };
    let degree = rate::degree(universe, &far.state, lap.unsigned_abs())?;
    let moves = Vec::from_iter(rays.iter().map(|ray| ray.moved * (lap / ray.lap)));
    // Ash, one gun and one puffer have a frame in which only the corners change.
    for (corner, &frame) in drawing.corners.iter().zip(&moves).filter(|_| degree < 2) {
        if !drawing.filled(&corner.faults, budget)?.is_empty() {
            continue;
        }
        let changes = far.faults(universe, Ray { lap, moved: frame })?.cells;
        let seen = (&far.view.cells, &changes, &far.state);
        let Some(forecast) = Forecast::from_afar(universe, seen, &far.origin, lap, frame, &moves)? else {
            return Ok(None);
        };
        if let Some(trails) = forecast.trails(universe)? {
            return Ok(Some(Regular::Linear(
                Verified { forecast, trails, at_horizon: far.state.clone() }.into(),
            )));
        }
    }
    let filled = drawing.filled(&far.view, budget)?;
    let Some(engines) = engines(universe, far, drawing, &filled)?.filter(|_| degree > 0) else {
        return Ok(None);
    };
    // What gives the leading term repeats with the laps of all its corners: two for a line, and three for an area.
    let leading = filled.iter().filter(|ends| ends.len() == usize::from(degree) + 1);
    let common_lap = |ends: &&[usize]| ends.iter().fold(0, |common, &end| drawing.rays[end].lap.gcd(&common));
    let phases = leading.map(common_lap).fold(1, num_integer::lcm).unsigned_abs();
    let coefficient = rate::coefficient(universe, &far.state, lap.unsigned_abs(), degree, phases)?;
    let regular_from = far.state.generation.clone();
    Ok(Some(Regular::Polynomial(Growth { degree, coefficient, engines, regular_from })))
}
