//! Keeps a small pattern fixed and varies the rule, to find spaceships and oscillators.

mod exhaustive;
mod find;
mod random;
mod setup;
mod stepper;
#[cfg(test)]
mod tests;

pub(crate) use find::Find;
pub(crate) use setup::{Found, RuleSearch, matching};
