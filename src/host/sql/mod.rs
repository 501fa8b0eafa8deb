//! From the text of a WHERE clause to a predicate.
//!
//! The text is read once, into a condition. That is lowered to a predicate which keeps for every way that engines
//! read it, or compiled to the [exact filter](super::filter).

mod calls;
pub(super) mod condition;
mod dialect;
mod escapes;
pub(super) mod literal;
mod lower;
mod names;
mod parameter;
mod parse;
mod patterns;
mod read;
mod readings;
pub(super) mod spelling;
mod terms;
pub(super) mod time;
mod tokens;
mod zones;

pub use literal::Literal;
pub use names::Names;
pub use parameter::{Context, Parameter};
pub use time::Zone;
pub(crate) use zones::ColumnZones;

use crate::host::{Failure, Observer};
use crate::predicate::Predicate;
use condition::Condition;
use lower::Lowering;

/// A parsed WHERE clause, with its parameters and its time zone.
#[derive(Debug)]
pub struct Clause {
    pub(super) condition: Condition,
    pub(super) time_zone: Option<Zone>,
}

impl Clause {
    /// Parses a clause that has no parameters, and names no time zone.
    pub fn parse(text: &str) -> Result<Self, Failure> {
        Self::parse_with(text, &Context::default())
    }

    /// Parses a clause. Each of its parameters must have a value, and each value must be used.
    pub fn parse_with(text: &str, context: &Context) -> Result<Self, Failure> {
        Ok(Self { condition: parse::condition(text, context)?, time_zone: context.time_zone.clone() })
    }

    /// The predicate, with a warning of each part that cannot prune. A name that `names` lacks is an error.
    ///
    /// `names` must have the schema of every file that is to be pruned, as those give the columns their time zones.
    pub fn predicate(&self, names: &Names<'_>, observer: &dyn Observer) -> Result<Predicate, Failure> {
        Lowering::new(names, self.time_zone.as_ref(), Some(observer)).condition(&self.condition)
    }

    /// The predicate where only some names are known, such as those of partitions. A test of any other is an
    /// unknown, and nothing is warned of.
    pub fn partition_predicate(&self, names: &Names<'_>) -> Result<Predicate, Failure> {
        Lowering::new(names, self.time_zone.as_ref(), None).condition(&self.condition)
    }

    /// Whether [`predicate`](Self::predicate) would find every name.
    pub fn resolves(&self, names: &Names<'_>) -> bool {
        let mut lowering = Lowering::new(names, self.time_zone.as_ref(), None);
        !self.condition.has_operand(&mut |operand| !lowering.resolves(operand))
    }

    /// Whether it tests this top-level name, in any letter case.
    pub fn uses(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.condition.has_operand(&mut |operand| {
            operand.steps[0].as_field().is_some_and(|(written, _)| written.to_lowercase() == name)
        })
    }
}
