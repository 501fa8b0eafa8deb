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
        let lacks = |reason, detail| Answer::Lacks(Why::of_leaf(reason, test.leaf, detail));
        match (test.bound(), summary.fault) {
            // What a filter or an index lacks says more.
            (Some(bound), _) if bound.has_text_keys() || summary.admits(&bound.condition) != Possible::Yes => {
                Answer::Nothing
            }
            (_, Some(fault)) => lacks(Reason::WriterDistrusted, fault),
            (bound, None) => bound
                .and_then(|bound| summary.shortcoming(&bound.condition))
                .map_or(Answer::Nothing, |shortcoming| lacks(Reason::MayMatch, shortcoming)),
        }
    }
}
