//! A rule file as a whole. A line that starts with `@` begins a section.

use super::table::{self, Remarks};
use super::tree;
use crate::budget::Budget;
use crate::formats::error::{Excerpt, Fault, Problem};
use crate::formats::text::{first_line, split_word};
use crate::pattern::{Colour, RuleFile, blend};
use std::sync::Arc;
use twox_hash::XxHash3_128;

/// The section that names the rule.
pub(in crate::formats) const RULE: &str = "@RULE";

/// Whether this trimmed line begins the section that has the transitions.
fn is_table_start(line: &str) -> bool {
    line.starts_with('@') && matches!(split_word(without_comment(line)).0, "@TABLE" | "@TREE")
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim()
}

/// Where each line starts that begins a rule.
fn rule_starts(text: &str) -> impl Iterator<Item = usize> {
    let is_first_word = |&at: &usize| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    memchr::memmem::find_iter(text.as_bytes(), RULE).filter(is_first_word)
}

/// The name and the text of each rule in `text` that has transitions. One of colours alone leaves them to another file.
pub(super) fn rules_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = rule_starts(text).skip(1).chain([text.len()]);
    let sections = rule_starts(text).zip(ends).map(|(start, end)| without_prose(&text[start..end]));
    sections
        .filter(|section| has_table(section))
        .filter_map(|section| Some((without_comment(first_line(&section[RULE.len()..])?.0), section)))
}

/// A post may go on after its table, with a sentence such as "It has this ship:".
fn without_prose(mut section: &str) -> &str {
    while let Some((before, last)) = section.trim_end().rsplit_once(['\n', '\r']) {
        let (line, word) = (last.trim(), split_word(last.trim()).0);
        let is_word = word
            .trim_end_matches([',', '.', ':', '!', '?'])
            .chars()
            .all(|c| c.is_alphabetic() || "'\u{2019}".contains(c));
        let is_sentence = is_word
            && !word.eq_ignore_ascii_case("var")
            && without_comment(line).ends_with(['.', ':', '!', '?']);
        if !is_sentence && !line.eq_ignore_ascii_case("code: select all") {
            break;
        }
        section = before;
    }
    section
}

pub(super) fn has_table(text: &str) -> bool {
    table_heading(text).is_some()
}

/// The line that begins the transitions.
pub(super) fn table_heading(text: &str) -> Option<&str> {
    section(text, is_table_start).map(|(heading, _)| heading)
}

/// `text` from its `@RULE` line on, with `name` in that line. Such a text can follow any pattern.
pub(super) fn named(text: &str, name: &str) -> String {
    let body = rule_starts(text).next().and_then(|at| first_line(&text[at..])).map_or(text, |(_, rest)| rest);
    format!("{RULE} {name}\n{}\n", body.trim_end())
}

/// The heading and the other lines, without comments, of the first section that `is_wanted`.
fn section(text: &str, is_wanted: fn(&str) -> bool) -> Option<(&str, impl Iterator<Item = &str> + Clone)> {
    let mut lines = text.split(['\n', '\r']).map(without_comment).filter(|line| !line.is_empty());
    Some((lines.find(|line| is_wanted(line))?, lines.take_while(|line| !line.starts_with('@'))))
}

/// `kept_text` is the `named` form of `text`.
pub(super) fn read<'a>(
    name: &str,
    text: &'a str,
    kept_text: Arc<str>,
    is_embedded: bool,
    budget: &Budget,
) -> Result<RuleFile, Fault<'a>> {
    let missing = || Problem::Expected("a @TABLE or a @TREE section in this rule").at(text);
    let (heading, lines) = section(text, is_table_start).ok_or_else(missing)?;
    let mut remarks = Remarks::default();
    let (diagram, highest_state) = match heading.starts_with("@TABLE") {
        true => table::read(heading, lines.clone(), &mut remarks, budget),
        false => tree::read(heading, lines.clone(), budget),
    }?;
    if diagram.next_state(&[0; 9]) != 0 {
        return Err(Problem::RestlessBackground.at(heading));
    }
    let mut digest = XxHash3_128::new();
    for line in lines {
        line.split_whitespace()
            .for_each(|word| [word, " "].iter().for_each(|it| digest.write(it.as_bytes())));
        digest.write(b"\n");
    }
    // Release 0.1.0 ran such a table in another way, so its checkpoints must not match.
    if remarks.contains_key(table::LATER_SYMMETRY) {
        digest.write(table::LATER_SYMMETRY.as_bytes());
    }
    let line_of = |place: &str| Excerpt { text, lines_before: 0 }.line_of(place).unwrap_or(0);
    let mut remarks =
        Vec::from_iter(remarks.into_iter().map(|(how, place)| (line_of(place) - line_of(heading), how)));
    remarks.sort_unstable();
    let mut colours = vec![None; usize::from(highest_state) + 1];
    section(text, |line| line == "@COLORS")
        .into_iter()
        .flat_map(|it| it.1)
        .for_each(|it| colour(it, &mut colours));
    Ok(RuleFile {
        name: name.into(),
        _memory: budget.reserve(kept_text.len() + size_of_val(&diagram.nodes[..]))?,
        text: kept_text,
        is_embedded,
        digest: digest.finish_128(),
        highest_state,
        diagram,
        colours,
        remarks,
    })
}

/// Takes a line of `@COLORS`. Colours change no answer, so a line that gives none is passed over.
fn colour(line: &str, colours: &mut [Option<Colour>]) {
    match Vec::from_iter(line.split_whitespace().map_while(|word| word.parse::<u8>().ok()).take(6))[..] {
        [r, g, b, last_r, last_g, last_b] => {
            let steps = colours.len().max(3) as f32 - 2.0;
            for (colour, step) in colours[1..].iter_mut().zip(0..=u8::MAX) {
                *colour = Some(blend([r, g, b], [last_r, last_g, last_b], f32::from(step) / steps));
            }
        }
        [state, r, g, b, ..] => {
            colours.get_mut(usize::from(state)).into_iter().for_each(|it| *it = Some([r, g, b]))
        }
        _ => {}
    }
}
