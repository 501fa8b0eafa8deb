//! Random histories of a table: appends, rewrites, copies, deletions, changed columns, killed runs and damage.
//!
//! No prune ever loses a row, and after a whole refresh a prune keeps only the pages that match.

use std::rc::Rc;

use pqskip::index::IndexKind::{Bloom, Bounds, Substrings, Tokens};
use pqskip::index::{Changes, IndexKind, TableIndex};
use pqskip::predicate::{Comparison, Predicate};
use pqskip::rows::RowSet;
use rand::prelude::*;

use crate::lake::{Lake, PAGE_ROWS, adding, part_of};
use crate::support::{Table, equal, one_of};

const COLUMNS: [(&str, IndexKind); 4] = [("id", Bloom), ("id", Bounds), ("word", Tokens), ("word", Substrings)];
const IDS: i64 = 20_000;

/// Some files have ids that are in most pages, and in some the columns are the other way round.
fn random_file(random: &mut StdRng) -> Table {
    let (spread, is_swapped) = (*[4, 300, IDS].choose(random).unwrap(), random.random_bool(0.3));
    let mut group = |_| {
        let rows = *[0, 1, 20, 20, 90, 520, 1_001].choose(random).unwrap();
        let ids: Vec<_> = (0..rows).map(|_| random.random_bool(0.98).then(|| random.random_range(0..spread))).collect();
        let words = ids.iter().map(|id| id.map(|id| word(id).into_bytes())).collect();
        let mut chunks = vec![ids.iter().map(|id| id.map(|id| id.to_le_bytes().into())).collect(), words];
        chunks.rotate_left(is_swapped.into());
        chunks
    };
    let (groups, mut fields) = (vec![group(0), group(1)], ["optional int64 id;", "optional binary word (STRING);"]);
    fields.rotate_left(is_swapped.into());
    Table::new(&fields.concat(), groups)
}

fn word(id: i64) -> String {
    format!("w{}x", id % 500)
}

type Passes = Box<dyn Fn(Option<i64>) -> bool>;

/// A predicate, the kind of index that decides it exactly, and which ids pass it.
fn random_query(random: &mut StdRng) -> (Predicate, Option<IndexKind>, Passes) {
    let limit = *[4, 300, IDS].choose(random).unwrap();
    let id = random.random_range(0..limit);
    let has_word = Box::new(move |other: Option<i64>| other.map(word) == Some(word(id)));
    match random.random_range(0..6) {
        0 => (equal("id", id), Some(Bloom), Box::new(move |other| other == Some(id))),
        1 => (
            one_of("id", id..id + 70),
            Some(Bloom),
            Box::new(move |other| other.is_some_and(|n| (id..id + 70).contains(&n))),
        ),
        2 => (Predicate::compare("id", Comparison::Greater, id), Some(Bounds), Box::new(move |other| other > Some(id))),
        3 => (Predicate::is_null("id"), Some(Bounds), Box::new(|other| other.is_none())),
        4 => (Predicate::has_token("word", word(id)), Some(Tokens), has_word),
        _ => (Predicate::contains("word", word(id)), None, has_word),
    }
}

/// The rows that pass, and the pages that they are in.
fn matches(table: &Table, passes: &Passes) -> (RowSet, RowSet) {
    let leaf = table.footer.schema().leaves().position(|leaf| leaf.path() == ["id"]).unwrap();
    let (mut rows, mut pages, mut next) = (Vec::new(), Vec::new(), 0);
    for page in table.groups.iter().flat_map(|chunks| chunks[leaf].chunks(PAGE_ROWS)) {
        let start = next;
        next = start + page.len() as u64;
        for (value, row) in page.iter().zip(start..) {
            if passes(value.as_ref().map(|plain| i64::from_le_bytes(plain[..].try_into().unwrap()))) {
                rows.push(row..row + 1);
                pages.push(start..next);
            }
        }
    }
    (rows.into_iter().collect(), pages.into_iter().collect())
}

