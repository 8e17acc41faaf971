//! What a cell sees around it, and what it becomes, in any rule whose empty space stays empty.

use super::diagram::{Around, ITSELF};
use super::family::Family;
use super::table::{CENTRE, FULL, Neighbourhood};
use super::value::Rule;
use crate::pattern::orientation::Orientation;

/// The low nine bits are the `Neighbourhood` of the cells that are not 0. In a rule with more than two states, the bytes from
/// the third on have the state of each. So views that have no cell in common can be added.
pub(crate) type View = u128;

impl Rule {
    /// The view that has only the cells of `cells`, of which `states` has the states.
    #[inline]
    pub(crate) fn view(cells: Neighbourhood, states: Option<&Around>) -> View {
        let state = |states: &Around, place: usize| {
            View::from(states[place] * (cells >> (8 - place) & 1) as u8) << (16 + 8 * place)
        };
        cells as View | states.map_or(0, |states| (0..9).map(|place| state(states, place)).sum())
    }

    /// The next state of the cell in the middle of `view`. The rule must have neither walls nor marks.
    #[inline]
    pub(crate) fn outcome(&self, view: View) -> u8 {
        match self.family {
            Family::TwoStates => self.table.lives(view as Neighbourhood & FULL).into(),
            _ => self.next_state(&std::array::from_fn(|place| (view >> (16 + 8 * place)) as u8)),
        }
    }

    /// Like `outcome`, in a Generations rule or a rule table.
    #[inline(always)]
    pub(crate) fn next_state(&self, around: &Around) -> u8 {
        let live = || around.iter().fold(0, |cells, &state| 2 * cells + usize::from(state == 1));
        match (&self.family, around[ITSELF]) {
            (Family::Tabled(file), _) => file.diagram.next_state(around),
            (_, ..2) if self.table.lives(live()) => 1,
            (_, state) if state == 0 || state >= self.highest_state => 0,
            (_, state) => state + 1,
        }
    }

    /// The cells on which the next state of the middle one can depend.
    pub(crate) fn seen(&self) -> Neighbourhood {
        let asked = |file: &super::family::RuleFile| {
            file.diagram.questions.iter().fold(0, |all, it| all | 1 << (8 - it.0))
        };
        CENTRE | self.file().map_or_else(|| self.table.neighbours(), asked)
    }

    /// The orientations in which a pattern behaves the same. For a rule table, they are those of its `symmetries:` line.
    pub(crate) fn orientations(&self) -> Vec<Orientation> {
        let bits = match self.file() {
            _ if self.grid.is_some() => 1,
            Some(file) => file.diagram.orientations,
            None => {
                if self.is_isotropic() {
                    u8::MAX
                } else {
                    1
                }
            }
        };
        Orientation::by_bits().filter(|orientation| bits >> orientation.0 & 1 == 1).collect()
    }
}
