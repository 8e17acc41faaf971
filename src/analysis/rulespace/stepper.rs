//! Steps a few cells in a rule that is only a set of transitions, so that a new rule costs nothing to start.

use crate::pattern::{CellList, Point, RuleSpace};

/// A cell is its index in a square of this side.
pub(super) const SIDE: u32 = 1024;
/// The bit that a cell has in the neighbourhood of each cell around it, from the north-west.
const AROUND: [u32; 9] = [0, 1, 2, SIDE, SIDE + 1, SIDE + 2, 2 * SIDE, 2 * SIDE + 1, 2 * SIDE + 2];

pub(super) struct Stepper {
    /// The neighbourhood of each cell. All are 0 between two calls.
    neighbourhoods: Box<[u16; (SIDE * SIDE) as usize]>,
    /// The cells that see a live one, each with its transition, and room for more.
    near: Vec<(u32, u8)>,
}

impl Stepper {
    pub const BYTES: usize = (SIDE * SIDE) as usize * size_of::<u16>();

    pub fn new() -> Self {
        Self { neighbourhoods: bytemuck::zeroed_box(), near: Vec::new() }
    }

    /// Each cell that sees one of `cells`, with its transition. None of them may be on the edge of the square.
    #[inline]
    pub fn look(&mut self, cells: &[u32]) -> &[(u32, u8)] {
        let (Self { neighbourhoods, near }, numbers, mut count) = (self, RuleSpace::transition_of(), 0);
        near.resize(near.len().max(9 * cells.len() + 1), (0, 0));
        for &cell in cells {
            for (bit, way) in AROUND.into_iter().enumerate() {
                let viewer = (cell + way - SIDE - 1) % (SIDE * SIDE);
                // Without a branch, since new viewers come at random.
                near[count].0 = viewer;
                count += usize::from(neighbourhoods[viewer as usize] == 0);
                neighbourhoods[viewer as usize] |= 1 << bit;
            }
        }
        for (cell, transition) in &mut near[..count] {
            *transition =
                numbers[usize::from(std::mem::take(&mut neighbourhoods[(*cell % (SIDE * SIDE)) as usize]))
                    % numbers.len()];
        }
        &near[..count]
    }

    /// Takes `cells` one generation further. `lives` has 1 for each transition of the rule.
    #[inline]
    pub fn step(&mut self, cells: &mut Vec<u32>, lives: &[u8; 128]) {
        let (near, mut count) = (self.look(cells), 0);
        cells.resize(near.len(), 0);
        for &(cell, transition) in near {
            cells[count] = cell;
            count += usize::from(lives[usize::from(transition) % 128]);
        }
        cells.truncate(count);
    }
}

pub(super) fn point_of(cell: u32) -> Point {
    Point { x: (cell % SIDE).into(), y: (cell / SIDE).into() }
}

/// The cells, with their box in the middle of the square. `None` if it leaves less than `margin` cells on some side.
pub(super) fn centred(cells: &CellList, margin: u64) -> Option<Vec<u32>> {
    let (area, side) = (cells.area(), i64::from(SIDE));
    let corner = area.first - Point { x: (side - area.size().x) / 2, y: (side - area.size().y) / 2 };
    let index = |cell: &Point| ((cell.y - corner.y) * side + cell.x - corner.x) as u32;
    (area.size().length().unsigned_abs().saturating_add(margin.saturating_mul(2)) < SIDE.into())
        .then(|| cells.iter().map(index).collect())
}
