//! Puts open questions to a file's sidecar index.

use std::mem;

use super::doubt::Question;
use super::{Reason, Verdict};
use crate::Result;
use crate::footer::Footer;
use crate::index::{Directory, DirectoryRead, Lookup, Query, Sidecar};
use crate::push::Inbox;

pub(super) struct IndexProbe {
    source: u64,
    sidecar: Sidecar,
    directory: DirectoryRead,
    lookup: Option<Lookup>,
}

impl IndexProbe {
    pub(super) fn new(source: u64, footer: &Footer, sidecar: Sidecar) -> Self {
        Self {
            source,
            directory: DirectoryRead::new(source, sidecar.size, footer.row_group_count()),
            sidecar,
            lookup: None,
        }
    }

    /// Reads what it can. Once that is all, it notes a finding in each `open` question and gives true.
    pub(super) fn advance(
        &mut self,
        inbox: &mut Inbox,
        footer: &Footer,
        open: &[usize],
        questions: &mut [Question],
        warnings: &mut Vec<String>,
    ) -> bool {
        let lookup = match self.read(inbox, footer, open, questions) {
            Ok(None) => return false,
            Ok(Some(lookup)) => Ok(lookup),
            Err(error) => {
                warnings.push(format!("the sidecar index is ignored: {error}"));
                Err(Verdict::explained(Reason::IndexIgnored.unless_read_failed(&error), error))
            }
        };
        for &index in open {
            let finding = lookup.as_ref().map_or_else(Verdict::clone, |lookup| {
                match query(lookup.directory(), &questions[index]) {
                    Ok(query) => if lookup.may_match(&query) { Reason::MayMatch } else { Reason::Index }.into(),
                    Err(why_not) => Verdict::explained(Reason::NoFilter, why_not),
                }
            });
            questions[index].finding = Some(finding);
        }
        true
    }

    fn read(
        &mut self,
        inbox: &mut Inbox,
        footer: &Footer,
        open: &[usize],
        questions: &[Question],
    ) -> Result<Option<Lookup>> {
        let lookup = match &mut self.lookup {
            Some(lookup) => lookup,
            None => {
                let Some(directory) = self.directory.advance(inbox)? else { return Ok(None) };
                directory.check_current(footer, self.sidecar.file_tags.as_ref())?;
                let queries: Vec<_> =
                    open.iter().filter_map(|&index| query(&directory, &questions[index]).ok()).collect();
                self.lookup.insert(Lookup::new(directory, self.source, &queries))
            }
        };
        Ok(if lookup.advance(inbox)? { mem::take(&mut self.lookup) } else { None })
    }
}

fn query<'a>(directory: &Directory, question: &'a Question) -> Result<Query<'a>, &'static str> {
    directory.query(question.row_group, question.leaf, &question.test, question.points.clone())
}
