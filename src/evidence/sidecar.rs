//! A file's sidecar index.

use super::{Answer, Evidence, Group, Reason, Rows, Why};
use crate::Result;
use crate::footer::Footer;
use crate::index::{Directory, DirectoryRead, Lookup, Query, Sidecar};
use crate::predicate::{LeafTest, Possible};
use crate::push::Inbox;

pub(crate) struct SidecarIndex {
    footer: Footer,
    source: u64,
    sidecar: Sidecar,
    directory: DirectoryRead,
    wanted: Vec<LeafTest>,
    lookup: Option<Lookup>,
    outcome: Option<Result<(), Why>>,
}

impl SidecarIndex {
    pub(crate) fn new(footer: Footer, source: u64, sidecar: Sidecar) -> Self {
        let directory = DirectoryRead::new(source, sidecar.size, footer.row_group_count());
        Self { footer, source, sidecar, directory, wanted: Vec::new(), lookup: None, outcome: None }
    }

    fn advance(&mut self, group: &mut Group, inbox: &mut Inbox) -> Result<bool> {
        let lookup = match &mut self.lookup {
            Some(lookup) => lookup,
            None => {
                let Some(directory) = self.directory.advance(inbox)? else { return Ok(false) };
                directory.check_current(&self.footer, self.sidecar.file_tags.as_ref())?;
                let queries: Vec<_> =
                    self.wanted.iter().filter_map(|test| query(&self.footer, &directory, test, group)?.ok()).collect();
                self.lookup.insert(Lookup::new(directory, self.source, &queries))
            }
        };
        lookup.advance(inbox)
    }
}

impl Evidence for SidecarIndex {
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer {
        match (points(&self.footer, test, group), &self.outcome, &self.lookup) {
            (None, ..) => Answer::Nothing,
            (_, Some(Err(why)), _) => Answer::Failed(why.clone()),
            (_, Some(Ok(())), Some(lookup)) => match query(&self.footer, lookup.directory(), test, group) {
                Some(Ok(query)) => Answer::Probed { may: Rows::all_if(lookup.may_match(&query)), must: Rows::None },
                Some(Err(why_not)) => Answer::Lacks(Why::of_leaf(Reason::NoFilter, test.leaf, why_not)),
                None => Answer::Nothing,
            },
            _ => Answer::Unread,
        }
    }

    fn want(&mut self, test: &LeafTest, _: &mut Group) {
        self.wanted.push(test.clone());
    }

    fn read(&mut self, group: &mut Group, inbox: &mut Inbox) -> bool {
        self.outcome = match self.advance(group, inbox) {
            Ok(is_done) => is_done.then_some(Ok(())),
            Err(error) => {
                group.warnings.push(format!("the sidecar index is ignored: {error}"));
                Some(Err(Why::explained(Reason::IndexIgnored.unless_read_failed(&error), error)))
            }
        };
        self.outcome.is_some()
    }
}

fn points(footer: &Footer, test: &LeafTest, group: &mut Group) -> Option<std::ops::Range<usize>> {
    let bound = test.bound()?;
    match group.summary(footer, test.leaf).admits(&bound.condition) {
        Possible::IfHolds(points) => Some(points),
        _ => bound.has_text_keys().then_some(0..0),
    }
}

fn query<'a>(
    footer: &Footer,
    directory: &Directory,
    test: &'a LeafTest,
    group: &mut Group,
) -> Option<Result<Query<'a>, &'static str>> {
    Some(directory.query(group.index, test.leaf, test.bound()?, points(footer, test, group)?))
}
