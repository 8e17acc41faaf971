//! Run-length encoding: a header, then counts and symbols row by row.

use super::allowance::Allowance;
use super::error::{Fault, Problem, Warning, WriteError};
use super::heading::{Heading, is_alive, parse_point, write_notes};
use super::text::{comment, is_rle_header, lines, split_word};
use super::{MAX_SIDE, MAX_WRITTEN_CELLS};
use crate::pattern::{Pattern, Raster, Tree};
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{alpha1, anychar, char, digit1};
use nom::combinator::{eof, opt, peek, recognize};
use nom::multi::many_till;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use num_traits::{ToPrimitive, Zero};
use std::io::{self, Write};

const SYMBOLS: &str = "a count, `b`, `o`, `$` or `!`";

pub(crate) fn read<'a>(text: &'a str, heading: &mut Heading<'a>) -> Result<Tree, Fault<'a>> {
    let mut lines = lines(text).map(str::trim).filter(|line| !line.is_empty()).peekable();
    let mut exact_corner = None;
    while let Some(line) = lines.next_if(|line| comment(line).is_some()) {
        read_comment(&line[1..], heading, &mut exact_corner)?;
    }
    heading.corner = exact_corner.or(heading.corner.take());
    let header =
        lines.next_if(|line| is_rle_header(line)).map(|line| read_header(line, heading)).transpose()?;
    let Header { size: size @ [_, height], data } =
        header.unwrap_or(Header { size: [0; 2], data: &text[..0] });
    heading.rle_size = Some(size);

    let mut cursor = Cursor::new(heading.highest_state(), heading.allowance);
    let mut last_line = data;
    let mut lines = std::iter::once(data).chain(lines);
    while let Some(line) = lines.next() {
        if let Some(note) = line.strip_prefix('#') {
            heading.add_note(note);
        } else if let Some(rest) = cursor.read_line(line)? {
            for line in std::iter::once(rest.trim()).chain(lines).filter(|line| !line.is_empty()) {
                if is_rle_header(line) && !heading.warnings.contains(&Warning::SecondPattern) {
                    heading.warnings.push(Warning::SecondPattern);
                }
                heading.add_note(line.strip_prefix('#').unwrap_or(&format!("C {line}")));
            }
            return Ok(cursor.raster.finish());
        } else {
            last_line = line;
        }
    }
    let cut_short = |how: String| Err(Problem::CutShort(how).at(&last_line[last_line.len()..]));
    if cursor.count.is_some() || cursor.prefix.is_some() {
        return cut_short("it ends inside a run, with no `!`".into());
    }
    if cursor.y + u64::from(!last_line.is_empty()) < height {
        return cut_short(format!("it ends in row {} of {height}, with no `!`", cursor.y + 1));
    }
    heading.warnings.push(Warning::NoTerminator);
    Ok(cursor.raster.finish())
}

type Corner = Option<[num_bigint::BigInt; 2]>;

/// Takes a line above the header, without its `#`.
fn read_comment<'a>(
    line: &'a str,
    heading: &mut Heading<'a>,
    exact_corner: &mut Corner,
) -> Result<(), Fault<'a>> {
    let bad_position = |place| Problem::Expected("a position: two whole numbers").at(place);
    match split_word(line) {
        ("CXRLE", fields) => {
            for field in fields.split_whitespace() {
                match field.split_once('=') {
                    Some(("Pos", at)) => {
                        *exact_corner = Some(parse_point(at, |c| c == ',').ok_or(bad_position(at))?)
                    }
                    Some(("Gen", count)) => heading.set_generation(count)?,
                    _ => return Err(Problem::Expected("`Pos=x,y` or `Gen=n`").at(field)),
                }
            }
        }
        (tag @ ("P" | "R"), rest) if !rest.is_empty() => match parse_point(rest, char::is_whitespace) {
            Some(corner) => heading.corner = Some(corner),
            // Life 1.05 and macrocell give the rule this way.
            None if tag == "R" => heading.set_rule(rest)?,
            None => return Err(bad_position(rest)),
        },
        ("r", rule) => heading.set_rule(rule)?,
        _ => heading.add_note(line),
    }
    Ok(())
}

struct Header<'a> {
    size: [u64; 2],
    /// Cells on the header's own line, as when a paste loses its line breaks.
    data: &'a str,
}

fn blanks(input: &str) -> IResult<&str, &str> {
    take_while(char::is_whitespace)(input)
}

