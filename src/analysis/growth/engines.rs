//! Tells the corners that make or use up a line from those that only travel with it.
//!
//! A line repeats along many rays, and its objects really move along the shortest. A corner on that ray only travels with
//! them, as the first glider of a stream does. No proof rests on this.

use super::drawing::Drawing;
use super::ray::Ray;
use super::window::FarView;
use crate::analysis::fate::Source;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::Point;
use std::collections::BTreeSet;

/// The objects of a line are looked for with periods up to this, and with those of the line's ends.
const SHORT_PERIOD: i64 = 12;

/// The short rays with which the objects between `ends` could move. In an area, only standing still is tried.
fn short_rays(ends: &[Ray]) -> Vec<Ray> {
    let could_be = |&ray: &Ray| match *ends {
        [a, b] => Ray::turn([a.reduced(), b.reduced(), ray]) == 0,
        _ => ray.moved == Point::ZERO,
    };
    let with_lap = |lap: i64| {
        (-lap..=lap).flat_map(move |x| (-lap..=lap).map(move |y| Ray { lap, moved: Point { x, y } }))
    };
    (1..=SHORT_PERIOD).flat_map(with_lap).filter(could_be).collect()
}

/// The engines at the corners of the lines and areas that are `filled`. `None` if one of those is not yet where it seems
/// from afar.
pub(super) fn engines(
    universe: &mut Universe,
    far: &FarView,
    drawing: &Drawing,
    filled: &[&[usize]],
) -> Result<Option<Vec<Source>>, Stopped> {
    // A window of this size has several laps of a line in it, and nothing else.
    let (radius, mut engines) = (0.25 / drawing.steepness, BTreeSet::new());
    for &ends in filled {
        let (middle, rays) =
            (drawing.middle(ends), Vec::from_iter(ends.iter().map(|&end| drawing.rays[end])));
        if !far.view.is_near(middle, radius / 2.0, universe.budget())? {
            return Ok(None);
        }
        let shorten = |ray: &Ray| far.window(middle, radius, ray.reduced()).shortened(universe, ray.lap);
        let shortest: Vec<Ray> = rays.iter().map(shorten).collect::<Result<_, _>>()?;
        let mut quickest = None;
        let least_lap = shortest.iter().map(|ray| ray.lap).min();
        for ray in short_rays(&rays).into_iter().take_while(|ray| Some(ray.lap) < least_lap) {
            if far.window(middle, radius, ray).repeats_after(universe, ray.lap)? {
                quickest = Some(ray);
                break;
            }
        }
        for (ray, &own) in rays.iter().zip(&shortest) {
            if shortest.iter().chain(&quickest).any(|&other| other != own && other.lap <= own.lap) {
                engines.insert(Source { period: ray.lap.unsigned_abs(), dx: ray.moved.x, dy: ray.moved.y });
            }
        }
    }
    Ok(Some(engines.into_iter().collect()))
}
