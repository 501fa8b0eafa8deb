use std::collections::HashSet;

use rand::prelude::*;

use super::*;
use crate::ErrorKind;
use crate::text::TextCollector;
use crate::values::BinaryView;

fn hashes(items: &[&str]) -> Vec<u64> {
    let mut hashes: Vec<_> = items.iter().map(|item| xxhash_rust::xxh3::xxh3_64(item.as_bytes())).collect();
    hashes.sort_unstable();
    hashes
}

fn like(pattern: &str) -> TextPattern {
    TextPattern::like(pattern.as_bytes(), Some('\\'), false).unwrap()
}

fn ilike(pattern: &str) -> TextPattern {
    TextPattern::like(pattern.as_bytes(), Some('\\'), true).unwrap()
}

#[test]
fn only_bounded_runs_are_tokens() {
    assert_eq!(like("GET /api/%/users 20_").token_hashes(), hashes(&["get", "api", "users"]));
    assert_eq!(like("%GET%").token_hashes(), hashes(&[]));
    assert_eq!(like("%request_id=7 %").token_hashes(), hashes(&["7"]));
    assert_eq!(like(r"%request\_id=7\%%").token_hashes(), hashes(&["id", "7"]));
    assert_eq!(like("a a A").token_hashes(), hashes(&["a"]));
    assert_eq!(like("café au lait").token_hashes(), hashes(&["caf", "au", "lait"]));
    assert_eq!(ilike("café au lait").token_hashes(), hashes(&["au", "lait"]));
    assert_eq!(TextPattern::literal(b"a%b_c", Pins::LEFT, false).token_hashes(), hashes(&["a", "b"]));
}

#[test]
fn n_grams_come_from_every_run() {
    let pattern = like("%SegFaults%ab_cde%");
    assert_eq!(pattern.trigram_hashes(), hashes(&["seg", "egf", "gfa", "fau", "aul", "ult", "lts", "cde"]));
    assert_eq!(pattern.octagram_hashes(), hashes(&["segfault", "egfaults"]));
}

