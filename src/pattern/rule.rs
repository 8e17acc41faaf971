//! Rules, and the strings that name them.

use std::fmt;
use std::str::FromStr;

/// A two-state rule: which neighbour counts give birth, and which let a live cell survive.
///
/// It parses from `B3/S23`, `S23/B3`, `b3s23`, `23/3` and names such as `HighLife`, and prints in the
/// first form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

/// Why a rule string was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule {rule:?} {problem}")]
pub struct RuleError {
    rule: String,
    problem: String,
}

const NAMES: [(&str, &str); 7] = [
    ("life", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("dayandnight", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("diamoeba", "b35678/s5678"),
    ("morley", "b368/s245"),
];

/// Suffixes for rules whose extra states only mark cells, with the highest state of each.
const MARKED_FAMILIES: [(&str, u8); 2] = [("history", 6), ("super", 25)];

impl Rule {
    /// Conway's Game of Life, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub(crate) fn next(&self, alive: bool, neighbours: usize) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// The highest cell state that a file may hold under this rule string.
    pub(crate) fn highest_state(text: &str) -> u8 {
        let text = text.to_ascii_lowercase();
        let name = text.split(':').next().unwrap_or_default().trim();
        MARKED_FAMILIES.iter().find(|(suffix, _)| name.ends_with(suffix)).map_or(1, |family| family.1)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let refuse = |problem: &str| RuleError {
            rule: text.trim().chars().take(120).collect(),
            problem: problem.into(),
        };
        let (name, grid) =
            compact.split_once(':').map_or((&*compact, None), |(name, grid)| (name, Some(grid)));
        let name = MARKED_FAMILIES.iter().find_map(|(suffix, _)| name.strip_suffix(suffix)).unwrap_or(name);
        let name = NAMES.iter().find(|known| known.0 == name).map_or(name, |known| known.1);
        let (birth, survival) = sides(name).ok_or_else(|| refuse(family(name)))?;
        let counts = |side: &str| {
            side.bytes().try_fold(0u16, |mask, digit| match digit {
                b'0'..=b'8' => Ok(mask | 1 << (digit - b'0')),
                b'9' => Err(refuse("counts 9 neighbours, but a cell has 8")),
                _ => Err(refuse(family(name))),
            })
        };
        let rule = Self { birth: counts(birth)?, survival: counts(survival)? };
        if grid.is_some() {
            return Err(refuse("has a bounded grid, which is not supported"));
        }
        if rule.next(false, 0) {
            return Err(refuse("has B0, which is not supported"));
        }
        Ok(rule)
    }
}

/// The birth and survival sides. Bare digits give survival first.
fn sides(name: &str) -> Option<(&str, &str)> {
    let halves = |rest, other: char| {
        let (first, second) = str::split_once(rest, other).unwrap_or((rest, ""));
        (first.strip_suffix(['/', '_']).unwrap_or(first), second)
    };
    if let Some(rest) = name.strip_prefix('b') {
        Some(halves(rest, 's'))
    } else if let Some(rest) = name.strip_prefix('s') {
        let (survival, birth) = halves(rest, 'b');
        Some((birth, survival))
    } else {
        name.split_once('/').map(|(survival, birth)| (birth, survival))
    }
}

/// Says what kind of rule a string that is not Life-like names.
fn family(name: &str) -> &'static str {
    let numbered =
        |letter: char| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    let made_of = |alphabet: &str| name.chars().all(|c| c.is_ascii_digit() || alphabet.contains(c));
    if name.is_empty() {
        "is empty"
    } else if name.starts_with("map") {
        "is a MAP rule, which is not supported"
    } else if name.matches('/').count() == 2 || numbered('g') {
        "is a Generations rule, which is not supported"
    } else if numbered('r') || (name.contains(',') && made_of(",")) {
        "is a Larger than Life rule, which is not supported"
    } else if numbered('w') {
        "is a one-dimensional rule, which is not supported"
    } else if name.ends_with(['h', 'v']) && made_of("bs/_hv") {
        "has a hexagonal or von Neumann neighbourhood, which is not supported"
    } else if name.contains(char::is_numeric) && made_of("bs/_-ceaiknjqrytwz") {
        "is a non-totalistic (Hensel) rule, which is not supported"
    } else {
        "is neither of the form B3/S23 nor a known name; rule tables are not supported"
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits =
            |mask: u16| (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
        write!(out, "B{}/S{}", digits(self.birth), digits(self.survival))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_have_one_canonical_form() {
        let life =
            ["B3/S23", "S23/B3", "b3s23", "B3_S23", "23/3", "B3 / S32", "Life", "LifeHistory", "B3/S23Super"];
        let others = [("B2/S", "B2/S"), ("/2", "B2/S"), ("B2", "B2/S"), ("S23", "B/S23"), ("seeds", "B2/S")];
        for (text, canonical) in life.map(|text| (text, "B3/S23")).into_iter().chain(others) {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        let cases = [
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g3b2s", "Generations"),
            ("R5,C2,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("W110", "one-dimensional"),
            ("WireWorld", "rule tables"),
            ("BriansBrain", "rule tables"),
            ("B39/S23", "9 neighbours"),
            ("", "empty"),
        ];
        for (text, family) in cases {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(family) && message.contains(text), "{message}");
        }
    }
}
