//! How to read a pattern.

use super::rule_file::RuleText;
use crate::pattern::{Rule, RuleFile};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// How to read a pattern. Start from `ReadOptions::default()` and set what you need.
///
/// ```
/// use lifequery::{Pattern, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.marks = true;
/// let (pattern, _) = Pattern::read(&b"x = 3, y = 1, rule = LifeHistory\nABC!"[..], &options)?;
/// assert_eq!(pattern.population(), 3u8.into());
/// # Ok::<(), lifequery::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's own rule, even one that is not supported.
    pub rule: Option<Rule>,
    /// Like `rule`, but as text, so that it can name a rule table.
    pub rule_name: Option<String>,
    /// Where to look for `NAME.rule`, in order, when a rule is neither built in nor in the pattern's own file.
    pub rule_folders: Vec<PathBuf>,
    /// Keeps every state of a History or Super pattern. Otherwise only its live cells and its walls are kept.
    pub marks: bool,
    /// The most memory that [`Pattern::read`](crate::Pattern::read) may take. The default is that of
    /// [`Limits`](crate::Limits).
    pub memory_bytes: Option<u64>,
    /// Rules that came with the pattern, in the same post, archive or library. They come before any in the folders.
    pub(crate) rule_texts: Vec<Arc<RuleText>>,
    /// The rule table that was read last, with these options or a clone of them.
    pub(crate) last_rule: Arc<Mutex<Option<Arc<RuleFile>>>>,
}

impl ReadOptions {
    /// Puts `texts` ahead of the rules that have come with the pattern so far.
    pub(crate) fn with_rule_texts(mut self, texts: &[Arc<RuleText>]) -> Self {
        self.rule_texts.splice(..0, texts.iter().cloned());
        self
    }

    /// The files in the folders that may have the rule table `name`.
    pub(super) fn rule_paths(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.rule_folders
            .iter()
            .map(move |folder| folder.join(format!("{name}.rule")))
            .filter(|path| path.is_file())
    }

    /// Adds the folder that `LIFEQUERY_RULES` names, and then the folder of the pattern's `file`, if it has one.
    pub(crate) fn with_usual_folders(mut self, file: Option<&Path>) -> Self {
        self.rule_folders
            .extend(std::env::var_os("LIFEQUERY_RULES").filter(|it| !it.is_empty()).map(Into::into));
        self.rule_folders.extend(file.and_then(Path::parent).map(Into::into));
        self
    }
}
