//! Finds the corners of a far generation, and the lines between them. A wrong guess only costs time.
//!
//! A ray explains its corner, and the lines and areas that end there. Whatever no known ray explains has an outermost
//! place, and that is another corner.

use super::chart::{Chart, HalfPlane};
use super::mesh::Mesh;
use super::proof::Corner;
use super::ray::{Ray, Velocity, between, distance};
use super::window::FarView;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;
use crate::pattern::Point;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

const MAX_CORNERS: usize = 96;
/// The proof has no use for a lap that is longer than one part in this many of the generation.
const GENERATION_TO_LAP: i64 = 256;
/// No velocity has a larger denominator.
const LONGEST_UNIT: i64 = 1 << 16;
/// The search for an unexplained place gives up after this many squares.
const MAX_SQUARES: usize = 1 << 14;

/// What one try at a pattern passes on to the next.
pub(crate) struct Guesser {
    /// The lap that was found for each velocity.
    laps: BTreeMap<Ray, i64>,
    /// How far the pattern reached from the origin in generation 0.
    extent: f64,
}

/// The blur within which the faults of different rays count as being in one place. Streams have gaps of up to a lap.
fn blur(far: &FarView, corners: &[Corner]) -> f64 {
    let longest_lap = corners.iter().map(|corner| corner.ray.lap).fold(16, i64::max);
    (longest_lap as f64 * far.view.cell_side).max(1e-13)
}

enum Search {
    Found(Velocity),
    Nothing,
    GaveUp,
}

/// The outermost place that is near a cell of each of `charts`.
fn unexplained(charts: &[&Chart], blur: f64, budget: &Budget) -> Result<Search, Stopped> {
    // Any direction will do along which no line of the drawing is level. The sum is positive, so its bits sort as it does.
    let height = |[x, y]: Velocity| Reverse((16.0 + x + y * std::f64::consts::E).to_bits());
    let (mut squares, mut waiting) = (vec![([-2.0; 2], 4.0)], BinaryHeap::from([(height([-2.0; 2]), 0)]));
    while let Some((_, index)) = waiting.pop() {
        let (corner, side): (Velocity, f64) = squares[index];
        let centre = corner.map(|along| along + side / 2.0);
        let is_near =
            |is_near: bool, chart: &&Chart| Ok(is_near && chart.is_near(centre, side / 2.0 + blur, budget)?);
        if !charts.iter().rev().try_fold(true, is_near)? {
            continue;
        }
        if side <= blur {
            return Ok(Search::Found(centre));
        }
        if squares.len() > MAX_SQUARES {
            return Ok(Search::GaveUp);
        }
        for corner in [corner, [centre[0], corner[1]], [corner[0], centre[1]], centre] {
            waiting.push((height(corner), squares.len()));
            squares.push((corner, side / 2.0));
        }
    }
    Ok(Search::Nothing)
}

/// The velocity that is nearest to `place` for the size of its denominator, with its distance.
fn simplest_ray(place: Velocity, blur: f64) -> Option<(Ray, f64)> {
    let candidates = (1..=LONGEST_UNIT.min(blur.recip().sqrt() as i64)).map(|lap| {
        let [x, y] = place.map(|along| (along * lap as f64).round() as i64);
        let ray = Ray { lap, moved: Point { x, y } };
        (ray, distance(ray.velocity(), place) + blur)
    });
    let chance = |(ray, distance): &(Ray, f64)| distance * (ray.lap as f64).powi(2);
    candidates.min_by(|a, b| chance(a).total_cmp(&chance(b))).filter(|best| chance(best) < 1.0 / 16.0)
}

impl Guesser {
    pub fn new(extent: f64) -> Self {
        Self { laps: BTreeMap::new(), extent }
    }

