//! `board`: the bounded board with ages.

use super::options::{MemoryOption, TimeoutOption};
use super::outcome::{Failure, Outcome, Status};
use super::show::animate::Showing;
use super::{console, input};
use crate::report;
use crate::{BigUint, Board, BoardError, Budget, Reservation, Rule, parse_count};
use clap::Args;
use std::io::Read;
use std::path::PathBuf;

const MAX_TEXT_BYTES: usize = 1 << 28;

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
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    memory: MemoryOption,
    #[command(flatten, next_help_heading = "With --animate")]
    showing: Showing,
}

pub fn step(options: &Options, json: bool) -> Outcome {
    let budget = &Budget::new(&options.memory.limits(options.timeout.timeout));
    let (board, _memory) = load(options, budget)?;
    let mut board = options.rule.iter().try_fold(board, Board::with_rule).map_err(Failure::bad_input)?;
    if options.animate {
        return options.showing.show_board(board, &options.steps, budget, json);
    }
    let mut step = BigUint::ZERO;
    loop {
        console::print(|out| report::board::write(&step, &board, json, out, budget))?;
        if step == options.steps {
            return Ok(Status::Done);
        }
        budget.check()?;
        board.step();
        step += 1u8;
    }
}

fn load(Options { file, .. }: &Options, budget: &Budget) -> Result<(Board, Reservation), Failure> {
    const PIECE_BYTES: u64 = 1 << 20;
    let mut source = input::open(file, budget).map_err(|error| Failure::of_file(file, error))?;
    let (mut bytes, mut memory) = (Vec::new(), budget.reserve(0)?);
    while source
        .by_ref()
        .take(PIECE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|error| Failure::of_file(file, error))?
        > 0
    {
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(Failure::of_file(file, "the file is larger than the limit of 256 MiB"));
        }
        memory.cover(bytes.len()).map_err(|stopped| Failure::of_limit(file, stopped))?;
    }
    Board::parse_within(&String::from_utf8_lossy(&bytes), budget).map_err(|error| match error {
        BoardError::Stopped(stopped) => Failure::of_limit(file, stopped),
        error => Failure::of_file(file, error),
    })
}
