use std::collections::BTreeSet;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use xxhash_rust::xxh3::Xxh3Default;

use super::*;

fn fold(text: &str) -> Vec<u8> {
    text.chars().flat_map(|c| Folded::of(c).as_bytes().to_vec()).collect()
}

fn is_known(c: char) -> bool {
    !Folded::of(c).findings.unknown_case()
}

/// The other cases of a character, by Rust's tables and by those of the regex crate.
fn other_cases(c: char) -> Vec<String> {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    class.case_fold_simple();
    let simple = class.iter().flat_map(|range| range.start()..=range.end()).map(String::from);
    let all = simple.chain([c.to_lowercase().collect(), c.to_uppercase().collect()]);
    all.filter(|other| !other.chars().eq([c])).collect()
}

/// The toolchain's tables are newer than Unicode 16, and grow newer with it.
#[test]
fn every_code_point_folds_as_its_other_cases_do_unless_one_is_reported() {
    let mut pairs = 0;
    for c in '\0'..=char::MAX {
        for other in other_cases(c).iter().filter(|other| is_known(c) && other.chars().all(is_known)) {
            assert_eq!(fold(&c.to_string()), fold(other), "{c:?} and {other:?}");
            pairs += 1;
        }
    }
    assert!(pairs > 5000, "{pairs}");
}

/// If this fails, a library has changed the keys of stored indexes. The digest was made from Unicode 16's tables
/// by Python's `str.casefold`.
#[test]
fn the_folding_is_that_of_unicode_16() {
    let (mut folder, mut digest) = (Folder::default(), Xxh3Default::new());
    for c in '\0'..=char::MAX {
        digest.update(folder.fold(c.encode_utf8(&mut [0; 4]).as_bytes()).unwrap().0);
        digest.update(b"\n");
    }
    assert_eq!(digest.digest(), 9_821_016_541_580_189_091);
}

#[test]
fn letters_that_depend_on_language_or_neighbours_fold_alike() {
    for group in [
        &["i", "I", "İ", "ı", "i\u{307}", "I\u{307}"][..],
        &["ss", "ß", "ẞ", "ſS"],
        &["οδοσ", "οδος", "ΟΔΟΣ"],
        &["k", "\u{212a}"],
        &["ᾳ", "ᾼ", "ΑΙ"],
    ] {
        assert!(group.iter().all(|text| fold(text) == fold(group[0])), "{group:?}");
    }
}

#[test]
fn each_letter_of_an_alphabet_has_a_byte_of_its_own() {
    for alphabet in ['а'..='я', 'α'..='ρ', 'א'..='ת', 'ا'..='غ', 'क'..='ह', 'ก'..='ฮ', 'ぁ'..='ゖ'] {
        let bytes = fold(&String::from_iter(alphabet.clone()));
        assert_eq!([bytes.len(), BTreeSet::from_iter(&bytes).len()], [alphabet.count(); 2]);
    }
}

#[test]
fn later_letters_are_reported_and_later_emoji_are_not() {
    for c in ['\u{a7ce}', '\u{a7d2}', '\u{16ea0}', '\u{1df95}'] {
        assert!(!is_known(c), "{c:?}");
        assert_eq!(Folded::of(c).as_bytes(), c.to_string().as_bytes());
    }
    assert!(['\u{a7cb}', '\u{1faea}', '\u{323b0}', '\u{e000}', '\u{fffd}'].into_iter().all(is_known));
}

#[test]
fn folding_in_bulk_keeps_invalid_bytes_and_tells_apart_characters_that_share_a_slot() {
    let text = ["Я\u{842f}Я".as_bytes(), b"\xff\xd0", "Aß".as_bytes()].concat();
    let mut folder = Folder::default();
    let (folded, findings) = folder.fold(&text).unwrap();
    assert_eq!(folded, [&fold("я\u{842f}я")[..], b"\xff\xd0ass"].concat());
    assert!(findings.joins_tokens() && !findings.unknown_case());
}
