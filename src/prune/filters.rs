//! Puts open questions to the file's own bloom filters, reading only the blocks that the values select.

use super::doubt::Question;
use super::{Reason, Verdict};
use crate::error::ensure;
use crate::footer::{FilterStatus, Footer, Leaf};
use crate::push::{Inbox, Range};
use crate::sbbf::header::Header;
use crate::sbbf::{BLOCK_BYTES, FilterRead, block_contains, block_index};
use crate::{Error, Result};

/// A bitset this small is always read whole, and checked for being empty: a writer that fails to fill its filter
/// also sizes it for no values.
const SMALL_BITSET_BYTES: u64 = 4096;

impl Question {
    fn hashes(&self) -> &[u64] {
        self.test.value_set().map_or(&[], |set| set.filter_hashes(self.points.clone()))
    }

    fn leaf<'a>(&self, footer: &'a Footer) -> Leaf<'a> {
        footer.schema().leaf(self.leaf).expect("a question is of this footer")
    }

    pub(super) fn no_filter(&self, footer: &Footer, why: &str) -> Verdict {
        Verdict::explained(Reason::NoFilter, format_args!("column {}: {why}", self.leaf(footer)))
    }

    fn damaged(&self, footer: &Footer, error: &Error, warnings: &mut Vec<String>) -> Verdict {
        warnings.push(format!(
            "the filter of {} in row group {} is ignored: {error}",
            self.leaf(footer),
            self.row_group
        ));
        Verdict::explained(Reason::FilterDamaged.unless_read_failed(error), error)
    }
}

/// The verdict on a question, unless a filter has to be read for it.
pub(super) fn settle_without_reading(
    question: &Question,
    footer: &Footer,
    warnings: &mut Vec<String>,
) -> Option<Verdict> {
    let finding = question.finding.clone();
    if finding.as_ref().is_some_and(|finding| !finding.keeps()) {
        return finding;
    }
    let status =
        if question.hashes().is_empty() { FilterStatus::Absent } else { question.filter.as_ref().err()?.clone() };
    Some(match status {
        FilterStatus::Damaged(error) => question.damaged(footer, &error, warnings).or_more_telling(finding),
        FilterStatus::Distrusted(why) => finding
            .filter(|finding| finding.reason() != Reason::NoFilter)
            .unwrap_or_else(|| Verdict::explained(Reason::WriterDistrusted, why)),
        FilterStatus::Ignored(why) => finding.unwrap_or_else(|| question.no_filter(footer, why)),
        FilterStatus::Absent | FilterStatus::Usable => {
            finding.unwrap_or_else(|| question.no_filter(footer, question.test.what_would_help()))
        }
    })
}

/// One probe for each chunk that `open` questions ask about.
pub(super) fn plan(mut open: Vec<usize>, questions: &[Question], leaf_count: usize) -> Vec<FilterProbe> {
    let chunk = |index: &usize| questions[*index].row_group * leaf_count + questions[*index].leaf;
    open.sort_by_key(chunk);
    let probe = |asking: &[usize]| {
        let read = questions[asking[0]].filter.clone().ok()?;
        Some(FilterProbe { read, asking: asking.iter().map(|&question| Asking { question, unread: None }).collect() })
    };
    open.chunk_by(|a, b| chunk(a) == chunk(b)).filter_map(probe).collect()
}

/// The probing of one chunk's filter.
pub(super) struct FilterProbe {
    read: FilterRead,
    /// The questions that it has yet to answer.
    asking: Vec<Asking>,
}

struct Asking {
    question: usize,
    /// Once blocks have been read, the hashes whose blocks have not.
    unread: Option<Vec<u64>>,
}

impl FilterProbe {
    /// Reads what it can, notes its findings in the questions, and says whether it is done.
    pub(super) fn advance(
        &mut self,
        inbox: &mut Inbox,
        footer: &Footer,
        questions: &mut [Question],
        warnings: &mut Vec<String>,
    ) -> bool {
        if let Err(error) = self.probe(inbox, questions) {
            for Asking { question, .. } in self.asking.drain(..) {
                questions[question].finding = Some(questions[question].damaged(footer, &error, warnings));
            }
        }
        self.asking.is_empty()
    }

    fn probe(&mut self, inbox: &mut Inbox, questions: &mut [Question]) -> Result<()> {
        let probes: usize = self.asking.iter().map(|asking| questions[asking.question].hashes().len()).sum();
        let cost_of_blocks =
            inbox.options().request_cost.saturating_add(BLOCK_BYTES as u64).saturating_mul(probes as u64);
        let wants_whole = |header: Header| header.bitset_bytes <= cost_of_blocks.max(SMALL_BITSET_BYTES);

        let guess = self.read.expected_header();
        if guess.is_some_and(wants_whole) {
            return self.probe_whole(inbox, questions);
        }
        match (self.read.header(inbox)?, guess) {
            (Some(header), _) if wants_whole(header) => self.probe_whole(inbox, questions),
            (Some(header), _) => self.probe_blocks(inbox, header, questions),
            (None, Some(guess)) => {
                // The blocks come in the same round as the header. Nothing is concluded from them before it does.
                for &hash in self.asking.iter().flat_map(|asking| questions[asking.question].hashes()) {
                    _ = inbox.fetch(block_range(&self.read, guess, hash));
                }
                Ok(())
            }
            (None, None) => Ok(()),
        }
    }

    fn probe_whole(&mut self, inbox: &mut Inbox, questions: &mut [Question]) -> Result<()> {
        let Some(bitset) = self.read.bitset(inbox)? else { return Ok(()) };
        let is_empty = bitset.len() as u64 <= SMALL_BITSET_BYTES && bitset.iter().all(|&byte| byte == 0);
        ensure!(!is_empty, Corrupt, "it has no bit set, although the chunk may hold values");
        let blocks = bitset.as_chunks().0;
        for Asking { question, .. } in self.asking.drain(..) {
            let may_hold = |&hash: &u64| block_contains(&blocks[block_index(hash, blocks.len() as u64) as usize], hash);
            questions[question].finding = Some(finding(questions[question].hashes().iter().any(may_hold)));
        }
        Ok(())
    }

    fn probe_blocks(&mut self, inbox: &mut Inbox, header: Header, questions: &mut [Question]) -> Result<()> {
        let mut failure = None;
        self.asking.retain_mut(|asking| {
            let question = &mut questions[asking.question];
            let unread = asking.unread.get_or_insert_with(|| question.hashes().to_vec());
            let mut found = false;
            unread.retain(|&hash| match inbox.fetch(block_range(&self.read, header, hash)) {
                Ok(Some(block)) => {
                    found |= block.first_chunk().is_none_or(|block| block_contains(block, hash));
                    false
                }
                Ok(None) => true,
                Err(error) => {
                    failure = Some(error);
                    true
                }
            });
            let is_answered = found || unread.is_empty();
            if is_answered {
                question.finding = Some(finding(found));
            }
            !is_answered
        });
        failure.map_or(Ok(()), Err)
    }
}

fn block_range(read: &FilterRead, header: Header, hash: u64) -> Range {
    let bitset = read.bitset_range(header);
    let block = block_index(hash, header.block_count());
    Range { offset: bitset.offset + block * BLOCK_BYTES as u64, length: BLOCK_BYTES as u64, ..bitset }
}

fn finding(may_hold: bool) -> Verdict {
    if may_hold { Reason::MayMatch } else { Reason::Filter }.into()
}
