//! Rules, and the strings that name them.

pub(crate) mod diagram;
mod family;
mod generations;
mod grid;
mod hensel;
pub(crate) mod marks;
mod names;
mod notation;
mod range;
mod space;
mod speed_limit;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod transitions;
mod value;
mod view;

pub(crate) use family::{Family, RuleFile};
pub(crate) use grid::{Grid, GridCell};
pub(crate) use space::RuleSpace;
pub(crate) use table::{CENTRE, FULL, HEXAGONAL, MOORE, Neighbourhood, Table, VON_NEUMANN, mirrored};
pub use text::RuleError;
pub(crate) use transitions::Transitions;
pub use value::Rule;
pub(crate) use view::View;
