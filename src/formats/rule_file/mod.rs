//! Golly's `.rule` files: finding the one that a name stands for, and turning its table or tree into a diagram.

mod builder;
mod lookup;
mod sections;
mod settings;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub(super) use lookup::find_rule;
pub(super) use sections::RULE;
pub(crate) use text::RuleText;
