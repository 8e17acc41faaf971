//! The groups that are known to affect each other.

use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::{Bitmap, FULL, Rule, View};
use ahash::AHashSet;
use disjoint::DisjointSet;

/// Each group around a cell, with its bits of that cell's neighbourhood.
type Contact = Vec<(usize, View)>;

const BYTES_PER_CONTACT: usize = 256;

pub(super) struct Groups {
    rule: Rule,
    sets: DisjointSet,
    count: usize,
    /// Contacts of three or more groups that had no effect. One may come to have an effect when two of them are joined.
    crowded: AHashSet<Contact>,
    memory: Reservation,
}

impl Groups {
    pub fn new(count: usize, rule: &Rule, budget: &Budget) -> Self {
        let sets = DisjointSet::with_len(count);
        Self { rule: rule.clone(), sets, count, crowded: AHashSet::new(), memory: budget.reservation() }
    }

    /// How many groups are still apart.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The same for all groups that have been joined.
    pub fn root(&self, group: usize) -> usize {
        self.sets.root_of(group)
    }

    pub fn join(&mut self, first: usize, second: usize) {
        self.count -= usize::from(self.sets.join(first, second));
    }

    /// The next generation of cells that are labelled with their groups.
    pub fn step(&mut self, cells: &Bitmap, budget: &Budget) -> Result<Bitmap, Stopped> {
        let (rule, mut contact, mut has_contact) = (self.rule.clone(), Contact::new(), false);
        let [mut next, _] = cells.step_labelled(&rule, FULL, budget, |all, sides| {
            has_contact = true;
            self.unite(sides, &mut contact);
            let owner = self.owner(&contact);
            if owner.is_some() != (rule.outcome(all) != 0) || !self.has_only_owner(&contact, owner) {
                self.join_all(&contact);
            } else if contact.len() > 2 && !self.crowded.contains(&contact) {
                self.crowded.insert(contact.clone());
                self.memory.cover(self.crowded.len() * BYTES_PER_CONTACT)?;
            }
            let heir = sides.iter().find(|side| Some(self.root(side.0)) == owner);
            Ok(heir.unwrap_or(&sides[0]).0)
        })?;
        if has_contact {
            next.relabel(|group| self.root(group));
        }
        Ok(next)
    }

    /// Puts `sides` into `contact`, with one side for all the groups that have been joined.
    fn unite(&self, sides: &[(usize, View)], contact: &mut Contact) {
        contact.clear();
        for (root, bits) in sides.iter().map(|&(group, bits)| (self.root(group), bits)) {
            match contact.iter_mut().find(|side| side.0 == root) {
                Some(side) => side.1 |= bits,
                None => contact.push((root, bits)),
            }
        }
    }

    /// The first group that would make the centre alive if it ran alone.
    fn owner(&self, contact: &Contact) -> Option<usize> {
        contact.iter().find(|side| self.rule.outcome(side.1) != 0).map(|side| self.root(side.0))
    }

    fn join_all(&mut self, contact: &Contact) {
        contact.iter().for_each(|side| self.join(contact[0].0, side.0));
    }

    fn has_only_owner(&self, contact: &Contact, owner: Option<usize>) -> bool {
        let together = self.rule.outcome(contact.iter().map(|side| side.1).sum());
        let is_owner = |group: usize| Some(group) == owner;
        contact.iter().all(|&(group, bits)| {
            self.rule.outcome(bits) == together * u8::from(is_owner(group))
                && (together != 0 || !is_owner(group))
        })
    }

    /// Joins what it takes for each group, as it now is, to have run alone as it did in company.
    pub fn review(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let (mut contacts, mut united) = (Vec::from_iter(self.crowded.drain()), Contact::new());
        budget.sort_by(&mut contacts, Ord::cmp)?;
        loop {
            let before = self.count;
            for contact in &contacts {
                budget.spend(4 * contact.len())?;
                self.unite(contact, &mut united);
                if !self.has_only_owner(&united, self.owner(contact)) {
                    self.join_all(contact);
                }
            }
            if self.count == before {
                return Ok(());
            }
        }
    }
}
