//! Population and box size against generation, as SVG.

use crate::BigUint;
use crate::report::text::{harmless, log2, roughly};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::f64::consts::{LOG2_10, LOG10_2};
use std::io;

/// More would not show.
const MOST_POINTS: usize = 8192;

/// The base 2 logarithms of generation, population, width and height, which fit a float at any size.
type Sample = [f64; 4];

/// Keeps the last sample, and evenly many of those before it.
#[derive(Default)]
pub struct Series {
    kept: Vec<Sample>,
    last: Option<Sample>,
    seen: u64,
    halvings: u32,
}

/// Logarithms as places along an axis.
struct Axis {
    is_logarithmic: bool,
    /// A linear axis counts in units of 10 to this power.
    unit_digits: f64,
    range: std::ops::Range<f64>,
}

impl Axis {
    fn new(logarithms: impl Iterator<Item = f64> + Clone, is_logarithmic: bool) -> Self {
        let most = logarithms.clone().fold(0.0, f64::max);
        let mut axis =
            Self { is_logarithmic, unit_digits: ((most * LOG10_2).floor() - 6.0).max(0.0), range: 0.0..1.0 };
        let least = logarithms.fold(most, f64::min).max(0.0);
        let start = if is_logarithmic { axis.place(least).floor() } else { 0.0 };
        axis.range = start..(axis.place(most) * 1.02).max(start + 1.0);
        axis
    }

    fn place(&self, logarithm: f64) -> f64 {
        if self.is_logarithmic {
            logarithm * LOG10_2
        } else {
            (logarithm - self.unit_digits * LOG2_10).exp2()
        }
    }

    /// Marks between whole numbers, or between whole powers of ten, have no label.
    fn label(&self, place: f64) -> String {
        if (place - place.round()).abs() > 1e-6 {
            return String::new();
        }
        let text = roughly(if self.is_logarithmic {
            place * LOG2_10
        } else {
            place.log2() + self.unit_digits * LOG2_10
        });
        text.replace("0e", "e").replace(".0e", "e")
    }
}

impl Series {
    pub fn add(&mut self, counts: [&BigUint; 4]) {
        self.kept.extend(
            self.last.replace(counts.map(log2)).filter(|_| (self.seen - 1).trailing_zeros() >= self.halvings),
        );
        self.seen += 1;
        if self.kept.len() == MOST_POINTS {
            (self.kept, self.halvings) = (self.kept.iter().copied().step_by(2).collect(), self.halvings + 1);
        }
    }

    pub fn to_svg(&self, title: &str, is_logarithmic: bool) -> io::Result<String> {
        let mut text = String::new();
        let draw = |page: DrawingArea<SVGBackend, Shift>| {
            page.fill(&WHITE)?;
            let panels = page.titled(&harmless(title), ("sans-serif", 22))?.split_evenly((2, 1));
            self.draw(&panels[0], "population", &[(1, "")], is_logarithmic)?;
            self.draw(&panels[1], "bounding box", &[(2, "width"), (3, "height")], is_logarithmic)?;
            page.present()
        };
        draw(SVGBackend::with_string(&mut text, (900, 640)).into_drawing_area()).map_err(io::Error::other)?;
        Ok(text)
    }

    fn draw(
        &self,
        panel: &DrawingArea<SVGBackend, Shift>,
        what: &str,
        lines: &[(usize, &str)],
        is_logarithmic: bool,
    ) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let samples = || self.kept.iter().chain(&self.last);
        let x = Axis::new(samples().map(|sample| sample[0]), is_logarithmic);
        let y =
            Axis::new(samples().flat_map(|sample| lines.iter().map(|line| sample[line.0])), is_logarithmic);
        let mut chart = ChartBuilder::on(panel)
            .margin(12)
            .margin_right(40)
            .x_label_area_size(46)
            .y_label_area_size(96)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(("sans-serif", 16))
            .x_desc("generation")
            .y_desc(what)
            .y_labels(8)
            .x_label_formatter(&|&place| x.label(place))
            .y_label_formatter(&|&place| y.label(place))
            .draw()?;
        for (&(column, name), colour) in lines.iter().zip([RGBColor(0, 114, 178), RGBColor(213, 94, 0)]) {
            let points = samples().map(|sample| (x.place(sample[0]), y.place(sample[column])));
            // A logarithmic axis has no place for 0.
            let points = points.filter(|(x, y)| x.is_finite() && y.is_finite());
            let line = chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
            line.label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
        }
        if lines.len() > 1 {
            let mut key = chart.configure_series_labels();
            key.position(SeriesLabelPosition::UpperLeft)
                .label_font(("sans-serif", 16))
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
        Ok(())
    }
}
