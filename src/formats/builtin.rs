//! The patterns of `patterns/`, built into the library.

use crate::pattern::Pattern;

macro_rules! patterns {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

const PATTERNS: &[(&str, &str)] = patterns![
    "acorn",
    "b-heptomino",
    "beacon",
    "beehive",
    "blinker",
    "block",
    "boat",
    "clock",
    "copperhead",
    "diehard",
    "eater",
    "f117",
    "figure-eight",
    "glider",
    "gosper-glider-gun",
    "herschel",
    "hwss",
    "koks-galaxy",
    "loaf",
    "loafer",
    "lwss",
    "mwss",
    "pentadecathlon",
    "pi-heptomino",
    "puffer-train",
    "pulsar",
    "queen-bee-shuttle",
    "r-pentomino",
    "simkin-glider-gun",
    "snark",
    "switch-engine",
    "thunderbird",
    "toad",
    "tub"
];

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
