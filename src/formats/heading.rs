//! What a file says besides its cells: rule, position, generation and notes.

use super::allowance::Allowance;
use super::error::{Fault, Problem, Warning};
use super::text::split_word;
use crate::pattern::{Cell, Notes, Pattern, Rule, Tree, parse_integer};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::io::{self, Write};
use std::sync::Arc;

/// Filled in by a format's reader.
#[derive(Default)]
pub(crate) struct Heading<'a> {
    /// Replaces the file's rule, which then need not be one that we can run.
    pub forced_rule: Option<Rule>,
    pub allowance: Allowance,
    rule: Option<Rule>,
    rule_text: &'a str,
    pub corner: Option<[BigInt; 2]>,
    /// The size that an RLE header states, which places a pattern without a `corner` on a bounded grid.
    pub rle_size: Option<[u64; 2]>,
    pub generation: BigUint,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

impl<'a> Heading<'a> {
    pub fn set_rule(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.rule_text = text;
        if self.forced_rule.is_some() {
            return Ok(());
        }
        text.parse()
            .map_err(Problem::Rule)
            .and_then(|rule| self.agree_on(rule))
            .map_err(|problem| problem.at(text))
    }

    pub fn set_life(&mut self) -> Result<(), Problem> {
        self.agree_on(Rule::LIFE)
    }

    fn agree_on(&mut self, rule: Rule) -> Result<(), Problem> {
        if *self.rule.get_or_insert(rule.clone()) == rule { Ok(()) } else { Err(Problem::TwoRules) }
    }

    /// For formats that give each cell's own position.
    pub fn place_cells(&mut self, cells: Vec<Cell>) -> Result<Tree, Problem> {
        let Pattern { tree, corner, .. } = Pattern::from_list(cells, |bytes| self.allowance.check(bytes))?;
        self.corner = Some(corner);
        Ok(Arc::unwrap_or_clone(tree))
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

    pub fn into_pattern(self, tree: Tree) -> Result<(Pattern, Vec<Warning>), Problem> {
        let rule = self.forced_rule.or(self.rule).unwrap_or_default();
        let in_grid = rule.grid.zip(self.rle_size).map(|(grid, size)| {
            let fits = |axis: usize| {
                size[axis] > 0 && (grid.size[axis] == 0 || size[axis] <= grid.size[axis] as u64)
            };
            if fits(0) && fits(1) {
                size.map(|size| -BigInt::from(size / 2))
            } else {
                grid.corner().map(BigInt::from)
            }
        });
        let pattern = Pattern {
            rule,
            generation: self.generation,
            notes: self.notes.into(),
            ..Pattern::new(tree, self.corner.or(in_grid).unwrap_or_default())
        };
        if pattern.fits_grid() {
            Ok((pattern, self.warnings))
        } else {
            Err(Problem::OutsideGrid(pattern.rule.into()))
        }
    }
}

/// Warns of all that `pattern` has besides its cells, but for what is `kept`.
pub(crate) fn losses(pattern: &Pattern, kept: &[&str]) -> Vec<Warning> {
    let bounds = pattern.bounds().unwrap_or_default();
    let properties = [
        ("rule", pattern.rule != Rule::LIFE),
        ("position", !bounds.x.is_zero() || !bounds.y.is_zero()),
        ("generation", !pattern.generation.is_zero()),
        ("name and comments", *pattern.notes != Notes::default()),
    ];
    let lost = properties.into_iter().filter(|(what, is_set)| *is_set && !kept.contains(what));
    lost.map(|(what, _)| Warning::NotKept(what)).collect()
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
