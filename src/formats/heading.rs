//! What a file says besides its cells: rule, position, generation and notes.

use super::error::{Excerpt, Fault, Problem, Warning};
use super::options::ReadOptions;
use super::rule_file::find_rule;
use super::text::split_word;
use crate::budget::{Budget, Reservation};
use crate::pattern::marks::WALL;
use crate::pattern::{Bounds, Cell, Family, Grain, Grid, Notes, Pattern, Rule, Tree, parse_integer};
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
    options: ReadOptions,
    /// How many lines of the file come before the pattern's text.
    pub lines_before: usize,
    pub budget: Budget,
    note_memory: Reservation,
    rule: Option<Rule>,
    /// The highest mark of the file's own rule, once the file has named one.
    highest_mark: Option<u8>,
    /// That of the tree which the reader gives.
    pub grain: Grain,
    pub corner: Option<[BigInt; 2]>,
    /// The size that an RLE header states, which places a pattern without a `corner` on a bounded grid.
    pub rle_size: Option<[u64; 2]>,
    pub generation: BigUint,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

impl Heading {
    /// `file` is the pattern's text, if that may hold a rule which the options name.
    pub fn for_file<'a>(
        file: Excerpt<'a>,
        options: &'a ReadOptions,
        budget: &Budget,
    ) -> Result<Self, Fault<'a>> {
        let named = options.rule_name.as_ref().map(|name| find_rule(name, file, options, budget));
        let (named, warnings) = named.transpose()?.unzip();
        Ok(Self {
            options: options.clone(),
            lines_before: file.lines_before,
            warnings: warnings.unwrap_or_default(),
            ..Self::new(options.rule.clone().or(named), budget)
        })
    }

    pub fn new(forced_rule: Option<Rule>, budget: &Budget) -> Self {
        Self {
            forced_rule,
            options: ReadOptions::default(),
            lines_before: 0,
            budget: budget.clone(),
            note_memory: budget.reservation(),
            rule: None,
            highest_mark: None,
            grain: Grain::PLAIN,
            corner: None,
            rle_size: None,
            generation: BigUint::ZERO,
            notes: Notes::default(),
            warnings: Vec::new(),
        }
    }

    pub fn set_rule<'a>(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        self.set_rule_of("", text)
    }

    /// Like `set_rule`, for a `file` that may hold the rule itself.
    pub fn set_rule_of<'a>(&mut self, file: &'a str, text: &'a str) -> Result<(), Fault<'a>> {
        self.highest_mark = self.highest_mark.max(Some(Rule::highest_mark_of(text)));
        if self.forced_rule.is_some() {
            return Ok(());
        }
        let (rule, warnings) = find_rule(
            text,
            Excerpt { text: file, lines_before: self.lines_before },
            &self.options,
            &self.budget,
        )?;
        warnings.into_iter().for_each(|warning| self.warn(warning));
        self.agree_on(rule).map_err(|problem| problem.at(text))
    }

    /// Puts the file's own rule on `grid`, unless it has one.
    pub fn offer_grid(&mut self, grid: Grid) {
        self.rule.get_or_insert_default().grid.get_or_insert(grid);
    }

    pub fn is_rule_forced(&self) -> bool {
        self.forced_rule.is_some()
    }

    pub fn rule(&self) -> &Rule {
        self.forced_rule.as_ref().or(self.rule.as_ref()).unwrap_or(&Rule::LIFE)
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

    /// The highest state that a cell of the file may have.
    pub fn highest_state(&self) -> u8 {
        let rule = self.rule();
        match (&rule.family, self.highest_mark) {
            (Family::TwoStates, Some(mark)) if self.options.marks => mark.max(rule.highest_state),
            (Family::TwoStates, Some(mark)) => mark,
            _ => rule.highest_state,
        }
    }

    /// The rule that the pattern runs in, and its cells in the grain of that rule.
    fn settle_states(&mut self, tree: Arc<Tree>) -> Result<(Rule, Arc<Tree>), Problem> {
        let (mut rule, highest) = (self.rule().clone(), self.highest_state());
        if rule.family == Family::TwoStates && highest > 1 {
            let has_walls = tree.find_state(self.grain, |state| state == WALL).is_some();
            let family = match (self.options.marks, has_walls && rule.highest_state > 1) {
                (true, _) => Family::Marks,
                (_, true) => Family::Walls,
                _ => Family::TwoStates,
            };
            rule = rule.marked(highest, family)?;
            self.notes.had_marks = rule.is_plain()
                || tree.find_state(self.grain, |state| rule.kept_of(state) != state).is_some();
            self.warnings.extend((has_walls && rule.is_plain()).then_some(Warning::WallsNotKept));
        }
        if self.grain == rule.grain() && rule.family != Family::Walls {
            return Ok((rule, tree));
        }
        let tree =
            Tree::recast([&*tree], [self.grain, rule.grain()], |state| rule.kept_of(state), &self.budget)?;
        Ok((rule, tree.into()))
    }

    pub fn into_pattern(mut self, tree: Arc<Tree>) -> Result<(Pattern, Vec<Warning>), Problem> {
        if script_adds_cells(&self.notes.comments) {
            self.warn(Warning::ScriptAddsCells);
        }
        let (rule, tree) = self.settle_states(tree)?;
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
        let corner = self.corner.or(in_grid).unwrap_or_default().map(|along| along << rule.grain().log2());
        let dots = Pattern {
            generation: self.generation,
            notes: Notes { _memory: Some(self.note_memory), ..self.notes }.into(),
            ..Pattern::new(tree, corner)
        };
        let pattern = Pattern::of_dots(dots, rule, &self.budget)?;
        if pattern.fits_grid() {
            Ok((pattern, self.warnings))
        } else {
            let Bounds { x, y, width, height } = pattern.bounds_with_walls().unwrap_or_default();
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

pub(crate) fn known_state(state: u32, highest: u8) -> Result<u8, Problem> {
    if state > highest.into() { Err(Problem::NoSuchState { state, highest }) } else { Ok(state as u8) }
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
