//! What a file says besides its cells: rule, position, generation and notes.

use super::error::{Fault, Problem, Warning};
use super::text::split_word;
use crate::budget::{Budget, Reservation};
use crate::pattern::{Bounds, Cell, Notes, Pattern, Rule, Tree, parse_integer};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::io::{self, Write};
use std::sync::Arc;

/// Golly takes what follows 10,000 bytes of a line for data.
const LONGEST_NOTE_BYTES: usize = 8000;
/// What a note takes besides its text.
const BYTES_PER_NOTE: usize = 80;

/// Filled in by a format's reader.
pub(crate) struct Heading {
    /// Replaces the file's rule, which then need not be one that we can run.
    forced_rule: Option<Rule>,
    pub budget: Budget,
    note_memory: Reservation,
    rule: Option<Rule>,
    /// The highest cell state of the file's own rule, once the file has named one.
    highest_state: Option<u8>,
    pub corner: Option<[BigInt; 2]>,
    /// The size that an RLE header states, which places a pattern without a `corner` on a bounded grid.
    pub rle_size: Option<[u64; 2]>,
    pub generation: BigUint,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

impl Heading {
    pub fn new(forced_rule: Option<Rule>, budget: &Budget) -> Self {
        Self {
            forced_rule,
            budget: budget.clone(),
            note_memory: budget.reservation(),
            rule: None,
            highest_state: None,
            corner: None,
            rle_size: None,
            generation: BigUint::ZERO,
            notes: Notes::default(),
            warnings: Vec::new(),
        }
    }

    pub fn set_rule<'a>(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.highest_state = self.highest_state.max(Some(Rule::highest_state_of(text)));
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
    pub fn place_cells(&mut self, cells: Vec<Cell>) -> Result<Arc<Tree>, Problem> {
        let Pattern { tree, corner, .. } = Pattern::from_list(cells, &self.budget)?;
        self.corner = Some(corner);
        Ok(tree)
    }

    pub fn set_generation<'a>(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.generation = parse_integer(text)
            .ok_or_else(|| Problem::Expected("a generation count below 2^100100").at(text))?;
        Ok(())
    }

    pub fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Takes a line without its `#`, from a place where the format has only comments.
    pub fn add_comment_line<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let (tag, text) = split_tag(line);
        if tag == "CXRLE" || is_setting(tag, text) {
            self.warn(Warning::MisplacedSetting);
        }
        self.add_tagged(line)
    }

    /// Takes a line without its `#`, whatever it says.
    pub fn add_tagged<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
            ("I", text) if is_include(text) => Err(Problem::XlifeInclude.at(line)),
            (tag @ ("N" | "O" | "C" | "c" | "D" | ""), text) => self.add_note(tag, text),
            _ => self.add_note("C", line),
        }
    }

    /// The first note tagged `N` is the name, and the first tagged `O` the author. The others are comments.
    pub fn add_note<'a>(&mut self, tag: &str, text: &'a str) -> Result<(), Fault<'a>> {
        self.note_memory.grow(BYTES_PER_NOTE + text.len())?;
        let (line, mut rest) = split_long(text.trim_end());
        match tag {
            "N" if self.notes.name.is_none() => self.notes.name = Some(line.trim().into()),
            "O" if self.notes.author.is_none() => self.notes.author = Some(line.trim().into()),
            _ => self.notes.comments.push(line.into()),
        }
        while let (line, more) = split_long(rest)
            && !line.is_empty()
        {
            self.notes.comments.push(line.into());
            rest = more;
        }
        Ok(())
    }

    pub fn highest_state(&self) -> u8 {
        self.highest_state.or(self.forced_rule.as_ref().map(|rule| rule.highest_state)).unwrap_or(1)
    }

    pub fn into_pattern(mut self, tree: Arc<Tree>) -> Result<(Pattern, Vec<Warning>), Problem> {
        self.notes.had_marks = self.highest_state() > 1;
        if script_adds_cells(&self.notes.comments) {
            self.warn(Warning::ScriptAddsCells);
        }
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
            notes: Notes { _memory: Some(self.note_memory), ..self.notes }.into(),
            ..Pattern::new(tree, self.corner.or(in_grid).unwrap_or_default())
        };
        if pattern.fits_grid() {
            Ok((pattern, self.warnings))
        } else {
            let Bounds { x, y, width, height } = pattern.bounds().unwrap_or_default();
            let [left, top] = pattern.rule.grid.map(|grid| grid.corner()).unwrap_or_default();
            Err(Problem::OutsideGrid(format!(
                "{}, whose top-left cell is ({left}, {top}); the pattern is {width} x {height} at ({x}, {y})",
                pattern.rule
            )))
        }
    }
}

/// Whether `text`, which follows `#I`, is an Xlife include: a file or a `:block`, and then only numbers.
fn is_include(text: &str) -> bool {
    let (name, numbers) = split_word(text.trim());
    let are_numbers = numbers.split_whitespace().all(|word| word.parse::<i64>().is_ok());
    are_numbers && (name.contains([':', '.']) || !numbers.is_empty())
}

/// A LifeViewer script stands between `[[` and `]]`, and may take several comments.
fn script_adds_cells(comments: &[String]) -> bool {
    let mut is_in_script = false;
    comments.iter().flat_map(|comment| comment.split_whitespace()).any(|word| {
        is_in_script = word == "[[" || (is_in_script && word != "]]");
        is_in_script && matches!(word, "PASTE" | "RANDOMIZE")
    })
}

fn split_long(note: &str) -> (&str, &str) {
    note.split_at(note.floor_char_boundary(LONGEST_NOTE_BYTES))
}

/// Whether `tag` and `text` plainly give a position or a rule.
fn is_setting(tag: &str, text: &str) -> bool {
    let is_position = || parse_point(text, char::is_whitespace).is_some();
    // Such as `345/2/4`, which is refused by name.
    let is_other_rule = || text.contains('/') && text.contains(char::is_numeric) && !text.contains(' ');
    match tag {
        "P" | "p" => is_position(),
        "R" | "r" => is_position() || is_other_rule() || (text.len() > 1 && text.parse::<Rule>().is_ok()),
        _ => false,
    }
}

/// The tag of a line without its `#`, and the rest. That of a position or a rule is `P` or `R`, even if it is
/// in lower case or has no blank after it.
pub(crate) fn split_tag(line: &str) -> (&str, &str) {
    match line.split_at_checked(1).map(|(tag, text)| (tag, text.trim())) {
        Some((tag, text)) if is_setting(tag, text) => {
            (if tag.eq_ignore_ascii_case("P") { "P" } else { "R" }, text)
        }
        _ => split_word(line),
    }
}

/// Warns of all that `pattern` has besides its cells, but for what is `kept`.
pub(crate) fn losses(pattern: &Pattern, kept: &[&str]) -> Vec<Warning> {
    let (bounds, notes) = (pattern.bounds().unwrap_or_default(), &pattern.notes);
    let properties = [
        ("rule", pattern.rule != Rule::LIFE),
        ("position", !bounds.x.is_zero() || !bounds.y.is_zero()),
        ("generation", !pattern.generation.is_zero()),
        ("name and comments", notes.name.is_some() || notes.author.is_some() || !notes.comments.is_empty()),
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
