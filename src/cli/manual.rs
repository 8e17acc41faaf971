//! `completions` and `man`, both made from the parser.

use super::console;
use super::outcome::{Failure, Outcome, Status};
use clap::Command;
use clap_complete::Shell;
use std::io::Write;
use std::path::Path;

pub fn completions(shell: Shell, mut command: Command) -> Outcome {
    // In memory first: the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "lifequery", &mut script);
    console::print(|out| out.write_all(&script))?;
    Ok(Status::Done)
}

pub fn man(folder: Option<&Path>, command: Command) -> Outcome {
    match folder {
        None => console::print(|out| clap_mangen::Man::new(command).render(out))?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Failure::of_file(folder, error))?,
    }
    Ok(Status::Done)
}
