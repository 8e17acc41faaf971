//! Takes a periodic pattern apart.
//!
//! An *island* is cells that are neighbours under the rule, in a phase or from one to the next. Islands meet only at *contacts*:
//! cells that stay dead and have neighbours in several. So a set of islands runs on its own exactly if
//! it alone gives birth at none of the contacts.

use super::partition::{Contact, partition};
use crate::analysis::periodic::Periodic;
use crate::budget::{Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::{Bitmap, CENTRE, CellList, FULL, View, Word};
use ahash::AHashSet;
use disjoint::DisjointSet;

/// A contact takes this much in a set, and again in the problems that `partition` makes of it.
const BYTES_PER_CONTACT: usize = 512;

/// The contact in terms of the islands known so far, unless they are all one.
fn between_islands(islands: &DisjointSet, cells: impl Iterator<Item = (usize, View)>) -> Option<Contact> {
    let mut contact = Contact::new();
    for (island, bits) in cells.map(|(label, bits)| (islands.root_of(label), bits)) {
        match contact.iter_mut().find(|seen| seen.0 == island) {
            Some(seen) => seen.1 |= bits,
            None => contact.push((island, bits)),
        }
    }
    (contact.len() > 1).then_some(contact)
}

/// Labels each cell with a cell of the first phase that it descends from, and joins the labels that touch.
/// Only the contacts whose neighbourhood `matters` are kept, and one that `binds` joins its islands at once.
fn find_islands(
    universe: &mut Universe,
    whole: &Periodic,
    matters: impl Fn(View) -> bool,
    binds: impl Fn(&Contact) -> bool,
) -> Result<(DisjointSet, Vec<Contact>, Reservation), Stopped> {
    let (rule, budget) = (&universe.rule().clone(), &universe.budget().clone());
    // Contacts turn up inside a step, when it is too late for the engine to make room.
    _ = universe.reserve(whole.cells.len() * (Bitmap::WORKING_BYTES_PER_WORD + BYTES_PER_CONTACT));
    let mut phase_memory = universe.reserve(whole.cells.len() * size_of::<Word>())?;
    let (mut phase, mut contact_memory) = (
        Bitmap::labelled(&whole.cells, |index, &cell| (cell, index, whole.cells.state(index)), budget)?,
        budget.reservation(),
    );
    let (mut islands, mut count) = (DisjointSet::with_len(whole.cells.len()), whole.cells.len());
    let (mut contacts, seen) = (AHashSet::new(), rule.seen());
    for _ in 0..whole.period {
        if count == 1 {
            return Ok((islands, Vec::new(), contact_memory));
        }
        universe.cover(&mut phase_memory, phase.words().len() * Bitmap::WORKING_BYTES_PER_WORD)?;
        let count_before = count;
        [phase, _] = phase.step_labelled(rule, seen, budget, |all, parts| {
            if all & CENTRE as View == 0 && rule.outcome(all) == 0 {
                let contact = matters(all).then(|| between_islands(&islands, parts.iter().copied()));
                let Some(contact) = contact.flatten() else { return Ok(parts[0].0) };
                if !binds(&contact) {
                    contacts.insert(contact);
                    return contact_memory.cover(contacts.len() * BYTES_PER_CONTACT).map(|()| parts[0].0);
                }
            }
            count -= parts.iter().filter(|part| islands.join(parts[0].0, part.0)).count();
            Ok(parts[0].0)
        })?;
        if count < count_before {
            phase.relabel(|label| islands.root_of(label));
        }
    }
    for word in phase.words() {
        budget.spend(4)?;
        for cell in word.points() {
            let index = whole.cells.binary_search(&(cell - whole.moved)).expect("the first phase is back");
            islands.join(index, word.label);
        }
    }
    let mut contacts = budget
        .collect(contacts.into_iter().filter_map(|contact| between_islands(&islands, contact.into_iter())))?;
    budget.sort_by(&mut contacts, Ord::cmp)?;
    contacts.dedup();
    Ok((islands, contacts, contact_memory))
}

/// The smallest parts of the first phase that never share a neighbour.
pub(crate) fn clusters(universe: &mut Universe, whole: &Periodic) -> Result<Vec<CellList>, Stopped> {
    let (clusters, ..) = find_islands(universe, whole, |_| true, |_| true)?;
    whole.cells.split(&clusters, universe.budget())
}

/// The smallest parts of the first phase that run on their own. The flag is false if they may be smaller.
pub(crate) fn split_objects(
    universe: &mut Universe,
    whole: &Periodic,
) -> Result<(Vec<CellList>, bool), Stopped> {
    // Whether some of these neighbours would give birth without the others.
    let rule = &universe.rule().clone();
    let mut is_dangerous = [!rule.is_plain(); FULL + 1];
    for bits in (0..=FULL).filter(|bits| bits & CENTRE == 0) {
        let mut fewer = (0..9).map(|place| bits & !(1 << place));
        is_dangerous[bits] = fewer.any(|fewer| is_dangerous[fewer] || rule.table.lives(fewer));
    }
    let one_needs_other =
        |contact: &Contact| contact.len() == 2 && contact.iter().any(|side| rule.outcome(side.1) != 0);
    let (mut objects, contacts, _memory) =
        find_islands(universe, whole, |bits| is_dangerous[bits as usize & FULL], one_needs_other)?;
    let (groups, is_finest) = partition(rule, contacts, universe.budget())?;
    for group in groups {
        group.iter().for_each(|&island| _ = objects.join(group[0], island));
    }
    Ok((whole.cells.split(&objects, universe.budget())?, is_finest))
}