#[test]
fn a_prefix_ends_at_the_first_wildcard() {
    assert_eq!(like("Ab%").prefix(), (&b"Ab"[..], true));
    assert_eq!(like(r"a\%\\%%").prefix(), (&br"a%\"[..], true));
    assert_eq!(like("%").prefix(), (&b""[..], true));
    for pattern in ["ab", "ab_", "ab%_", "ab_%", "ab%c", "ab%c%", r"ab%\%"] {
        assert_eq!(like(pattern).prefix(), (&b"ab"[..], false), "{pattern}");
    }
    assert_eq!(ilike("ab%").prefix(), (&b""[..], false));
    assert_eq!(TextPattern::literal(b"ab", Pins::LEFT, false).prefix(), (&b""[..], false));

    assert_eq!(like(r"a\_B").exact(), Some(&b"a_B"[..]));
    assert_eq!(like("").exact(), Some(&b""[..]));
    for pattern in [like("a_"), like("a%"), ilike("a"), TextPattern::literal(b"a", Pins::BOTH, false)] {
        assert_eq!(pattern.exact(), None);
    }
}

#[test]
fn patterns_that_engines_read_differently_are_declined() {
    let escapes = ['a', 'Z', '7', 'é', '%', '_'].map(|escape| ("x", escape));
    for (pattern, escape) in escapes.into_iter().chain([("x!", '!'), ("x!!!", '!'), ("!x", '!'), ("!é", '!')]) {
        let failure = TextPattern::like(pattern.as_bytes(), Some(escape), false).unwrap_err();
        assert_eq!(failure.kind(), ErrorKind::Unsupported, "{pattern} {escape}");
        assert!(failure.message().contains("escape character"));
    }
    assert_eq!(TextPattern::like(br"a\", None, false).unwrap().exact(), Some(&br"a\"[..]));
}

/// The ways in which engines make a character caseless.
const FOLDINGS: [fn(char) -> String; 3] = [
    |c| c.to_lowercase().collect(),
    |c| c.to_uppercase().collect(),
    |c| c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect(),
];

#[test]
fn the_code_points_that_fold_to_ascii_are_those_of_unicode() {
    let mut count = 0;
    for c in '\u{80}'..=char::MAX {
        let folds = c.is_alphabetic() && FOLDINGS.iter().any(|fold| fold(c).bytes().any(|byte| byte.is_ascii()));
        assert_eq!(crate::text::collector::folds_to_ascii(c.encode_utf8(&mut [0; 4]).as_bytes()), folds, "{c:?}");
        count += usize::from(folds);
    }
    assert_eq!(count, 20);
}

/// A plain LIKE with `\` as its escape.
fn matches(pattern: &[char], value: &[char]) -> bool {
    match pattern {
        [] => value.is_empty(),
        ['%', rest @ ..] => (0..=value.len()).any(|skipped| matches(rest, &value[skipped..])),
        ['_', rest @ ..] => !value.is_empty() && matches(rest, &value[1..]),
        ['\\', c, rest @ ..] | [c, rest @ ..] => value.first() == Some(c) && matches(rest, &value[1..]),
    }
}

fn random_value(rng: &mut StdRng) -> String {
    let pieces = [
        "a",
        "k",
        "K",
        "ss",
        "S",
        "fi",
        "i",
        "7",
        "Task",
        "classifier",
        "0123456789abcdef0",
        " ",
        " ",
        "/",
        "%",
        "_",
        "\\",
        "é",
        "É",
        "日",
        "\u{307}",
    ];
    let folding = ["ß", "\u{212a}", "ſ", "ﬁ", "İ", "ı"];
    let count = rng.random_range(0..9);
    let mut piece = || *if rng.random_bool(0.03) { &folding[..] } else { &pieces[..] }.choose(rng).unwrap();
    (0..count).map(|_| piece()).collect()
}

/// A pattern that the value probably fits, in some case.
fn random_pattern(value: &str, ignore_case: bool, rng: &mut StdRng) -> String {
    let mut value = value.to_owned();
    if ignore_case {
        let swaps = [("ss", "ß"), ("k", "\u{212a}"), ("fi", "ﬁ"), ("s", "ſ"), ("i", "ı"), ("é", "É"), ("a", "A")];
        for (one, other) in swaps {
            value = match rng.random_range(0..4) {
                0 => value.replacen(one, other, 1),
                1 => value.replace(other, one),
                _ => value,
            };
        }
    }
    let (mut pattern, mut chars) = (String::new(), value.chars());
    while let Some(c) = chars.next() {
        match rng.random_range(0..24) {
            0 => pattern.push('_'),
            1 => {
                chars.nth(rng.random_range(0..4));
                pattern.push('%');
            }
            _ if "%_\\".contains(c) => pattern.extend(['\\', c]),
            _ => pattern.push(c),
        }
    }
    pattern
}

/// Asserts that the value has all that the pattern requires, and counts what that is, by kind.
fn check_requirements(pattern: &TextPattern, ignore_case: bool, value: &str, required: &mut [usize; 3]) {
    let mut collector = TextCollector::new(true, true);
    collector.add_view(&BinaryView::from_slices(&[value.as_bytes()], None).unwrap()).unwrap();
    if ignore_case && collector.folds_to_ascii() {
        return;
    }
    let needs = [pattern.token_hashes(), pattern.trigram_hashes(), pattern.octagram_hashes()];
    let has =
        [collector.token_hashes().as_slice(), &collector.trigram_hashes(), collector.octagram_hashes().as_slice()];
    for kind in 0..3 {
        assert!(needs[kind].iter().all(|hash| has[kind].contains(hash)), "kind {kind} of {pattern:?} in {value:?}");
        required[kind] += needs[kind].len();
    }
}

#[test]
fn no_like_pattern_requires_what_a_match_lacks() {
    let (mut rng, mut required) = (StdRng::seed_from_u64(1), [0; 3]);
    for round in 0..1500 {
        let (value, ignore_case) = (random_value(&mut rng), round % 3 != 0);
        let text = random_pattern(&value, ignore_case, &mut rng);
        let fits = |fold: &fn(char) -> String| {
            let folded = |text: &str| text.chars().map(fold).collect::<String>().chars().collect::<Vec<_>>();
            matches(&folded(&text), &folded(&value))
        };
        let same_case: [fn(char) -> String; 1] = [String::from];
        if if ignore_case { &FOLDINGS[..] } else { &same_case }.iter().any(fits) {
            let pattern = TextPattern::like(text.as_bytes(), Some('\\'), ignore_case).unwrap();
            check_requirements(&pattern, ignore_case, &value, &mut required);
            assert!(value.as_bytes().starts_with(pattern.prefix().0), "{text:?} {value:?}");
            assert!(pattern.exact().is_none_or(|exact| exact == value.as_bytes()), "{text:?} {value:?}");
        }
    }
    assert!(required.iter().all(|&count| count > 300), "{required:?}");
}

#[test]
fn no_literal_requires_what_a_match_lacks() {
    let (mut rng, mut required) = (StdRng::seed_from_u64(2), [0; 3]);
    for _ in 0..500 {
        let [before, literal, after] = [(); 3].map(|()| random_value(&mut rng));
        let is_boundary = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
        let pins = Pins { left: is_boundary(before.chars().last()), right: is_boundary(after.chars().next()) };
        let value = format!("{before}{literal}{after}");
        let ignore_case = rng.random();
        let pattern = match ignore_case {
            true => TextPattern::literal(literal.replace("ss", "ß").to_ascii_uppercase().as_bytes(), pins, true),
            false => TextPattern::literal(literal.as_bytes(), pins, false),
        };
        check_requirements(&pattern, ignore_case, &value, &mut required);
    }
    assert!(required.iter().all(|&count| count > 100), "{required:?}");
}

#[test]
fn the_collector_gathers_exactly_what_the_values_hold() {
    let mut rng = StdRng::seed_from_u64(3);
    let values: Vec<_> = (0..3000).map(|_| random_value(&mut rng).to_ascii_lowercase()).collect();
    let tokens =
        || values.iter().flat_map(|value| value.split(|c: char| !c.is_ascii_alphanumeric())).map(str::as_bytes);
    let grams = |n| tokens().flat_map(|token| token.windows(n)).map(index_hash).collect::<HashSet<_>>();
    let whole = tokens().filter(|token| !token.is_empty()).map(index_hash).collect::<HashSet<_>>();

    for (wants_tokens, wants_grams) in [(true, true), (true, false), (false, true)] {
        let mut collector = TextCollector::new(wants_tokens, wants_grams);
        for batch in values.iter().map(String::as_bytes).collect::<Vec<_>>().chunks(700) {
            collector.add_view(&BinaryView::from_slices(batch, None).unwrap()).unwrap();
        }
        assert!(collector.folds_to_ascii());
        for (is_wanted, got, expected) in [
            (wants_tokens, collector.token_hashes().as_slice(), &whole),
            (wants_grams, &collector.trigram_hashes(), &grams(3)),
            (wants_grams, collector.octagram_hashes().as_slice(), &grams(8)),
        ] {
            assert_eq!(got.is_empty(), !is_wanted);
            assert!(!is_wanted || got.iter().copied().collect::<HashSet<_>>() == *expected);
        }
    }
}
