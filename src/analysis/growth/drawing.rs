//! A pattern that is proved to repeat along its rays: its corners, its lines and its areas.

use super::chart::Chart;
use super::guess::mesh;
use super::mesh::Mesh;
use super::proof::{self, Corner, shares};
use super::ray::{Ray, Velocity};
use super::window::FarView;
use crate::budget::{Budget, Stopped};

pub(super) struct Drawing {
    pub corners: Vec<Corner>,
    /// Those of the corners, and then those of the rim.
    pub rays: Vec<Ray>,
    mesh: Mesh,
    pub steepness: f64,
}

impl Drawing {
    /// `None` if the proof does not hold for these `corners`.
    pub fn proved(far: &FarView, corners: Vec<Corner>, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let rays = Vec::from_iter(corners.iter().map(|corner| corner.ray).chain(proof::rim()));
        let mesh = mesh(far, &corners, &rays, budget)?;
        let holds = proof::holds(&far.view, &corners, &rays, &mesh, budget)?;
        Ok(holds.then(|| Self { steepness: proof::steepness(&rays, &mesh), corners, rays, mesh }))
    }

    /// The middle of a line or an area with these corners.
    pub fn middle(&self, ends: &[usize]) -> Velocity {
        [0, 1].map(|axis| {
            ends.iter().map(|&end| self.rays[end].velocity()[axis]).sum::<f64>() / ends.len() as f64
        })
    }

    /// Whether `chart` has a cell in which each of `ends` has a good share. Such a cell repeats along all their rays.
    fn has_cell_between(&self, ends: &[usize], chart: &Chart, budget: &Budget) -> Result<bool, Stopped> {
        const GOOD_SHARE: f64 = 0.3;
        for &triangle in self.mesh.triangles.iter().filter(|it| ends.iter().all(|end| it.contains(end))) {
            let mut region = shares(&self.rays, triangle, 0);
            for (share, _) in region.iter_mut().zip(triangle).filter(|(_, corner)| ends.contains(corner)) {
                share.level -= GOOD_SHARE;
            }
            if chart.touches(&region, 1.0 / (16.0 * self.steepness), budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The corners of each line, and then of each area, that has cells of `chart`. The sides of an area are lines too.
    pub fn filled(&self, chart: &Chart, budget: &Budget) -> Result<Vec<&[usize]>, Stopped> {
        let (sides, mut filled) = (self.mesh.sides.iter().map(|side| &side[..]), Vec::new());
        for ends in sides.chain(self.mesh.triangles.iter().map(|triangle| &triangle[..])) {
            filled.extend(self.has_cell_between(ends, chart, budget)?.then_some(ends));
        }
        Ok(filled)
    }
}
