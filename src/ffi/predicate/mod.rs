//! Predicates, and the columns and literals that they are made of.

mod column;
pub(super) mod constants;
pub(super) mod expression;
mod text;

pub(super) mod scalar;
mod scalar_list;
