//! A pattern on a bounded grid, as its own cells see it across the joined edges.

use super::algebra::Operation;
use super::rule::{Grid, Rule};
use super::value::{Bounds, Pattern};
use crate::budget::{Budget, Stopped};
use num_bigint::BigInt;

impl Pattern {
    /// The cells on the plane, with the copies of them that lie up to `margin` cells outside the pattern's `grid`.
    pub(crate) fn unrolled(&self, grid: Grid, margin: i64, budget: &Budget) -> Result<Self, Stopped> {
        let [left, top] = grid.corner();
        let live = match self.rule.states() {
            None => Self::new(self.tree.clone(), self.corner.clone()),
            Some(_) => Self { rule: Rule { grid: None, ..self.rule.clone() }, ..self.clone() },
        };
        let (at_origin, window) =
            (live.offset(-left, -top), self.grid_window(grid, [-margin; 2], 2 * margin));
        grid.copies().into_iter().try_fold(live, |all, (orientation, [dx, dy])| {
            let copy = at_origin.transform(orientation, &budget.limits())?.offset(left + dx, top + dy);
            all.overlay(Operation::Union, &copy.inside(&window, budget)?, budget)
        })
    }

    /// The box of `grid`, `moved` and then made longer by `extra`. In an infinite direction it is that of the pattern.
    pub(crate) fn grid_window(&self, grid: Grid, moved: [i64; 2], extra: i64) -> Bounds {
        let Bounds { x, y, width, height } = self.bounds().unwrap_or_default();
        let side = |axis: usize, own: (BigInt, _)| match grid.size[axis] {
            0 => own,
            size => ((grid.corner()[axis] + moved[axis]).into(), (size + extra).unsigned_abs().into()),
        };
        let [(x, width), (y, height)] = [side(0, (x, width)), side(1, (y, height))];
        Bounds { x, y, width, height }
    }
}

#[cfg(test)]
mod tests {
    use crate::budget::Budget;
    use crate::naive::{self, Cells};
    use crate::pattern::Rule;

    #[test]
    fn the_ring_around_a_grid_is_what_its_edge_cells_see() {
        for suffix in ["P7,6", "T7,6", "T7+5,6", "T7,6-2", "K8*,5", "K8*+1,5", "K5,6*+1", "C7,6", "S7"] {
            let rule: Rule = format!("Life:{suffix}").parse().unwrap();
            let (grid, [left, top]) = (rule.grid.unwrap(), rule.grid.unwrap().corner());
            let is_alive = |[x, y]: [i64; 2]| (x * x * 3 + y * 5 + x * y) % 7 < 3;
            let seen = |margin: i64| -> Cells {
                let places = (-margin..grid.size[0] + margin)
                    .flat_map(|x| (-margin..grid.size[1] + margin).map(move |y| [x, y]));
                places
                    .filter(|&place| grid.source(place).is_some_and(is_alive))
                    .map(|[x, y]| (x + left, y + top))
                    .collect()
            };
            let unrolled =
                Budget::unlimited(|budget| naive::pattern(&seen(0), &rule).unrolled(grid, 1, budget));
            assert_eq!(naive::cells(&unrolled), seen(1), "{suffix}");
        }
    }
}
