//! The `lifequery` command.

mod cli;
mod library;
mod picture;
mod report;

fn main() -> std::process::ExitCode {
    cli::main()
}
