//! The common names of rules.

/// Each name with its rule string.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The rule string for `name`, which has no blanks. Case matters only between two names that differ in nothing else.
pub(super) fn rule_called(name: &str) -> Option<&'static str> {
    // A name that was copied from a web page may still have its markup, or a curly apostrophe.
    let name = name.replace("&amp;", "&").replace('\u{2019}', "'");
    let find = |fold: fn(&u8) -> u8| {
        let letters = |text: &str| {
            text.bytes().filter(|&byte| byte != b' ').map(|byte| fold(&byte)).collect::<Vec<_>>()
        };
        let wanted = letters(&name);
        all().find(|known| letters(known.0) == wanted).map(|known| known.1)
    };
    find(|byte| *byte).or_else(|| find(u8::to_ascii_lowercase))
}
