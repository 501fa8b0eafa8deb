//! Any LIKE pattern, against the index of a value that was made to match it.

use pqskip::predicate::Predicate;
use pqskip::prune::Reason;

use super::host;

const ESCAPES: [Option<char>; 6] = [None, Some('\\'), Some('!'), Some('%'), Some('_'), Some('e')];
const FOR_ANY_RUN: [&str; 4] = ["", "xy9", " ", "\u{df}"];
const FOR_ONE: [&str; 4] = ["q", " ", "\u{e9}", "\u{212a}"];

/// The first byte chooses the escape, what the wildcards stand for, and LIKE or ILIKE.
pub(super) fn run(input: &[u8]) {
    let Some((&choice, pattern)) = input.split_first() else { return };
    let (choice, ignore_case) = (usize::from(choice / 2), choice % 2 == 1);
    let escape = ESCAPES[choice % ESCAPES.len()];
    let (any_run, one) = (FOR_ANY_RUN[choice / 6 % 4], FOR_ONE[choice / 24 % 4]);

    let mut value = Vec::new();
    let mut bytes = pattern.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            _ if escape == Some(byte.into()) => value.push(bytes.next().unwrap_or(byte)),
            b'%' => value.extend(any_run.bytes()),
            b'_' => value.extend(one.bytes()),
            _ => value.push(byte),
        }
    }
    if ignore_case {
        value = String::from_utf8(value).map_or_else(|bytes| bytes.into_bytes(), |text| text.to_uppercase().into());
    }
    let like = if ignore_case { Predicate::ilike } else { Predicate::like };
    let verdicts = host::prune_sample(&like("message", pattern, escape), &host::sidecar_of([&value[..]]));
    // The file's statistics know nothing of the value, so they may skip it.
    assert_ne!(verdicts.row_groups()[0].reason(), Reason::Index);
}

pub(super) fn seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let patterns = ["%connection closed%", "%9f3c7be01d55%", "%a_b c\\%d e!_f%", "%stra\u{df}e \u{fb01}ne \u{131}s%"];
    patterns.iter().flat_map(|pattern| [0, 3, 28, 77].map(|choice| [&[choice], pattern.as_bytes()].concat())).collect()
}
