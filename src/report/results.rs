//! The results of the library as the JSON lines of the commands.

use super::facts::Facts;
use super::fate::FateFields;
use super::json::json_line;
use super::place::Place;
use super::{matches, parts};
use crate::analysis::Proved;
use crate::{Budget, Fate, Identity, Limits, Match, Part, Pattern};
use std::io;

pub fn line_of(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("nothing keeps a result from being written to memory");
    String::from_utf8_lossy(bytes.trim_ascii_end()).into()
}

impl Fate {
    /// The fields that `lifequery period --json` has for a fate, as one object. Integers have all their digits.
    ///
    /// ```
    /// use lifequery::{Limits, Pattern, find_fate};
    ///
    /// let json = find_fate(&Pattern::builtin("blinker").unwrap(), &Limits::default()).to_json();
    /// assert!(json.starts_with(r#"{"fate":"oscillator","start":0,"period":2,"#));
    /// ```
    pub fn to_json(&self) -> String {
        line_of(|out| json_line(&FateFields::new(self), out))
    }
}

impl Proved {
    /// Like [`Fate::to_json`], with the field `proved_by`.
    pub fn to_json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Line {
            #[serde(flatten)]
            fate: FateFields,
            proved_by: Option<&'static str>,
        }
        line_of(|out| json_line(&Line { fate: FateFields::new(&self.fate), proved_by: self.proved_by }, out))
    }
}

impl Identity {
    /// The line of `lifequery identify --json` for `pattern`, of which this is the identity. Its `file` is empty.
    ///
    /// ```
    /// use lifequery::{Limits, Pattern, identify};
    ///
    /// let glider = Pattern::builtin("glider").unwrap();
    /// assert!(identify(&glider, &Limits::default()).to_json(&glider).contains(r#""apgcode":"xq4_153""#));
    /// ```
    pub fn to_json(&self, pattern: &Pattern) -> String {
        line_of(|out| json_line(&Facts::new(Place { file: "", line: None }, pattern, self), out))
    }
}

impl Part {
    /// The part's line of `lifequery objects --json`.
    ///
    /// ```
    /// use lifequery::{Limits, objects};
    ///
    /// let block = objects(&"2o$2o!".parse()?, &Limits::default()).parts().next().unwrap();
    /// assert!(block.to_json().contains(r#""box":{"x":0,"y":0,"width":2,"height":2}"#));
    /// # Ok::<(), lifequery::ReadError>(())
    /// ```
    pub fn to_json(&self) -> String {
        let entry = parts::Entry { part: self.clone(), name: self.name.map(Into::into), path: None };
        line_of(|out| parts::write_json(&entry, out, &Budget::new(&Limits::default())))
    }
}

impl Match {
    /// The match's line of `lifequery find --json`.
    ///
    /// ```
    /// use lifequery::{Limits, Needle, Pattern};
    ///
    /// let (cell, limits) = (Pattern::from_cells([(7, 8)]), Limits::default());
    /// let only = Needle::new(&cell, false, &limits)?.find_in(&cell, &limits)?.iter().next().unwrap();
    /// assert_eq!(only.to_json(), r#"{"x":7,"y":8,"phase":0,"orientation":"identity"}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_json(&self) -> String {
        line_of(|out| matches::write(self, true, out))
    }
}
