//! The extension module `lifequery._native`. The rest of the package is in `lifequery/`, beside this file.
//!
//! Each function turns its arguments into one library call. Results go to Python as the JSON lines of the commands, so
//! the two cannot differ.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter; build with `--profile wheel`");

mod bulk;
mod calls;
mod cells;
mod pattern;
mod reading;
mod results;
mod rules;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::bulk::{identify_all, soups};
    #[pymodule_export]
    use super::pattern::PyPattern;
    #[pymodule_export]
    use super::rules::{PyRule, rule_range, search_rules};
}
