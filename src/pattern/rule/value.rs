//! The rule, and what can be asked of it.

use super::family::{Family, RuleFile};
use super::grid::Grid;
use super::marks;
use super::table::{FULL, HEXAGONAL, MOORE, Neighbourhood, Table};
use crate::pattern::grain::Grain;
use std::hash::{Hash, Hasher};

/// A rule on a 3 x 3 neighbourhood, on the plane or on a bounded grid.
///
/// It parses from `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`, `MAP...`, `345/2/4`, `B3/S23:T30,20` and names such as
/// `HighLife`. It prints in the simplest notation that fits, so equal rules print alike. A rule table, or a History
/// rule with its marks, comes with a pattern that is [read](crate::ReadOptions).
///
/// With B0, a pattern's cells are those that differ from the background.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The base rule, which sees only live and dead cells.
    pub(crate) table: Table,
    pub(crate) grid: Option<Grid>,
    pub(crate) family: Family,
    /// A History or Super rule keeps this when it is folded to two states, because a file under it may have marks.
    pub(crate) highest_state: u8,
    /// The neighbours as they were spelt. Marks and walls see them all, even if the base rule ignores some.
    pub(crate) neighbours: Neighbourhood,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        let has_same_neighbours = self.family == Family::TwoStates || self.neighbours == other.neighbours;
        (self.table, self.grid) == (other.table, other.grid)
            && self.has_states_of(other)
            && has_same_neighbours
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.table, self.grid, &self.family).hash(state);
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl Rule {
    /// Conway's Game of Life, B3/S23.
    pub const LIFE: Self = Self {
        table: Table::LIFE,
        grid: None,
        family: Family::TwoStates,
        highest_state: 1,
        neighbours: MOORE,
    };

    /// Whether the centre of `cells`, which are three rows of three, is alive in the next generation.
    ///
    /// ```
    /// assert!(lifequery::Rule::LIFE.lives([[true; 3], [false; 3], [false; 3]]));
    /// ```
    pub fn lives(&self, cells: [[bool; 3]; 3]) -> bool {
        self.table
            .lives(cells.as_flattened().iter().fold(0, |bits, &is_alive| 2 * bits + usize::from(is_alive)))
    }

    /// If only the number of a cell's eight neighbours matters: the numbers that give birth, and those that let it survive.
    ///
    /// ```
    /// assert_eq!(lifequery::Rule::LIFE.birth_and_survival(), Some([vec![3], vec![2, 3]]));
    /// ```
    pub fn birth_and_survival(&self) -> Option<[Vec<u8>; 2]> {
        let counts = self.table.counts().filter(|_| self.file().is_none())?;
        Some(counts.map(|counts| (0..=8).filter(|count| counts >> count & 1 == 1).collect()))
    }

    /// Whether rotations and reflections of a neighbourhood make no difference. A rule table is not examined, and gives
    /// `false`.
    ///
    /// ```
    /// assert!("B2-a/S12".parse::<lifequery::Rule>()?.is_isotropic());
    /// # Ok::<(), lifequery::RuleError>(())
    /// ```
    pub fn is_isotropic(&self) -> bool {
        match self.family {
            Family::Tabled(_) => false,
            Family::Walls | Family::Marks if self.neighbours == HEXAGONAL => false,
            _ => self.table.is_isotropic(),
        }
    }

    /// The width and the height of a bounded grid. A side of 0 has no end.
    ///
    /// ```
    /// assert_eq!("B3/S23:T30,20".parse::<lifequery::Rule>()?.grid_size(), Some([30, 20]));
    /// # Ok::<(), lifequery::RuleError>(())
    /// ```
    pub fn grid_size(&self) -> Option<[u64; 2]> {
        self.grid.map(|grid| grid.size.map(i64::unsigned_abs))
    }

    /// Whether a dead cell with no live neighbours is born.
    ///
    /// ```
    /// assert!(!lifequery::Rule::LIFE.has_b0());
    /// ```
    pub fn has_b0(&self) -> bool {
        self.table.lives(0)
    }

    /// Whether the parts of a pattern run as they would alone once they are three cells apart.
    pub(crate) fn is_local(&self) -> bool {
        self.obstacle_to_parts().is_none()
    }

    /// What the rule has that keeps its patterns from being split into parts, in words.
    pub(crate) fn obstacle_to_parts(&self) -> Option<&'static str> {
        match self.family {
            Family::Walls => Some("walls"),
            Family::Marks => Some("marks"),
            _ if self.has_b0() => Some("B0"),
            _ => self.grid.map(|_| "a bounded grid"),
        }
    }

    /// Whether the background flashes, so that even and odd generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.table.lives(FULL)
    }

    /// What becomes of the cells that differ from the background, from an even and from an odd generation.
    pub(crate) fn phases(&self) -> [Table; 2] {
        let backgrounds = [self.has_b0() && !self.alternates(), self.has_b0()];
        [0, 1].map(|parity| {
            let inverted = if backgrounds[parity] { FULL } else { 0 };
            Table::from_fn(|cells| self.table.lives(cells ^ inverted) != backgrounds[1 - parity])
        })
    }

    /// How many states a cell can have, in a Generations rule, a rule table, or a History or Super rule with its marks.
    /// In other rules a cell is only live or dead.
    ///
    /// ```
    /// use lifequery::Rule;
    ///
    /// assert_eq!(["345/2/4".parse::<Rule>()?.states(), Rule::LIFE.states()], [Some(4), None]);
    /// # Ok::<(), lifequery::RuleError>(())
    /// ```
    pub fn states(&self) -> Option<u16> {
        (!matches!(self.family, Family::TwoStates | Family::Walls)).then(|| u16::from(self.highest_state) + 1)
    }

    /// Whether every cell is live or dead. That is not so with [states](Self::states) or with walls.
    pub(crate) fn is_plain(&self) -> bool {
        self.family == Family::TwoStates
    }

    pub(crate) fn grain(&self) -> Grain {
        match self.family {
            Family::TwoStates => Grain::PLAIN,
            Family::Walls => Grain::SMALL,
            _ => Grain::for_states_up_to(self.highest_state).max(Grain::SMALL),
        }
    }

    /// Whether a cell of this state, which is not 0, counts toward the population.
    pub(crate) fn is_counted(&self, state: u8) -> bool {
        self.family != Family::Walls || state == 1
    }

    /// Whether the states of both rules mean the same.
    pub(crate) fn has_states_of(&self, other: &Self) -> bool {
        self.family == other.family
            && (self.family == Family::TwoStates || self.highest_state == other.highest_state)
    }

    /// Whether both are the same rule, but for the walls or marks that one of them may add.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let has_base = |rule: &Self| rule.is_plain() || rule.has_walls_or_marks();
        let has_same_neighbours = self.is_plain() || other.is_plain() || self.neighbours == other.neighbours;
        self == other
            || (has_base(self)
                && has_base(other)
                && has_same_neighbours
                && (self.table, self.grid) == (other.table, other.grid))
    }

    /// Whether this is a History or Super rule that has kept its walls or its marks.
    pub(crate) fn has_walls_or_marks(&self) -> bool {
        matches!(self.family, Family::Walls | Family::Marks)
    }

    /// What a state of the rule `old`, other than 0, becomes in this one. It is `None` if this rule lacks the state.
    pub(crate) fn state_for(&self, state: u8, old: &Self) -> Option<u8> {
        match self.family {
            Family::TwoStates => (state == 1 || old.has_walls_or_marks()).then_some(state % 2),
            _ => (state <= self.highest_state).then(|| self.kept_of(state)),
        }
    }

    /// What a pattern keeps of a state that a file may have under this rule.
    pub(crate) fn kept_of(&self, state: u8) -> u8 {
        match self.family {
            Family::TwoStates => state % 2,
            Family::Walls => marks::folded(state),
            _ => state,
        }
    }

    /// The text of the rule's table, if it came in the pattern's own file.
    pub(crate) fn embedded_text(&self) -> Option<&str> {
        self.file().filter(|file| file.is_embedded).map(|file| &*file.text)
    }

    pub(crate) fn file(&self) -> Option<&RuleFile> {
        if let Family::Tabled(file) = &self.family { Some(file) } else { None }
    }
}
