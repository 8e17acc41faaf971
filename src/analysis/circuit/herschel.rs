//! The Herschel, and the shapes that stand for one in a file.

use crate::budget::{Budget, Stopped};
use crate::pattern::{Bitmap, CellList, Orientation, Point, Rule};

/// Each shape has the middle of the Herschel's row of three cells at the origin.
const HERSCHEL: &[[i64; 2]] = &[[-1, -2], [-1, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [1, 1]];
pub(super) const GHOST: &[[i64; 2]] = &[[-1, -2], [-1, -1], [-1, 0], [0, 0], [1, 0], [1, 1]];
/// It is a Herschel three generations later.
const GREAT_GRANDPARENT: &[[i64; 2]] = &[
    [-4, -2],
    [-3, -2],
    [-5, -1],
    [-4, -1],
    [-3, -1],
    [-1, -1],
    [0, -1],
    [-4, 0],
    [-3, 0],
    [-1, 0],
    [0, 0],
    [1, 0],
    [-5, 1],
    [-4, 1],
    [-3, 1],
    [-1, 1],
    [0, 1],
    [-5, 2],
    [-4, 2],
];

/// The shapes that are an input, each with the generations until it is a Herschel.
pub(super) const INPUTS: [(&[[i64; 2]], i64); 2] = [(HERSCHEL, 0), (GREAT_GRANDPARENT, 3)];

/// An output is removed after this many generations, when its first glider has formed.
pub(super) const RUNS_ON: i64 = 22;
const FIRST_GLIDER: &[[i64; 2]] = &[[-1, -2], [1, -2], [-1, -1], [0, -1], [0, 0]];
/// Twenty generations later, that glider is where the nearest eater 1 could stand.
pub(super) const EATEN_AFTER: i64 = RUNS_ON + 20;

/// The place of a Herschel. As it stands in `HERSCHEL`, it heads east.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Herschel {
    pub at: Point,
    pub orientation: Orientation,
}

impl Herschel {
    /// Each place at which `shape` stands among `cells`, touched by no other.
    pub fn all(shape: &[[i64; 2]], cells: &CellList) -> Vec<Self> {
        let mut found = Vec::new();
        for orientation in Orientation::ALL {
            let turned = Self { at: Point::ZERO, orientation }.place(shape);
            let places = cells
                .iter()
                .map(|&cell| cell - turned[0])
                .filter(|&at| turned[1..].iter().all(|&cell| cells.has(cell + at)));
            found.extend(
                places.filter(|&at| turned.moved(at).stands_in(cells)).map(|at| Self { at, orientation }),
            );
        }
        found
    }

    pub fn place(self, shape: &[[i64; 2]]) -> CellList {
        shape.iter().map(|&[x, y]| self.orientation.of_point(Point { x, y }) + self.at).collect()
    }

    pub fn cells(self) -> CellList {
        self.place(HERSCHEL)
    }

    pub fn heading(self) -> Point {
        self.orientation.of_point(Point { x: 1, y: 0 })
    }

    /// Whether its box holds just its cells. Sparks may still touch that.
    pub fn is_among(self, cells: &CellList) -> bool {
        let own = self.cells();
        let area = own.area();
        own.is_in(cells) && cells.iter().filter(|&&cell| area.has(cell)).count() == own.len()
    }

    /// Its first glider after `EATEN_AFTER` generations.
    pub fn eaten_glider(self) -> CellList {
        self.place(FIRST_GLIDER)
            .moved(self.orientation.of_point(Point { x: -1, y: 1 }) * ((EATEN_AFTER - RUNS_ON) / 4))
    }

    /// What it has become alone after `RUNS_ON` generations, without its first glider.
    pub fn body(self, budget: &Budget) -> Result<CellList, Stopped> {
        let mut now = Bitmap::of(&self.cells(), budget)?;
        for _ in 0..RUNS_ON {
            [now, _] = now.step(&Rule::LIFE, budget)?;
        }
        Ok(now.list(budget)?.xor(&self.place(FIRST_GLIDER)))
    }
}

/// Whether a Herschel or its great-grandparent stands among `cells`.
pub(crate) fn has_herschel(cells: &CellList) -> bool {
    INPUTS.iter().any(|(shape, _)| !Herschel::all(shape, cells).is_empty())
}
