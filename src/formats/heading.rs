//! What a file says besides its cells: rule, position, generation and notes.

use super::allowance::Allowance;
use super::error::{Fault, Problem, Warning};
use super::text::split_word;
use crate::pattern::{Notes, Pattern, Rule, Tree, parse_integer};
use num_bigint::{BigInt, BigUint};
use std::io::{self, Write};

/// Filled in by a format's reader.
#[derive(Default)]
pub(crate) struct Heading<'a> {
    /// Replaces the file's rule, which then need not be one that we can run.
    pub forced_rule: Option<Rule>,
    pub allowance: Allowance,
    rule: Option<Rule>,
    rule_text: &'a str,
    pub corner: Option<[BigInt; 2]>,
    pub generation: BigUint,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

impl<'a> Heading<'a> {
    pub fn set_rule(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.rule_text = text;
        if self.forced_rule.is_none() {
            let rule: Rule = text.parse().map_err(|error| Problem::Rule(error).at(text))?;
            if self.rule.replace(rule.clone()).is_some_and(|earlier| earlier != rule) {
                return Err(Problem::TwoRules.at(text));
            }
        }
        Ok(())
    }

    pub fn set_generation(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.generation =
            parse_integer(text).ok_or_else(|| Problem::Expected("a generation count").at(text))?;
        Ok(())
    }

    /// Takes a comment line, without its `#`.
    pub fn add_note(&mut self, line: &str) {
        match split_word(line) {
            ("N", name) if self.notes.name.is_none() => self.notes.name = Some(name.into()),
            ("O", author) if self.notes.author.is_none() => self.notes.author = Some(author.into()),
            ("N" | "O" | "C" | "c" | "D" | "", text) => self.notes.comments.push(text.into()),
            _ => self.notes.comments.push(line.into()),
        }
    }

    pub fn highest_state(&self) -> u8 {
        Rule::highest_state(self.rule_text)
    }

    pub fn into_pattern(self, tree: Tree) -> (Pattern, Vec<Warning>) {
        let pattern = Pattern {
            rule: self.forced_rule.or(self.rule).unwrap_or_default(),
            generation: self.generation,
            notes: self.notes.into(),
            ..Pattern::new(tree, self.corner.unwrap_or_default())
        };
        (pattern, self.warnings)
    }
}

/// Odd states are alive. The other states of History and Super rules only mark cells, except state 6.
pub(crate) fn is_alive(state: u32, highest: u8) -> Result<bool, Problem> {
    match state {
        _ if state > highest.into() => Err(Problem::NoSuchState { state, highest }),
        6 => Err(Problem::BoundaryState),
        _ => Ok(state % 2 == 1),
    }
}

/// Two integers with `separator` between them.
pub(crate) fn parse_point(text: &str, separator: impl Fn(char) -> bool) -> Option<[BigInt; 2]> {
    let (x, y) = text.split_once(separator)?;
    Some([parse_integer(x.trim())?, parse_integer(y.trim())?])
}

/// Writes each note on a line that starts with the prefix for a name, an author or a comment.
pub(crate) fn write_notes(notes: &Notes, prefixes: [&str; 3], out: &mut impl Write) -> io::Result<()> {
    let kinds = [notes.name.as_slice(), notes.author.as_slice(), &notes.comments];
    for (prefix, texts) in prefixes.into_iter().zip(kinds) {
        texts.iter().try_for_each(|text| writeln!(out, "{}", format!("{prefix}{text}").trim_end()))?;
    }
    Ok(())
}
