//! Cuts a text into *pieces*, each of which is a file of one pattern.
//!
//! It takes one line at a time and holds one pattern's text at most. Comments between two patterns belong to the
//! second, except for a viewer script right after the first. Prose between them belongs to neither.

use super::error::Excerpt;
use super::line::{FOREIGN, Fence, Line, split_at_mark};
use super::rle;
use super::rule_file::{RULE, RuleText};
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::Rule;
use std::collections::VecDeque;
use std::sync::Arc;

/// So many of a file's rule tables serve the patterns after them.
const MAX_RULE_TEXTS: usize = 16;
/// What a piece takes besides its text.
const BYTES_PER_PIECE: usize = 256;

/// The text of one pattern of a larger file.
pub struct Piece {
    text: String,
    lines_before: usize,
    /// The rule tables that stand elsewhere in the file, the nearest first.
    pub(super) rule_texts: Vec<Arc<RuleText>>,
    _memory: Reservation,
}

impl Piece {
    /// The text, which reads as a pattern file of its own.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of the file at which the piece begins, counted from 1.
    pub fn line(&self) -> usize {
        self.lines_before + 1
    }

    /// The name of the pattern's rule, if that may be a table and no table of that name has come with the piece.
    pub(super) fn missing_table(&self) -> Option<&str> {
        let name = Rule::table_name_in(rle::rule_in_header(&self.text)?)?;
        self.rule_texts.iter().all(|rule| rule.name != name).then_some(name)
    }

    pub(super) fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { text: &self.text, lines_before: self.lines_before }
    }
}

/// What the text so far is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Only comments and blank lines.
    Nothing,
    Prose,
    /// RLE without its `!`.
    Rle,
    Picture,
    /// A format that has no end but the next signature.
    Signed,
    /// A whole pattern, and perhaps some text after it.
    Ended,
    /// The start of a rule file, which may describe the rule with patterns of its own.
    RuleNotes,
    /// A rule file from its second section on.
    RuleTable,
}

/// The comments and blank lines at the end of the text so far.
#[derive(Clone, Copy)]
struct Comments {
    start: usize,
    lines_before: usize,
    /// Whether they would be the title of a picture that follows.
    is_title: bool,
}

pub(super) struct Splitter {
    pub pieces: VecDeque<Piece>,
    /// About the memory that `pieces` take.
    pub piece_bytes: usize,
    /// Whether any piece has been cut off, and whether a second pattern has begun.
    pub has_first: bool,
    pub has_second: bool,
    /// Whether prose before the first pattern is dropped. Otherwise that pattern's reader refuses it.
    skips_prose: bool,
    state: State,
    /// Whether the text is a rule file with no pattern before it.
    is_rule_alone: bool,
    /// The rule tables so far, the latest first.
    rule_texts: Vec<Arc<RuleText>>,
    text: String,
    lines_before: usize,
    /// The length of the part of `text` that is surely the current pattern's.
    own_length: usize,
    comments: Option<Comments>,
    /// In a list every line is meant as a pattern, so none is taken for prose.
    is_list: bool,
    is_in_script: bool,
    /// What will close the code fence that is open.
    closing: Option<&'static str>,
    budget: Budget,
    memory: Reservation,
}

impl Splitter {
    pub fn new(skips_prose: bool, budget: &Budget) -> Self {
        Self {
            pieces: VecDeque::new(),
            piece_bytes: 0,
            has_first: false,
            has_second: false,
            skips_prose,
            state: State::Nothing,
            is_rule_alone: false,
            rule_texts: Vec::new(),
            text: String::new(),
            lines_before: 0,
            own_length: 0,
            comments: None,
            is_list: false,
            is_in_script: false,
            closing: None,
            budget: budget.clone(),
            memory: budget.reservation(),
        }
    }

    pub fn pop(&mut self) -> Option<Piece> {
        self.pieces.pop_front().inspect(|piece| self.piece_bytes -= BYTES_PER_PIECE + piece.text.len())
    }

    pub fn held_bytes(&self) -> usize {
        self.text.len()
    }

