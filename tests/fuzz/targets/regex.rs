//! Any regular expression, against the index of any value that the regex crate matches with it.

use pqskip::predicate::Predicate;
use pqskip::prune::Reason;
use regex::bytes::RegexBuilder;

use super::host;

/// The first byte says whether the match is whole and ignores case. A zero ends the pattern, and the value follows.
pub(super) fn run(input: &[u8]) {
    let Some((&choice, rest)) = input.split_first() else { return };
    let (whole, ignore_case) = (choice & 1 != 0, choice & 2 != 0);
    let mut parts = rest.splitn(2, |&byte| byte == 0);
    let (pattern, value) =
        (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next().unwrap_or_default());

    let predicate = Predicate::regex("message", &pattern, whole, ignore_case);
    let oracle = RegexBuilder::new(&pattern).case_insensitive(ignore_case).size_limit(1 << 18).build();
    let found = oracle.ok().and_then(|oracle| oracle.find(value));
    if let Some(found) = found.filter(|found| !whole || found.len() == value.len()) {
        let verdicts = host::prune_sample(&predicate, &host::sidecar_of([value]));
        // The file's statistics know nothing of the value, so they may skip it.
        assert_ne!(verdicts.row_groups()[0].reason(), Reason::Index, "{found:?}");
    }
}

pub(super) fn seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let pairs = [
        (r"ORD0(12){2,}3 moved to (paid|lost)?", "ORD01212123 moved to lost"),
        (r"^\bGET\b.*[/.]use?rs$", "GET /api/usrs"),
        ("(?i)ошибка: \\bkey[s-t]+|x{3}", "ОШИБКА: \u{212a}EYſ"),
        (r"(?:错误|straße)\x{ff1a}[^a]10\.1", "straße：连10.1"),
    ];
    let seed =
        |choice, (pattern, value): (&str, &str)| [&[choice], pattern.as_bytes(), &[0], value.as_bytes()].concat();
    pairs.into_iter().flat_map(|pair| [0, 1, 2, 3].map(|choice| seed(choice, pair))).collect()
}