/// Says how many of the queries had to be exact.
fn check(lake: &Lake, index: Option<&TableIndex>, is_fresh: bool, random: &mut StdRng) -> usize {
    let columns = index.filter(|_| is_fresh).map(TableIndex::columns).unwrap_or_default();
    let is_exact = |_: &usize| {
        let (predicate, kind, passes) = random_query(random);
        let (kept, is_exact) =
            (lake.prune_by(index, &predicate).0, columns.iter().any(|held| Some(held.column.kind) == kind));
        for (name, (table, _)) in &lake.files {
            let ((rows, pages), kept) =
                (matches(table, &passes), kept.get(name.as_str()).unwrap_or(&RowSet::EMPTY).clone());
            assert!(kept.covers(&rows), "{name} loses rows of {predicate:?}");
            assert!(!is_exact || kept == pages, "{name} keeps {kept:?} for {pages:?} of {predicate:?}");
        }
        is_exact
    };
    (0..3).filter(is_exact).count()
}

fn damage(lake: &mut Lake, random: &mut StdRng) {
    let Some(name) = lake.segments.keys().choose(random).cloned() else { return };
    let bytes = lake.segments.get_mut(&name).unwrap();
    let at = random.random_range(0..bytes.len());
    match random.random_range(0..4) {
        0 => bytes[at] ^= 1 << random.random_range(0..8),
        1 => bytes[at..].fill(0),
        2 => bytes.truncate(at + 1),
        _ => _ = lake.segments.remove(&name),
    }
}

fn random_changes(lake: &Lake, random: &mut StdRng) -> Changes {
    let columns = lake.index().map(|index| index.columns()).unwrap_or_default();
    match columns.choose(random).map(|held| (held, random.random_range(0..8))) {
        Some((held, 0)) => Changes { drop: vec![held.column.path.clone()], ..Changes::default() },
        Some((_, 1)) => Changes { rate: Some(1e-8), ..Changes::default() },
        Some((_, 2..5)) => Changes::default(),
        _ => adding(&[*COLUMNS.choose(random).unwrap()]),
    }
}

/// A refresh by a host that first looks for damage.
fn whole_refresh(lake: &mut Lake, changes: &Changes) {
    if let Some(index) = lake.index() {
        let damaged = index.damage_decoder(&lake.options).run(|range| part_of(lake.segment(range.source), range));
        damaged.unwrap().iter().for_each(|(segment, _)| _ = lake.segments.remove(&segment.name));
    }
    lake.refresh(changes);
    let index = lake.index().unwrap();
    assert!(index.segments().iter().map(|segment| &segment.name).eq(lake.segments.keys()) && lake.segments.len() <= 1);
    let again = lake.refresh(&Changes::default());
    assert_eq!(again.read + again.rebound + again.merged_segments, 0);
}

#[test]
fn no_history_loses_a_row_and_a_refresh_makes_the_index_exact() {
    let mut exact = 0;
    for seed in 0..8 {
        let (random, mut lake) = (&mut StdRng::seed_from_u64(seed), Lake::default());
        let mut opened_earlier = None;
        for _ in 0..30 {
            lake.files_in_a_task = Some(random.random_range(1..4));
            lake.spill_bytes = Some(*[0, 3_000, u64::MAX].choose(random).unwrap());
            lake.options.max_bytes_in_flight = *[1, 1 << 20].choose(random).unwrap();
            let (name, step) = (format!("f{}", random.random_range(0..7)), random.random_range(0..12));
            let (changes, other) = (random_changes(&lake, random), lake.files.values().choose(random).cloned());
            match (step, other) {
                (0, _) => _ = lake.files.remove(&name),
                (1, Some((table, _))) => {
                    lake.put(&name, lake.files.get(&name).map_or(table, |same| Rc::clone(&same.0)))
                }
                (2, _) => damage(&mut lake, random),
                (3, _) => {
                    // A run that is killed, and another that started from the same manifest and commits after it.
                    let mut runs = [(); 2].map(|()| lake.start(&changes).unwrap());
                    for run in &mut runs {
                        lake.bad_chunk = Some((name.clone(), 1));
                        (0..random.random_range(0..3)).for_each(|_| _ = lake.round(run));
                        lake.commit(run);
                    }
                    lake.bad_chunk = None;
                }
                (4..8, _) => whole_refresh(&mut lake, &changes),
                _ => lake.put(&name, random_file(random)),
            }
            exact += check(&lake, lake.index().as_ref(), (4..8).contains(&step), random);
            if random.random_bool(0.2) {
                check(&lake, opened_earlier.as_ref(), false, random);
                opened_earlier = lake.index();
            }
        }
    }
    assert!(exact > 50, "{exact}");
}