/// The start of a further field: `, name =`.
fn field_name(input: &str) -> IResult<&str, &str> {
    let name = alt((preceded((blanks, char(','), blanks), alpha1), preceded(blanks, tag_no_case("rule"))));
    let (rest, (name, ..)) = (name, blanks, char('='), blanks).parse(input)?;
    Ok((rest, name))
}

fn read_header<'a>(line: &'a str, heading: &mut Heading<'a>) -> Result<Header<'a>, Fault<'a>> {
    let size = |name| {
        let key = (blanks, tag_no_case(name), blanks, char('='), blanks);
        delimited(key, recognize((opt(char('-')), digit1)), peek(blanks))
    };
    let sizes: IResult<&str, _> = (size("x"), blanks, opt(char(',')), size("y")).parse(line);
    let (mut rest, (width, _, _, height)) = sizes
        .map_err(|_| Problem::Expected("a header of the form `x = 3, y = 3, rule = B3/S23`").at(line))?;
    let value = || recognize(many_till(anychar, peek(alt((field_name, eof)))));
    while let Ok((after, (name, mut value))) = (field_name, value()).parse(rest) {
        rest = after;
        let (word, more) = split_word(value);
        if more.contains(['$', '!']) {
            (value, rest) = (word, &line[nom::Offset::offset(line, more)..]);
        }
        if name.eq_ignore_ascii_case("rule") {
            heading.set_rule(value.trim_end_matches(|c: char| c == ',' || c.is_whitespace()))?;
        }
    }
    let data = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    if !data.is_empty() && !data.contains(['$', '!']) {
        return Err(Problem::unexpected(data, "`, rule = ...` or the end of the header"));
    }
    Ok(Header { size: [width, height].map(|size| size.parse().unwrap_or(0)), data })
}

/// The state of reading the data. A line may end anywhere, even inside a count.
struct Cursor {
    raster: Raster,
    x: u64,
    y: u64,
    count: Option<u64>,
    /// The states that the first letter of a two-letter state stands for.
    prefix: Option<u32>,
    highest_state: u8,
    allowance: Allowance,
    /// Room for the starts and lengths of live runs.
    runs: [[u64; 2]; 256],
}

/// A byte of the data, for `read_plain_runs`.
#[derive(Clone, Copy)]
struct Meaning {
    /// As a digit: 1 for `b` and `o`, and too large for any count if the byte is none of these.
    value: u64,
    /// All ones for `b` and `o`.
    is_symbol: u64,
    is_live: u8,
}

static MEANINGS: [Meaning; 256] = {
    let (mut meanings, mut digit) = ([Meaning { value: 1 << 60, is_symbol: 0, is_live: 0 }; 256], 0);
    while digit < 10 {
        meanings[b'0' as usize + digit].value = digit as u64;
        digit += 1;
    }
    meanings[b'b' as usize] = Meaning { value: 1, is_symbol: u64::MAX, is_live: 0 };
    meanings[b'o' as usize] = Meaning { value: 1, is_symbol: u64::MAX, is_live: 1 };
    meanings
};

/// Digits, if any, and the character after them, if any.
#[inline(always)]
fn item(input: &[u8]) -> IResult<&[u8], (&[u8], Option<char>), ()> {
    (take_while(|byte: u8| byte.is_ascii_digit()), opt(anychar)).parse(input)
}

impl Cursor {
    fn new(highest_state: u8, allowance: Allowance) -> Self {
        let runs = [[0; 2]; 256];
        Self { raster: Raster::new(), x: 0, y: 0, count: None, prefix: None, highest_state, allowance, runs }
    }

