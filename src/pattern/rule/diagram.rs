//! A rule table as a decision diagram: each node looks at four bits of one cell, and leads to another node or to an outcome.

use std::collections::BTreeSet;

/// A node's number, or an outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Link(pub u32);

impl Link {
    /// No transition matches, so the cell keeps its state.
    pub const NO_MATCH: Self = Self(0);
    const FIRST_STATE: u32 = 1 << 31;

    pub fn to_state(state: u8) -> Self {
        Self(Self::FIRST_STATE + u32::from(state))
    }

    #[inline(always)]
    pub fn is_node(self) -> bool {
        (1..Self::FIRST_STATE).contains(&self.0)
    }
}

/// A link for each value of the four bits.
pub(crate) type Node = [Link; 16];

/// The states of a cell and its eight neighbours, row by row from the north-west.
pub(crate) type Around = [u8; 9];
/// The place of the cell itself among those.
pub(crate) const ITSELF: usize = 4;

pub(crate) struct Diagram {
    pub nodes: Vec<Node>,
    /// Each root has some of the transitions, and the first that matches decides. Most tables have just one.
    pub roots: Vec<Link>,
    /// What the nodes along any path look at in turn: a place of `Around`, and how far to shift its state.
    pub questions: Vec<(usize, u8)>,
    /// Bit n is set if `Orientation(n)` is known to make no difference.
    pub orientations: u8,
}

impl Diagram {
    /// Whether a cell in state 0 always stays so, as in WireWorld.
    pub fn has_no_births(&self) -> bool {
        let mut links: BTreeSet<u32> = self.roots.iter().map(|root| root.0).collect();
        for &(place, _) in &self.questions {
            let follow = |&link: &u32| match Link(link).is_node() {
                true => self.nodes[link as usize][..if place == ITSELF { 1 } else { 16 }].to_vec(),
                false => vec![Link(link)],
            };
            links = links.iter().flat_map(follow).map(|link| link.0).collect();
        }
        links.into_iter().all(|link| [Link::NO_MATCH, Link::to_state(0)].contains(&Link(link)))
    }

    #[inline(always)]
    pub fn next_state(&self, around: &Around) -> u8 {
        for mut link in self.roots.iter().copied() {
            for &(place, shift) in &self.questions {
                if !link.is_node() {
                    break;
                }
                link = self.nodes[link.0 as usize][usize::from(around[place] >> shift & 15)];
            }
            if link != Link::NO_MATCH {
                return link.0 as u8;
            }
        }
        around[ITSELF]
    }
}
