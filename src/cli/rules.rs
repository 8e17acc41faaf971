//! The flags that say which rule a pattern runs in, and which of its states count.

use crate::{ReadOptions, Rule, RuleError};
use clap::Args;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// The value of `--rule`.
#[derive(Clone)]
pub enum RuleText {
    BuiltIn(Rule),
    /// It may name a rule table, which can be beside the pattern or in it.
    Name(String),
}

impl FromStr for RuleText {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match Rule::table_name_in(text) {
            Some(_) => Ok(Self::Name(text.trim().into())),
            None => text.parse().map(Self::BuiltIn),
        }
    }
}

impl fmt::Display for RuleText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn(rule) => rule.fmt(out),
            Self::Name(name) => out.write_str(&name.parse().as_ref().map_or(name.clone(), Rule::to_string)),
        }
    }
}

#[derive(Args, Default)]
pub struct StateOptions {
    /// Look for rule tables, such as WireWorld.rule, in FOLDER first; then come $LIFEQUERY_RULES and the pattern's folder
    #[arg(long, value_name = "FOLDER", value_parser = folder)]
    rules: Option<PathBuf>,
    /// Keep, count and compare every state of a History or Super pattern, and not only its live cells
    #[arg(long)]
    pub marks: bool,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl StateOptions {
    /// They have only the folder of `--rules` so far.
    pub fn reading(&self, rule: Option<&RuleText>) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.marks, options.rule_folders) = (self.marks, self.rules.iter().cloned().collect());
        match rule.cloned() {
            Some(RuleText::BuiltIn(rule)) => options.rule = Some(rule),
            Some(RuleText::Name(name)) => options.rule_name = Some(name),
            None => {}
        }
        options
    }
}
