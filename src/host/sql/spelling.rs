//! Which name a user means, and what to say if there is none.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::host::Failure;

const LISTED_NAMES: usize = 5;
/// Names are likened by their ends, since the work grows with the square of their length.
const LIKENED_CHARS: usize = 100;

/// The one of `names` that `wanted` means. Unless it `is_quoted`, it may differ in letter case if that leaves no doubt.
pub(crate) fn choose<'a>(
    names: impl Iterator<Item = &'a str>,
    wanted: &str,
    is_quoted: bool,
) -> Result<Option<&'a str>, Failure> {
    let lower = wanted.to_lowercase();
    let alike: BTreeSet<_> = names.filter(|name| name.to_lowercase() == lower).collect();
    if is_quoted || alike.len() <= 1 || alike.contains(wanted) {
        return Ok(alike.get(wanted).or(alike.first().filter(|_| !is_quoted)).copied());
    }
    let listed: Vec<_> = alike.into_iter().rev().take(LISTED_NAMES).collect();
    Err(Failure::usage(format_args!("{wanted} could be {}: spell it exactly", listed.join(" or "))))
}

/// The error for a column that is not among `names`.
pub(crate) fn not_found(written: impl Display, names: impl Iterator<Item = String>) -> Failure {
    let wanted = end_of(&written.to_string()).to_lowercase();
    let mut nearest: Vec<(f64, String)> = Vec::new();
    for name in names.map(|name| end_of(&name)) {
        let likeness = strsim::jaro_winkler(&wanted, &name.to_lowercase());
        if nearest.iter().all(|(_, listed)| *listed != name) {
            nearest.insert(nearest.partition_point(|(better, _)| *better >= likeness), (likeness, name));
            nearest.truncate(LISTED_NAMES);
        }
    }
    let nearest: Vec<_> = nearest.into_iter().map(|(_, name)| name).collect();
    Failure::usage(format_args!("no file has a column {written}; the nearest names are: {}", nearest.join(", ")))
}

/// Adds a hint to the error for a name that stands where a literal would do.
pub(crate) fn may_be_a_string(failure: Failure) -> Failure {
    Failure::usage(format_args!("{failure} (if it is a string, put it in single quotes)"))
}

fn end_of(name: &str) -> String {
    name.char_indices().nth_back(LIKENED_CHARS).map_or_else(|| name.into(), |(cut, _)| format!("...{}", &name[cut..]))
}
