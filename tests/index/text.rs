//! Which text predicates each kind of index serves, and what a verdict says when it cannot.

use pqskip::index::IndexKind::{Bloom, Substrings, Tokens};
use pqskip::predicate::Predicate;
use pqskip::text::Pins;

use crate::support::{ALL_KINDS, EXACT, Table, equal, one_of, texts};

/// The code points that some case mapping turns into ASCII letters, found in Rust's own Unicode tables.
pub(crate) fn folding_letters() -> Vec<char> {
    let to_ascii = |c: &char| {
        let mapped = c.to_lowercase().chain(c.to_uppercase()).chain(c.to_lowercase().flat_map(char::to_uppercase));
        mapped.into_iter().any(|c| c.is_ascii())
    };
    ('\u{80}'..='\u{ffff}').filter(to_ascii).collect()
}

fn logs() -> Table {
    Table::of_text([
        texts(["GET /api/users status=200", "request_id=req-9f3c7be01d55"]),
        texts(["kernel: Segfault in worker-3", "100%_done"]),
        texts(["xGETy", "naïve café"]),
        vec![None, None],
    ])
}

#[test]
fn each_kind_serves_its_predicates() {
    let (table, all) = (logs(), &[0, 1, 2, 3][..]);
    let like = |pattern| Predicate::like("x", pattern, Some('\\'));
    // What a bloom, a tokens and a substrings index keep.
    let expectations: [(Predicate, [&[usize]; 3]); 16] = [
        (equal("x", "xGETy"), [&[2], &[2], &[2]]),
        (equal("x", "XGETY"), [&[], &[2], &[2]]),
        (one_of("x", ["xGETy", "100%_done"]), [&[1, 2], &[1, 2], &[1, 2]]),
        (like("xGETy"), [&[2], &[2], &[2]]),
        (Predicate::has_token("x", "get"), [all, &[0], &[0, 2]]),
        (like("%9f3c7be01d55%"), [all, all, &[0]]),
        (like("%/api/%"), [all, &[0], &[0]]),
        (like("%_api_%"), [all, all, &[0]]),
        (like(r"%\%\_done"), [all, &[1], &[1]]),
        (Predicate::ilike("x", "%SEGFAULT%", None), [all, all, &[1]]),
        (Predicate::ilike("x", "%CAFÉ", None), [all, all, &[2]]),
        (Predicate::starts_with("x", "GET /"), [all, &[0], &[0]]),
        (Predicate::ends_with("x", "-3"), [all, &[1], all]),
        (Predicate::contains("x", "GET"), [all, all, &[0, 2]]),
        (Predicate::requires_literal("x", "KERNEL", Pins::BOTH, true), [all, &[1], &[1]]),
        (Predicate::contains("x", "absent").negate().unwrap(), [all, all, all]),
    ];
    for (row, (predicate, expected)) in expectations.into_iter().enumerate() {
        for (kind, expected) in ALL_KINDS.into_iter().zip(expected) {
            assert_eq!(table.kept(&table.index(&[(0, kind)], EXACT), &predicate), expected, "row {row}, {kind}");
        }
    }
}

#[test]
fn a_pattern_that_cannot_prune_says_what_would_help() {
    let table = logs();
    for (kind, predicate, advice) in [
        (Tokens, Predicate::contains("x", "segfault"), "needs a substrings index"),
        (Substrings, Predicate::has_token("x", "in"), "needs a tokens index"),
        (Bloom, Predicate::has_token("x", "kernel"), "needs a tokens or substrings index"),
        (Substrings, Predicate::contains("x", "ab"), "3 characters in a row"),
        (Substrings, Predicate::like("x", r"%seg\fault%", Some('\\')), "engines differ"),
        (Tokens, equal("x", "--"), "a bloom index"),
    ] {
        let verdicts = table.prune(&table.index(&[(0, kind)], EXACT), &predicate);
        let verdict = &verdicts.row_groups()[0];
        assert!(verdict.keeps() && verdict.detail().is_some_and(|detail| detail.contains(advice)), "{verdict:?}");
    }
}

#[test]
fn ilike_keeps_the_letters_that_fold_to_its_own_and_those_that_it_does_not_know() {
    // No version of Unicode has given U+0378 a meaning yet.
    let table = Table::of_text(['ß', 'é', 'ẞ', 'ſ', '本', '\u{378}'].map(|letter| texts([format!("a{letter}b")])));
    for kind in [Tokens, Substrings] {
        let sidecar = table.index(&[(0, kind)], EXACT);
        assert_eq!(table.kept(&sidecar, &Predicate::ilike("x", "ASSB", None)), [0, 2, 5]);
        assert_eq!(table.kept(&sidecar, &Predicate::like("x", "% absent %", None)), [0; 0]);
    }
}

#[test]
fn a_token_longer_than_any_buffer_is_found_whole_and_in_part() {
    let token: String = (0..3_000).map(|number| format!("{number:x}")).collect();
    let table = Table::of_text([texts([format!("a {token} z")]), texts(["a z"])]);
    let sidecar = table.index(&[(0, Tokens), (0, Substrings)], EXACT);
    assert_eq!(table.kept(&sidecar, &Predicate::has_token("x", &token)), [0]);
    assert_eq!(table.kept(&sidecar, &Predicate::contains("x", &token[4_090..4_110])), [0]);
}
