//! Groups islands into the smallest sets that run on their own. See `islands`.

use crate::budget::{Budget, Stopped};
use crate::pattern::{Rule, View};
use disjoint::DisjointSet;

/// Each island next to a dead cell, with its bits of that cell's neighbourhood.
pub(super) type Contact = Vec<(usize, View)>;

/// After this many attempts at colouring a set of islands, it counts as one object.
const MAX_ATTEMPTS: usize = 1 << 20;

fn has_birth(rule: &Rule, contact: &Contact, colour: impl Fn(usize) -> usize) -> bool {
    contact.iter().any(|&(island, _)| {
        0 != rule
            .outcome(contact.iter().filter(|side| colour(side.0) == colour(island)).map(|side| side.1).sum())
    })
}

/// Whether any set of its islands would give birth without the others.
fn is_dangerous(rule: &Rule, contact: &Contact) -> bool {
    let bits = |set: usize| (0..contact.len()).filter(|at| set >> at & 1 == 1).map(|at| contact[at].1).sum();
    (1..1 << contact.len()).any(|set| rule.outcome(bits(set)) != 0)
}

/// Islands that are known to belong together, and the contacts between such *units*.
struct Problem {
    units: Vec<Vec<usize>>,
    contacts: Vec<Contact>,
}

impl Problem {
    /// Makes each set of units one unit. Units in no set are dropped.
    fn merged(&self, rule: &Rule, sets: &[Vec<usize>]) -> Self {
        let mut place = vec![None; self.units.len()];
        sets.iter().enumerate().for_each(|(at, set)| set.iter().for_each(|&unit| place[unit] = Some(at)));
        let rename = |contact: &Contact| {
            let mut sides: Contact =
                contact.iter().filter_map(|&(unit, bits)| Some((place[unit]?, bits))).collect();
            sides.sort_unstable();
            sides
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, same.iter().map(|side| side.1).sum()))
                .collect()
        };
        Self {
            units: sets
                .iter()
                .map(|set| set.iter().flat_map(|&unit| self.units[unit].clone()).collect())
                .collect(),
            contacts: self
                .contacts
                .iter()
                .map(rename)
                .filter(|contact| is_dangerous(rule, contact))
                .collect(),
        }
    }

    fn linked_by(&self, links: impl Fn(&Contact) -> bool) -> Vec<Vec<usize>> {
        let mut sets = DisjointSet::with_len(self.units.len());
        for contact in self.contacts.iter().filter(|contact| links(contact)) {
            contact.iter().for_each(|side| _ = sets.join(contact[0].0, side.0));
        }
        sets.sets()
    }

    /// The problems of disjoint sets of units, each with no contact outside itself.
    fn split(mut self, sets: Vec<Vec<usize>>) -> Vec<Self> {
        let mut place = vec![(0, 0); self.units.len()];
        let mut parts: Vec<Self> = Vec::new();
        for set in sets {
            set.iter().enumerate().for_each(|(at, &unit)| place[unit] = (parts.len(), at));
            let units = set.iter().map(|&unit| std::mem::take(&mut self.units[unit])).collect();
            parts.push(Self { units, contacts: Vec::new() });
        }
        for contact in self.contacts {
            let renamed = contact.iter().map(|&(unit, bits)| (place[unit].1, bits)).collect();
            parts[place[contact[0].0].0].contacts.push(renamed);
        }
        parts
    }

    /// Two or more colours, `most` at most, each of which runs on its own. `attempts` counts down.
    fn colouring(&self, rule: &Rule, most: usize, attempts: &mut usize) -> Option<Vec<usize>> {
        let mut completed_by = vec![Vec::new(); self.units.len()];
        for contact in &self.contacts {
            completed_by[contact.iter().map(|side| side.0).max().unwrap_or(0)].push(contact);
        }
        // For each unit so far: its colour, and how many colours the units before it use.
        let mut chosen = vec![(0, 0)];
        while let Some(&(colour, used)) = chosen.last() {
            *attempts = attempts.checked_sub(1)?;
            let fits =
                !completed_by[chosen.len() - 1].iter().any(|it| has_birth(rule, it, |unit| chosen[unit].0));
            let used = used.max(colour + 1);
            if fits && chosen.len() < self.units.len() {
                chosen.push((0, used));
                continue;
            }
            if fits && used > 1 {
                return Some(chosen.into_iter().map(|choice| choice.0).collect());
            }
            while chosen.pop_if(|(colour, used)| *colour == *used || *colour + 1 == most).is_some() {}
            chosen.last_mut()?.0 += 1;
        }
        None
    }
}

/// The groups that need more than one island, and whether none of them could be split further.
pub(super) fn partition(
    rule: &Rule,
    mut contacts: Vec<Contact>,
    budget: &Budget,
) -> Result<(Vec<Vec<usize>>, bool), Stopped> {
    let mut islands: Vec<usize> = contacts.iter().flatten().map(|side| side.0).collect();
    budget.sort_by(&mut islands, Ord::cmp)?;
    islands.dedup();
    for side in contacts.iter_mut().flatten() {
        budget.spend(4)?;
        side.0 = islands.partition_point(|&island| island < side.0);
    }
    contacts.iter_mut().for_each(|contact| contact.sort_unstable());
    contacts.retain(|contact| is_dangerous(rule, contact));
    let mut problems =
        vec![Problem { units: islands.into_iter().map(|island| vec![island]).collect(), contacts }];
    let (mut groups, mut is_finest) = (Vec::new(), true);
    while let Some(problem) = problems.pop() {
        budget.spend(32 * problem.contacts.len())?;
        if !problem.contacts.iter().any(|contact| has_birth(rule, contact, |unit| unit)) {
            groups.extend(problem.units);
            continue;
        }
        let inseparable = problem.linked_by(|contact| contact.len() == 2);
        if inseparable.len() < problem.units.len() {
            problems.push(problem.merged(rule, &inseparable));
            continue;
        }
        let independent = problem.linked_by(|_| true);
        if independent.len() > 1 {
            problems.extend(problem.split(independent));
            continue;
        }
        // Some still lifes split only into three or more.
        let mut attempts = MAX_ATTEMPTS;
        let colours =
            [2, 3, 4, usize::MAX].into_iter().find_map(|most| problem.colouring(rule, most, &mut attempts));
        budget.spend(MAX_ATTEMPTS - attempts)?;
        let Some(colours) = colours else {
            is_finest &= attempts > 0;
            groups.push(problem.units.concat());
            continue;
        };
        for colour in 0..=colours.iter().copied().max().unwrap_or(0) {
            let kept: Vec<_> =
                (0..colours.len()).filter(|&unit| colours[unit] == colour).map(|unit| vec![unit]).collect();
            problems.push(problem.merged(rule, &kept));
        }
    }
    Ok((groups, is_finest))
}
