//! Random text and predicates, judged row by row by code that shares nothing with the library.

use pqskip::footer::FileTags;
use pqskip::index::IndexKind;
use pqskip::predicate::Predicate;
use pqskip::prune::Reason;
use pqskip::text::Pins;
use rand::prelude::*;

use crate::support::{ALL_KINDS, TAGS, Table, bare, equal, i64s, one_of, prune};
use crate::text::folding_letters;

const ROW_GROUPS: usize = 8;
const ROWS: usize = 6;
/// The ways in which engines ignore case. A row matches if it does under any.
const FOLDINGS: [fn(&str) -> String; 4] =
    [str::to_lowercase, str::to_uppercase, |text| text.to_lowercase().to_uppercase(), str::to_ascii_lowercase];

struct Row {
    text: Option<String>,
    id: i64,
}

/// SQL's truth value for a row.
type Truth = dyn Fn(&Row) -> Option<bool>;

/// A predicate, and its truth for a row, where `None` is NULL.
struct Test {
    predicate: Predicate,
    truth: Box<Truth>,
    name: String,
}

/// A piece of a LIKE pattern.
#[derive(Clone, Debug)]
enum Piece {
    Many,
    One,
    Literal(String),
}

fn fits(pattern: &[Piece], text: &str, fold: fn(&str) -> String) -> bool {
    let Some((first, rest)) = pattern.split_first() else { return text.is_empty() };
    let mut cuts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    match first {
        Piece::Many => cuts.any(|at| fits(rest, &text[at..], fold)),
        Piece::One => cuts.nth(1).is_some_and(|at| fits(rest, &text[at..], fold)),
        Piece::Literal(literal) => text.strip_prefix(&fold(literal)).is_some_and(|text| fits(rest, text, fold)),
    }
}

fn holds(text: &str, literal: &str, pins: Pins) -> bool {
    let is_edge = |beside: Option<char>| beside.is_none_or(|c| !c.is_ascii_alphanumeric());
    (0..=text.len()).filter_map(|at| text.split_at_checked(at)).any(|(before, rest)| {
        let after = rest.strip_prefix(literal);
        after.is_some_and(|after| {
            (!pins.left || is_edge(before.chars().last())) && (!pins.right || is_edge(after.chars().next()))
        })
    })
}

fn tokens(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty()).map(str::to_lowercase).collect()
}

/// Makes text and tests.
struct Dice {
    rng: StdRng,
    folding_letters: Vec<char>,
}

impl Dice {
    fn text(&mut self, may_fold: bool) -> String {
        let mut text = String::new();
        for _ in 0..self.rng.random_range(0..9) {
            let rng = &mut self.rng;
            match rng.random_range(0..10) {
                0 => text += &format!("{:x}", rng.random::<u64>() >> rng.random_range(0..60)),
                1..=3 => {
                    text += ["Strasse", "office", "KELVIN", "fist", "in", "k", "disconnected", "7"].choose(rng).unwrap()
                }
                4 => text.push(*['é', 'É', 'σ', '本', '😀', '\u{307}'].choose(rng).unwrap()),
                5 if may_fold => text.push(*self.folding_letters.choose(rng).unwrap()),
                _ => text.push(*[' ', ' ', '-', '%', '_', '\\', '!', '\n', '\0'].choose(rng).unwrap()),
            }
        }
        text
    }

    fn rows(&mut self) -> Vec<Vec<Row>> {
        let group = |_| {
            let may_fold = self.rng.random_bool(0.3);
            let row = |_| Row {
                text: self.rng.random_bool(0.9).then(|| self.text(may_fold)),
                id: self.rng.random_range(0..200),
            };
            (0..ROWS).map(row).collect()
        };
        (0..ROW_GROUPS).map(group).collect()
    }

    /// Mostly a stored text, so that tests have matches.
    fn sample(&mut self, groups: &[Vec<Row>]) -> String {
        let stored = groups.choose(&mut self.rng).unwrap().choose(&mut self.rng).unwrap().text.clone();
        stored.filter(|_| self.rng.random_bool(0.85)).unwrap_or_else(|| self.text(true))
    }

