//! The text of a rule that came with a pattern, but not in the pattern's own text.

use super::sections::{has_table, rules_in};
use crate::formats::error::Excerpt;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct RuleText {
    pub name: String,
    text: String,
    lines_before: usize,
}

impl RuleText {
    /// Each rule of `text` that has a table or a tree. `text` has `lines_before` it in its file.
    pub fn all_in(text: &str, lines_before: usize) -> Vec<Arc<Self>> {
        let of_section = |(name, section): (&str, &str)| {
            let line = Excerpt { text, lines_before }.line_of(section).unwrap_or(1);
            Arc::new(Self { name: name.into(), text: section.into(), lines_before: line - 1 })
        };
        rules_in(text).map(of_section).collect()
    }

    /// The rule of the file `NAME.rule`, if that has a table or a tree.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the library reads archives"))]
    pub fn of_file(name: &str, text: &str) -> Option<Arc<Self>> {
        let text = text.trim_start_matches('\u{feff}');
        has_table(text).then(|| Arc::new(Self { name: name.into(), text: text.into(), lines_before: 0 }))
    }

    pub(super) fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { text: &self.text, lines_before: self.lines_before }
    }
}
