//! The mod, and the static and kinetic symmetry, of a cycle.

use crate::budget::{Budget, Stopped};
use crate::pattern::{CellList, Orientation, Point};

/// How a cycle maps onto itself. Groups have their usual names, such as `D4_+1`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetry {
    /// The *mod*: the generations until it is a rotated, reflected or moved copy of itself.
    pub modulus: u64,
    /// The group that fixes each phase.
    pub fixed: &'static str,
    /// If the mod is less than the period: the group that takes an oscillator to any of its phases, or
    /// `glide_+` or `glide_x` for a ship that is reflected about an orthogonal or a diagonal axis.
    pub kinetic: Option<&'static str>,
    /// Dean Hickerson's symbols for the two groups. The second is empty if the mod is the period.
    pub(crate) symbols: [&'static str; 2],
}

// Sets of orientations, with bit n for `Orientation(n)`.
const IDENTITY: u8 = 1;
const MIRROR_X: u8 = 1 << 1;
const MIRROR_Y: u8 = 1 << 2;
const HALF_TURN: u8 = 1 << 3;
const DIAGONALS: u8 = 1 << 4 | 1 << 7;
const QUARTER_TURNS: u8 = 1 << 5 | 1 << 6;

/// The orientations that make `from` a moved copy of `to`.
fn maps(from: &CellList, to: &CellList, budget: &Budget) -> Result<u8, Stopped> {
    let (source, target, mut found) = (from.area(), to.area(), 0);
    for orientation in Orientation::by_bits().filter(|_| from.len() == to.len()) {
        let (mut fits, mut cells) = (orientation.of_size(source.size()) == target.size(), from.with_states());
        while fits && let Some((cell, state)) = cells.next() {
            budget.spend(4)?;
            fits = to.state_at(target.first + orientation.place(cell, source)) == state;
        }
        found |= u8::from(fits) << orientation.0;
    }
    Ok(found)
}

/// `size` is that of a box which the group fixes: it places the centre.
fn name(group: u8, size: Point) -> &'static str {
    let [even_x, even_y] = size.axes().map(|length| usize::from(length % 2 == 0));
    let has = |members: u8| group & members != 0;
    match (has(HALF_TURN), has(QUARTER_TURNS), has(MIRROR_X | MIRROR_Y), has(DIAGONALS)) {
        (false, _, true, _) => ["D2_+1", "D2_+2"][if has(MIRROR_X) { even_x } else { even_y }],
        (false, _, _, true) => "D2_x",
        (false, ..) => "C1",
        (_, true, true, _) => ["D8_1", "D8_4"][even_x],
        (_, true, ..) => ["C4_1", "C4_4"][even_x],
        (_, _, true, _) => ["D4_+1", "D4_+2", "D4_+4"][even_x + even_y],
        (.., true) => ["D4_x1", "D4_x4"][even_x],
        _ => ["C2_1", "C2_2", "C2_4"][even_x + even_y],
    }
}

/// In a symbol, `c` is for a centre or an axis on cells, `e` for one on edges, and `k` for one on a corner.
fn symbol(name: &str) -> &'static str {
    const NAMES: &str =
        "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";
    const SYMBOLS: &str = "n .c .e .k rc rk -c -e / +c +e +k xc xk *c *k";
    NAMES.split(' ').zip(SYMBOLS.split(' ')).find(|pair| pair.0 == name).map_or("", |pair| pair.1)
}

impl Symmetry {
    /// `quarter` and `half` are the phases after those parts of the period, where it divides.
    pub(super) fn of(
        first: &CellList,
        [quarter, half]: [Option<CellList>; 2],
        period: u64,
        moved: Point,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let fixed = maps(first, first, budget)?;
        let fixed_name = name(fixed, first.area().size());
        let mut symmetry =
            Self { modulus: period, fixed: fixed_name, kinetic: None, symbols: [symbol(fixed_name), ""] };
        let Some(half) = half else { return Ok(symmetry) };
        let mut group = maps(first, &half, budget)?;
        if group == 0 {
            return Ok(symmetry);
        }
        symmetry.modulus = period / 2;
        if quarter.map_or(Ok(0), |quarter| maps(first, &quarter, budget))? != 0 {
            (symmetry.modulus, group) = (period / 4, IDENTITY | HALF_TURN | QUARTER_TURNS);
        }
        let both = first.area().united(half.area()).size();
        let (kinetic, symbol) = match (moved == Point::ZERO, group & DIAGONALS) {
            (true, _) => (name(fixed | group, both), symbol(name(fixed | group, both))),
            (_, 0) => ("glide_+", symbol(name(if moved.x == 0 { MIRROR_X } else { MIRROR_Y }, both))),
            // After an odd move, the axis runs through the middles of edges.
            _ => ("glide_x", if moved.x % 2 == 0 { "/" } else { "/e" }),
        };
        (symmetry.kinetic, symmetry.symbols[1]) = (Some(kinetic), symbol);
        Ok(symmetry)
    }
}
