//! The measurements of a run, in bounded memory.

use super::axis::Axis;
use crate::pattern::log2;
use crate::{BigUint, Pattern, Simulation, Stopped};
use num_traits::{CheckedSub, One};

/// With this many bands, they are gathered into a quarter as many.
const MAX_BANDS: u32 = 1 << 14;
/// A survey may take as much work as the run has taken since the last one, and this much more.
const SURVEY_WORK: u64 = 1 << 17;
/// A survey begins with this many single generations, and then takes as many longer steps.
const SINGLE_STEPS: u8 = 32;

pub(super) const GENERATION: usize = 0;
pub(super) const POPULATION: usize = 1;
pub(super) const WIDTH: usize = 2;
pub(super) const HEIGHT: usize = 3;

/// The least and the greatest of each measure, over some generations. Their base-2 logarithms fit a float at any size.
pub(super) type Band = [[f64; 2]; 4];

pub struct Series {
    /// Generations are counted from this one.
    pub(super) first: BigUint,
    pub(super) is_logarithmic: bool,
    /// Whether some generations were passed over.
    pub(super) has_gaps: bool,
    bands: Vec<Band>,
    surveys: u64,
    /// The simulation's work at the end of the last survey.
    surveyed_at_work: u64,
}

/// The steps to take from a sample, whose sum is less than the `gap` to the next sample. The cheapest come first.
///
/// After the single steps come Fibonacci numbers, which keep in step with no short period. They take turns with powers of
/// two of any size, for long periods. `turn` changes those from one sample to the next.
fn looks(gap: &BigUint, turn: u64) -> Vec<BigUint> {
    /// Multiples of this prime are spread evenly over the sizes.
    const STRIDE: u64 = 7919;
    let (count, sizes) = (u64::from(SINGLE_STEPS), gap.bits().max(2) - 1);
    let near =
        std::iter::successors(Some([2u32, 3]), |&[a, b]| Some([b, a + b])).map(|[step, _]| step.into());
    let far = (0..count / 2).map(|look| BigUint::one() << ((turn * count / 2 + look) * STRIDE % sizes));
    let longer = far.zip(near).flat_map(<[BigUint; 2]>::from);
    let mut left = gap.checked_sub(&BigUint::one()).unwrap_or_default();
    let steps = std::iter::repeat_n(BigUint::one(), SINGLE_STEPS.into()).chain(longer);
    steps.filter(|step| left.checked_sub(step).map(|rest| left = rest).is_some()).collect()
}

impl Series {
    pub fn new(first: BigUint, is_logarithmic: bool) -> Self {
        Self { first, is_logarithmic, has_gaps: false, bands: Vec::new(), surveys: 0, surveyed_at_work: 0 }
    }

    /// Takes in a generation that an earlier process measured.
    pub fn recall(&mut self, generation: &BigUint, counts: [&BigUint; 3]) {
        self.has_gaps = true;
        self.push(generation, counts);
    }

    pub fn add(&mut self, pattern: &Pattern) {
        let bounds = pattern.bounds().unwrap_or_default();
        self.push(pattern.generation(), [&pattern.population(), &bounds.width, &bounds.height]);
    }

    /// Takes in the generation that `simulation` has reached, and some of those less than `gap` after it.
    pub fn survey(&mut self, simulation: &mut Simulation, gap: &BigUint) -> Result<(), Stopped> {
        self.add(&simulation.pattern()?);
        let (steps, mut seen) = (looks(gap, self.surveys), 1u8);
        for later in simulation.preview(&steps, 2 * simulation.work() - self.surveyed_at_work + SURVEY_WORK) {
            self.add(&later?);
            seen += 1;
        }
        self.has_gaps |= *gap > seen.into();
        (self.surveys, self.surveyed_at_work) = (self.surveys + 1, simulation.work());
        Ok(())
    }

    fn push(&mut self, generation: &BigUint, [population, width, height]: [&BigUint; 3]) {
        let elapsed = generation.checked_sub(&self.first).unwrap_or_default();
        self.bands.push([&elapsed, population, width, height].map(|count| [log2(count); 2]));
        if self.bands.len() == MAX_BANDS as usize {
            self.bands = self.gathered(MAX_BANDS / 4);
        }
    }

    pub(super) fn axis(&self, measures: &[usize]) -> Axis {
        let ends = self.bands.iter().flat_map(|band| measures.iter().flat_map(|&measure| band[measure]));
        Axis::new(ends, self.is_logarithmic)
    }

    /// One band for each of `columns` equal parts of the axis of generations, if it has any.
    pub(super) fn gathered(&self, columns: u32) -> Vec<Band> {
        let (axis, mut bands) = (self.axis(&[GENERATION]), self.bands.clone());
        let column = |band: &Band| axis.part(band[GENERATION][0], columns);
        let both =
            |a: Band, b: Band| std::array::from_fn(|at| [a[at][0].min(b[at][0]), a[at][1].max(b[at][1])]);
        bands.sort_by_key(column);
        let columns = bands.chunk_by(|a, b| column(a) == column(b));
        columns.filter_map(|bands| bands.iter().copied().reduce(both)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    fn populations(band: &Band) -> [u32; 2] {
        band[POPULATION].map(|logarithm| logarithm.exp2().round() as u32)
    }

    #[test]
    fn a_survey_sees_the_phases_that_powers_of_two_would_hide() {
        let beacon = Pattern::builtin("beacon").unwrap();
        let (mut series, gap) = (Series::new(BigUint::ZERO, false), BigUint::one() << 40);
        let mut simulation = Simulation::new(&beacon, &Limits::default()).unwrap();
        for _ in 0..8 {
            series.survey(&mut simulation, &gap).unwrap();
            simulation.advance(&gap).unwrap();
        }
        assert_eq!(simulation.generation(), gap * 8u8);
        assert_eq!(Vec::from_iter(series.gathered(2).iter().map(populations)), [[6, 8]; 2]);
        assert!(series.has_gaps);
    }

    #[test]
    fn looks_stay_inside_the_gap_and_fill_a_small_one() {
        for gap in 1..600u32 {
            let steps = looks(&gap.into(), gap.into());
            assert!(steps.iter().sum::<BigUint>() < gap.into(), "{gap}");
            assert!(gap > 33 || steps.len() + 1 == gap as usize, "{gap}");
        }
    }

    #[test]
    fn a_single_spike_outlasts_any_number_of_rows() {
        let mut series = Series::new(BigUint::ZERO, false);
        for generation in 0..5 * MAX_BANDS {
            let population = BigUint::from(if generation == 1001 { 900u32 } else { 5 });
            series.recall(&generation.into(), [&population; 3]);
        }
        assert!(series.bands.len() < MAX_BANDS as usize);
        assert_eq!(Vec::from_iter(series.gathered(2).iter().map(populations)), [[5, 900], [5, 5]]);
    }
}
