//! The files of Mirek's Cellebration: settings and RLE data, each on lines that start with a keyword.

use super::error::{Excerpt, Fault, Problem, Warning};
use super::heading::Heading;
use super::rle::{Cursor, Dialect};
use super::text::{Text, split_word};
use crate::pattern::{Grid, Rule, Tree};
use num_bigint::BigInt;
use num_integer::Integer;
use std::sync::Arc;

/// What the first line starts with.
pub(super) const SIGNATURE: &str = "#MCell";

pub(super) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    let lines = || text.filled_lines().map(split_word);
    let value_of = |wanted: &str| lines().find(|line| line.0 == wanted).map(|line| line.1);
    let rule = lines().find(|line| matches!(line.0, "#GOLLY" | "#RULE"));
    let is_known = |game: &&str| ["Life", "Generations"].iter().any(|known| known.eq_ignore_ascii_case(game));
    if let Some(game) = value_of("#GAME").filter(|game| !is_known(game))
        && !heading.is_rule_forced()
        && rule.is_none_or(|(keyword, _)| keyword != "#GOLLY")
    {
        return Err(Problem::McellGame.at(game));
    }
    rule.iter().try_for_each(|(_, rule)| heading.set_rule(rule))?;
    let board =
        value_of("#BOARD").map(|size| grid(size, value_of("#WRAP") == Some("1"))).transpose()?.flatten();

    let (mut cursor, mut end, mut first_lowered) = (Cursor::new(Dialect::Mcell, heading), text.all, None);
    for (keyword, rest) in lines() {
        match keyword {
            "#L" => (_, end) = (cursor.read_line(rest, text.counter)?, &rest[rest.len()..]),
            "#D" => heading.add_note("C", rest)?,
            _ => {}
        }
        first_lowered = first_lowered.or(cursor.has_lowered_state.then_some(rest));
    }
    let file = Excerpt { text: text.all, lines_before: heading.lines_before };
    if let Some(line) = first_lowered.and_then(|place| file.line_of(place)) {
        heading.warn(Warning::ReadAsInGolly {
            rule_file: None,
            line,
            how: "a state that the rule lacks is read as 1",
        });
    }
    if cursor.is_inside_run() {
        return Err(Problem::CutShort("it ends inside a run".into()).at(end));
    }
    let tree = cursor.finish(heading)?;
    if let Some(board) = board {
        let extent =
            tree.extent().unwrap_or_default().map(|ends| ends.map(|dot| dot >> heading.grain.log2()));
        let margin = |axis: usize| board.size[axis] - BigInt::from(&extent[axis][1] - &extent[axis][0]);
        heading.corner = Some([0, 1].map(|axis| margin(axis).div_floor(&2.into()) + board.corner()[axis]));
        heading.offer_grid(board);
    }
    Ok(tree)
}

/// `size` is such as `60x40`. A board of 0 by 0 is the unbounded plane.
fn grid(size: &str, wraps: bool) -> Result<Option<Grid>, Fault<'_>> {
    let sides = size.split_once(['x', 'X']).filter(|_| !size.contains(['+', '-', '*', ',']));
    let suffix =
        sides.map(|(width, height)| format!("Life:{}{width},{height}", if wraps { 'T' } else { 'P' }));
    let rule = suffix.and_then(|suffix| suffix.parse::<Rule>().ok());
    Ok(rule.ok_or(Problem::Expected("the size of a board, such as 60x40").at(size))?.grid)
}
