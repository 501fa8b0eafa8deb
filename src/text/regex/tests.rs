use rand::prelude::*;
use regex::bytes::RegexBuilder;

use super::*;
use crate::text::samples::{Granule, random_bytes, random_text};
use crate::text::{TextNeeds, TextPattern};

/// `<` and `>` mark pins, and `~` a literal that ignores case.
fn spell(required: &Required) -> String {
    let list = |parts: &[Required], word| format!("({})", parts.iter().map(spell).collect::<Vec<_>>().join(word));
    match required {
        Required::Literal { bytes, pins, ignore_case } => {
            let mark = |is_set, mark| if is_set { mark } else { "" };
            let text = str::from_utf8(bytes).unwrap();
            [mark(*ignore_case, "~"), mark(pins.left, "<"), text, mark(pins.right, ">")].concat()
        }
        Required::All(parts) => list(parts, " & "),
        Required::Any(parts) => list(parts, " | "),
    }
}

fn why_nothing(pattern: &str) -> String {
    required_by_regex(pattern, false, false).expect_err(pattern).message().to_owned()
}

#[test]
fn literals_are_joined_across_groups_classes_and_counts() {
    for (pattern, expected) in [
        (r"state (paid|lost)", "(state paid | state lost)"),
        (r"10\.1\.\d+\.200", "(10.1. & .200)"),
        (r"(?i)ошибка.*timeout", "(~ошибка & ~timeout)"),
        (r"time(?i:OUT)", "~timeOUT"),
        (r"colou?r", "(colour | color)"),
        (r"gr[ae]y", "(gray | grey)"),
        (r"x(ab){2}y", "xababy"),
        (r"x(ab){2,}yz", "(ababyz & xabab)"),
        (r"abc(def)*ghi", "(abc & ghi)"),
        (r"^GET\b.*\bok$", "(<GET> & <ok>)"),
        (r"\b-ab\b", "-ab>"),
        (r"one.*two|three", "((one & two) | three)"),
        (r"\x41\t\x{44f}\/", "A\tя/"),
    ] {
        assert_eq!(spell(&required_by_regex(pattern, false, false).unwrap()), expected, "{pattern}");
    }
    assert_eq!(spell(&required_by_regex("ab|c", true, true).unwrap()), "(~<ab> | ~<c>)");
}

#[test]
fn what_engines_match_differently_requires_nothing() {
    for disputed in [
        r"\v",
        r"\<",
        r"\>",
        r"\b{start}",
        r"\xe9",
        "\u{fffd}",
        r"[\x{fffc}-\x{fffe}]",
        "x{ 2}",
        "x{02}",
        "x{1, 2}",
        "x{2}+",
        "x{2}{3}",
        "[[:digit:]]",
        "[--/]",
        "[]-a]",
        r"[\v]",
        r"\w",
        r"\pL",
        "[^a]",
    ] {
        let required = required_by_regex(&format!("abc{disputed}def"), false, false).unwrap();
        assert_eq!(spell(&required), "(abc & def)", "{disputed}");
    }
}

#[test]
fn an_expression_that_requires_nothing_says_why() {
    for (reason, patterns) in [
        ("3 literal characters", &["", "ош", ".*", "ab", "abc|d", "(abc)?", r"\d{3}-\d{4}"][..]),
        ("inside a class", &["abc[a[b]|c]", "abc[a&&b]", "abc[a--b]", "abc[a~~b]", "abc[A-[]x]"]),
        ("flag x", &["(?x)abc def", "abc(?x: d)"]),
        ("RE2, Java and Rust share", &["abc(?=d)", r"(abc)\1", r"\Qabc\E", "abc{,2}", "(abc", r"abc\Z", r"abc\012"]),
    ] {
        for pattern in patterns {
            assert!(why_nothing(pattern).contains(reason), "{pattern}: {}", why_nothing(pattern));
        }
    }
}

