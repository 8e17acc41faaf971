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
use crate::pattern::{CENTRE, CellList, FULL};
use ahash::AHashSet;
use disjoint::DisjointSet;

const GAVE_UP: &str = "the splitting of some objects, which may have separate parts";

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
/// Only the contacts whose neighbourhood `matters` are kept.
fn find_islands(
    universe: &mut Universe,
    whole: &Periodic,
    matters: &[bool; FULL + 1],
) -> Result<(DisjointSet, Vec<Contact>), Stopped> {
    let (table, mut phase) = (universe.rule().table, whole.cells.clone());
    let (mut islands, mut count) = (DisjointSet::with_len(phase.len()), phase.len());
    let (mut labels, mut contacts) = (Vec::from_iter(0..phase.len()), AHashSet::new());
    let wanted = std::array::from_fn(|bits| matters[bits] || table.lives(bits) || bits & CENTRE != 0);
    let mut visits = Vec::new();
    for _ in 0..whole.period {
        if count == 1 {
            return Ok((islands, Vec::new()));
        }
        pass(universe, &phase)?;
        phase.select(&wanted, &mut visits);
        let (mut next_labels, known) = (Vec::with_capacity(visits.len()), contacts.len());
        for (_, around) in &visits {
            let cells = || around.members().map(|(index, bit)| (labels[index], bit));
            let (lives, first) = (table.lives(around.bits), labels[around.any_member()]);
            if !around.has_only(&labels, first) {
                if lives || around.bits & CENTRE != 0 {
                    count -= cells().filter(|cell| islands.join(first, cell.0)).count();
                } else {
                    contacts.extend(between_islands(&islands, cells()));
                }
            }
            next_labels.extend(lives.then(|| islands.root_of(first)));
        }
        phase = visits.iter().filter(|visit| table.lives(visit.1.bits)).map(|visit| visit.0).collect();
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

/// The smallest parts of the first phase that never share a neighbour.
pub(super) fn clusters(universe: &mut Universe, whole: &Periodic) -> Result<Vec<CellList>, Stopped> {
    let (mut clusters, contacts) =
        find_islands(universe, whole, &std::array::from_fn(|bits| bits.count_ones() > 1))?;
    for contact in &contacts {
        contact.iter().for_each(|side| _ = clusters.join(contact[0].0, side.0));
    }
    Ok(whole.cells.split(&clusters))
}

/// The smallest parts of the first phase that run on their own. `left_out` hears if they may be smaller.
pub(super) fn objects(
    universe: &mut Universe,
    whole: &Periodic,
    left_out: &mut Vec<&'static str>,
) -> Result<Vec<CellList>, Stopped> {
    // Whether some of these neighbours would give birth without the others.
    let mut is_dangerous = [false; FULL + 1];
    for bits in (0..=FULL).filter(|bits| bits & CENTRE == 0) {
        let mut fewer = (0..9).map(|place| bits & !(1 << place));
        is_dangerous[bits] = fewer.any(|fewer| is_dangerous[fewer] || universe.rule().table.lives(fewer));
    }
    let (mut objects, contacts) = find_islands(universe, whole, &is_dangerous)?;
    let (groups, is_finest) = partition(universe, contacts)?;
    for group in groups {
        group.iter().for_each(|&island| _ = objects.join(group[0], island));
    }
    if !is_finest && !left_out.contains(&GAVE_UP) {
        left_out.push(GAVE_UP);
    }
    Ok(whole.cells.split(&objects))
}
