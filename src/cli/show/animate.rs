//! `animate`, and `board --animate`: from the flags to a plan, which is played or recorded.

use super::plan::{Plan, course_of, filled};
use super::scene::Subject;
use super::size::pixels_parser;
use super::{ash, player, recording};
use crate::cli::meter::Meter;
use crate::cli::options::{EngineOptions, PATTERN_HELP, TimeoutOption, positive_count};
use crate::cli::outcome::{Failure, Outcome};
use crate::cli::{console, input, output, splitting};
use crate::picture::Viewport;
use crate::picture::terminal::Glyphs;
use crate::{BigInt, BigUint, Board, Bounds, Budget, Limits, Pattern, parse_count};
use clap::Args;
use num_integer::Integer;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Built-in patterns with the side of their window, which is centred on the origin, and their delay.
const PRESETS: [(&str, u32, u64); 8] = [
    ("block", 4, 500),
    ("blinker", 5, 500),
    ("toad", 6, 500),
    ("beacon", 8, 500),
    ("pulsar", 17, 1000),
    ("diehard", 33, 300),
    ("glider", 40, 100),
    ("gosper-glider-gun", 40, 50),
];
const FILM_SIZE: u32 = 480;
const DEFAULT_DELAY_MS: u64 = 100;
/// For a recording of what does not repeat.
const DEFAULT_FRAMES: u8 = 100;
/// A gun is recorded with this many cells of its streams.
const GUN_MARGIN: u32 = 12;
/// The ash gets a margin of one cell, or of about one in this many.
const ASH_PARTS: u32 = 64;
/// The time for `--ash`, unless `--timeout` is given.
const ASH_TIME: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Stop after this many generations [default: never in a terminal; else one period, the lifespan with --ash, or 100 frames]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    gens: Option<BigUint>,
    /// Show a square of this many cells a side [default: a built-in pattern's own, or all of the pattern]
    #[arg(long, value_name = "CELLS", value_parser = positive_count)]
    side: Option<BigUint>,
    /// Frame what stays until generation N or the lifespan, and leave out the ships that escape
    #[arg(long, conflicts_with_all = ["side", "follow"])]
    ash: bool,
    /// Move the view with a spaceship or a puffer
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Args)]
#[group(id = "showing")]
pub struct Showing {
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", value_parser = positive_count, default_value = "1")]
    step: BigUint,
    /// The pause between frames, in milliseconds [default: a built-in pattern's own, or 100]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=600_000))]
    delay: Option<u64>,
    /// Draw eight cells in a character, and not two
    #[arg(long)]
    braille: bool,
    /// Write a looping GIF, and show nothing
    #[arg(long, short, value_name = "FILE.gif")]
    output: Option<PathBuf>,
    /// Fit the GIF's longer side into about this many pixels
    #[arg(long, value_name = "PIXELS", value_parser = pixels_parser(), default_value_t = FILM_SIZE)]
    size: u32,
}

/// A square around the centre of `around`.
fn square(side: &BigUint, around: &Bounds) -> Bounds {
    let first =
        |first: &BigInt, length: &BigUint| first + BigInt::from(length / 2u8) - BigInt::from(side / 2u8);
    Bounds {
        x: first(&around.x, &around.width),
        y: first(&around.y, &around.height),
        width: side.clone(),
        height: side.clone(),
    }
}

impl Showing {
    fn is_live(&self) -> bool {
        self.output.is_none() && std::io::stdout().is_terminal()
    }

    fn plan(&self, subject: Subject, limits: Limits, end: Option<BigUint>, usual_delay: u64) -> Plan {
        let delay = Duration::from_millis(self.delay.unwrap_or(usual_delay));
        Plan { subject, limits, step: self.step.clone(), end, delay, window: None, course: None }
    }

    fn vet(&self, json: bool) -> Result<(), Failure> {
        if json && self.output.is_none() {
            return Err(Failure::bad_input(
                "an animation has no JSON form; `generations --json` lists the cells",
            ));
        }
        self.output.iter().try_for_each(|path| output::vet(path, &["gif"]).map(drop))
    }

    fn show(&self, plan: Plan) -> Outcome {
        match &self.output {
            Some(path) => recording::film(&plan, self.size, path),
            None if self.is_live() => {
                player::play(plan, if self.braille { Glyphs::Braille } else { Glyphs::HalfBlocks })
            }
            None => recording::print(&plan),
        }
    }

    pub fn show_board(&self, board: Board, steps: &BigUint, budget: &Budget, json: bool) -> Outcome {
        self.vet(json)?;
        self.show(self.plan(
            Subject::Board(board),
            budget.limits(),
            Some(steps.clone()),
            3 * DEFAULT_DELAY_MS,
        ))
    }
}

