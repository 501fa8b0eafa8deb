//! A stale, damaged or newer sidecar is ignored with a warning.

use pqskip::footer::FileTags;
use pqskip::index::{IndexKind, Sidecar};
use pqskip::predicate::Predicate;
use pqskip::prune::{self, Reason, Verdicts};
use pqskip::push::ReadOptions;
use pqskip::{ErrorKind, limits};
use rand::prelude::*;

use crate::support::{ALL_KINDS, EXACT, TAGS, Table, equal, i64s, one_of, open, prune, read, texts};

const BLOOM: &[(usize, IndexKind)] = &[(0, IndexKind::Bloom)];
/// From `docs/formats.md`.
const FRAME_HEAD: usize = 24;
const PAGE: usize = 1028;

fn ids(first: i64, rows: i64) -> Table {
    let chunk = |group| vec![i64s((0..rows).map(|row| first + group * rows + row))];
    Table::new("optional int64 x;", (0..4).map(chunk).collect())
}

fn pages_start(sidecar: &[u8]) -> usize {
    FRAME_HEAD + u64::from_le_bytes(sidecar[16..FRAME_HEAD].try_into().unwrap()) as usize
}

#[track_caller]
fn assert_ignored(verdicts: &Verdicts, cause: &str) {
    assert!(verdicts.row_groups().iter().all(|verdict| verdict.reason() == Reason::IndexIgnored), "{verdicts:?}");
    assert!(matches!(verdicts.warnings(), [warning] if warning.contains(cause)), "{:?}", verdicts.warnings());
}

#[test]
fn the_etag_decides_where_both_have_one_and_else_the_mtime() {
    let table = ids(0, 10);
    let tags = |mtime_ms, etag: Option<&str>| FileTags { mtime_ms, etag: etag.map(Into::into) };
    for (built, now, stale) in [
        (tags(Some(1), None), tags(Some(1), None), None),
        (tags(Some(1), None), tags(Some(2), None), Some("has changed")),
        (tags(Some(1), Some("a")), tags(Some(2), Some("a")), None),
        (tags(Some(1), Some("a")), tags(Some(1), Some("b")), Some("has changed")),
        (tags(Some(1), Some("a")), tags(Some(1), None), None),
        (tags(Some(1), None), tags(Some(2), Some("a")), Some("has changed")),
        (tags(Some(1), Some("")), tags(Some(2), Some("")), Some("has changed")),
        (tags(Some(1), None), tags(None, Some("a")), Some("in common")),
        (tags(None, None), tags(None, None), Some("in common")),
    ] {
        let sidecar = table.index_as(&table.footer, built, BLOOM, EXACT);
        let verdicts = |tags| prune(&table.bytes, &sidecar, tags, &equal("x", 25)).0;
        match stale {
            Some(cause) => assert_ignored(&verdicts(Some(now)), cause),
            None => assert_eq!(verdicts(Some(now)).kept().collect::<Vec<_>>(), [2]),
        }
        assert_eq!(verdicts(None).kept().collect::<Vec<_>>(), [2], "with tags ignored");
    }
}

#[test]
fn another_size_or_footer_is_stale_even_with_tags_ignored() {
    let table = ids(0, 10);
    let sidecar = table.index(BLOOM, EXACT);
    let renamed = Table::new("optional int64 y;", table.groups.clone());
    assert_eq!(renamed.bytes.len(), table.bytes.len());
    let padded = [b"PAR1", &table.bytes[..]].concat().into();
    for (file, column) in [(&renamed.bytes, "y"), (&padded, "x")] {
        for tags in [Some(TAGS), None] {
            assert_ignored(&prune(file, &sidecar, tags, &equal(column, 25)).0, "size or footer has changed");
        }
    }
}

#[test]
fn damage_to_any_page_is_found() {
    let (table, rate) = (ids(0, 700), 0.001);
    let (sidecar, rebuilt) = (table.index(BLOOM, rate), ids(5_000, 700).index_as(&table.footer, TAGS, BLOOM, rate));
    let start = pages_start(&sidecar);
    let pages = (sidecar.len() - start) / PAGE;
    assert!(pages > 4 && pages_start(&rebuilt) == start && (rebuilt.len() - start) / PAGE >= pages);
    let everything = one_of("x", 0..2_800);
    for page in 0..pages {
        let (at, next) = (start + page * PAGE, start + (page + 1) % pages * PAGE);
        let mut flipped = sidecar[at..at + PAGE].to_vec();
        flipped[page * 131 % PAGE] ^= 4;
        let torn = [&[0; 64], &sidecar[at + 64..at + PAGE]].concat();
        for damage in [&[0; PAGE], &[0xff; PAGE], &flipped[..], &torn, &sidecar[next..][..PAGE], &rebuilt[at..][..PAGE]]
        {
            let mut damaged = sidecar.clone();
            damaged[at..at + PAGE].copy_from_slice(damage);
            assert_ignored(&table.prune(&damaged, &everything), &format!("page {page} of the index is damaged"));
            assert_eq!(open(&damaged).unwrap_err().kind(), ErrorKind::Corrupt);
        }
    }
}

