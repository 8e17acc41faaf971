//! The ships and the targets that a pattern starts as, and whether the ships could have come from far away.

use super::identity::Identity;
use super::values::Input;
use crate::analysis::cells::list;
use crate::analysis::census::Census;
use crate::analysis::circuit::has_herschel;
use crate::analysis::object::Object;
use crate::analysis::parts::{come_from_infinity, pieces, strays};
use crate::analysis::periodic::Periodic;
use crate::analysis::small::SoupRunner;
use crate::budget::Budget;
use crate::engine::Universe;
use crate::pattern::{CellList, Pattern, Point};
use ahash::AHashSet;
use num_traits::Zero;

const MAX_CELLS: usize = 1 << 18;

pub(super) fn describe(identity: &mut Identity, universe: &mut Universe, pattern: &Pattern) {
    // Pieces that never affect each other have a lifespan of 0.
    let has_reaction = identity.lifespan.as_ref().is_some_and(|lifespan| !lifespan.is_zero());
    if !pattern.rule.is_local() || !(has_reaction || identity.fate.growth().is_some()) {
        return;
    }
    identity.attempt("input", |identity| {
        let (cells, _memory) = list(universe, pattern, MAX_CELLS)?;
        let has_ship = |pieces: &Vec<Periodic>| pieces.iter().any(|piece| piece.moved != Point::ZERO);
        let (mut found, mut stray_cells) = (pieces(universe, &cells)?, CellList::default());
        if found.is_none() {
            stray_cells = strays(universe, &cells)?;
            found = (!stray_cells.is_empty())
                .then(|| pieces(universe, &cells.xor(&stray_cells)))
                .transpose()?
                .flatten();
        }
        let Some(pieces) = found.filter(has_ship) else { return Ok(()) };
        let ([mut ships, mut targets], mut still) = (<[Census; 2]>::default(), Vec::new());
        for piece in &pieces {
            let is_target = piece.moved == Point::ZERO;
            if is_target { &mut targets } else { &mut ships }.add(universe, piece, None)?;
            still.extend(piece.cells.iter().filter(|_| is_target));
        }
        let from_infinity = come_from_infinity(universe, &pieces)?;
        let [ships, targets] = [ships, targets].map(|census| identity.objects_of(&census, &pattern.rule));
        identity.input = Some(Input { ships, targets, from_infinity, stray_cells: stray_cells.len() as u64 });
        if identity.apparatus.is_none() && !still.is_empty() {
            identity.apparatus = Some(CellList::sorted(still, universe.budget())?.measures());
        }
        Ok(())
    });
}

/// A quick test, which passes a small circuit with its input as it is usually published.
pub(super) fn may_be_circuit(identity: &Identity, pattern: &Pattern, budget: &Budget) -> bool {
    // A circuit gives its targets back, and a synthesis does not.
    let is_left = |target: &Object| {
        identity
            .census
            .iter()
            .flatten()
            .any(|left| left.apgcode == target.apgcode && left.count >= target.count)
    };
    let targets = identity.input.as_ref().map_or(&[][..], |input| &input.targets);
    // Its ships are a stream that comes in and one that goes out, while those of a sheet come from all sides.
    let ships = identity.input.iter().flat_map(|input| &input.ships);
    let ways = AHashSet::from_iter(ships.map(|ship| (ship.dx.signum(), ship.dy.signum())));
    let has_target = !targets.is_empty() && targets.iter().all(is_left) && ways.len() <= 2;
    let is_changed = identity.lifespan.as_ref().is_some_and(|lifespan| !lifespan.is_zero());
    is_changed
        && SoupRunner::cells_of(pattern, budget).is_some_and(|cells| has_target || has_herschel(&cells))
}
