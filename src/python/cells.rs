//! Lists and arrays of cells, into a pattern and out of one.

use super::calls::{bad_input, call};
use crate::pattern::{CellList, Point, Rule};
use crate::{BigInt, Budget, Limits, Operation, Pattern, Stopped};
use num_integer::Integer;
use num_traits::ToPrimitive;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::collections::BTreeMap;

fn coordinates<'py, T: FromPyObjectOwned<'py>>(cell: &Bound<'py, PyAny>) -> PyResult<([T; 2], i64)> {
    let refuse = || PyTypeError::new_err("each cell must be a pair of integers, or a triple with its state");
    let (pair, state) = match cell.extract::<[Bound<PyAny>; 2]>() {
        Ok(pair) => (pair, 1),
        Err(_) => {
            let [x, y, state]: [Bound<PyAny>; 3] = cell.extract().map_err(|_| refuse())?;
            ([x, y], state.extract().map_err(|_| refuse())?)
        }
    };
    let [x, y] = pair.map(|along| along.extract().map_err(|_| refuse()));
    Ok(([x?, y?], state))
}

/// `cells` are pairs of integers, triples with a state, or the rows of an array.
pub fn to_pattern(cells: &Bound<PyAny>, rule: &Rule) -> PyResult<Pattern> {
    const SIDE: i64 = 1 << 59;
    let listed = cells.getattr_opt("tolist")?.map(|tolist| tolist.call0()).transpose()?;
    // Cells that are far out are gathered by the squares of this side that they lie in.
    let (mut near, mut far) = (Vec::new(), BTreeMap::<[BigInt; 2], Vec<_>>::new());
    for cell in listed.as_ref().unwrap_or(cells).try_iter()? {
        let cell = cells.py().check_signals().and(cell)?;
        let (list, [x, y], state) = match coordinates::<i64>(&cell) {
            Ok((place, state)) if place.iter().all(|along| (-SIDE..SIDE).contains(along)) => {
                (&mut near, place, state)
            }
            _ => {
                let (place, state) = coordinates::<BigInt>(&cell)?;
                let [(column, x), (row, y)] = place.map(|along| along.div_mod_floor(&SIDE.into()));
                (far.entry([column, row]).or_default(), [x, y].map(|it| it.to_i64().unwrap_or(0)), state)
            }
        };
        let known = u8::try_from(state).ok().filter(|&state| u16::from(state) < rule.states().unwrap_or(2));
        let state = known.ok_or_else(|| bad_input(format_args!("{rule} has no state {state}")))?;
        list.extend((state > 0).then_some((Point { x, y }, state)));
    }
    let build = |limits: &Limits| {
        let budget = &Budget::new(limits);
        let of = |cells: &[(Point, u8)]| {
            CellList::sorted_states(cells.iter().copied(), budget)?.to_pattern(rule, budget)
        };
        far.iter().try_fold(of(&near)?, |all, ([column, row], cells)| {
            all.overlay(Operation::Union, &of(cells)?.offset(column * SIDE, row * SIDE), budget)
        })
    };
    Ok(call(cells.py(), Limits::default(), build)??)
}

/// A NumPy array with a row (x, y) for each live cell.
pub fn to_array<'py>(py: Python<'py>, pattern: &Pattern) -> PyResult<Bound<'py, PyAny>> {
    let numpy = py.import("numpy")?;
    let far =
        || PyOverflowError::new_err("a cell is too far out for an array of 64-bit integers; use cells()");
    let corner = if pattern.is_empty() { Default::default() } else { pattern.area().ok_or_else(far)?.first };
    let list = |limits: &Limits| {
        let (budget, count) = (Budget::new(limits), pattern.population().to_usize().unwrap_or(usize::MAX));
        // The list doubles as it grows, and is then copied.
        let _memory = budget.reserve(count.saturating_mul(3 * size_of::<[i64; 2]>()))?;
        let cells =
            pattern.cells_in_box().map(|(x, y)| [corner.x + x.cast_signed(), corner.y + y.cast_signed()]);
        budget.collect(cells)
    };
    let cells: Result<Vec<[i64; 2]>, Stopped> = call(py, Limits::default(), list)?;
    let bytes = PyByteArray::new(py, bytemuck::cast_slice(&cells?));
    numpy.call_method1("frombuffer", (bytes, "int64"))?.call_method1("reshape", (-1, 2))
}
