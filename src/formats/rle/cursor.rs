//! The data of RLE: counts and symbols, row by row. MCell files have nearly the same.

use super::plain::PlainRuns;
use crate::budget::{Budget, Stopped};
use crate::formats::error::{Fault, Problem};
use crate::formats::heading::{Heading, known_state};
use crate::formats::sizes::MAX_SIDE;
use crate::formats::text::WorkCounter;
use crate::pattern::{Grain, Pattern, Raster, Tree};
use nom::bytes::complete::take_while;
use nom::character::complete::anychar;
use nom::combinator::opt;
use nom::{IResult, Parser};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Dialect {
    /// `b` and `o` are cells, and states past 24 start with `p` to `y`.
    Rle,
    /// States past 24 start with `a` to `j`.
    Mcell,
}

/// The state of reading the data. A line may end anywhere, even inside a count.
pub(in crate::formats) struct Cursor {
    dialect: Dialect,
    /// For each bit of a state, from the lowest, the cells that have it.
    planes: Vec<Raster>,
    budget: Budget,
    x: u64,
    pub y: u64,
    count: Option<u64>,
    /// The states that the first letter of a two-letter state stands for.
    prefix: Option<u32>,
    highest_state: u8,
    /// Whether an MCell state that the rule lacks has been read as 1.
    pub has_lowered_state: bool,
    plain: PlainRuns,
}

/// Digits, if any, and the character after them, if any.
#[inline(always)]
fn item(input: &[u8]) -> IResult<&[u8], (&[u8], Option<char>), ()> {
    (take_while(|byte: u8| byte.is_ascii_digit()), opt(anychar)).parse(input)
}

impl Cursor {
    pub fn new(dialect: Dialect, heading: &Heading) -> Self {
        Self {
            dialect,
            planes: vec![Raster::new(&heading.budget)],
            budget: heading.budget.clone(),
            x: 0,
            y: 0,
            count: None,
            prefix: None,
            highest_state: heading.highest_state(),
            has_lowered_state: false,
            plain: PlainRuns::new(),
        }
    }

    pub fn is_inside_run(&self) -> bool {
        self.count.is_some() || self.prefix.is_some()
    }

    /// The tree of all the cells. `heading` hears which grain that has.
    pub fn finish(self, heading: &mut Heading) -> Result<Arc<Tree>, Stopped> {
        let mut planes = self.planes.into_iter().map(Raster::finish).collect::<Result<Vec<_>, _>>()?;
        if planes.len() == 1 {
            return Ok(planes.remove(0).into());
        }
        heading.grain = Grain::for_states_up_to(self.highest_state);
        let empty = Pattern::from_cells([]).tree;
        let planes: [&Tree; 8] = std::array::from_fn(|bit| planes.get(bit).unwrap_or(&empty));
        Ok(Tree::recast(planes, [Grain::PLAIN, heading.grain], |state| state, &self.budget)?.into())
    }

    /// Returns the text after the `!`, if this line has it.
    pub fn read_line<'a>(
        &mut self,
        line: &'a str,
        counter: &WorkCounter,
    ) -> Result<Option<&'a str>, Fault<'a>> {
        let (mut input, is_rle) = (line.as_bytes(), self.dialect == Dialect::Rle);
        while counter.pay() {
            if is_rle && !self.is_inside_run() && self.x < MAX_SIDE / 2 {
                input = self.plain.read(input, &mut self.x, self.y, &mut self.planes[0])?;
            }
            let Ok((rest, (digits, symbol))) = item(input) else { break };
            let from = |left: usize| &line[line.len() - left..];
            let (whole_item, symbol_on) = (input.len(), input.len() - digits.len());
            input = rest;
            for digit in digits {
                let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add((digit - b'0').into());
                self.count = Some(count);
            }
            let Some(symbol) = symbol else { break };
            let state = match (symbol, self.prefix) {
                ('a'..='j', None) if !is_rle => {
                    self.prefix = Some(24 * (symbol as u32 - 'a' as u32 + 1));
                    continue;
                }
                ('b' | '.', None) => Some(0),
                ('o', None) => Some(1),
                ('$', None) => None,
                ('!', None) => return Ok(Some(from(rest.len()))),
                ('x' | 'y' | 'z', _) if self.highest_state == 1 => Some(1),
                ('A'..='X', prefix) => {
                    self.prefix = None;
                    let state = prefix.unwrap_or(0) + (symbol as u32 - 'A' as u32) + 1;
                    match known_state(state, self.highest_state) {
                        Ok(state) => Some(state),
                        Err(problem) if is_rle => return Err(problem.at(from(symbol_on))),
                        Err(_) => {
                            self.has_lowered_state = true;
                            Some(1)
                        }
                    }
                }
                ('p'..='y', None) if is_rle && self.highest_state > 1 => {
                    self.prefix = Some(24 * (symbol as u32 - 'o' as u32));
                    continue;
                }
                _ if from(symbol_on).starts_with(char::is_whitespace) => {
                    input = from(symbol_on).trim_start().as_bytes();
                    continue;
                }
                _ => return Err(Problem::unexpected(from(symbol_on), self.expected())),
            };
            self.apply(state).map_err(|problem| problem.at(from(whole_item)))?;
        }
        Ok(None)
    }

    fn expected(&self) -> &'static str {
        match (self.dialect, self.highest_state) {
            (Dialect::Rle, 1) => "a count, `b`, `o`, `$` or `!`",
            (Dialect::Rle, _) => "a count, `.`, the letter of a state, `$` or `!`",
            (Dialect::Mcell, _) => "a count, `.`, the letter of a state or `$`",
        }
    }

    /// Lays down a run of cells of one state, or of row ends (`None`).
    #[inline(always)]
    fn apply(&mut self, state: Option<u8>) -> Result<(), Problem> {
        let count = self.count.take().unwrap_or(1);
        let from = if state.is_some() { self.x } else { self.y };
        let to = from.saturating_add(count);
        if count == 0 || to > MAX_SIDE {
            return Err(if count == 0 { Problem::ZeroCount } else { Problem::CountTooLarge });
        }
        if let Some(state @ 1..) = state {
            let bits = state.ilog2() as usize + 1;
            self.planes.resize_with(self.planes.len().max(bits), || Raster::new(&self.budget));
            for bit in (0..bits).filter(|bit| state >> bit & 1 == 1) {
                self.planes[bit].add_run(self.y, from, to - 1)?;
            }
        }
        (self.x, self.y) = if state.is_some() { (to, self.y) } else { (0, to) };
        Ok(())
    }
}