    /// Takes the line that has `lines_before` it. A line may hold the ends and starts of several patterns.
    pub fn add_line(&mut self, line: &str, lines_before: usize) -> Result<(), Stopped> {
        let mut rest = Some(line);
        while let Some(line) = rest {
            if let Some((inside, after)) = self.closing.and_then(|closing| split_at_mark(line, closing)) {
                let mut inside = Some(inside).filter(|inside| !inside.trim().is_empty());
                while let Some(part) = inside {
                    inside = self.add_part(part, lines_before)?;
                }
                self.cut(self.text.len(), None)?;
                (self.closing, self.is_list, rest) = (None, false, Some(after));
            } else if let Some(Fence { closing, inside }) = self.opening_fence(line) {
                // A line of stars or dots above the first fence is part of the prose.
                if self.state == State::Picture && !self.has_first {
                    self.state = State::Prose;
                }
                self.cut(self.own_length, None)?;
                (self.closing, self.is_list, rest) = (Some(closing), false, inside);
            } else {
                rest = self.add_part(line, lines_before)?;
            }
        }
        Ok(())
    }

    fn opening_fence<'a>(&self, line: &'a str) -> Option<Fence<'a>> {
        let may_open =
            self.closing.is_none() && !matches!(self.state, State::Signed | State::Rle | State::RuleNotes);
        may_open.then(|| Fence::find(line)).flatten().filter(|_| Line::of(line.trim()) != Line::Comment)
    }

    /// Hands out a pattern that has ended, without waiting for any comments after it.
    pub fn flush(&mut self) -> Result<(), Stopped> {
        if self.state == State::Ended { self.cut(self.own_length, self.comments) } else { Ok(()) }
    }

    /// The input is over. One that has no pattern still makes a piece, whose reader says what is wrong.
    pub fn finish(&mut self) -> Result<(), Stopped> {
        if !self.has_first {
            (self.state, self.is_rule_alone) = (State::Ended, false);
        }
        self.closing = None;
        self.cut(self.text.len(), None)
    }

    /// Makes the first `length` bytes a piece, if they hold a pattern. The next piece starts with `kept`.
    fn cut(&mut self, length: usize, kept: Option<Comments>) -> Result<(), Stopped> {
        let next = kept.map_or("", |kept| &self.text[kept.start..]);
        let memory = std::mem::replace(&mut self.memory, self.budget.reserve(next.len())?);
        let next = next.to_owned();
        let mut text = std::mem::replace(&mut self.text, next);
        // What stands in a fence was meant as a pattern.
        let is_meant = self.state != State::Prose || (self.closing.is_some() && length > self.own_length);
        if matches!(self.state, State::RuleNotes | State::RuleTable) {
            self.add_rule_texts(RuleText::all_in(&text[..length], self.lines_before));
        }
        if self.state != State::Nothing && is_meant && !std::mem::take(&mut self.is_rule_alone) {
            text.truncate(length);
            (self.has_first, self.piece_bytes) = (true, self.piece_bytes + BYTES_PER_PIECE + text.len());
            self.pieces.push_back(Piece {
                text,
                lines_before: self.lines_before,
                rule_texts: self.rule_texts.clone(),
                _memory: memory,
            });
        }
        self.lines_before = kept.map_or(0, |kept| kept.lines_before);
        self.comments = kept.map(|kept| Comments { start: 0, ..kept });
        (self.state, self.own_length, self.is_in_script) = (State::Nothing, 0, false);
        Ok(())
    }

    /// The tables serve the patterns after them, and any before them that are waiting for a table.
    fn add_rule_texts(&mut self, texts: Vec<Arc<RuleText>>) {
        for piece in &mut self.pieces {
            let is_wanted = |rule: &&Arc<RuleText>| piece.missing_table() == Some(&rule.name);
            let wanted = texts.iter().find(is_wanted).cloned();
            piece.rule_texts.extend(wanted);
        }
        self.rule_texts.splice(..0, texts);
        self.rule_texts.truncate(MAX_RULE_TEXTS);
    }

    fn append(&mut self, line: &str, lines_before: usize) -> Result<(), Stopped> {
        if self.text.is_empty() {
            self.lines_before = lines_before;
        }
        self.memory.cover((self.text.len() + line.len() + 1).next_multiple_of(256))?;
        self.text.reserve(line.len() + 1);
        self.text.extend([line, "\n"]);
        Ok(())
    }

    /// Takes a line, or the first part of one. It returns the rest if that may be another pattern's.
    fn add_part<'a>(&mut self, line: &'a str, lines_before: usize) -> Result<Option<&'a str>, Stopped> {
        let line = line.trim_start_matches('\u{feff}');
        let (trimmed, mut end) = (line.trim(), line.len());
        match self.state {
            _ if !trimmed.starts_with('@') || self.is_list => {}
            State::Ended | State::RuleTable if trimmed.starts_with(RULE) => self.state = State::RuleNotes,
            State::Nothing | State::Prose if trimmed.starts_with(RULE) => {
                self.cut(0, None)?;
                (self.state, self.is_rule_alone) = (State::RuleNotes, true);
            }
            State::RuleNotes => self.state = State::RuleTable,
            _ => {}
        }
        let kind = match self.state {
            // Nearly every line of a large file takes one of these two quick ways.
            State::Rle if !trimmed.is_empty() && !trimmed.starts_with(['#', 'x', 'X', '[']) => Line::Prose,
            State::Signed if !trimmed.is_empty() && !trimmed.starts_with(['#', '[']) => Line::Prose,
            State::Signed if trimmed.starts_with("#L ") => Line::Prose,
            State::RuleNotes => Line::Prose,
            _ => Line::of(trimmed),
        };
        let is_first = !self.has_first && self.state == State::Nothing && self.comments.is_none();
        if is_first && FOREIGN.iter().any(|foreign| trimmed.starts_with(foreign.0)) {
            self.state = State::Signed;
        }
        match kind {
            Line::Blank => return self.append(line, lines_before).map(|()| None),
            Line::Comment => return self.add_comment(line, lines_before).map(|()| None),
            Line::Columns if self.state == State::Nothing || self.is_list => {
                self.is_list = true;
                return self.cut(self.own_length, None).map(|()| None);
            }
            _ => self.begin_if_new(kind)?,
        }
        match self.state {
            State::Rle => {
                if let Some(at) = memchr::memchr(b'!', line.as_bytes()) {
                    self.state = State::Ended;
                    let (after, kind) =
                        (&line[at + 1..], Line::of(line[at + 1..].trim_start_matches('\u{feff}').trim()));
                    let is_apart = !matches!(kind, Line::Blank | Line::Prose | Line::Row)
                        || Fence::find(after).is_some();
                    end = if is_apart { at + 1 } else { end };
                }
            }
            State::Picture => end = line.find("!Name:").unwrap_or(end),
            State::Ended if kind != Line::Entry && !self.is_list => {
                self.comments = None;
                return self.append(line, lines_before).map(|()| None);
            }
            _ => {}
        }
        self.append(&line[..end], lines_before)?;
        (self.own_length, self.comments) =
            (if self.state == State::Prose { 0 } else { self.text.len() }, None);
        Ok(Some(&line[end..]).filter(|rest| !rest.is_empty()))
    }

    fn add_comment(&mut self, line: &str, lines_before: usize) -> Result<(), Stopped> {
        let (start, trimmed) = (self.text.len(), line.trim());
        let is_next_to_pattern = self.state == State::Ended && start == self.own_length;
        let follows_gap = self.state != State::Picture || start > self.own_length;
        self.append(line, lines_before)?;
        if is_next_to_pattern && !self.is_list && (self.is_in_script || line.contains("[[")) {
            (self.own_length, self.is_in_script) = (self.text.len(), !line.contains("]]"));
            return Ok(());
        }
        let is_first = self.comments.is_none();
        let is_name = trimmed.starts_with("#N ") || trimmed[1..].trim_start().starts_with("Name:");
        let is_title = (is_name && self.state == State::Picture)
            || (trimmed.starts_with('!') && is_first && follows_gap);
        self.comments.get_or_insert(Comments { start, lines_before, is_title }).is_title |= is_title;
        Ok(())
    }

    /// Moves on to the next pattern, if a line of this kind begins one here.
    fn begin_if_new(&mut self, kind: Line) -> Result<(), Stopped> {
        let is_titled = self.comments.is_some_and(|comments| comments.is_title);
        let begun = match (self.state, kind) {
            (_, Line::Signature) => State::Signed,
            (State::Signed | State::RuleNotes, _) => return Ok(()),
            (_, Line::RleHeader) => State::Rle,
            (State::Rle | State::RuleTable, _) => return Ok(()),
            (State::Nothing, Line::Row) if !self.has_first || self.closing.is_some() => State::Picture,
            (_, Line::Row) if is_titled => State::Picture,
            (State::Picture, _) if !is_titled && !self.text.ends_with("\n\n") => return Ok(()),
            (_, Line::Runs) => State::Rle,
            (_, Line::Entry) => State::Ended,
            _ if self.is_list => State::Ended,
            (State::Nothing, _) => State::Prose,
            _ => return Ok(()),
        };
        self.is_list =
            begun == State::Ended && (self.is_list || (self.state == State::Nothing && !self.has_first));
        let keeps_text = self.state == State::Nothing || (self.state == State::Prose && !self.skips_prose);
        if !keeps_text {
            self.cut(self.own_length, self.comments)?;
        }
        self.has_second |= self.has_first && begun != State::Prose;
        self.state = begun;
        Ok(())
    }
}
