//! `completions` and `man`, both made from the parser.

use super::outcome::{Failure, Outcome, Status};
use super::{Arguments, console};
use clap::CommandFactory;
use clap_complete::Shell;
use std::io::Write;
use std::path::Path;

pub fn completions(shell: Shell) -> Outcome {
    // In memory first: the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "lifequery", &mut script);
    console::print(|out| out.write_all(&script))?;
    Ok(Status::Done)
}

pub fn man(folder: Option<&Path>) -> Outcome {
    match folder {
        None => console::print(|out| clap_mangen::Man::new(Arguments::command()).render(out))?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
            .map_err(|error| Failure::of_file(folder, error))?,
    }
    Ok(Status::Done)
}
