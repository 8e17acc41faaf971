//! `board`: the bounded board with ages.

use super::outcome::{Failure, Outcome, Status};
use super::show::animate::Showing;
use super::{console, input};
use crate::report;
use clap::Args;
use lifequery::{BigUint, Board, Rule, parse_count};
use std::io::Read;
use std::path::PathBuf;

const MOST_TEXT_BYTES: u64 = 1 << 28;

#[derive(Args)]
#[command(mut_group("showing", |group| group.requires("animate")))]
pub struct Options {
    /// Rows of integers separated by blanks, commas or semicolons, or a JSON array of rows; `-` for standard input
    file: PathBuf,
    /// The number of steps
    #[arg(long, value_name = "N", value_parser = parse_count)]
    steps: BigUint,
    /// Age the cells under this rule [default: B4/S4]
    #[arg(long)]
    rule: Option<Rule>,
    /// Show the steps as an animation, coloured by age
    #[arg(long)]
    animate: bool,
    #[command(flatten, next_help_heading = "With --animate")]
    showing: Showing,
}

pub fn step(options: &Options, json: bool) -> Outcome {
    let mut board =
        options.rule.iter().try_fold(load(options)?, Board::with_rule).map_err(Failure::bad_input)?;
    if options.animate {
        return options.showing.show_board(board, &options.steps, json);
    }
    let mut step = BigUint::ZERO;
    loop {
        console::print(|out| report::board::write(&step, &board, json, out))?;
        if step == options.steps {
            return Ok(Status::Done);
        }
        board.step();
        step += 1u8;
    }
}

fn load(Options { file, .. }: &Options) -> Result<Board, Failure> {
    let mut bytes = Vec::new();
    let read = input::open(file).and_then(|source| source.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::of_file(file, error))? as u64 > MOST_TEXT_BYTES {
        return Err(Failure::of_file(file, "the file is larger than the limit of 256 MiB"));
    }
    String::from_utf8_lossy(&bytes).parse().map_err(|error| Failure::of_file(file, error))
}
