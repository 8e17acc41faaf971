//! The common names of rules.

/// These always mean the built-in rule. Any other name does only if there is no rule table of that name.
const RESERVED: [&str; 9] = [
    "Life",
    "LifeHistory",
    "LifeSuper",
    "HighLife",
    "Seeds",
    "DayAndNight",
    "LifeWithoutDeath",
    "Diamoeba",
    "Morley",
];

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// Each name with its rule string.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The rule string for `name`, which has no blanks. Case matters only between two names that differ in nothing else.
pub(super) fn rule_called(name: &str) -> Option<&'static str> {
    // A name that was copied from a web page may still have its markup, or a curly apostrophe.
    let name = name.replace("&amp;", "&").replace('\u{2019}', "'");
    let find = |fold: fn(&u8) -> u8| {
        let is_called = |known: &str| {
            known
                .as_bytes()
                .iter()
                .filter(|&&byte| byte != b' ')
                .map(fold)
                .eq(name.as_bytes().iter().map(fold))
        };
        all().find(|known| is_called(known.0)).map(|known| known.1)
    };
    find(|byte| *byte).or_else(|| find(u8::to_ascii_lowercase))
}
