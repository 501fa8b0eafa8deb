//! A stale, damaged or newer sidecar is ignored with a warning.

use pqskip::footer::FileTags;
use pqskip::index::{IndexKind, Sidecar};
use pqskip::prune::{self, Reason, Verdicts};
use pqskip::push::ReadOptions;
use pqskip::{ErrorKind, limits};

use crate::stored::{FRAME_HEAD, head_start};
use crate::support::{EXACT, TAGS, Table, equal, i64s, one_of, open, prune, read};

const BLOOM: &[(usize, IndexKind)] = &[(0, IndexKind::Bloom)];

fn ids(first: i64, rows: i64) -> Table {
    let chunk = |group| vec![i64s((0..rows).map(|row| first + group * rows + row))];
    Table::new("optional int64 x;", (0..4).map(chunk).collect())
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
fn damage_to_any_part_of_the_body_is_found() {
    let table = ids(0, 2_000);
    let (sidecar, rebuilt) =
        (table.index(BLOOM, EXACT), ids(50_000, 2_000).index_as(&table.footer, TAGS, BLOOM, EXACT));
    let (everything, end) = (one_of("x", (0..8_000).step_by(40)), head_start(&sidecar));
    for at in (FRAME_HEAD..end - 200).step_by(4_001).chain([end - 200]) {
        let mut flipped = sidecar[at..at + 200].to_vec();
        flipped[199] ^= 4;
        for damage in [&[0; 200], &[0xff; 200], &flipped[..], &sidecar[at + 1..][..200], &rebuilt[at..][..200]] {
            let mut damaged = sidecar.clone();
            damaged[at..at + 200].copy_from_slice(damage);
            assert_ignored(&table.prune(&damaged, &everything), "the index is damaged");
            assert_eq!(open(&damaged).unwrap_err().kind(), ErrorKind::Corrupt);
        }
    }
}

#[test]
fn damage_to_either_end_and_a_wrong_length_are_found() {
    let table = ids(0, 100);
    let (sidecar, test) = (table.index(BLOOM, EXACT), equal("x", 250));
    for at in (0..FRAME_HEAD).chain(head_start(&sidecar)..sidecar.len()) {
        let mut damaged = sidecar.clone();
        damaged[at] ^= 1 << (at % 8);
        assert_ignored(&table.prune(&damaged, &test), "index is ignored");
    }
    for length in (0..sidecar.len()).filter(|length| *length < 100 || length % 97 == 0) {
        assert_ignored(&table.prune(&sidecar[..length], &test), "index is ignored");
    }
    assert_ignored(&table.prune(&[&sidecar[..], &[0]].concat(), &test), "its end is damaged");
    assert_ignored(&table.prune(&[&sidecar[..FRAME_HEAD], &sidecar].concat(), &test), "not what its head describes");
    assert_ignored(&table.prune(&vec![0; sidecar.len()], &test), "not a pqskip index");
}

#[test]
fn a_newer_format_and_a_size_past_the_limit_are_named() {
    let table = ids(0, 10);
    let (mut newer, mut huge) = (table.index(BLOOM, EXACT), table.index(BLOOM, EXACT));
    newer[8] = 3;
    assert_ignored(&table.prune(&newer, &equal("x", 25)), "format version 3");
    let head = head_start(&huge);
    huge[head + 16..head + FRAME_HEAD].copy_from_slice(&(limits::MAX_INDEX_DIRECTORY_BYTES + 1).to_le_bytes());
    assert_ignored(&table.prune(&huge, &equal("x", 25)), "past the limit");

    let mut long_and_newer = ids(0, 3_000).index(BLOOM, EXACT);
    long_and_newer[8] = 3;
    assert_eq!(open(&long_and_newer).unwrap_err().kind(), ErrorKind::Unsupported);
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
