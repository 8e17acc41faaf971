//! Takes a periodic pattern apart.
//!
//! An *island* is cells that touch, in a phase or from one to the next. Islands meet only at *contacts*:
//! cells that stay dead and have neighbours in several. So a set of islands runs on its own exactly if
//! it alone gives birth at none of the contacts.

use super::partition::{Contact, partition};
use super::phases::Periodic;
use crate::analysis::effort::pass;
use crate::engine::Universe;
use crate::limits::Stopped;
use crate::pattern::{CENTRE, CellList};
use ahash::AHashSet;
use disjoint::DisjointSet;

/// Cells of the first phase.
pub(super) struct Parts {
    /// The smallest parts that run on their own.
    pub objects: Vec<CellList>,
    /// The smallest parts that never share a neighbour.
    pub clusters: Vec<CellList>,
    pub caveat: Option<&'static str>,
}

/// The contact in terms of the islands known so far, unless they are all one.
fn between_islands(islands: &DisjointSet, cells: impl Iterator<Item = (usize, usize)>) -> Option<Contact> {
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
fn find_islands(universe: &mut Universe, whole: &Periodic) -> Result<(DisjointSet, Vec<Contact>), Stopped> {
    let (table, mut phase) = (universe.rule().table, whole.cells.clone());
    let (mut islands, mut count) = (DisjointSet::with_len(phase.len()), phase.len());
    let (mut labels, mut contacts) = (Vec::from_iter(0..phase.len()), AHashSet::new());
    for _ in 0..whole.period {
        if count == 1 {
            return Ok((islands, Vec::new()));
        }
        pass(universe, &phase)?;
        let (mut next_labels, known) = (Vec::with_capacity(labels.len()), contacts.len());
        phase = phase.step_watched(&table, |around, lives| {
            let cells = || around.members().map(|(index, bit)| (labels[index], bit));
            let Some((first, _)) = cells().next() else { return };
            let mut others = cells().filter(|cell| cell.0 != first);
            if lives || around.bits & CENTRE != 0 {
                count -= others.filter(|cell| islands.join(first, cell.0)).count();
                next_labels.extend(lives.then(|| islands.root_of(first)));
            } else if others.next().is_some() {
                contacts.extend(between_islands(&islands, cells()));
            }
        });
        labels = next_labels;
        universe.reserve(128 * (contacts.len() - known))?;
    }
    labels.into_iter().enumerate().for_each(|(index, label)| _ = islands.join(index, label));
    let mut contacts: Vec<Contact> =
        contacts.into_iter().filter_map(|contact| between_islands(&islands, contact.into_iter())).collect();
    contacts.sort_unstable();
    contacts.dedup();
    Ok((islands, contacts))
}

pub(super) fn separate(universe: &mut Universe, whole: &Periodic) -> Result<Parts, Stopped> {
    let (mut objects, contacts) = find_islands(universe, whole)?;
    let mut clusters = objects.clone();
    for contact in &contacts {
        contact.iter().for_each(|side| _ = clusters.join(contact[0].0, side.0));
    }
    let (groups, is_finest) = partition(universe, contacts)?;
    for group in groups {
        group.iter().for_each(|&island| _ = objects.join(group[0], island));
    }
    Ok(Parts {
        objects: whole.cells.split(&objects),
        clusters: whole.cells.split(&clusters),
        caveat: (!is_finest).then_some("the splitting of some objects, which may have separate parts"),
    })
}
