//! The reasons of verdicts, in words.

use pqskip::prune::Reason;

pub(super) fn verb(reason: Reason) -> &'static str {
    if reason.keeps() { "keep" } else { "skip" }
}

pub(super) fn why(reason: Reason, detail: Option<&str>) -> String {
    let phrase = match reason {
        Reason::NoRows => "no rows",
        Reason::NeverTrue => "the predicate is never true",
        Reason::Constants => "ruled out by partition folder",
        Reason::Statistics => "ruled out by statistics",
        Reason::Index => "ruled out by the index",
        Reason::Filter => "ruled out by bloom filter",
        Reason::PageIndex => "ruled out by the statistics of pages",
        Reason::MayMatch => "may match",
        Reason::NoFilter => "no filter",
        Reason::PredicateNotUsable => "predicate not usable",
        Reason::WriterDistrusted => "writer distrusted",
        Reason::IndexIgnored => "index ignored",
        Reason::FilterDamaged => "filter damaged",
        Reason::ReadFailed => "read failed",
        other => other.name(),
    };
    detail.map_or_else(|| phrase.to_owned(), |detail| format!("{phrase} ({detail})"))
}