#[test]
fn size_and_stack_are_bounded() {
    let run = || {
        let words = |count, between| (0..count).map(|n| format!("word{n}")).collect::<Vec<_>>().join(between);
        let nested = |open: &str, close: &str, depth| format!("{}abc{}", open.repeat(depth), close.repeat(depth));
        assert!(why_nothing(&words(MAX_LITERALS + 1, "|")).contains("alternatives"));
        assert!(why_nothing(&"a".repeat(MAX_PATTERN_BYTES + 1)).contains("bytes does not prune"));
        for (open, close) in [("(", ")"), ("[", "]"), ("", "+")] {
            assert!(why_nothing(&nested(open, close, 20_000)).contains("nested"));
        }
        for pattern in [
            words(MAX_LITERALS, "|"),
            words(5000, ".*"),
            format!("({}).*needle", words(5000, "|")),
            format!("{}|{}", words(100, ".*"), words(40, "|")),
            "[ab]".repeat(10_000),
            "a".repeat(MAX_PATTERN_BYTES),
            nested("(", ")", 63),
            nested("(", "){1000}", 31),
            nested("(xyz.|def.", ")", 20),
        ] {
            assert!(required_by_regex(&pattern, false, false).unwrap().literals() <= MAX_LITERALS);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

/// A random expression, and a text that it probably matches.
fn random_expression(depth: u32, rng: &mut StdRng) -> (String, String) {
    let mut parts = |count| (0..count).map(|_| random_expression(depth - 1, rng)).collect::<(Vec<_>, Vec<_>)>();
    let (patterns, texts) = if depth == 0 { Default::default() } else { parts(3) };
    match rng.random_range(0..if depth == 0 { 5 } else { 12 }) {
        0..3 => {
            let text: String = random_text(rng).chars().take(rng.random_range(1..9)).collect();
            (regex::escape(&text), text)
        }
        3 => {
            let atoms = [
                (".", "q"),
                ("[0-9]", "4"),
                ("[ks]", "s"),
                ("[a-c]", "b"),
                ("[^a]", "é"),
                (".*", "x y"),
                ("[яß]", "ß"),
            ];
            atoms.choose(rng).map(|&(pattern, text)| (pattern.into(), text.into())).unwrap()
        }
        4 => (
            [r"(?-u:\b)", r"\b", r"\B", "(?m:^)", "(?m:$)", "(?i)", "(?-i)"].choose(rng).unwrap().to_string(),
            String::new(),
        ),
        5..8 => (patterns.concat(), texts.concat()),
        8 => (format!("({})", patterns.join("|")), texts.choose(rng).unwrap().clone()),
        9 => (
            format!("(?i:{})", patterns[0]),
            if rng.random() { texts[0].to_uppercase() } else { texts[0].to_lowercase() },
        ),
        _ => {
            let counts =
                [("?", 0, 1), ("*", 0, 2), ("+?", 1, 3), ("{2}", 2, 2), ("{2,}", 2, 3), ("{1,3}", 1, 3), ("{0}", 0, 0)];
            let &(operator, min, max) = counts.choose(rng).unwrap();
            (format!("(?:{}){operator}", patterns[0]), texts[0].repeat(rng.random_range(min..=max)))
        }
    }
}

fn may_match(required: &Required, granule: &mut Granule) -> bool {
    match required {
        Required::Literal { bytes, pins, ignore_case } => {
            granule.may_match(&TextNeeds::of(&TextPattern::literal(bytes, *pins), *ignore_case))
        }
        Required::All(parts) => parts.iter().all(|part| may_match(part, granule)),
        Required::Any(parts) => parts.iter().any(|part| may_match(part, granule)),
    }
}

#[test]
fn no_match_of_a_random_expression_is_ruled_out() {
    let (mut rng, mut granule, mut ruled_out) = (StdRng::seed_from_u64(1), Granule::new(), 0);
    for _ in 0..2000 {
        let (pattern, text) = random_expression(rng.random_range(1..4), &mut rng);
        let (whole, ignore_case) = (rng.random_bool(0.2), rng.random_bool(0.2));
        let Ok(required) = required_by_regex(&pattern, whole, ignore_case) else { continue };
        let anchored = if whole { format!("^(?:{pattern})$") } else { pattern.clone() };
        let oracle = RegexBuilder::new(&anchored).case_insensitive(ignore_case).build().unwrap();
        let swapped = text.replace('k', "\u{212a}").replace('S', "ſ");
        let surrounded = |text: &str, rng: &mut StdRng| [random_bytes(rng), text.into(), random_bytes(rng)].concat();
        for value in [surrounded(&text, &mut rng), surrounded(&swapped, &mut rng), random_bytes(&mut rng), text.into()]
        {
            granule.fill(&[&value]);
            if !may_match(&required, &mut granule) {
                assert!(!oracle.is_match(&value), "{anchored:?} needs {} of {value:x?}", spell(&required));
                ruled_out += 1;
            }
        }
    }
    assert!(ruled_out > 500, "{ruled_out}");
    granule.assert_probed(1000);
}