    /// Corners that explain all of `far`. No new lap is looked for once the budget's work has reached `work_limit`.
    pub(super) fn corners(
        &mut self,
        universe: &mut Universe,
        far: &FarView,
        work_limit: u64,
    ) -> Result<Option<Vec<Corner>>, Stopped> {
        let mut corners = Vec::<Corner>::new();
        while corners.len() < MAX_CORNERS {
            let charts = Vec::from_iter([&far.view].into_iter().chain(corners.iter().map(|it| &it.faults)));
            let place = match unexplained(&charts, blur(far, &corners), universe.budget())? {
                Search::Found(place) => place,
                Search::Nothing => return Ok(Some(corners)),
                Search::GaveUp => break,
            };
            let Some(ray) = self.ray_at(universe, far, &corners, place, work_limit)? else { break };
            corners.push(Corner { ray, faults: far.faults(universe, ray)? });
        }
        Ok(None)
    }

    fn ray_at(
        &mut self,
        universe: &mut Universe,
        far: &FarView,
        known: &[Corner],
        place: Velocity,
        work_limit: u64,
    ) -> Result<Option<Ray>, Stopped> {
        let Some((unit, error)) = simplest_ray(place, blur(far, known)) else { return Ok(None) };
        // The window must hold all of this corner, whose size is unknown, and none of the next, which may be unknown too.
        let size = error.max(self.extent * far.view.cell_side);
        let nearest = known.iter().map(|it| distance(it.ray.velocity(), unit.velocity())).fold(1.0, f64::min);
        let radius = (size.sqrt() / 4.0).min(nearest / 3.0);
        if radius < error {
            return Ok(None);
        }
        let step = if universe.rule().alternates() && unit.lap % 2 == 1 { unit.times(2) } else { unit };
        let window = far.window(unit.velocity(), radius, step);
        let ray = match self.laps.get(&unit) {
            Some(&lap) if window.repeats_after(universe, lap)? => Some(window.shortened(universe, lap)?),
            _ => window.find_ray(universe, far.generation / GENERATION_TO_LAP, work_limit)?,
        };
        Ok(ray.inspect(|ray| _ = self.laps.insert(unit, ray.lap)))
    }
}

/// Joins `rays`, of which those of `corners` come first. A line along which the pattern repeats with the rays of both its
/// ends crosses no stream, so those lines are drawn first. Short lines make triangles that are not steep.
pub(super) fn mesh(
    far: &FarView,
    corners: &[Corner],
    rays: &[Ray],
    budget: &Budget,
) -> Result<Mesh, Stopped> {
    let blur = blur(far, corners);
    let is_clear = |from: usize, to: usize| {
        let Some(Corner { ray, faults }) = corners.get(from) else { return Ok(false) };
        let (start, end) = (ray.velocity(), between(ray.velocity(), rays[to].velocity(), 0.75));
        let first = [0, 1].map(|axis| start[axis].min(end[axis]) - blur);
        let last = [0, 1].map(|axis| start[axis].max(end[axis]) + blur);
        let slope = [start[1] - end[1], end[0] - start[0]].map(|along| along / distance(start, end));
        let beside = |side: f64| HalfPlane {
            slope: slope.map(|along| side * along),
            level: blur - side * (slope[0] * start[0] + slope[1] * start[1]),
        };
        let region = [&HalfPlane::around(first, last)[..], &[beside(1.0), beside(-1.0)]].concat();
        faults.touches(&region, blur, budget).map(|touches| !touches)
    };
    let mut lines = Vec::new();
    for line @ [a, b] in (0..rays.len()).flat_map(|a| (0..a).map(move |b| [a, b])) {
        let [from, to] = line.map(|end| rays[end].velocity());
        lines.push((
            !(is_clear(a, b)? && is_clear(b, a)?),
            (from[0] - to[0]).hypot(from[1] - to[1]).to_bits(),
            line,
        ));
    }
    lines.sort_unstable();
    budget.spend(lines.len() * rays.len())?;
    Ok(Mesh::new(rays, lines.into_iter().map(|(.., line)| line)))
}
