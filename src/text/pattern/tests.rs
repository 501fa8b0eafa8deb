use super::*;
use crate::ErrorKind;
use crate::text::legacy::LegacyKeys;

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
fn only_bounded_runs_are_tokens_of_format_1() {
    let tokens = |pattern| LegacyKeys::of(&pattern, false).tokens;
    assert_eq!(tokens(like("GET /api/%/users 20_")), hashes(&["get", "api", "users"]));
    assert_eq!(tokens(like("%GET%")), hashes(&[]));
    assert_eq!(tokens(like("%request_id=7 %")), hashes(&["7"]));
    assert_eq!(tokens(like(r"%request\_id=7\%%")), hashes(&["id", "7"]));
    assert_eq!(tokens(like("a a A")), hashes(&["a"]));
    assert_eq!(tokens(like("café au lait")), hashes(&["caf", "au", "lait"]));
    assert_eq!(tokens(TextPattern::literal(b"a%b_c", Pins::LEFT)), hashes(&["a", "b"]));
    assert_eq!(tokens(TextPattern::tokens(b"a%b_C")), hashes(&["a", "b", "c"]));
    assert_eq!(LegacyKeys::of(&ilike("café au lait"), true).tokens, hashes(&["au", "lait"]));
}

#[test]
fn n_grams_of_format_1_come_from_every_run() {
    let keys = LegacyKeys::of(&like("%SegFaults%ab_cde.f%"), false);
    assert_eq!(keys.trigrams, hashes(&["seg", "egf", "gfa", "fau", "aul", "ult", "lts", "cde"]));
    assert_eq!(keys.octagrams, hashes(&["segfault", "egfaults"]));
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
    assert_eq!(TextPattern::literal(b"ab", Pins::LEFT).prefix(), (&b""[..], false));

    assert_eq!(like(r"a\_B").exact(), Some(&b"a_B"[..]));
    assert_eq!(like("").exact(), Some(&b""[..]));
    for pattern in [like("a_"), like("a%"), ilike("a"), TextPattern::literal(b"a", Pins::BOTH)] {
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
