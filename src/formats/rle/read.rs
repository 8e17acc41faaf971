//! Reading RLE.

use super::cursor::{Cursor, Dialect};
use crate::formats::error::{Fault, Problem, Warning};
use crate::formats::heading::{Heading, parse_point, split_tag};
use crate::formats::rule_file::RULE;
use crate::formats::text::{Text, comment, is_live, is_rle_header, split_word};
use crate::pattern::Tree;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while1};
use nom::character::complete::{alpha1, anychar, char, digit1};
use nom::combinator::{eof, opt, peek, recognize};
use nom::multi::many_till;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use std::sync::Arc;

pub(crate) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    let mut lines = text.filled_lines().peekable();
    let mut exact_corner = None;
    while let Some(line) = lines.next_if(|line| comment(line).is_some()) {
        read_comment(&line[1..], text.all, heading, &mut exact_corner)?;
    }
    heading.corner = exact_corner.or(heading.corner.take());
    let header = lines
        .next_if(|line| is_rle_header(line))
        .map(|line| read_header(line, text.all, heading))
        .transpose()?;
    let has_header = header.is_some();
    let Header { size: size @ [_, height], data } =
        header.unwrap_or(Header { size: [0; 2], data: &text.all[..0] });
    heading.rle_size = Some(size);

    let mut cursor = Cursor::new(Dialect::Rle, heading);
    let mut last_line = data;
    let mut lines = std::iter::once(data).chain(lines);
    while let Some(line) = lines.next() {
        if let Some(note) = line.strip_prefix('#') {
            heading.add_comment_line(note)?;
        } else if let Some(rest) = cursor.read_line(line, text.counter)? {
            let has_rule = heading.rule().embedded_text().is_some();
            let notes = lines.take_while(|line| !has_rule || !line.starts_with(RULE));
            for line in std::iter::once(rest.trim()).chain(notes).filter(|line| !line.is_empty()) {
                // A `!` after the first row of a picture makes it look like RLE.
                let is_row = !has_header && line.len() > 1 && line.chars().all(|c| c == '.' || is_live(c));
                if is_row {
                    heading.warn(Warning::SecondPattern);
                }
                match line.strip_prefix('#') {
                    Some(note) => heading.add_tagged(note),
                    None => heading.add_note("C", line),
                }?;
            }
            return Ok(cursor.finish(heading)?);
        } else {
            last_line = line;
        }
    }
    let cut_short = |how: String| Err(Problem::CutShort(how).at(&last_line[last_line.len()..]));
    if cursor.is_inside_run() {
        return cut_short("it ends inside a run, with no `!`".into());
    }
    if cursor.y + u64::from(!last_line.is_empty()) < height {
        return cut_short(format!("it ends in row {} of {height}, with no `!`", cursor.y + 1));
    }
    heading.warn(Warning::NoTerminator);
    Ok(cursor.finish(heading)?)
}

type Corner = Option<[num_bigint::BigInt; 2]>;

/// Takes a line above the header, without its `#`. The `file` may hold the rule that the line names.
fn read_comment<'a>(
    line: &'a str,
    file: &'a str,
    heading: &mut Heading,
    exact_corner: &mut Corner,
) -> Result<(), Fault<'a>> {
    let bad_position = |place| Problem::Expected("a position: two whole numbers below 2^100100").at(place);
    match split_tag(line) {
        ("CXRLE", fields) => {
            for field in fields.split_whitespace() {
                match field.split_once('=') {
                    Some(("Pos", at)) => {
                        *exact_corner = Some(parse_point(at, |c| c == ',').ok_or(bad_position(at))?)
                    }
                    Some(("Gen", count)) => heading.set_generation(count)?,
                    // Golly passes over the keys that it does not know.
                    Some((key, _)) if !["pos", "gen"].contains(&&*key.to_ascii_lowercase()) => {}
                    _ => return Err(Problem::Expected("`Pos=x,y` or `Gen=n`").at(field)),
                }
            }
        }
        (tag @ ("P" | "R"), rest) if !rest.is_empty() => match parse_point(rest, char::is_whitespace) {
            Some(corner) => heading.corner = Some(corner),
            // Life 1.05 and macrocell give the rule this way.
            None if tag == "R" => heading.set_rule_of(file, rest)?,
            None => return Err(bad_position(rest)),
        },
        ("r", rule) => heading.set_rule_of(file, rule)?,
        _ => heading.add_tagged(line)?,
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

/// The start of a header: `x = 3, y = 3`.
fn sizes(input: &str) -> IResult<&str, [&str; 2]> {
    let size = |name| {
        let key = (blanks, tag_no_case(name), blanks, char('='), blanks);
        delimited(key, recognize((opt(char('-')), digit1)), peek(blanks))
    };
    let (rest, (width, _, _, height)) = (size("x"), blanks, opt(char(',')), size("y")).parse(input)?;
    Ok((rest, [width, height]))
}

/// The first header in `text`, wherever in a line it starts.
pub(crate) fn find_header(text: &str) -> Option<&str> {
    text.match_indices('x').map(|(at, _)| &text[at..]).find(|rest| sizes(rest).is_ok())
}

/// The rule string in the header of `text`, if that is RLE.
pub(crate) fn rule_in_header(text: &str) -> Option<&str> {
    let header = text.lines().map(str::trim).find(|line| !line.is_empty() && comment(line).is_none())?;
    let (rest, name) = field_name(sizes(header).ok()?.0).ok()?;
    name.eq_ignore_ascii_case("rule").then_some(rest)
}

fn read_header<'a>(line: &'a str, file: &'a str, heading: &mut Heading) -> Result<Header<'a>, Fault<'a>> {
    let (mut rest, size) = sizes(line)
        .map_err(|_| Problem::Expected("a header of the form `x = 3, y = 3, rule = B3/S23`").at(line))?;
    // Blanks go together, or each would start a search for a field across the others.
    let piece = || alt((take_while1(char::is_whitespace).map(drop), anychar.map(drop)));
    let value = || recognize(many_till(piece(), peek(alt((field_name, eof)))));
    while let Ok((after, (name, mut value))) = (field_name, value()).parse(rest) {
        rest = after;
        let (word, more) = split_word(value);
        if more.contains(['$', '!']) {
            (value, rest) = (word, &line[nom::Offset::offset(line, more)..]);
        }
        if name.eq_ignore_ascii_case("rule") {
            heading.set_rule_of(file, value.trim_end_matches(|c: char| c == ',' || c.is_whitespace()))?;
        }
    }
    let data = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    if !data.is_empty() && !data.contains(['$', '!']) {
        return Err(Problem::unexpected(data, "`, rule = ...` or the end of the header"));
    }
    Ok(Header { size: size.map(|size| size.parse().unwrap_or(0)), data })
}
