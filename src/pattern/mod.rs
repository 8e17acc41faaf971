//! Values that every layer shares: a pattern, its rule, and exact counts.

mod algebra;
mod apgcode;
mod bitmap;
mod builder;
mod cell_list;
mod colour;
mod count;
mod density;
mod factors;
mod foremost;
mod grain;
pub(crate) mod node;
mod numbering;
mod orientation;
mod point;
mod raster;
mod recast;
mod reframe;
mod rule;
mod scan;
mod scattered;
mod seams;
mod sieve;
mod states;
mod tree;
mod value;
pub(crate) mod wechsler;

pub use algebra::Operation;
pub(crate) use apgcode::{Canonical, EMPTY_APGCODE, state_of_value};
pub(crate) use bitmap::{Bitmap, Word};
pub(crate) use builder::Builder;
pub(crate) use cell_list::CellList;
pub(crate) use colour::{Colour, blend};
pub use count::{CountError, log2, parse_count};
pub(crate) use count::{MAX_LEVEL, parse_integer};
pub(crate) use density::Densities;
pub(crate) use factors::{easy_factors, greatest_divisor, greatest_small_divisor, lcm_up_to};
pub(crate) use grain::Grain;
pub(crate) use numbering::Numbering;
pub use orientation::{Orientation, OrientationError};
pub(crate) use point::{Area, Cell, Point, hexagonal_turns};
pub(crate) use raster::Raster;
pub(crate) use rule::{
    CENTRE, FULL, Family, Grid, GridCell, HEXAGONAL, MOORE, Neighbourhood, RuleFile, RuleSpace, Table,
    Transitions, VON_NEUMANN, View, diagram, marks,
};
pub use rule::{Rule, RuleError};
pub(crate) use sieve::Sieve;
pub(crate) use tree::Tree;
pub use value::{Bounds, Pattern};
pub(crate) use value::{Notes, is_glide};
