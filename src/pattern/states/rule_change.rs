//! Putting a pattern into another rule, without losing a state on the way.

use crate::budget::{Budget, Stopped};
use crate::pattern::rule::marks::WALL;
use crate::pattern::rule::{Family, Rule, RuleError};
use crate::pattern::tree::Tree;
use crate::pattern::value::Pattern;

impl Pattern {
    /// Like [`try_with_rule`](Self::try_with_rule), for a rule that is known to have the pattern's states. Every rule
    /// has those of a two-state pattern.
    ///
    /// # Panics
    /// It panics where `try_with_rule` fails.
    pub fn with_rule(self, rule: Rule) -> Self {
        self.try_with_rule(rule).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The same cells in another rule. It fails if the pattern has a state that the rule lacks.
    ///
    /// Walls and marks stay in any History or Super rule. A plain two-state rule takes only the live cells of such a pattern.
    ///
    /// ```
    /// let pattern: lifequery::Pattern = "x = 3, y = 1, rule = 345/2/4\nABC!".parse()?;
    /// assert!(pattern.clone().try_with_rule("/2/5".parse()?).is_ok());
    /// assert!(pattern.try_with_rule("/2/3".parse()?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn try_with_rule(self, rule: Rule) -> Result<Self, RuleError> {
        if self.rule.has_states_of(&rule) {
            return Ok(Self { rule, ..self });
        }
        let rule = self.rule_for_states(rule)?;
        Ok(Budget::unlimited(|budget| self.in_rule(rule, budget)))
    }

    /// The form of `rule` that holds this pattern's states. A History or Super rule is parsed without its walls and marks.
    pub(crate) fn rule_for_states(&self, rule: Rule) -> Result<Rule, RuleError> {
        let (highest, is_folded) = (rule.highest_state, rule.is_plain() && rule.highest_state > 1);
        let rule = match self.rule.family {
            Family::Walls if is_folded => rule.marked(highest, Family::Walls)?,
            Family::Marks | Family::Generations | Family::Tabled(_) if is_folded => {
                rule.marked(highest, Family::Marks)?
            }
            _ => rule,
        };
        match self.state_missing_from(&rule) {
            Some(state) => {
                Err(RuleError::new(&rule.to_string(), format!("lacks state {state}, which the pattern has")))
            }
            None => Ok(rule),
        }
    }

    fn state_missing_from(&self, rule: &Rule) -> Option<u8> {
        self.mosaic.as_ref()?.find_state(self.grain(), |state| rule.state_for(state, &self.rule).is_none())
    }

    /// This pattern's rule, with room for the walls and marks of `other`, in which the cells of both can stand together.
    pub(crate) fn rule_for_union(&self, other: &Self) -> Result<Rule, Stopped> {
        let mut rule = self.rule.clone();
        if other.rule.has_walls_or_marks() && (rule.is_plain() || rule.has_walls_or_marks()) {
            let highest = rule.highest_state.max(other.rule.highest_state);
            let family = if rule.family == Family::Marks { Family::Marks } else { other.rule.family.clone() };
            // Walls act on the neighbours that their own rule was spelt with.
            rule.neighbours = if rule.is_plain() && rule.table == other.rule.table {
                other.rule.neighbours
            } else {
                rule.neighbours
            };
            rule = rule.marked(highest, family).map_err(|_| Stopped::NoSuchState(WALL))?;
        }
        other.state_missing_from(&rule).map_or(Ok(rule), |state| Err(Stopped::NoSuchState(state)))
    }

    /// The cells in just this `rule`. A state that it lacks becomes 1, so callers that keep the states look for those first.
    pub(crate) fn in_rule(&self, rule: Rule, budget: &Budget) -> Result<Self, Stopped> {
        if self.rule.has_states_of(&rule) {
            return Ok(Self { rule, ..self.clone() });
        }
        let change = |state: u8| rule.state_for(state, &self.rule).unwrap_or(1);
        let dots = Tree::recast([&**self.dot_tree()], [self.grain(), rule.grain()], change, budget)?;
        let corner = self.corner.each_ref().map(|along| along << rule.grain().log2());
        Self { rule, ..self.clone() }.with_dots(Self::new(dots, corner), budget)
    }
}