fn preset(path: &Path) -> Option<(BigUint, u64)> {
    let name = input::builtin_name(path).filter(|_| !path.exists())?;
    PRESETS.iter().find(|preset| preset.0 == name).map(|&(_, side, delay)| (side.into(), delay))
}

impl Options {
    /// The window of `--ash`, and the last generation that it was chosen for.
    fn frame_ash(&self, pattern: &Pattern, budget: &Budget) -> Result<(Option<Bounds>, BigUint), Failure> {
        splitting::vet(&self.pattern, pattern)?;
        let time = self.timeout.timeout.0.unwrap_or(ASH_TIME);
        let searching =
            Budget::new(&self.engine.metered(budget, Meter::for_search(Some(time))).with_timeout(time));
        let limits = searching.limits();
        let end =
            self.gens.clone().map_or_else(|| splitting::lifespan(&self.pattern, pattern, &limits), Ok)?;
        let (bounds, reason) = ash::bounds_over(pattern, &end, &limits)?;
        if let Some(reason) = reason {
            console::warn(&self.pattern, splitting::not_finest(reason));
        }
        Ok((bounds, end))
    }
}

pub fn animate(options: &Options, json: bool) -> Outcome {
    let showing = &options.showing;
    showing.vet(json)?;
    let budget = options.engine.budget(options.timeout.timeout);
    let pattern = input::load(&options.pattern, &options.engine, &budget)?;
    let ash = options.ash.then(|| options.frame_ash(&pattern, &budget)).transpose()?;
    let (side, delay) = preset(&options.pattern).unzip();
    let chosen_window = match &options.side {
        Some(side) => Some(square(side, &pattern.bounds().unwrap_or_default())),
        None => side.map(|side| square(&side, &Bounds::default())),
    };
    let limits = options.engine.metered(&budget, Meter::for_check());
    let wants_period = options.gens.is_none() && !showing.is_live();
    let found = (wants_period || options.follow).then(|| course_of(&pattern, &limits, 10)).flatten();
    let is_plain = wants_period && ash.is_none() && !options.follow;
    let looping = found.as_ref().filter(|found| is_plain && !found.1).and_then(|found| {
        let window = chosen_window.clone().or_else(|| {
            Some(Viewport::fit(&pattern.bounds()?, [u32::MAX / 2; 2]).padded(GUN_MARGIN).window())
        })?;
        Some((filled(&pattern, &found.0, &window, &limits)?, window))
    });
    let period = found
        .as_ref()
        .filter(|found| wants_period && found.1 || looping.is_some())
        .map(|found| &found.0.period);
    let (pattern, window) =
        looping.map_or((pattern, chosen_window), |(pattern, window)| (pattern, Some(window)));

    let mut plan = showing.plan(
        Subject::Pattern(pattern.clone()),
        limits,
        options.gens.clone(),
        delay.unwrap_or(DEFAULT_DELAY_MS),
    );
    if wants_period {
        // The frame after the last is the first again.
        plan.end =
            Some(period.map_or(&plan.step * DEFAULT_FRAMES, |period| period.lcm(&plan.step)) - &plan.step);
    }
    plan.window = window;
    if let Some((bounds, end)) = ash {
        plan.window = bounds.map(|bounds| Viewport::fit(&bounds, [ASH_PARTS; 2]).padded(1).window());
        // A pattern that is ash already keeps its one period.
        plan.end = if wants_period && period.is_none() { Some(end) } else { plan.end };
    }
    let is_followed = options.follow || period.is_some();
    if options.follow && found.is_none() {
        console::warn(&options.pattern, "it is not known to be a spaceship or a puffer, so the view stays");
    }
    plan.course = found.map(|found| found.0).filter(|_| is_followed);
    showing.show(plan)
}

/// Shows generations 0 to `end` in the box of the first, or records them in `film`.
pub fn play_once(pattern: Pattern, end: BigUint, film: Option<&Path>, budget: &Budget) -> Outcome {
    const DELAY_MS: u64 = 40;
    let showing = Showing {
        step: 1u8.into(),
        delay: None,
        braille: false,
        output: film.map(Into::into),
        size: FILM_SIZE,
    };
    let window = pattern.bounds().map(|bounds| Viewport::fit(&bounds, [u32::MAX / 2; 2]).padded(8).window());
    showing.show(Plan {
        window,
        ..showing.plan(Subject::Pattern(pattern), budget.limits(), Some(end), DELAY_MS)
    })
}
