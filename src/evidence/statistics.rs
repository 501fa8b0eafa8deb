//! Each chunk's bounds and counts, which cost no read.

use super::{Answer, Evidence, Group, Reason, Rows, Why};
use crate::footer::Footer;
use crate::predicate::{LeafTest, Possible};

pub(crate) struct Statistics(pub(crate) Footer);

impl Evidence for Statistics {
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer {
        let summary = group.summary(&self.0, test.leaf);
        if !summary.may_pass(test) {
            return Answer::Bounded { may: Rows::None, must: Rows::None };
        } else if summary.must_pass(test) {
            return Answer::Probed { may: Rows::All, must: Rows::All };
        }
        let lack = match summary.fault {
            Some(fault) => Some((Reason::WriterDistrusted, fault)),
            None => Some(Reason::MayMatch).zip(test.bound().and_then(|bound| summary.shortcoming(&bound.condition))),
        };
        match (lack, test.bound()) {
            (None, _) => Answer::Nothing,
            // What a filter or an index lacks says more.
            (_, Some(bound)) if bound.has_text_keys() || summary.admits(&bound.condition) != Possible::Yes => {
                Answer::Nothing
            }
            (Some((reason, detail)), _) => Answer::Lacks(Why::of_leaf(reason, test.leaf, detail)),
        }
    }
}
