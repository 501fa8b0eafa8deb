use std::collections::BTreeSet;

use rand::prelude::*;

use super::*;
use crate::text::analyzer::{hexagram_key, trigram_key};
use crate::text::samples::{Granule, random_bytes, random_text};
use crate::text::{Pins, TextNeeds, TextPattern};

/// The ways in which engines make text caseless.
const CASELESS: [fn(&str) -> String; 6] = [
    str::to_lowercase,
    str::to_uppercase,
    |text| text.to_uppercase().to_lowercase(),
    |text| text.chars().flat_map(|c| c.to_lowercase().take(1)).collect(),
    |text| {
        text.chars().map(|c| if c.to_uppercase().len() == 1 { c.to_uppercase().next().unwrap() } else { c }).collect()
    },
    |text| unicase::UniCase::unicode(text).to_folded_case(),
];

fn needs(pattern: &str, ignore_case: bool) -> TextNeeds {
    TextNeeds::of(&TextPattern::like(pattern.as_bytes(), None, ignore_case).unwrap(), ignore_case)
}

/// A random part of a value, with every pin that is true of it.
fn random_literal(value: &[u8], cuts: &[usize], rng: &mut StdRng) -> TextPattern {
    let (a, b) = (*cuts.choose(rng).unwrap(), *cuts.choose(rng).unwrap());
    let (before, after) = (&value[..a.min(b)], &value[a.max(b)..]);
    let is_boundary = |byte: Option<&u8>| !byte.is_some_and(u8::is_ascii_alphanumeric);
    let pins = Pins { left: is_boundary(before.last()), right: is_boundary(after.first()) };
    TextPattern::literal(&value[a.min(b)..a.max(b)], pins)
}

#[test]
fn any_bytes_of_a_value_need_only_its_keys() {
    let (mut rng, mut granule) = (StdRng::seed_from_u64(1), Granule::new());
    for _ in 0..1500 {
        let value = random_bytes(&mut rng);
        granule.fill(&[&value]);
        let cuts = Vec::from_iter(0..=value.len());
        for round in 0..8 {
            let pattern = random_literal(&value, &cuts, &mut rng);
            assert!(granule.may_match(&TextNeeds::of(&pattern, round % 2 == 0)), "{pattern:?} in {value:x?}");
        }
    }
    granule.assert_probed(3000);
}

#[test]
fn any_part_of_a_value_in_any_case_needs_only_its_keys() {
    let (mut rng, mut granule) = (StdRng::seed_from_u64(2), Granule::new());
    for _ in 0..1500 {
        let value = random_bytes(&mut rng);
        granule.fill(&[&value]);
        for caseless in CASELESS {
            let text = caseless(&String::from_utf8_lossy(&value));
            let cuts: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
            let pattern = random_literal(text.as_bytes(), &cuts, &mut rng);
            assert!(granule.may_match(&TextNeeds::of(&pattern, true)), "{pattern:?} in {value:x?}");
        }
    }
    granule.assert_probed(3000);
}

#[test]
fn a_like_pattern_needs_only_the_keys_of_a_value_that_fits_it() {
    let (mut rng, mut granule) = (StdRng::seed_from_u64(3), Granule::new());
    for round in 0..3000 {
        let (text, caseless) = (random_text(&mut rng), *CASELESS.choose(&mut rng).unwrap());
        let (mut pattern, mut value) = (String::new(), String::new());
        for c in text.chars() {
            let (wildcard, stands_for) = match rng.random_range(0..24) {
                0 => ('_', c.to_string()),
                1 => ('%', random_text(&mut rng)),
                _ => (c, c.to_string()),
            };
            pattern.push(wildcard);
            value.push_str(&stands_for);
        }
        match round % 3 {
            1 => pattern = caseless(&pattern),
            2 => value = caseless(&value),
            _ => {}
        }
        granule.fill(&[value.as_bytes()]);
        assert!(granule.may_match(&needs(&pattern, round % 3 != 0)), "{pattern:?} in {value:?}");
    }
    granule.assert_probed(1000);
}

#[test]
fn needles_of_any_script_rule_a_granule_out() {
    let mut granule = Granule::new();
    granule.fill(&["Straße 10.1.2.3", "Ошибка: нет связи", "错误：连接超时", "user alice from bob"].map(str::as_bytes));
    for present in ["%STRASSE%", "%ОШИБКА%", "%连接超%", "%.1.2.%", "%alice from%", "strasse %"] {
        assert!(granule.may_match(&needs(present, true)), "{present}");
    }
    for absent in ["%session%", "%ОШИБКИ%", "%连超%", "%10.2.1.3%", "%user bob%", "%2.3 ош%", "strass %"] {
        assert!(!granule.may_match(&needs(absent, true)), "{absent}");
    }
}

