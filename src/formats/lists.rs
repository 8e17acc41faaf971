//! Lists of spaceships that have a pattern on each line: 5S and the glider database.

use super::error::Fault;
use super::heading::Heading;
use super::rle;
use super::text::{Text, comment};
use crate::pattern::Tree;
use std::sync::Arc;

pub(super) struct Ship<'a> {
    name: &'a str,
    author: &'a str,
    rule: &'a str,
    rle: &'a str,
}

impl<'a> Ship<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let fields = |separator: char, count: usize| {
            let mut fields: Vec<&str> = line.rsplitn(count, separator).map(str::trim).collect();
            fields.reverse();
            fields
        };
        let are_numbers = |fields: &[&str]| fields.iter().all(|field| field.parse::<i64>().is_ok());
        if let [population, rule, dx, dy, period, rle] = fields(',', 6)[..]
            && are_numbers(&[population, dx, dy, period])
        {
            return Some(Self { name: "", author: "", rule, rle });
        }
        // The ship works in every rule from the first to the second.
        let [name, author, rule, _, _period, dx, dy, width, height, rle] = fields(':', 10)[..] else {
            return None;
        };
        are_numbers(&[dx, dy, width, height]).then_some(Self { name, author, rule, rle })
    }
}

/// The first line of data is a `Ship`.
pub(super) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    let Some(Ship { name, author, rule, rle }) = text.data_lines().find_map(Ship::parse) else {
        return rle::read(text, heading);
    };
    for (tag, note) in [("N", name), ("O", author)].into_iter().filter(|(_, note)| !note.is_empty()) {
        heading.add_note(tag, note)?;
    }
    text.lines().filter_map(comment).try_for_each(|note| heading.add_comment_line(note))?;
    heading.set_rule(rule)?;
    rle::read(text.with(rle), heading)
}