#[test]
fn damage_to_the_directory_and_a_wrong_length_are_found() {
    let table = ids(0, 100);
    let (sidecar, test) = (table.index(BLOOM, EXACT), equal("x", 250));
    for at in 0..pages_start(&sidecar) {
        let mut damaged = sidecar.clone();
        damaged[at] ^= 1 << (at % 8);
        assert_ignored(&table.prune(&damaged, &test), "the sidecar index is ignored");
    }
    for length in (0..sidecar.len()).filter(|length| *length < 100 || length % 97 == 0).chain([sidecar.len() - PAGE]) {
        assert_ignored(&table.prune(&sidecar[..length], &test), "the sidecar index is ignored");
    }
    assert_ignored(&table.prune(&[&sidecar[..], &[0]].concat(), &test), "where its directory describes");
    assert_ignored(&table.prune(&vec![0; sidecar.len()], &test), "not a pqskip index");
}

#[test]
fn a_newer_format_and_a_size_past_the_limit_are_named() {
    let table = ids(0, 10);
    let (mut newer, mut huge) = (table.index(BLOOM, EXACT), table.index(BLOOM, EXACT));
    newer[8] = 2;
    assert_ignored(&table.prune(&newer, &equal("x", 25)), "format version 2");
    huge[16..FRAME_HEAD].copy_from_slice(&(limits::MAX_INDEX_DIRECTORY_BYTES + 1).to_le_bytes());
    assert_ignored(&table.prune(&huge, &equal("x", 25)), "past the limit");
}

/// The sidecar with another directory, whose checksum is right.
fn with_directory(sidecar: &[u8], directory: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32c::crc32c(directory).to_le_bytes(), (directory.len() as u64).to_le_bytes());
    [&sidecar[..12], &checksum, &length, directory, &sidecar[pages_start(sidecar)..]].concat()
}

#[test]
fn filters_past_the_limit_are_refused_from_the_directory_alone() {
    let table = Table::new("optional int64 x;", vec![vec![i64s([1])]]);
    let sidecar = table.index(BLOOM, 0.001);
    // The directory ends in its one chunk: present, one block, no letter that folds.
    let before_chunk = sidecar[FRAME_HEAD..pages_start(&sidecar)].strip_suffix(&[1, 1, 0]).unwrap();
    let huge = with_directory(&sidecar, &[before_chunk, &[1, 0xff, 0xff, 0xff, 0xff, 0x0f, 0]].concat());
    assert_eq!(open(&huge).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_ignored(&table.prune(&huge, &equal("x", 1)), "the index's size");
}

#[test]
fn no_directory_with_a_right_checksum_panics() {
    let table = Table::of_text((0..5).map(|group| texts((0..40 * group + 1).map(|row| format!("id {row:012}")))));
    let sidecar = table.index(&ALL_KINDS.map(|kind| (0, kind)), 0.01);
    let test = Predicate::or([equal("x", "id 7"), Predicate::ilike("x", "% 00000000001%", None)]).unwrap();
    let (mut rng, mut opened) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..3_000 {
        let mut directory = sidecar[FRAME_HEAD..pages_start(&sidecar)].to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..directory.len());
            match rng.random_range(0..4) {
                0 => _ = directory.remove(at),
                1 => directory.insert(at, rng.random()),
                2 => directory[at] = rng.random_range(0..4),
                _ => directory[at] = rng.random(),
            }
        }
        let mutant = with_directory(&sidecar, &directory);
        assert_eq!(table.prune(&mutant, &test).row_groups().len(), 5);
        opened += usize::from(open(&mutant).is_ok_and(|index| !index.columns().is_empty()));
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn a_failed_read_keeps_every_row_group() {
    let table = ids(0, 3_000);
    let sidecar = table.index(BLOOM, EXACT);
    for good_reads in 0..2 {
        let (known, mut reads) = (Sidecar { size: sidecar.len() as u64, file_tags: None }, 0);
        let decoder = prune::decoder(&table.footer, &equal("x", 25), Some(known), &ReadOptions::default());
        let verdicts = decoder.run(|range| {
            reads += 1;
            read(&sidecar, range).ok().filter(|_| reads <= good_reads).ok_or("timed out")
        });
        assert!(verdicts.unwrap().row_groups().iter().all(|verdict| verdict.reason() == Reason::ReadFailed));
    }
}
