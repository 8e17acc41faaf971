//! The answer to `check`.

use super::fate::answer_name;
use super::json::{Number, json_line, number};
use super::kinds::Cause;
use super::text::remedy;
use crate::{Answer, BigUint, Claim, Rule, Stopped, Verdict};
use num_traits::Zero;
use serde::Serialize;
use std::io::{self, Write};

type Checked = Result<Verdict, Stopped>;

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    rule: String,
    answer: &'a str,
    dx: Option<Number>,
    dy: Option<Number>,
    smaller: Option<Number>,
    stopped: Option<Cause>,
}

pub fn write_json(file: &str, rule: &Rule, checked: &Checked, out: &mut impl Write) -> io::Result<()> {
    let verdict = checked.as_ref().ok();
    let moved = verdict.and_then(|verdict| verdict.moved.as_ref());
    let line = Line {
        file,
        rule: rule.to_string(),
        answer: answer_name(verdict.map_or(Answer::Undecided, |verdict| verdict.holds.into())),
        dx: moved.map(|(dx, _)| number(dx)),
        dy: moved.map(|(_, dy)| number(dy)),
        smaller: verdict.and_then(|verdict| verdict.smaller.as_ref()).map(number),
        stopped: checked.as_ref().err().copied().map(Into::into),
    };
    json_line(&line, out)
}

pub fn sentence(claim: &Claim, n: &BigUint, least: bool, checked: &Checked) -> String {
    let verdict = match checked {
        Ok(verdict) => verdict,
        Err(stopped) => return format!("undecided: {}", remedy(*stopped)),
    };
    let found = match (&verdict.moved, claim) {
        (Some((dx, dy)), _) if dx.is_zero() && dy.is_zero() => "the pattern itself, in place".into(),
        (Some((dx, dy)), Claim::Glide(Some(max))) if dx.magnitude().max(dy.magnitude()) > max => {
            format!("the pattern moved by ({dx}, {dy}), which is past --max {max}")
        }
        (Some((dx, dy)), _) => format!("the pattern moved by ({dx}, {dy})"),
        _ if verdict.holds || verdict.smaller.is_some() => "empty".into(),
        (_, Claim::Disappear) => "not empty".into(),
        _ => "not a copy of the pattern".into(),
    };
    let others = match &verdict.smaller {
        Some(smaller) => format!(", but the claim holds for {smaller} too"),
        None if verdict.holds && least => ", and no smaller count will do".into(),
        None => String::new(),
    };
    format!("{}: generation {n} is {found}{others}", answer_name(verdict.holds.into()))
}
