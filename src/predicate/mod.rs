//! The expression tree, its typed literals, and their binding to one file's physical types.

mod binding;
mod bounds;
mod column;
mod condition;
mod domain;
mod float;
mod key;
mod normal_form;
mod scalar;
mod scalar_list;
mod test;
mod tree;
mod value_set;

use binding::Binding;
pub(crate) use bounds::{Bounds, Possible};
pub use column::Column;
pub(crate) use condition::Condition;
pub(crate) use domain::{Domain, Meaning};
pub(crate) use key::Key;
pub(crate) use normal_form::Logic;
pub use scalar::Scalar;
pub use scalar_list::ScalarList;
pub(crate) use test::{Ask, BoundTest, Test};
pub use tree::{Comparison, Predicate};
pub(crate) use value_set::ValueSet;
