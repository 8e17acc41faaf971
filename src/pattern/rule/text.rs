//! Whole rule strings, with their suffixes for marks and grids: from text to a rule, and back.

use super::family::{Family, RuleFile};
use super::grid::Grid;
use super::table::{MOORE, Table};
use super::value::Rule;
use super::{generations, marks, names, notation};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// Why a rule string was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule {rule:?} {problem}")]
pub struct RuleError {
    rule: String,
    problem: String,
}

impl RuleError {
    /// `problem` completes a sentence that starts with the rule.
    pub(crate) fn new(rule: &str, problem: impl Into<String>) -> Self {
        Self { rule: rule.trim().chars().take(120).collect(), problem: problem.into() }
    }

    /// Whether the string is of no family at all, as the name of a rule table is.
    pub(crate) fn is_unknown_name(&self) -> bool {
        self.problem == notation::UNKNOWN
    }
}

fn grid_of(text: &str) -> Result<Option<Grid>, RuleError> {
    let Some((_, suffix)) = text.split_once(':') else { return Ok(None) };
    Grid::parse(&suffix.split_whitespace().collect::<String>())
        .map_err(|problem| RuleError::new(text, problem))
}

fn without_grid(text: &str) -> &str {
    text.split(':').next().unwrap_or_default().trim()
}

/// `name` has no blanks and no grid.
fn parse_name(name: &str) -> Result<Rule, String> {
    let (base, highest_state) = marks::split_suffix(name);
    // LifeViewer reads `History` alone as LifeHistory.
    let problem = match notation::parse(if base.is_empty() && highest_state > 1 { "Life" } else { base }) {
        Ok((table, neighbours)) => return Ok(Rule { table, neighbours, highest_state, ..Rule::LIFE }),
        Err(problem) => problem,
    };
    let name = names::rule_called(name).unwrap_or(name);
    let Some((base, count)) = generations::split_count(name) else { return Err(problem) };
    let (table, neighbours) = notation::parse(&base)?;
    match count.parse::<u16>() {
        Ok(2) => Ok(Rule { table, neighbours, ..Rule::LIFE }),
        Ok(3..=256) if table.lives(0) => Err("has B0, which a Generations rule may not have".into()),
        Ok(states @ 3..=256) => {
            let highest_state = (states - 1) as u8;
            Ok(Rule { table, neighbours, highest_state, family: Family::Generations, grid: None })
        }
        _ => Err("is a Generations rule, which must have from 2 to 256 states".into()),
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let name: String = without_grid(text).split_whitespace().collect();
        let rule = parse_name(&name).map_err(|problem| RuleError::new(text, problem))?;
        Ok(Self { grid: grid_of(text)?, ..rule })
    }
}

impl Rule {
    /// The highest mark that a file may hold under this rule string, or 1 if it is not History or Super.
    pub(crate) fn highest_mark_of(text: &str) -> u8 {
        marks::split_suffix(without_grid(text)).1
    }

    /// The name of the rule table that `text` stands for, if there is such a table. A name is never a path.
    pub(crate) fn table_name_in(text: &str) -> Option<&str> {
        let is_unfit = |c: char| matches!(c, '/' | '\\') || c.is_control() || c.is_whitespace();
        let name = Some(without_grid(text)).filter(|name| !name.is_empty() && !name.contains(is_unfit))?;
        (!names::is_reserved(name)).then_some(name)
    }

    /// The rule of `file`, on the grid that `text` has after its name.
    pub(crate) fn tabled(file: Arc<RuleFile>, text: &str) -> Result<Self, RuleError> {
        let around = |cells: usize| std::array::from_fn(|place| (cells >> (8 - place) & 1) as u8);
        Ok(Self {
            table: Table::from_fn(|cells| file.diagram.next_state(&around(cells)) == 1),
            grid: grid_of(text)?,
            neighbours: MOORE,
            highest_state: file.highest_state,
            family: Family::Tabled(file),
        })
    }

    /// This two-state rule as the base of a History or Super rule. `family` says which of the states are kept.
    pub(crate) fn marked(self, highest_state: u8, family: Family) -> Result<Self, RuleError> {
        let rule = Self { highest_state, family, ..self };
        if rule.family != Family::TwoStates && rule.alternates() {
            let problem = "has B0 and a background that flashes, so it can have neither marks nor walls";
            return Err(RuleError::new(&rule.to_string(), problem));
        }
        Ok(rule)
    }

    /// Such as `g4b2s345`, for a Generations rule on the plane that is no MAP.
    pub(crate) fn on_catagolue(&self) -> Option<String> {
        let base = (self.family == Family::Generations && self.grid.is_none())
            .then(|| notation::spell_among(&self.table, self.neighbours))?;
        base.starts_with('B').then(|| {
            format!("g{}{}", u16::from(self.highest_state) + 1, base.replace('/', "").to_lowercase())
        })
    }

    /// The rule as it prints, with all else that tells it from another. It is stored, so it never changes.
    pub(crate) fn signature(&self) -> String {
        match &self.family {
            Family::Marks => format!("{self} marks"),
            Family::Tabled(file) => format!("{self} {:032x}", file.digest),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let base = || notation::spell_among(&self.table, self.neighbours);
        match &self.family {
            Family::TwoStates => out.write_str(&notation::spell(&self.table)),
            Family::Walls | Family::Marks => {
                let (suffix, _) = marks::SUFFIXES[usize::from(self.highest_state > marks::WALL)];
                write!(out, "{}{suffix}", if self.table == Table::LIFE { "Life".into() } else { base() })
            }
            Family::Generations => {
                out.write_str(&generations::spell(&base(), u16::from(self.highest_state) + 1))
            }
            Family::Tabled(file) => out.write_str(&file.name),
        }?;
        self.grid.iter().try_for_each(|grid| write!(out, ":{grid}"))
    }
}