    /// Returns the text after the `!`, if this line has it.
    fn read_line<'a>(&mut self, line: &'a str) -> Result<Option<&'a str>, Fault<'a>> {
        let mut input = line.as_bytes();
        loop {
            input = self.read_plain_runs(input);
            let Ok((rest, (digits, symbol))) = item(input) else { break };
            let from = |left: usize| &line[line.len() - left..];
            let (whole_item, symbol_on) = (input.len(), input.len() - digits.len());
            input = rest;
            for digit in digits {
                let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add((digit - b'0').into());
                self.count = Some(count);
            }
            self.allowance.check(self.raster.bytes()).map_err(|problem| problem.at(from(whole_item)))?;
            let Some(symbol) = symbol else { break };
            let state = match (symbol, self.prefix) {
                ('b' | '.', None) => Some(0),
                ('o', None) => Some(1),
                ('$', None) => None,
                ('!', None) => return Ok(Some(from(rest.len()))),
                ('x' | 'y' | 'z', _) if self.highest_state == 1 => Some(1),
                ('A'..='X', prefix) => {
                    self.prefix = None;
                    let state = prefix.unwrap_or(0) + (symbol as u32 - 'A' as u32) + 1;
                    Some(
                        is_alive(state, self.highest_state)
                            .map_err(|problem| problem.at(from(symbol_on)))?
                            .into(),
                    )
                }
                ('p'..='y', None) if self.highest_state > 1 => {
                    self.prefix = Some(24 * (symbol as u32 - 'o' as u32));
                    continue;
                }
                _ if from(symbol_on).starts_with(char::is_whitespace) => {
                    input = from(symbol_on).trim_start().as_bytes();
                    continue;
                }
                _ => return Err(Problem::unexpected(from(symbol_on), SYMBOLS)),
            };
            self.apply(state).map_err(|problem| problem.at(from(whole_item)))?;
        }
        Ok(None)
    }

    /// Takes `b` and `o` items with modest counts, and returns the rest. Most of a large file goes this way,
    /// which has no branch that depends on the cells.
    #[inline(always)]
    fn read_plain_runs<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        const MOST_COUNT: u64 = u32::MAX as u64;
        if self.count.is_some() || self.prefix.is_some() || self.x >= MAX_SIDE / 2 {
            return input;
        }
        let (mut x, mut count, mut live_runs, mut read) = (self.x, 0u64, 0u8, 0);
        for &byte in &input[..input.len().min(u8::MAX.into())] {
            let Meaning { value, is_symbol, is_live } = MEANINGS[usize::from(byte)];
            let longer = 10 * count + value;
            if longer.wrapping_sub(1) >= MOST_COUNT {
                break;
            }
            let run = count.max(1) & is_symbol;
            self.runs[usize::from(live_runs)] = [x, run];
            (x, count, live_runs, read) = (x + run, longer & !is_symbol, live_runs + is_live, read + 1);
        }
        self.raster.add_runs(self.y, &self.runs[..live_runs.into()]);
        self.x = x;
        &input[input[..read].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)..]
    }

    /// Lays down a run of dead (0) or live (1) cells, or of row ends (`None`).
    #[inline(always)]
    fn apply(&mut self, state: Option<u8>) -> Result<(), Problem> {
        let count = self.count.take().unwrap_or(1);
        let from = if state.is_some() { self.x } else { self.y };
        let to = from.saturating_add(count);
        if count == 0 || to > MAX_SIDE {
            return Err(if count == 0 { Problem::ZeroCount } else { Problem::CountTooLarge });
        }
        if state == Some(1) {
            self.raster.add_run(self.y, from, to - 1);
        }
        (self.x, self.y) = if state.is_some() { (to, self.y) } else { (0, to) };
        Ok(())
    }
}

pub(crate) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<Vec<Warning>, WriteError> {
    let bounds = pattern.bounds().unwrap_or_default();
    let fits =
        [&bounds.width, &bounds.height].iter().all(|side| side.to_u64().is_some_and(|side| side <= MAX_SIDE));
    if !fits || pattern.population() > MAX_WRITTEN_CELLS.into() {
        return Err(WriteError::TooLarge("RLE, whose limits are 10^9 live cells and 2^63 cells a side"));
    }
    // Golly looks for this line only at the very top.
    write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?;
    if !pattern.generation.is_zero() {
        write!(out, " Gen={}", pattern.generation)?;
    }
    writeln!(out)?;
    write_notes(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, pattern.rule)?;

    let mut items = Items { out, line: Vec::new() };
    let (mut x, mut y, mut run) = (0, 0, 0);
    for (next_x, next_y) in pattern.cells_in_box() {
        if (next_x, next_y) != (x, y) {
            items.put(std::mem::take(&mut run), b'o')?;
            items.put(next_y - y, b'$')?;
            items.put(if next_y == y { next_x - x } else { next_x }, b'b')?;
        }
        (x, y, run) = (next_x + 1, next_y, run + 1);
    }
    items.put(run, b'o')?;
    items.put(1, b'!')?;
    items.end_line(items.line.len())?;
    Ok(Vec::new())
}

/// Wraps lines at 70 characters, between items.
struct Items<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
}

impl<W: Write> Items<'_, W> {
    fn put(&mut self, count: u64, symbol: u8) -> io::Result<()> {
        let start = self.line.len();
        if count > 1 {
            write!(self.line, "{count}")?;
        }
        self.line.extend((count > 0).then_some(symbol));
        if self.line.len() > 70 { self.end_line(start) } else { Ok(()) }
    }

    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
