//! From a proved drawing to a fate.

use super::drawing::Drawing;
use super::engines::engines;
use super::ray::Ray;
use super::window::Prospect;
use crate::analysis::fate::Growth;
use crate::analysis::forecast::{Conclusion, Forecast, conclude};
use crate::analysis::rate;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_integer::Integer;

/// `origin` is generation 0. The result is `None` if it takes a later generation to tell.
pub(super) fn conclusion(
    universe: &mut Universe,
    origin: &State,
    prospect: &Prospect,
    drawing: &Drawing,
) -> Result<Option<Conclusion>, Stopped> {
    let (rays, budget) =
        (Vec::from_iter(drawing.corners.iter().map(|it| it.ray)), &universe.budget().clone());
    let within_reach = |lap: i64, ray: &Ray| {
        (lap / lap.gcd(&ray.lap)).checked_mul(ray.lap).filter(|&lap| lap <= prospect.generation / 4)
    };
    let Some(lap) = rays.iter().try_fold(1, within_reach) else { return Ok(None) };
    let degree = rate::degree(universe, &prospect.state, lap.unsigned_abs())?;
    let moves = Vec::from_iter(rays.iter().map(|ray| ray.moved * (lap / ray.lap)));
    // Ash, one gun and one puffer have a frame in which only the corners change.
    for (corner, &frame) in drawing.corners.iter().zip(&moves).filter(|_| degree < 2) {
        if !drawing.filled(&corner.faults, budget)?.is_empty() {
            continue;
        }
        let changes = prospect.faults(universe, Ray { lap, moved: frame })?.cells;
        let far = (&prospect.view.cells, &changes, &prospect.state);
        let Some(forecast) = Forecast::from_afar(universe, far, &prospect.origin, lap, frame, &moves)? else {
            return Ok(None);
        };
        if let Some(trails) = forecast.trails(universe)? {
            return conclude(universe, origin, forecast, trails, prospect.state.clone()).map(Some);
        }
    }
    let filled = drawing.filled(&prospect.view, budget)?;
    let Some(engines) = engines(universe, prospect, drawing, &filled)?.filter(|_| degree > 0) else {
        return Ok(None);
    };
    // What gives the leading term repeats with the laps of all its corners: two for a line, and three for an area.
    let leading = filled.iter().filter(|ends| ends.len() == usize::from(degree) + 1);
    let common_lap = |ends: &&[usize]| ends.iter().fold(0, |common, &end| drawing.rays[end].lap.gcd(&common));
    let phases = leading.map(common_lap).fold(1, num_integer::lcm).unsigned_abs();
    let coefficient = rate::coefficient(universe, &prospect.state, lap.unsigned_abs(), degree, phases)?;
    let regular_from = prospect.state.generation.clone();
    Ok(Some(Conclusion::Grows(Growth { degree, coefficient, engines, regular_from })))
}
