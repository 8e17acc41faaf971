//! The patterns of `patterns/`, built into the library.

use crate::pattern::Pattern;

macro_rules! patterns {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

const PATTERNS: &[(&str, &str)] =
    patterns!["beacon", "blinker", "block", "diehard", "glider", "gosper-glider-gun", "pulsar", "toad"];

impl Pattern {
    /// The built-in pattern of this name, such as `"pulsar"`.
    pub fn builtin(name: &str) -> Option<Self> {
        PATTERNS.iter().find(|known| known.0 == name).and_then(|known| known.1.parse().ok())
    }

    /// The names that [`Pattern::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        PATTERNS.iter().map(|known| known.0)
    }
}
