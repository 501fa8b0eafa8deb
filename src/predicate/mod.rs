//! The expression tree, its typed literals, their binding to a column's type, and a file's constants.

mod binding;
mod bound;
mod bounds;
mod build;
mod check;
mod column;
mod condition;
mod constants;
mod domain;
mod float;
mod key;
mod normal_form;
mod placing;
mod readings;
mod scalar;
mod scalar_list;
mod tree;
mod value_set;

use binding::Binding;
pub(crate) use bound::BoundTest;
pub(crate) use bounds::{Bounds, Possible};
pub use build::{Comparison, Predicate};
pub use column::Column;
pub(crate) use condition::Condition;
pub use constants::Constants;
pub(crate) use constants::{Ruling, Stored};
pub(crate) use domain::{Domain, Meaning};
pub(crate) use key::Key;
pub(crate) use normal_form::{Logic, Operator};
pub(crate) use placing::{Asks, LeafTest, Unplaced};
pub use scalar::Scalar;
pub use scalar_list::ScalarList;
pub(crate) use value_set::ValueSet;