#[test]
fn the_tokens_of_a_word_may_lie_anywhere() {
    let mut granule = Granule::new();
    granule.fill(&[b"timeout of the CONNECTION"]);
    assert!(granule.may_match(&TextNeeds::of(&TextPattern::tokens(b"connection-timeout"), false)));
    assert!(!granule.may_match(&TextNeeds::of(&TextPattern::tokens(b"connect"), false)));
}

#[test]
fn an_unknown_letter_or_too_many_joins_keep_only_their_granule_and_only_if_case_is_ignored() {
    let mut granule = Granule::new();
    for value in ["pa\u{1df95}word".to_owned(), "aß".repeat(MAX_JOINS + 1)] {
        granule.fill(&[value.as_bytes()]);
        assert!(granule.may_match(&needs("%password%", true)) && !granule.may_match(&needs("%password%", false)));
    }
    granule.fill(&[b"password"]);
    assert!(granule.may_match(&needs("%pa\u{1df95}word%", true)) && !granule.may_match(&needs("%other%", true)));
}

#[test]
fn a_long_needle_has_few_keys_which_reach_its_id_and_both_halves() {
    let mut rng = StdRng::seed_from_u64(4);
    let mut words =
        || String::from_iter((0..2000).map(|_| char::from(*b"abcdefghijklmnop ".choose(&mut rng).unwrap())));
    let (first, second, other) = (words(), words(), words());
    let long = needs(&format!("%{first}9f3c7be01d55{second}%"), false);
    assert_eq!(long.keys().len(), 64);

    let mut granule = Granule::new();
    for parts in
        [[&first, "qrstuvwxyzqr", &second], [&first, "9f3c7be01d55", &other], [&other, "9f3c7be01d55", &second]]
    {
        granule.fill(&[parts.concat().as_bytes()]);
        let mut grams = long.keys().iter().filter(|key| key.analyzer != Analyzer::Tokens).take(12);
        assert!(!grams.all(|key| granule.holds(key)));
    }
}

#[test]
fn a_pattern_that_is_cut_short_needs_no_part_of_a_token_or_character() {
    let mut granule = Granule::new();
    for start in 0..5 {
        let value = [" ".repeat((64 << 10) - 6 - start), "a1b2c3d4Я7 end".into()].concat().into_bytes();
        granule.fill(&[&value]);
        for pattern in [TextPattern::literal(&value, Pins::BOTH), TextPattern::tokens(&value)] {
            assert!(granule.may_match(&TextNeeds::of(&pattern, false)), "{start}");
        }
    }
    granule.assert_probed(4);
}

#[test]
fn granules_have_exactly_the_keys_of_their_values_however_those_are_batched() {
    let (mut rng, mut collector) = (StdRng::seed_from_u64(5), KeyCollector::new(true, true));
    for count in [3000, 0, 1, 40, 3000] {
        let mut values: Vec<String> =
            (0..count).map(|_| random_text(&mut rng).replace(|c: char| !c.is_ascii(), "")).collect();
        values.extend((count > 1).then(|| values.concat()));
        let mut expected = [(); 3].map(|()| BTreeSet::new());
        for value in values.iter().filter(|value| !value.is_empty()).map(|value| value.to_lowercase()) {
            let tokens = value.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty());
            expected[0].extend(tokens.map(|token| token_key(token.as_bytes())));
            let padded = format!("   {value}   ").into_bytes();
            expected[1].extend(padded.windows(3).filter_map(trigram_key));
            let indexed = padded.windows(6).filter(|gram| {
                let ends = if gram.iter().any(u8::is_ascii_digit) { &[0, 1, 4, 5][..] } else { &[0, 5] };
                ends.iter().all(|&at| gram[at] != b' ') && !gram.windows(2).any(|pair| pair == b"  ")
            });
            expected[2].extend(indexed.map(|gram| hexagram_key(gram).unwrap()));
        }
        for batch in values.iter().map(String::as_bytes).collect::<Vec<_>>().chunks(700) {
            collector.add_view(&BinaryView::from_slices(batch, None).unwrap()).unwrap();
        }
        let granule = collector.finish_granule().unwrap();
        for (analyzer, expected) in Analyzer::ALL.into_iter().zip(expected) {
            assert!(granule.keys(analyzer).iter().eq(&expected), "{analyzer:?} of {count} values");
        }
    }
}
