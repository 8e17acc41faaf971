//! The lines that hold a pattern.

use crate::budget::{Budget, Stopped};
use std::cell::Cell;

/// Pays for walking through a text. Readers walk a text several times and cannot fail while they do, so at a limit
/// the lines just end, and `outcome` tells afterwards.
pub(crate) struct WorkCounter {
    budget: Budget,
    unpaid: Cell<usize>,
    stopped: Cell<Option<Stopped>>,
}

impl WorkCounter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), unpaid: 0.into(), stopped: None.into() }
    }

    /// Counts one line or item, and returns whether the walk may go on.
    #[inline]
    pub fn pay(&self) -> bool {
        const ITEMS_PER_PAYMENT: usize = 1024;
        self.unpaid.update(|count| count + 1);
        if self.unpaid.get() == ITEMS_PER_PAYMENT {
            self.stopped.update(|stopped| stopped.or(self.budget.spend(self.unpaid.take()).err()));
        }
        self.stopped.get().is_none()
    }

    pub fn outcome(&self) -> Result<(), Stopped> {
        self.stopped.get().map_or(Ok(()), Err)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    pub all: &'a str,
    pub counter: &'a WorkCounter,
}

impl<'a> Text<'a> {
    /// The lines, ended by LF, CRLF or CR, without a forum's `Code: Select all`.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        let mut text = self.all;
        let next_line = move || {
            let (line, rest) = first_line(text).filter(|_| self.counter.pay())?;
            text = rest;
            Some(line)
        };
        std::iter::from_fn(next_line).filter(|line| !line.trim().eq_ignore_ascii_case("code: select all"))
    }

    /// The lines that are not blank, trimmed.
    pub fn filled_lines(self) -> impl Iterator<Item = &'a str> {
        self.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// The lines that are neither blank nor comments, trimmed.
    pub fn data_lines(self) -> impl Iterator<Item = &'a str> {
        self.filled_lines().filter(|line| comment(line).is_none())
    }

    /// Another part of the same file.
    pub fn with(self, all: &'a str) -> Self {
        Self { all, ..self }
    }
}

/// The first line of `text` without its end, and the rest.
pub(crate) fn first_line(text: &str) -> Option<(&str, &str)> {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
    (!text.is_empty()).then(|| (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest)))
}

/// What follows a line's `#` or `!`, if it is a comment.
pub(crate) fn comment(line: &str) -> Option<&str> {
    line.trim().strip_prefix(['#', '!'])
}

/// The first word of `text` and the rest, both trimmed.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim())
}

pub(crate) fn is_rle_header(line: &str) -> bool {
    line.trim_start().strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Whether `symbol` is a live cell in a picture.
pub(crate) fn is_live(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*' | 'X' | 'x')
}
