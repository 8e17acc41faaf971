//! `run --plot`: where a run stops for its plot, and the file that it makes.

use super::outcome::Failure;
use super::output;
use super::sampling::{Sampling, Spacing};
use crate::picture::plot::{Chart, Series};
use crate::{BigUint, Simulation, Stopped};
use std::path::Path;

pub const EXTENSIONS: [&str; 2] = ["png", "svg"];

pub struct Plot {
    pub series: Series,
    sampling: Sampling,
    /// The generation of the next sample. The first is taken wherever the run begins.
    pub next: Option<BigUint>,
}

/// The samples of a plot of `total` generations.
pub fn spacing(total: &BigUint, is_logarithmic: bool) -> Spacing {
    // There are 2^this samples, or up to twice as many. Each one of an astronomical run is dear.
    let sample_bits = if total.bits() <= 256 { 8 } else { 6 };
    match is_logarithmic {
        true => Spacing::Logarithmic(1 << sample_bits),
        // Steps that are powers of two are the fastest.
        false => Spacing::Every(BigUint::from(1u8) << total.bits().saturating_sub(sample_bits + 1)),
    }
}

impl Plot {
    pub fn new(first: &BigUint, total: &BigUint, is_logarithmic: bool) -> Self {
        Self {
            series: Series::new(first.clone(), is_logarithmic),
            sampling: Sampling {
                first: first.clone(),
                total: total.clone(),
                spacing: spacing(total, is_logarithmic),
            },
            next: Some(first.clone()),
        }
    }

    /// Takes a sample if one is due.
    pub fn watch(&mut self, simulation: &mut Simulation) -> Result<(), Stopped> {
        let generation = simulation.generation();
        if self.next.as_ref().is_none_or(|next| *next > generation) {
            return Ok(());
        }
        self.next = self.sampling.after(Some(&generation));
        self.series.survey(simulation, &self.next.as_ref().map(|next| next - generation).unwrap_or_default())
    }

    pub fn save(&self, path: &Path, title: &str) -> Result<(), Failure> {
        let chart = Chart { series: &self.series, title };
        output::save(path, |out| match output::has_extension(path, "svg") {
            true => chart.write_svg(out),
            false => chart.write_png(out),
        })
    }
}
