//! The prune of one file, stage by stage.

use std::mem;

use super::doubt::{self, Doubt, Question, State};
use super::filters::{self, FilterProbe};
use super::plan::{Answer, Planned};
use super::sidecar::IndexProbe;
use super::{Reason, Verdict, Verdicts};
use crate::footer::{Chunk, Footer};
use crate::index::Sidecar;
use crate::predicate::{Logic, Predicate};
use crate::push::Inbox;
use crate::statistics::Summary;

pub(crate) struct FilePrune {
    /// The file's source. Its sidecar's is the next.
    source: u64,
    footer: Footer,
    /// One for each row group.
    doubts: Vec<Doubt>,
    questions: Vec<Question>,
    warnings: Vec<String>,
    stage: Stage,
}

enum Stage {
    Index(Option<Box<IndexProbe>>),
    Filters(Vec<FilterProbe>),
}

impl FilePrune {
    /// Starts with the statistics, which need no reads.
    pub(crate) fn new(source: u64, footer: &Footer, predicate: &Predicate, sidecar: Option<Sidecar>) -> Self {
        let (form, mut warnings, mut questions) = (predicate.normal_form(), Vec::new(), Vec::new());
        let plan: Vec<_> = form.tests.iter().map(|test| Planned::new(test, footer.schema(), &mut warnings)).collect();
        let doubts = footer.row_groups().map(|group| {
            if group.row_count() == 0 {
                return Logic::Leaf(State::Settled(Reason::NoRows.into()));
            }
            // Tests of one column tend to stand together.
            let mut latest = (usize::MAX, Summary::default());
            let mut chunk = Chunk::default();
            let asked_before = questions.len();
            let doubt = doubt::reduce(&form.logic, &mut |test| {
                let planned = match test {
                    Ok(test) => &plan[*test],
                    Err(unknown) => return State::Settled(Verdict::explained(Reason::PredicateNotUsable, unknown)),
                };
                let answer = planned.answer(|leaf| {
                    if latest.0 != leaf.index() {
                        chunk = group.chunk_of(leaf);
                        latest = (leaf.index(), Summary::of_chunk(footer, group, leaf, &chunk));
                    }
                    &latest.1
                });
                match answer {
                    Answer::Settled(verdict) => State::Settled(verdict),
                    Answer::Open { leaf, test, points } => {
                        questions.push(Question {
                            row_group: group.index(),
                            leaf: leaf.index(),
                            test: test.clone(),
                            points,
                            filter: group.usable_filter(source, leaf, &chunk),
                            finding: None,
                        });
                        State::Open(questions.len() - 1)
                    }
                }
            });
            if matches!(doubt, Logic::Leaf(State::Settled(_))) {
                questions.truncate(asked_before);
            }
            doubt
        });
        let doubts = doubts.collect();
        let index = sidecar
            .filter(|_| !questions.is_empty())
            .map(|sidecar| Box::new(IndexProbe::new(source + 1, footer, sidecar)));
        Self { source, footer: footer.clone(), doubts, questions, warnings, stage: Stage::Index(index) }
    }

    /// Goes as far as the bytes at hand allow. It gives the verdicts once.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Option<Verdicts> {
        if matches!(self.stage, Stage::Index(_)) {
            let open = self.open_questions();
            if let Stage::Index(Some(probe)) = &mut self.stage
                && !probe.advance(inbox, &self.footer, &open, &mut self.questions, &mut self.warnings)
            {
                return None;
            }
            self.start_filters();
        }
        if let Stage::Filters(probes) = &mut self.stage {
            probes.retain_mut(|probe| !probe.advance(inbox, &self.footer, &mut self.questions, &mut self.warnings));
            if !probes.is_empty() {
                return None;
            }
        }
        inbox.forget(self.source);
        inbox.forget(self.source + 1);
        Some(self.finish())
    }

    /// Settles what no filter can answer first, since that may make other filters not worth reading.
    fn start_filters(&mut self) {
        let footer = self.footer.clone();
        let mut warnings = mem::take(&mut self.warnings);
        self.settle(|question| filters::settle_without_reading(question, &footer, &mut warnings));
        self.warnings = warnings;
        self.stage =
            Stage::Filters(filters::plan(self.open_questions(), &self.questions, footer.schema().leaf_count()));
    }

    fn finish(&mut self) -> Verdicts {
        self.settle(|question| question.finding.clone());
        let verdict = |doubt| match doubt {
            Logic::Leaf(State::Settled(verdict)) => verdict,
            _ => Reason::MayMatch.into(),
        };
        // The order in which they arose depends on how the bytes arrived.
        self.warnings.sort_unstable();
        self.warnings.dedup();
        Verdicts { row_groups: self.doubts.drain(..).map(verdict).collect(), warnings: mem::take(&mut self.warnings) }
    }

    /// Settles each open question that `verdict` has one for.
    fn settle(&mut self, mut verdict: impl FnMut(&Question) -> Option<Verdict>) {
        for doubt in self.doubts.iter_mut().filter(|doubt| !matches!(doubt, Logic::Leaf(State::Settled(_)))) {
            *doubt = doubt::reduce(doubt, &mut |state| match *state {
                State::Settled(ref verdict) => State::Settled(verdict.clone()),
                State::Open(index) => verdict(&self.questions[index]).map_or(State::Open(index), State::Settled),
            });
        }
    }

    fn open_questions(&self) -> Vec<usize> {
        let mut open = Vec::new();
        self.doubts.iter().for_each(|doubt| doubt::list_open(doubt, &mut open));
        open
    }
}
