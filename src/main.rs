//! The `lifequery` command.

fn main() -> std::process::ExitCode {
    lifequery::command_main()
}