    fn cut<'a>(&mut self, text: &'a str) -> (&'a str, &'a str) {
        let cuts: Vec<_> = (0..=text.len()).filter_map(|at| text.split_at_checked(at)).collect();
        *cuts.choose(&mut self.rng).unwrap()
    }

    fn part(&mut self, text: &str) -> String {
        let tail = self.cut(text).1;
        self.cut(tail).0.into()
    }

    fn like(&mut self, mut text: &str, ignore_case: bool) -> (Vec<Piece>, String, Option<char>) {
        let escape = *[None, Some('\\'), Some('!')].choose(&mut self.rng).unwrap();
        let recase = if ignore_case { *FOLDINGS.choose(&mut self.rng).unwrap() } else { str::to_owned };
        let (mut pieces, mut pattern) = (Vec::new(), String::new());
        while let Some(first) = text.chars().next() {
            let (piece, taken) = match self.rng.random_range(0..if pieces.is_empty() { 3 } else { 16 }) {
                0 => (Piece::Many, self.cut(text).0.len()),
                1 => (Piece::One, first.len_utf8()),
                _ if escape.is_none() && "%_".contains(first) => (Piece::One, 1),
                _ => (Piece::Literal(recase(&first.to_string())), first.len_utf8()),
            };
            match &piece {
                Piece::Many => pattern.push('%'),
                Piece::One => pattern.push('_'),
                Piece::Literal(literal) => {
                    pattern.extend(escape.filter(|&escape| ['%', '_', escape].contains(&first)));
                    pattern += literal;
                }
            }
            pieces.push(piece);
            text = &text[taken..];
        }
        (pieces, pattern, escape)
    }

    fn leaf(&mut self, groups: &[Vec<Row>]) -> Test {
        fn on_text(name: String, predicate: Predicate, truth: impl Fn(&str) -> bool + 'static) -> Test {
            Test { predicate, truth: Box::new(move |row| row.text.as_deref().map(&truth)), name }
        }
        let (text, ignore_case) = (self.sample(groups), self.rng.random());
        let foldings = if ignore_case { FOLDINGS.to_vec() } else { vec![str::to_owned as _] };
        let (part, (head, tail)) = (self.part(&text), self.cut(&text));
        let (head, tail) = (head.to_owned(), tail.to_owned());
        match self.rng.random_range(0..13) {
            0 => on_text(format!("= {text:?}"), equal("text", &*text), move |value| value == text),
            1 => {
                let list = [text, self.sample(groups), part];
                let predicate = one_of("text", list.iter().map(String::as_str));
                on_text(format!("in {list:?}"), predicate, move |value| list.iter().any(|item| item == value))
            }
            2 => on_text(format!("contains {part:?}"), Predicate::contains("text", &part), move |value| {
                value.contains(&part)
            }),
            3 => on_text(format!("starts {head:?}"), Predicate::starts_with("text", &head), move |value| {
                value.starts_with(&head)
            }),
            4 => on_text(format!("ends {tail:?}"), Predicate::ends_with("text", &tail), move |value| {
                value.ends_with(&tail)
            }),
            5 => {
                let word = tokens(&text).choose(&mut self.rng).map_or("none".into(), |word| word.to_uppercase());
                on_text(format!("token {word:?}"), Predicate::has_token("text", &word), move |value| {
                    tokens(value).contains(&word.to_lowercase())
                })
            }
            6 | 7 => {
                let pins = Pins { left: self.rng.random(), right: self.rng.random() };
                let part = foldings.choose(&mut self.rng).unwrap()(&part);
                let predicate = Predicate::requires_literal("text", &part, pins, ignore_case);
                let name = format!("requires {part:?} {pins:?} {ignore_case}");
                on_text(name, predicate, move |value| {
                    foldings.iter().any(|fold| holds(&fold(value), &fold(&part), pins))
                })
            }
            8 => {
                let ids: [i64; 3] = std::array::from_fn(|_| self.rng.random_range(0..200));
                let predicate = one_of("id", ids);
                Test {
                    predicate,
                    truth: Box::new(move |row| Some(ids.contains(&row.id))),
                    name: format!("id in {ids:?}"),
                }
            }
            _ => {
                let (pieces, pattern, escape) = self.like(&text, ignore_case);
                let predicate = if ignore_case {
                    Predicate::ilike("text", &pattern, escape)
                } else {
                    Predicate::like("text", &pattern, escape)
                };
                let name = format!("like {pattern:?} {escape:?} {ignore_case}");
                on_text(name, predicate, move |value| foldings.iter().any(|&fold| fits(&pieces, &fold(value), fold)))
            }
        }
    }

    fn test(&mut self, groups: &[Vec<Row>]) -> Test {
        let choice = self.rng.random_range(0..12);
        if choice > 2 {
            return self.leaf(groups);
        }
        let (a, b) = (self.test(groups), self.leaf(groups));
        if choice == 0 {
            let truth = Box::new(move |row: &Row| (a.truth)(row).map(|truth| !truth));
            return Test { predicate: a.predicate.negate().unwrap(), truth, name: format!("not ({})", a.name) };
        }
        let (is_or, parts) = (choice == 1, [a.predicate, b.predicate]);
        let truth = Box::new(move |row: &Row| match [(a.truth)(row), (b.truth)(row)] {
            both if both.contains(&Some(is_or)) => Some(is_or),
            [a, b] => a.and(b),
        });
        let predicate = if is_or { Predicate::or(parts) } else { Predicate::and(parts) }.unwrap();
        Test { predicate, truth, name: format!("({}) {} ({})", a.name, if is_or { "or" } else { "and" }, b.name) }
    }
}

