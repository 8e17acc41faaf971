//! Flags to typed options to library calls. It owns stdout, progress, signals and exit statuses.

mod allocator;
mod board;
mod check;
mod circuit;
mod combine;
mod console;
mod convert;
mod each;
mod find;
mod generations;
mod identify;
mod input;
mod job;
mod library;
mod manual;
mod meter;
mod objects;
mod options;
mod outcome;
mod output;
mod patterns;
mod placement;
mod plot;
mod question;
mod row_sums;
mod rows;
mod rules;
mod rulespace;
mod run;
mod sampling;
mod show;
mod signals;
mod soups;
mod splitting;
mod synthesis;

use crate::Fate;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  lifequery period pulsar.rle
  lifequery glide glider.rle --max 1
  lifequery disappear diehard.rle
  lifequery identify r-pentomino
  lifequery run gosper-glider-gun.rle --gens 1e9

`lifequery COMMAND --help` gives a command's flags and an example.
Exit status: 0 yes or done, 1 proved no, 2 bad input, 3 undecided or out of memory, 130 interrupted.";

/// `--help` lists the commands under these headings.
const TASKS: [(&str, &[&str]); 6] = [
    ("Find out what a pattern does", &["identify", "period", "glide", "disappear", "check"]),
    ("See what it is made of", &["objects", "find", "circuit", "synthesis"]),
    ("Run or change it", &["run", "generations", "convert", "combine", "board"]),
    ("Look at it", &["render", "animate"]),
    ("Work with many patterns", &["soups", "rulespace", "library", "patterns"]),
    ("Set up your shell", &["completions", "man"]),
];

/// Proved answers about Game of Life patterns.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Find the least number of generations after which a pattern is back in place
    #[command(after_help = "Example: lifequery period pulsar.rle")]
    Period(question::Options),
    /// Find the least number of generations after which a pattern is back, moved
    #[command(after_help = "Example: lifequery glide glider.rle --max 1")]
    Glide(question::GlideOptions),
    /// Find the first empty generation
    #[command(after_help = "Example: lifequery disappear diehard.rle")]
    Disappear(question::Options),
    /// Prove what a pattern is or becomes, with its lifespan, census and statistics
    #[command(after_help = "Example: lifequery identify r-pentomino")]
    Identify(identify::Options),
    /// Split a pattern into its independent parts, and say where each one is
    #[command(after_help = "Example: lifequery objects r-pentomino --settled --to ash")]
    Objects(objects::Options),
    /// List the places at which one pattern stands in another
    #[command(after_help = "Example: lifequery find glider gosper-glider-gun --gens 100 --any-phase")]
    Find(find::Options),
    /// Prove the outputs and the repeat time of a reflector, an eater or a conduit
    #[command(after_help = "Example: lifequery circuit snark")]
    Circuit(circuit::Options),
    /// List the steps of a sheet of glider syntheses or of a salvo, and their cost
    #[command(after_help = "Example: lifequery synthesis snark")]
    Synthesis(synthesis::Options),
    /// Test a claim about one generation, without a search
    #[command(after_help = "Example: lifequery check glider --glide 4 --max 1 --least")]
    Check(check::Options),
    /// Advance a pattern, and give its population and bounding box
    #[command(
        after_help = "Example: lifequery run gosper-glider-gun --gens 1e9 --samples 10 --output gun.mc"
    )]
    Run(run::Options),
    /// List the live cells of each generation
    #[command(after_help = "Example: lifequery generations blinker 2")]
    Generations(generations::Options),
    /// Step a bounded board whose cells have ages
    #[command(after_help = "Example: lifequery board board.txt --steps 5")]
    Board(board::Options),
    /// Write a pattern in another format, and run, crop, turn or shift it on the way
    #[command(after_help = "Example: lifequery convert xq4_153 glider.cells")]
    Convert(convert::Options),
    /// Put several patterns together, each at its own generation, orientation and offset
    #[command(
        after_help = "Example: lifequery combine glider glider --turn rotate-180 --shift 12,-11 --output crash.rle"
    )]
    Combine(combine::Options),
    /// Draw a generation as PNG or SVG
    #[command(after_help = "Example: lifequery render gosper-glider-gun --gens 300 --output gun.png")]
    Render(show::render::Options),
    /// Show a pattern as it runs, or record a GIF
    #[command(after_help = "Example: lifequery animate diehard --gens 130")]
    Animate(show::animate::Options),
    /// Take the census of many random soups, or of a file of patterns
    #[command(after_help = "Example: lifequery soups --seed k_demo --count 1000")]
    Soups(soups::Options),
    /// Run one pattern in many rules, to find spaceships and oscillators
    #[command(after_help = "Example: lifequery rulespace r-pentomino --match 4 --count 1e5 --seed one")]
    Rulespace(rulespace::Options),
    /// Import collections of patterns, and search them by what they do
    #[command(after_help = "Example: lifequery library import --builtin")]
    Library(Box<library::Options>),
    /// List the built-in patterns
    #[command(after_help = "Example: lifequery patterns")]
    Patterns,
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example: lifequery completions bash")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example: lifequery man --to man1")]
    Man {
        /// Write it into FOLDER, with a page for each command
        #[arg(long, value_name = "FOLDER")]
        to: Option<PathBuf>,
    },
}

/// All of the `lifequery` command, with the arguments of this process. It is the one function of the crate that prints, handles
/// signals and may exit.
pub fn main() -> ExitCode {
    let matches = manual::grouped(Arguments::command(), &TASKS).get_matches();
    let Arguments { command, json } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // Some commands need the order of their flags.
    let own_matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    signals::install();
    crate::library::ON_WAIT.get_or_init(|| library::on_wait);
    let outcome = match command {
        Command::Period(options) => question::ask(&options, Fate::has_period, json),
        Command::Glide(options) => {
            question::ask(&options.search, |fate| fate.glides(options.max.as_ref()), json)
        }
        Command::Disappear(options) => question::ask(&options, Fate::disappears, json),
        Command::Identify(options) => identify::describe(&options, json),
        Command::Objects(options) => objects::split(&options, json),
        Command::Find(options) => find::find(&options, json),
        Command::Circuit(options) => circuit::describe(options, json),
        Command::Synthesis(options) => synthesis::describe(&options, json),
        Command::Convert(options) => convert::convert(&options, own_matches),
        Command::Combine(options) => combine::combine(&options, own_matches),
        Command::Render(options) => show::render::render(&options, json),
        Command::Animate(options) => show::animate::animate(&options, json),
        Command::Library(options) => library::run(&options, json),
        Command::Soups(options) => soups::search(&options, json),
        Command::Rulespace(options) => rulespace::explore(&options, json),
        Command::Patterns => patterns::list(json),
        Command::Completions { shell } => manual::completions(shell, Arguments::command()),
        Command::Man { to } => manual::man(to.as_deref(), Arguments::command()),
        Command::Check(options) => check::check(&options, json),
        Command::Run(options) => run::run(&options, json),
        Command::Generations(options) => generations::list(&options, json),
        Command::Board(options) => board::step(&options, json),
    };
    let status = outcome.unwrap_or_else(outcome::Failure::report);
    signals::finish();
    ExitCode::from(status as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_lists_each_command_under_one_task() {
        let parser = Arguments::command();
        let mut commands = Vec::from_iter(parser.get_subcommands().map(clap::Command::get_name));
        let mut listed = TASKS.map(|task| task.1).concat();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
    }
}
