//! `render`: one generation as PNG or SVG.

use super::ash;
use super::period_map::PeriodMap;
use super::scene::{figure, signed_figure};
use super::size::{Scale, pixels_parser};
use crate::cli::library::Names;
use crate::cli::meter::Meter;
use crate::cli::options::{EngineOptions, PATTERN_HELP, Timeout, signed_count, timeout, window};
use crate::cli::outcome::{Failure, Outcome, Status};
use crate::cli::{console, input, output, signals, splitting};
use crate::picture::{Labels, Picture, Viewport};
use crate::report::parts::fate_in_words;
use crate::report::sample::write_view;
use crate::{Bounds, Budget, Limits, Part, Pattern, Split, objects};
use clap::Args;
use num_bigint::BigInt;
use num_traits::Zero;
use std::path::PathBuf;

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The picture: a .png or .svg file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Run this many generations first [default: 0, or the lifespan with --ash]
    #[arg(long, value_name = "N", value_parser = signed_count)]
    gens: Option<BigInt>,
    /// Fit the longer side into about this many pixels
    #[arg(long, value_name = "PIXELS", value_parser = pixels_parser(), default_value_t = 800)]
    size: u32,
    /// Pixels for each cell, such as 8, or 1/N with N a power of two, such as 1/2^20
    #[arg(long, value_parser = Scale::parse, conflicts_with = "size")]
    scale: Option<Scale>,
    /// Draw these cells, and not the bounding box
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = window, allow_hyphen_values = true)]
    window: Option<Bounds>,
    /// Frame what stays, and leave out the ships that escape
    #[arg(long, conflicts_with_all = ["window", "period_map"])]
    ash: bool,
    /// Outline and name the parts that `objects` finds
    #[arg(long)]
    labels: bool,
    /// Colour an oscillator's cells by their own period
    #[arg(long)]
    period_map: bool,
    /// Stop after this long [default: 60 with --ash, --labels or --period-map, else none]
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "none", hide_default_value = true)]
    #[arg(default_value_ifs(["ash", "labels", "period_map"].map(|flag| (flag, "true", "60"))))]
    timeout: Timeout,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Options {
    fn searching(&self, budget: &Budget) -> Limits {
        self.engine.metered(budget, Meter::for_search(self.timeout.0))
    }

    /// The generation to draw.
    fn subject(&self, budget: &Budget) -> Result<Pattern, Failure> {
        let given = input::load(&self.pattern, &self.engine, budget)?;
        if self.ash || self.labels {
            splitting::vet(&self.pattern, &given)?;
        }
        let generations = match &self.gens {
            None if self.ash => splitting::lifespan(&self.pattern, &given, &self.searching(budget))?.into(),
            generations => generations.clone().unwrap_or_default(),
        };
        if generations.is_zero() {
            return Ok(given);
        }
        signals::deferred(|| self.engine.advance(&given, &generations, budget))
    }

    fn split(&self, pattern: &Pattern, budget: &Budget) -> Result<Split, Failure> {
        let split = objects(pattern, &self.searching(budget));
        budget.check().map_err(|stopped| Failure::of_limit(&self.pattern, stopped))?;
        if let Some(reason) = split.reason() {
            console::warn(&self.pattern, splitting::not_finest(reason));
        }
        Ok(split)
    }

    fn frame(&self, bounds: Option<Bounds>) -> Result<(Viewport, Scale), Failure> {
        let margin = match (&self.window, self.labels) {
            (Some(_), _) => 0,
            (None, true) => Labels::MARGIN,
            (None, false) => 1,
        };
        let bounds = self.window.clone().or(bounds).unwrap_or_default();
        let scale = self.scale.unwrap_or_else(|| Scale::to_fit(&bounds, self.size, margin));
        Ok((scale.view(&bounds, margin)?, scale))
    }
}

fn label(split: &Split, mut names: Names, view: &Viewport, scale: Scale) -> Labels {
    let named = |part: Part| {
        let name = splitting::name_of(&part, &mut names).or(part.apgcode);
        Some((part.pattern.bounds()?, name.unwrap_or_else(|| fate_in_words(&part.fate))))
    };
    let labels = Labels::new(split.parts().filter_map(named), view, scale.pixels);
    let [outlined, named] = labels.counts();
    if outlined == Labels::MAX_PARTS {
        console::note(format_args!("only the first {outlined} parts are labelled; give a --window"));
    }
    if named < outlined {
        console::note(format_args!("{} of {outlined} names found no room; raise --size", outlined - named));
    }
    labels
}

/// The flags that would draw the same again.
fn describe(pattern: &Pattern, view: &Viewport, scale: Scale) -> String {
    let Bounds { x, y, width, height } = view.window();
    let window = [signed_figure(&x), signed_figure(&y), figure(&width), figure(&height)].join(",");
    format!("drew generation {} with --scale {scale} --window {window}", figure(pattern.generation()))
}

pub fn render(options: &Options, json: bool) -> Outcome {
    let is_svg = output::vet(&options.output, &["png", "svg"])? == "svg";
    let budget = &options.engine.budget(options.timeout);
    let mut pattern = options.subject(budget)?;
    let find_map =
        || signals::deferred(|| PeriodMap::new(&options.pattern, &pattern, &options.searching(budget)));
    let mut map = options.period_map.then(find_map).transpose()?;
    let split = (options.ash || options.labels).then(|| options.split(&pattern, budget)).transpose()?;

    let ash = split.as_ref().filter(|_| options.ash).and_then(ash::bounds);
    let (view, scale) =
        options.frame(map.as_ref().and_then(PeriodMap::bounds).or(ash).or(pattern.bounds_with_walls()))?;
    let drawn = match &mut map {
        Some(map) => map.layers.iter_mut().map(|layer| &mut layer.1).collect(),
        None => vec![&mut pattern],
    };
    for cells in drawn {
        *cells = view.align(cells, budget)?;
    }
    let (mut picture, colours) = match &map {
        Some(map) => Picture::of_periods(&map.layers, map.period, &view, budget)?,
        None => (Picture::of_pattern(&pattern, &view, budget)?, Vec::new()),
    };
    if let Some(split) = split.filter(|_| options.labels) {
        picture = picture.with_labels(label(&split, Names::new(pattern.rule(), budget), &view, scale));
    }
    let key = map.as_ref().map(|map| map.key(&colours)).unwrap_or_default();
    let title = pattern.name().map_or(options.pattern.to_string_lossy(), Into::into);
    output::save(&options.output, |out| match is_svg {
        true => picture.write_svg(scale.pixels, &title, pattern.comments(), &key, out),
        false => picture.write_png(scale.pixels, out),
    })?;
    if json && map.is_none() {
        console::print(|out| write_view(pattern.generation(), &scale.to_string(), &view.window(), out))?;
    } else {
        console::note(describe(&pattern, &view, scale));
    }
    map.iter().try_for_each(|map| map.print_key(&colours, json))?;
    Ok(Status::Done)
}
