//! The flags that run, crop, turn and shift a pattern.

use super::options::{EngineOptions, offset, window};
use super::outcome::Failure;
use crate::cli::options::signed_count;
use crate::{BigInt, Bounds, Budget, Orientation, Pattern};
use clap::{ArgMatches, Args};
use std::path::Path;

#[derive(Args)]
pub struct PlacementOptions {
    /// Run the pattern for N generations, or backwards with --gens=-N
    #[arg(long, value_name = "N", value_parser = signed_count)]
    gens: Vec<BigInt>,
    /// Keep only the cells of this rectangle
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = window, allow_hyphen_values = true)]
    crop: Vec<Bounds>,
    /// Rotate or reflect about cell (0, 0): rotate-90, rotate-180, rotate-270, flip-x, flip-y, swap-xy or swap-xy-flip
    #[arg(long, value_name = "ORIENTATION")]
    turn: Vec<Orientation>,
    /// Move right by DX and down by DY
    #[arg(long, value_name = "DX,DY", value_parser = offset, allow_hyphen_values = true)]
    shift: Vec<[BigInt; 2]>,
}

/// What one of those flags asks for.
pub enum Edit<'a> {
    Run(&'a BigInt),
    Crop(&'a Bounds),
    Turn(Orientation),
    Shift(&'a [BigInt; 2]),
}

/// Where each value of the argument `name` stands on the command line.
pub fn positions(matches: &ArgMatches, name: &str) -> Vec<usize> {
    matches.indices_of(name).into_iter().flatten().collect()
}

impl PlacementOptions {
    /// Each edit with its position on the command line, in that order.
    pub fn edits(&self, matches: &ArgMatches) -> Vec<(usize, Edit<'_>)> {
        let at = |name| positions(matches, name).into_iter();
        let mut edits = Vec::from_iter(at("gens").zip(self.gens.iter().map(Edit::Run)));
        edits.extend(at("crop").zip(self.crop.iter().map(Edit::Crop)));
        edits.extend(at("turn").zip(self.turn.iter().copied().map(Edit::Turn)));
        edits.extend(at("shift").zip(self.shift.iter().map(Edit::Shift)));
        edits.sort_by_key(|edit| edit.0);
        edits
    }
}

/// `path` is where `pattern` came from.
pub fn apply(
    edits: &[(usize, Edit)],
    mut pattern: Pattern,
    path: &Path,
    engine: &EngineOptions,
    budget: &Budget,
) -> Result<Pattern, Failure> {
    for (_, edit) in edits {
        pattern = match edit {
            Edit::Run(generations) => engine.advance(&pattern, generations, budget)?,
            Edit::Crop(window) => pattern.crop(window, &budget.limits())?,
            Edit::Turn(orientation) => pattern.transform(*orientation, &budget.limits())?,
            Edit::Shift([dx, dy]) => pattern.offset(dx.clone(), dy.clone()),
        };
        if !pattern.fits_grid() {
            return Err(Failure::of_file(path, "this would put live cells outside its bounded grid"));
        }
    }
    Ok(pattern)
}
