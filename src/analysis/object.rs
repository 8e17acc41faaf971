//! A kind of object, with the number of its copies.

/// One line of a census. Ships that go different ways have a line each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// The canonical code.
    pub apgcode: String,
    /// The common name, for the usual objects of Life in any rule in which they work.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The least period.
    pub period: u64,
    /// The move to the right over one period.
    pub dx: i64,
    /// The move downward over one period.
    pub dy: i64,
}