fn write(groups: &[Vec<Row>], has_statistics: bool) -> Table {
    let chunks = |rows: &Vec<Row>| {
        vec![
            rows.iter().map(|row| row.text.clone().map(String::into_bytes)).collect(),
            i64s(rows.iter().map(|row| row.id)),
        ]
    };
    let properties = if has_statistics { parquet::file::properties::WriterProperties::builder() } else { bare() };
    Table::with(properties, "optional binary text (STRING); optional int64 id;", groups.iter().map(chunks).collect())
}

#[test]
fn no_row_is_lost_on_indexed_columns() {
    let rounds = std::env::var("PQSKIP_ROUNDS").map_or(70, |rounds| rounds.parse().unwrap());
    let mut dice = Dice { rng: StdRng::seed_from_u64(5), folding_letters: folding_letters() };
    let (mut matching, mut empty, mut skipped_by_index, mut ignored) = (0, 0, 0, 0);
    for round in 0..rounds {
        let groups = dice.rows();
        let table = write(&groups, round % 4 == 0);
        // Each mix of kinds in turn.
        let kinds = ALL_KINDS.into_iter().enumerate().filter(|(bit, _)| (round % 7 + 1) >> bit & 1 == 1);
        let columns: Vec<_> = kinds.map(|(_, kind)| (0, kind)).chain([(1, IndexKind::Bloom)]).collect();
        let sound = table.index(&columns, 0.001);
        // What an edit that left the footer as it was would leave behind.
        let before_edit = FileTags { mtime_ms: Some(1), etag: None };
        let stale = write(&dice.rows(), false).index_as(&table.footer, before_edit, &columns, 0.001);

        for _ in 0..60 {
            let test = dice.test(&groups);
            let mut damaged = sound.clone();
            let at = dice.rng.random_range(0..damaged.len());
            damaged[at..].iter_mut().take(dice.rng.random_range(1..1500)).for_each(|byte| *byte = 0);

            let verdicts =
                [&sound, &damaged, &stale].map(|sidecar| prune(&table.bytes, sidecar, Some(TAGS), &test.predicate).0);
            for (group, rows) in groups.iter().enumerate() {
                let reasons = verdicts.each_ref().map(|verdicts| verdicts.row_groups()[group].reason());
                if let Some(row) = rows.iter().find(|row| (test.truth)(row) == Some(true)) {
                    assert!(
                        reasons.iter().all(|reason| reason.keeps()),
                        "{} loses {:?}: {reasons:?}",
                        test.name,
                        row.text
                    );
                    matching += 1;
                } else {
                    empty += 1;
                    skipped_by_index += usize::from(reasons[0] == Reason::Index);
                }
                assert!(reasons[0] != Reason::IndexIgnored && reasons[2] != Reason::Index, "{reasons:?}");
                ignored += usize::from(reasons[1] == Reason::IndexIgnored);
            }
        }
    }
    let counts = format!("{matching} matching, {empty} empty, {skipped_by_index} skipped, {ignored} ignored");
    assert!(matching > empty / 5 && skipped_by_index > empty / 4 && ignored > empty / 10, "{counts}");
}
