//! What a gun or a puffer leaves in each period.

use super::identity::Identity;
use super::key::Key;
use super::linear_code::linear_code;
use super::streams::{bare_gun, streams};
use crate::analysis::cells::{list, step, to_pattern};
use crate::analysis::census::Census;
use crate::analysis::fate::Emitter;
use crate::analysis::forecast::Trail;
use crate::analysis::periodic::{Periodic, afford};
use crate::analysis::proof::Linear;
use crate::analysis::reason::Reason;
use crate::engine::Universe;
use crate::pattern::{Area, Bitmap, CellList, Point};
use num_bigint::BigInt;
use num_rational::Ratio;
use num_traits::ToPrimitive;

/// `corner` is where the pattern's origin is in its file.
pub(super) fn describe(
    identity: &mut Identity,
    universe: &mut Universe,
    proof: &Linear,
    emitter: &Emitter,
    corner: &[BigInt; 2],
) {
    let lap = proof.forecast.lap.unsigned_abs();
    let period = emitter.period.to_u64().expect("it divides the lap");
    let gain = &emitter.growth.coefficient * &emitter.period;
    identity.growth_per_period = gain.numer().to_u64().zip(gain.denom().to_u64()).map(Ratio::from);
    if universe.rule().has_b0() {
        return;
    }
    let is_ships =
        |trail: &Trail| matches!(trail, Trail::Objects { moved_in_lap, .. } if *moved_in_lap != Point::ZERO);
    identity.is_rake = emitter.moves().then(|| proof.trails.iter().all(is_ships));
    let mut common_period = period;
    let ships = identity.attempt("output", |identity| {
        let (mut census, mut ships) = (Census::default(), Vec::new());
        for trail in &proof.trails {
            let Trail::Objects { cells, moved_in_lap } = trail else { continue };
            let cells = to_pattern(universe, cells)?;
            let batch = Periodic::shortened(universe, &cells, proof.forecast.lap, *moved_in_lap)?;
            common_period = num_integer::lcm(common_period, batch.period);
            let objects = census.add(universe, &batch, None)?;
            for ship in objects.into_iter().filter(|_| !emitter.moves()) {
                ships.push(Periodic::least(universe, &ship, batch.period)?);
            }
        }
        let mut output = identity.objects_of(&census, universe.rule());
        // Each period adds the same objects. Whatever comes less often was cut from a trail that is all one piece.
        output.retain(|object| object.count.is_multiple_of(lap / period));
        output.iter_mut().for_each(|object| object.count /= lap / period);
        identity.output = Some(output);
        Ok(ships)
    });
    identity.linear_code =
        identity.attempt("the yl code", |_| Ok(linear_code(universe, proof, common_period)?)).flatten();
    identity.attempt("the key that finds it in a library", |identity| {
        identity.object_key = object_key(universe, proof, period)?;
        Ok(())
    });
    if let Some(ships) = ships.filter(|_| !emitter.moves()) {
        identity.attempt("streams", |identity| {
            identity.streams = Some(streams(universe, &proof.forecast, &ships, period, corner)?);
            identity.apparatus = Some(bare_gun(universe, &proof.forecast, &ships, period)?);
            Ok(())
        });
    }
}

/// In the long run only the engine and its endless trails are left in its frame, whatever the start was.
/// What differs between that and itself moved by one spacing of each trail is finite, and tells it apart.
fn object_key(universe: &mut Universe, proof: &Linear, period: u64) -> Result<Option<u128>, Reason> {
    let spacings = proof.forecast.spacings(universe.budget())?;
    let reach: i64 = spacings.iter().map(|spacing| spacing.length()).sum();
    let radius =
        proof.forecast.trails_radius().to_i64().filter(|&radius| radius < 1 << 40).ok_or(Reason::Cap)?
            + reach;
    let (period, margin) = (period.cast_signed(), reach + period.cast_signed());
    let endless = proof.forecast.endless(universe, &(radius + 3 * margin).into())?;
    afford(universe, endless.population().to_u64().ok_or(Reason::Cap)?, 1 << spacings.len().min(32))?;
    let within = |cells: &CellList, area: Area| {
        CellList::of_states(cells.with_states().filter(|cell| area.has(cell.0)))
    };
    let core = |cells: &CellList, area: Area| -> CellList {
        within(&spacings.iter().fold(cells.clone(), |cells, &spacing| cells.xor(&cells.moved(spacing))), area)
    };
    let (all, _memory) = list(universe, &endless, usize::MAX)?;
    // Each spacing may double the cells.
    let _core_memory = universe.reserve((2 * size_of_val(&all[..])) << spacings.len())?;
    let window = core(&all, Area::default().padded(radius)).area().padded(margin);
    let (mut cells, mut key): (CellList, _) =
        (within(&all, window.padded(margin)), Key::new(universe.rule()));
    afford(universe, (cells.len() as u64) << spacings.len(), period.unsigned_abs())?;
    for _ in 0..period {
        key.consider(&Bitmap::of(&core(&cells, window), universe.budget())?, universe.budget())?;
        cells = step(universe, &cells)?;
    }
    Ok(key.finish("emitter"))
}
