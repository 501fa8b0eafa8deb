//! Patterns, regular expressions and letter case. The rows that are expected to match are DuckDB's.

use crate::table::{Table, texts};

fn table() -> Table {
    Table::new([("s", texts([Some("Disk 7 full"), Some("a\\b\n%"), Some("İs ٧ \u{212a}ß"), Some(""), None]))])
}

#[test]
fn like_has_no_escape_of_its_own() {
    table().assert_matches(&[
        (r"s LIKE 'a\b_%'", &[1]),
        (r"s LIKE '%\%' ESCAPE '\'", &[1]),
        ("s LIKE '%'", &[0, 1, 2, 3]),
        ("s LIKE ''", &[3]),
        ("s LIKE '_s _ __'", &[2]),
        ("s NOT LIKE 'D%7%l'", &[1, 2, 3]),
        ("ends_with(s, '%') OR starts_with(s, '_')", &[1]),
        ("has_token(s, 'FULL disk') AND NOT has_token(s, 'dis')", &[0]),
    ]);
}

#[test]
fn case_maps_one_character_to_one() {
    table().assert_matches(&[
        ("s ILIKE '%IS%'", &[0, 2]),
        ("s ILIKE '%kẞ'", &[2]),
        ("s ILIKE '%ss'", &[]),
        ("lower(s) = 'is ٧ kß'", &[2]),
        ("upper(s) LIKE '%ẞ'", &[2]),
        ("lower(s) LIKE 'Disk%'", &[]),
        ("lower(s) NOT LIKE 'Disk%'", &[0, 1, 2, 3]),
        ("upper(s) NOT IN ('disk 7 full', '')", &[0, 1, 2]),
        ("regexp_matches(lower(s), '(?-i)^disk')", &[0]),
        ("lower(s) IS NULL", &[4]),
    ]);
}

#[test]
fn regular_expressions_are_re2_s() {
    table().assert_matches(&[
        (r"regexp_matches(s, '\d')", &[0]),
        (r"regexp_matches(s, '[^\w\s]\s\D')", &[2]),
        (r"regexp_matches(s, '\bs\b')", &[2]),
        ("regexp_matches(s, 'b.%')", &[]),
        ("regexp_matches(s, 'b.%', 's')", &[1]),
        (r"regexp_like(s, 'A\B', 'il')", &[1]),
        ("regexp_full_match(s, 'Disk|')", &[3]),
        ("s SIMILAR TO 'D.*'", &[0]),
        ("s RLIKE 'f(u|a)l' AND s ~ 'sk' AND s ~* 'SK' AND s !~ 'SK'", &[0]),
    ]);
}

#[test]
fn a_position_tells_whether_text_is_there() {
    table().assert_matches(&[
        ("instr(s, 'k 7') > 0 AND 0 <> strpos(s, 'l') AND position('D' IN s) >= 1", &[0]),
        ("instr(s, 'k 7') = 0", &[1, 2, 3]),
        ("strpos(s, 'a') = 1", &[1]),
    ]);
}

#[test]
fn these_tests_have_evidence() {
    for sql in
        ["lower(s) = 'abc'", "contains(upper(s), 'ABC')", "instr(s, 'abc') > 0", "s ~ 'abc+'", "lower(s) ~ 'abc'"]
    {
        // Only a chunk of nulls is ruled out without an index.
        assert_eq!(table().prune(sql), Ok((vec![0, 1, 2, 3], Vec::new())), "{sql}");
    }
}

#[test]
fn what_matched_is_highlighted() {
    let highlights = |sql| table().filter(sql).unwrap().highlights("s", "Disk 7 full, disk 8");
    assert_eq!(highlights("s ILIKE '%DISK%'"), [0..4, 13..17]);
    assert_eq!(highlights(r"s LIKE 'Di%7%' OR s ~ '\d f' OR contains(s, '8')"), [0..8, 18..19]);
    assert!(highlights("s NOT LIKE '%full%'").is_empty());
}
