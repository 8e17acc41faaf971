//! The proof that a pattern repeats along its rays for ever, from one look at a far generation T.
//!
//! A cell P in generation t lies over one triangle of the mesh. It is reached from the origin by following each of the
//! triangle's three rays for some time, and those times add up to t. Call the time on ray i its *share* of P; rays of other
//! triangles have no share. One step to a neighbour, or a generation, changes a share by at most the *steepness* k.
//!
//! **Claim.** From generation T on, if ray i has a share of T/4 or more in P, then P has the state of P + i, which is the
//! cell one lap along that ray.
//!
//! Let Q be the longest lap. We require T >= 48 k Q, and check the claim in generation T for shares of T/6 or more. By the
//! rule alone, it then holds for shares of T/4 during the next Q generations. After that it follows by induction on the
//! generation of P + i:
//!
//! 1. If the share is T/4 + k or more, the claim holds for all nine cells from which P comes. So it holds for P.
//! 2. Otherwise some other ray j has a share of at least t/3, since the three add up to t. Then P, P - j, P - j + i and
//!    P + i have one state. The first two steps are cases of the claim that end earlier, and going back along j does not
//!    change the share of i. The last step is case 1 for j, because t/3 - 2 k Q >= T/4 + k.
//!
//! The mesh fills a square whose four corners move at twice the speed of light. Near its rim all cells are dead, so the
//! claim holds there, and the two cases never look beyond it.

use super::chart::{Chart, HalfPlane};
use super::mesh::Mesh;
use super::ray::{Ray, distance};
use crate::budget::{Budget, Stopped};
use crate::pattern::Point;
use num_bigint::BigInt;
use num_traits::Signed;

/// A ray, with the cells of generation T that do not have the state of the cell one lap along it.
pub(super) struct Corner {
    pub ray: Ray,
    pub faults: Chart,
}

/// The rays of the square's corners. Their lap is even, like all laps in a rule whose background flashes.
pub(super) fn rim() -> [Ray; 4] {
    [[-4, -4], [4, -4], [-4, 4], [4, 4]].map(|[x, y]| Ray { lap: 2, moved: Point { x, y } })
}

/// The shares of a triangle's three rays, as parts of the generation. The first is that of `triangle[first]`.
pub(super) fn shares(rays: &[Ray], triangle: [usize; 3], first: usize) -> [HalfPlane; 3] {
    let corner = |index: usize| rays[triangle[index % 3]].velocity();
    [first, first + 1, first + 2].map(|own| HalfPlane::through(corner(own + 1), corner(own + 2), corner(own)))
}

/// The steepness k. A step goes up to two cells along each axis, and a ray as far again.
pub(super) fn steepness(rays: &[Ray], mesh: &Mesh) -> f64 {
    let slopes = mesh.triangles.iter().flat_map(|&triangle| shares(rays, triangle, 0));
    slopes.map(|share| 4.0 * (share.slope[0].abs() + share.slope[1].abs())).fold(1.0, f64::max)
}

/// Whether the claim holds. `view` is generation T. `rays` are those of `corners` and then those of the rim, and `mesh`
/// joins them.
pub(super) fn holds(
    view: &Chart,
    corners: &[Corner],
    rays: &[Ray],
    mesh: &Mesh,
    budget: &Budget,
) -> Result<bool, Stopped> {
    /// Up to this steepness, rounding is far smaller than the room between T/6 and T/4 that the argument leaves unused.
    const MAX_STEEPNESS: f64 = 1e9;
    let (steepness, longest_lap) = (steepness(rays, mesh), rays.iter().map(|ray| ray.lap).fold(0, i64::max));
    let is_far_enough = 48.0 * steepness * longest_lap as f64 * view.cell_side <= 1.0;
    if !is_far_enough || steepness > MAX_STEEPNESS || !is_clear_of_rim(view, corners) {
        return Ok(false);
    }
    for (&triangle, index) in mesh.triangles.iter().flat_map(|triangle| [triangle; 3].into_iter().zip(0..)) {
        let mut region = shares(rays, triangle, index);
        region[0].level -= 1.0 / 6.0;
        // On the rim's rays nothing may be alive at all, with room for the lap.
        let faults = corners.get(triangle[index]).map_or(view, |corner| &corner.faults);
        region[0].level += if triangle[index] < corners.len() { 0.0 } else { 1.0 / 48.0 };
        if faults.touches(&region.map(|half| padded(half, view)), 1.0 / (16.0 * steepness), budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A cell on the border of two triangles must not be rounded out of both.
fn padded(half: HalfPlane, view: &Chart) -> HalfPlane {
    let margin = view.cell_side.max(1e-12) * (half.slope[0].abs() + half.slope[1].abs());
    HalfPlane { level: half.level + margin, ..half }
}

/// Whether no ray is faster than light, and no cell can ever come near the rim.
fn is_clear_of_rim(view: &Chart, corners: &[Corner]) -> bool {
    let most = BigInt::from((1.25 / view.cell_side) as i64);
    let bounds = view.cells.bounds().unwrap_or_default();
    let ends =
        [&bounds.x + BigInt::from(bounds.width), &bounds.y + BigInt::from(bounds.height), bounds.x, bounds.y];
    ends.iter().all(|end| end.abs() <= most)
        && corners.iter().all(|it| distance(it.ray.velocity(), [0.0; 2]) <= 1.0)
}
