//! The tokenizer, safe tokens, and the token filter with its builder.

use std::collections::HashSet;

use pqskip::ErrorKind;
use pqskip::text::{Pins, TokenFilter, TokenFilterBuilder, Tokens, safe_tokens, tokenize};
use pqskip::values::BinaryView;
use rand::prelude::*;

fn joined(tokens: pqskip::Result<Tokens>) -> String {
    tokens.unwrap().iter().collect::<Vec<_>>().join(" ")
}

/// The definition of a token, a byte at a time.
fn plain_tokens(text: &[u8]) -> Vec<Vec<u8>> {
    let mut tokens = vec![Vec::new()];
    for &byte in text {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' => tokens.last_mut().unwrap().push(byte),
            b'A'..=b'Z' => tokens.last_mut().unwrap().push(byte + 32),
            _ => tokens.push(Vec::new()),
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// Runs of up to `longest` bytes, many of them repeats or prefixes of each other, between any other bytes.
fn random_text(size: usize, longest: usize, rng: &mut StdRng) -> Vec<u8> {
    let mut text = Vec::new();
    while text.len() < size {
        let length = rng.random_range(0..=longest);
        text.extend(b"aZ09".iter().cycle().take(length));
        text.extend([rng.random::<u8>(), b' '].iter().take(rng.random_range(1..=2)));
    }
    text.truncate(size);
    text
}

#[test]
fn tokens_are_lower_cased_runs() {
    assert_eq!(joined(tokenize("GET /v1/Users?id=42_é\0x get".as_bytes())), "get v1 users id 42 x get");
    assert_eq!(joined(tokenize(b"/:@[`{\xc1\xe1")), "");
}

#[test]
fn an_edge_run_is_safe_only_if_pinned() {
    let safe =
        |literal| [Pins::NONE, Pins::LEFT, Pins::RIGHT, Pins::BOTH].map(|pins| joined(safe_tokens(literal, pins)));
    assert_eq!(safe(b"GET"), ["", "", "", "get"]);
    assert_eq!(safe(b"a b c"), ["b", "a b", "b c", "a b c"]);
    assert_eq!(safe(b" a "), ["a"; 4]);
    assert_eq!(safe(b""), [""; 4]);
}

#[test]
fn each_safe_token_of_a_substring_is_a_token_of_the_value() {
    let (mut rng, mut checked) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..5000 {
        let value = random_text(rng.random_range(0..120), [4, 80][usize::from(rng.random_bool(0.2))], &mut rng);
        let start = rng.random_range(0..=value.len());
        let end = rng.random_range(start..=value.len());
        let is_boundary = |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphanumeric());
        let left = is_boundary(value[..start].last()) && rng.random();
        let pins = Pins { left, right: is_boundary(value.get(end)) && rng.random() };

        let tokens = plain_tokens(&value);
        for token in safe_tokens(&value[start..end], pins).unwrap().iter() {
            assert!(tokens.contains(&token.into()), "{token} of {start}..{end} of {value:?} with {pins:?}");
            checked += 1;
        }
        let mut filter = TokenFilter::new(100, 0.01).unwrap();
        tokens.iter().for_each(|token| filter.add(token));
        assert!(filter.check_literal(&value[start..end], pins));
    }
    assert!(checked > 5000);
}

#[test]
fn a_literal_is_absent_if_one_safe_token_is() {
    let mut filter = TokenFilter::new(100, 1e-9).unwrap();
    filter.add_text(b"xGETy /Api 200").unwrap();
    assert!(filter.check(b"api") && !filter.check(b"Api"));
    assert!(filter.check_literal(b"GET", Pins::NONE) && !filter.check_literal(b"GET", Pins::BOTH));
    assert!(filter.check_literal(b"/API 20", Pins::LEFT) && !filter.check_literal(b"/API 20", Pins::RIGHT));
}

/// Asserts that each bulk route gives the filter that adding the plain tokens one by one does.
fn assert_bulk_matches(values: &[Vec<u8>]) {
    let distinct: HashSet<_> = values.iter().flat_map(|value| plain_tokens(value)).collect();
    let empty = || TokenFilter::new(distinct.len() as u64, 0.001).unwrap();
    let mut expected = empty();
    distinct.iter().for_each(|token| expected.add(token));

    let slices: Vec<_> = values.iter().map(Vec::as_slice).collect();
    let view = BinaryView::from_slices(&slices, None).unwrap();
    let (mut by_view, mut by_text, mut builder) = (empty(), empty(), TokenFilterBuilder::new(0.001).unwrap());
    by_view.add_view(&view).unwrap();
    for value in values {
        by_text.add_text(value).unwrap();
        builder.add_text(value).unwrap();
    }
    assert_eq!(builder.distinct_count(), distinct.len());
    builder.add_view(&view).unwrap();
    assert_eq!([&by_view, &by_text, &builder.build().unwrap()], [&expected; 3]);
}

#[test]
fn bulk_tokenizing_finds_exactly_the_tokens() {
    let mut rng = StdRng::seed_from_u64(2);
    for (rows, size, longest) in
        [(0, 1, 0), (2000, 4, 3), (600, 100, 9), (300, 200, 40), (6, 20_000, 18), (6, 30_000, 9000)]
    {
        let values: Vec<_> = (0..rows).map(|_| random_text(rng.random_range(0..size), longest, &mut rng)).collect();
        assert_bulk_matches(&values);
    }
    // More distinct tokens than any cache holds, as dense as tokens can be, and then all again.
    let numbers = (0..12_000).map(|number| format!("{number} a b {number:012}").into_bytes());
    assert_bulk_matches(&numbers.clone().chain(numbers).chain([b"a b ".repeat(5000)]).collect::<Vec<_>>());
}

#[test]
fn a_token_may_end_anywhere_around_the_end_of_a_chunk() {
    for size in 4090..4100 {
        for token in [1, 7, 8, 15, 16, 24, size] {
            let value = [vec![b'-'; size - token], vec![b'Q'; token]].concat();
            assert_bulk_matches(&[value.clone(), b"next".into(), [&value[..], b"\xff7"].concat()]);
        }
    }
}

/// The measured false-positive rate over the one asked for, across some filters of `items` items each.
fn rate_ratio(filters: u64, items: u64, rate: f64) -> f64 {
    let (mut fresh, mut hits) = ((0_u64..).map(u64::to_le_bytes), 0);
    for _ in 0..filters {
        let mut filter = TokenFilter::new(items, rate).unwrap();
        fresh.by_ref().take(items as usize).for_each(|item| filter.add(&item));
        hits +=
            fresh.by_ref().take((1000.0 / rate / filters as f64) as usize).filter(|item| filter.check(item)).count();
    }
    hits as f64 / 1000.0
}

#[test]
fn the_measured_rate_is_close_to_the_one_asked_for() {
    for (items, rate) in [(10_000, 0.1), (10_000, 0.01), (10_000, 0.001), (100_000, 0.03), (100_000, 0.001)] {
        let ratio = rate_ratio(1, items, rate);
        assert!((0.8..=1.2).contains(&ratio), "{ratio} times {rate}, with {items} items");
    }
}

#[test]
fn a_small_filter_misses_its_rate_as_documented() {
    let ratio = rate_ratio(1000, 10, 0.001);
    assert!(ratio > 3.0, "{ratio}");
}

#[test]
fn sizing_refuses_what_it_cannot_do() {
    for rate in [0.0, 1.0, -0.1, 1.5, f64::NAN, f64::INFINITY] {
        assert_eq!(TokenFilter::new(10, rate).unwrap_err().kind(), ErrorKind::InvalidArgument);
        assert_eq!(TokenFilterBuilder::new(rate).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    for items in [1 << 40, u64::MAX] {
        assert_eq!(TokenFilter::new(items, 0.01).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn every_filter_that_sizing_gives_decodes() {
    for (items, rate) in [(0, 0.5), (1, f64::from_bits(1)), (5000, 1.0 - f64::EPSILON), (5000, 0.01)] {
        let mut filter = TokenFilter::new(items, rate).unwrap();
        filter.add(b"item");
        let encoded = filter.encode().unwrap();
        assert_eq!(TokenFilter::decode(&[&encoded[..], b"more"].concat()).unwrap(), (filter, encoded.len()));
    }
}

#[test]
fn a_cut_or_a_flipped_bit_never_decodes() {
    let mut filter = TokenFilter::new(20, 0.01).unwrap();
    filter.add(b"item");
    let encoded = filter.encode().unwrap();
    for length in 0..encoded.len() {
        assert_eq!(TokenFilter::decode(&encoded[..length]).unwrap_err().kind(), ErrorKind::Corrupt);
    }
    for bit in 0..encoded.len() * 8 {
        let mut damaged = encoded.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(TokenFilter::decode(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn a_bad_header_is_refused_though_its_checksum_holds() {
    let decode = |header: &[u8], words: usize| {
        let body = [header, &vec![0; words * 8]].concat();
        TokenFilter::decode(&[&body[..], &crc32c::crc32c(&body).to_le_bytes()].concat())
    };
    assert_eq!(decode(&[1, 7, 64], 1).unwrap().0.num_hashes(), 7);
    for (header, words, cause) in [
        (&[2, 7, 64][..], 1, "version 2"),
        (&[1, 0, 64], 1, "k = 0"),
        (&[1, 65, 64], 1, "k = 65"),
        (&[1, 0x80, 0x10, 0x80, 0x20], 64, "k = 2048"),
        (&[1, 7, 0], 0, "0 bits"),
        (&[1, 7, 72], 2, "72 bits"),
        (&[1, 7, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 1], 1, "cut short"),
        (&[1, 7, 0xc0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2], 1, "64 bits"),
        (&[1, 0x87, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0, 64], 1, "64 bits"),
    ] {
        let failure = decode(header, words).unwrap_err();
        assert!(failure.message().contains(cause), "{cause}: {failure}");
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn running_out_of_memory_never_reads_as_absent() {
    // No machine has room for a bit for each entry of this dictionary.
    let entries = BinaryView::from_fixed(&[], 0, usize::MAX, None).unwrap();
    let view = BinaryView::from_dictionary(entries, &[0], None).unwrap();

    let mut filter = TokenFilter::new(100, 0.01).unwrap();
    assert_eq!(filter.add_view(&view).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert!(filter.check(b"anything"));

    let mut builder = TokenFilterBuilder::new(0.01).unwrap();
    assert_eq!(builder.add_view(&view).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(builder.build().unwrap_err().kind(), ErrorKind::InvalidState);
}

#[test]
fn the_example_in_the_docs_runs() -> pqskip::Result<()> {
    let mut builder = TokenFilterBuilder::new(0.001)?;
    builder.add_text(b"GET /api/users 200")?;
    let filter = builder.build()?;
    assert!(!filter.check_literal(b"/api/orders/", Pins::NONE)); // no value contains it
    let stored = filter.encode()?;
    assert!(TokenFilter::decode(&stored)?.0.check(b"users"));
    Ok(())
}
