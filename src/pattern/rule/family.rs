//! The kinds of rule, by what their states mean.

use super::diagram::Diagram;
use crate::budget::Reservation;
use crate::pattern::colour::Colour;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// This includes a History or Super rule once its marks are folded into live and dead cells.
    TwoStates,
    /// History or Super with its marks folded, but with its walls.
    Walls,
    /// History or Super with every state.
    Marks,
    /// A cell that does not survive goes through the higher states before it is dead.
    Generations,
    Tabled(Arc<RuleFile>),
}

/// A rule table, and the file that it was read from.
pub(crate) struct RuleFile {
    pub name: String,
    pub text: Arc<str>,
    /// Whether the text stood in a pattern's own file.
    pub is_embedded: bool,
    /// A hash of the table alone, without blanks and comments. Checkpoints and libraries store it.
    pub digest: u128,
    pub highest_state: u8,
    pub diagram: Diagram,
    /// What the file gives for each state.
    pub colours: Vec<Option<Colour>>,
    /// How each faulty line was read, after its distance in lines from the `@TABLE` heading.
    pub remarks: Vec<(usize, &'static str)>,
    pub _memory: Reservation,
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {:032x}", self.name, self.digest)
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.digest) == (&other.name, other.digest)
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
