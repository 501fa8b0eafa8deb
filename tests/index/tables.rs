//! What a refresh reads, rebinds, forgets and merges, and what a lookup in a table then costs.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use pqskip::ErrorKind;
use pqskip::index::IndexKind::{Bloom, Substrings, Tokens};
use pqskip::index::{Changes, FIRST_SEGMENT_SOURCE, Index, TableIndex, Task, recognize};
use pqskip::predicate::Predicate;
use pqskip::prune::ChunkAudit;
use pqskip::rows::RowSet;
use pqskip::values::BinaryView;

use crate::lake::{Lake, adding, part_of};
use crate::stored::with_body;
use crate::support::{Table, equal, i64s, one_of, open, texts};

/// Row `n` has the id `first + n`, and a message with that number.
fn file(first: i64, row_groups: &[i64]) -> Table {
    let mut next = first;
    let group = |&rows: &i64| {
        next += rows;
        vec![i64s(next - rows..next), texts((next - rows..next).map(|id| format!("order n{id:07} sent")))]
    };
    Table::new("optional int64 id; optional binary message (STRING);", row_groups.iter().map(group).collect())
}

/// Files `f0` and on, of two row groups of 1,200 and 300 rows, whose ids start at multiples of 10,000.
fn lake(files: i64, changes: &Changes) -> Lake {
    let mut lake = Lake::default();
    (0..files).for_each(|number| lake.put(&format!("f{number}"), file(number * 10_000, &[1_200, 300])));
    assert_eq!(lake.refresh(changes).read, files as usize);
    lake.decoded_chunks.set(0);
    lake
}

fn only(name: &str, rows: std::ops::Range<u64>) -> BTreeMap<&str, RowSet> {
    BTreeMap::from([(name, rows.into())])
}

#[test]
fn a_key_costs_one_bucket_and_one_footer_and_keeps_one_page() {
    let lake = lake(20, &adding(&[("id", Bloom)]));
    let (kept, reads) = lake.prune_by(lake.index().as_ref(), &equal("id", 70_600));
    assert_eq!(kept, only("f7", 500..1_000));
    assert!(matches!(reads[..], [bucket, _footer] if bucket.source >= FIRST_SEGMENT_SOURCE && bucket.length < 10_000));

    let (kept, reads) = lake.prune_by(lake.index().as_ref(), &one_of("id", (0..1_000).map(|n| 5_000 + 10_000 * n)));
    assert!(kept.is_empty() && reads.len() == 1, "{kept:?} {reads:?}");
}

#[test]
fn only_new_and_changed_files_are_read_and_deleted_ones_are_forgotten() {
    let mut lake = lake(4, &adding(&[("id", Bloom)]));
    let manifest = lake.manifest.clone();
    assert_eq!((lake.refresh(&Changes::default()).current, &lake.manifest), (4, &manifest));

    lake.put("f1", file(50_000, &[700]));
    lake.put("new", file(60_000, &[10]));
    lake.files.remove("f2");
    assert_eq!(Vec::from_iter(lake.kept(&equal("id", -1)).into_keys()), ["f1", "new"]);
    let counts = lake.refresh(&Changes::default());
    assert_eq!((counts.current, counts.read, counts.forgotten, lake.decoded_chunks.get()), (2, 2, 1, 2));
    assert_eq!(lake.kept(&one_of("id", [10_000, 20_000, 50_699])), only("f1", 500..700));
    assert_eq!(Vec::from_iter(lake.index().unwrap().file_names()), [&b"f0"[..], b"f1", b"f3", b"new"]);
}

#[test]
fn a_copy_is_rebound_by_its_bytes_and_an_edit_with_the_same_footer_is_not() {
    let mut lake = lake(2, &adding(&[("id", Bloom), ("message", Tokens)]));
    let mut groups = lake.files["f1"].0.groups.clone();
    groups[1][0][7] = Some(77_777_i64.to_le_bytes().into());
    let edited = Table::new("optional int64 id; optional binary message (STRING);", groups);
    assert_eq!(edited.footer.hash(), lake.files["f1"].0.footer.hash());
    lake.put("f1", edited);
    lake.put("f0", Rc::clone(&lake.files["f0"].0));
    assert_eq!(lake.kept(&equal("id", -1)).len(), 2);

    let counts = lake.refresh(&Changes::default());
    assert_eq!((counts.rebound, counts.read), (1, 1));
    assert_eq!(lake.decoded_chunks.get(), 2, "only the edited column is decoded");
    assert_eq!(lake.kept(&equal("id", 77_777)), only("f1", 1_200..1_500));
    assert_eq!(lake.kept(&Predicate::has_token("message", "n0000499")), only("f0", 0..500));
}

#[test]
fn a_column_is_added_without_reading_the_others_and_a_dropped_one_leaves_the_segments() {
    let mut lake = lake(3, &adding(&[("id", Bloom)]));
    let size = |lake: &Lake| lake.segments.values().map(Vec::len).sum::<usize>();
    let (alone, needle) = (size(&lake), Predicate::contains("message", "n0021234"));
    lake.refresh(&adding(&[("message", Substrings)]));
    assert_eq!(lake.decoded_chunks.get(), 6);
    assert_eq!(lake.kept(&needle), only("f2", 1_200..1_500));
    let columns = lake.index().unwrap().columns();
    assert_eq!(
        Vec::from_iter(columns.iter().map(|held| (held.column.kind, held.files))),
        [(Bloom, 3), (Substrings, 3)]
    );
    assert!(columns.iter().map(|held| held.bytes as usize).sum::<usize>() > size(&lake) * 8 / 10);

    let dropping = |name: &str| Changes { drop: vec![vec![name.into()]], ..Changes::default() };
    assert!(lake.start(&dropping("mesage")).unwrap_err().message().contains("no column mesage"));
    lake.refresh(&dropping("message"));
    assert!(size(&lake) < alone + 100 && lake.kept(&needle).len() == 3 && lake.decoded_chunks.get() == 6);
    assert_eq!(lake.kept(&equal("id", 1)), only("f0", 0..500));
    lake.refresh(&dropping("id"));
    assert!(lake.segments.is_empty() && lake.index().unwrap().columns().is_empty());
}

#[test]
fn a_chunk_that_failed_is_kept_and_tried_again() {
    let mut lake = Lake { bad_chunk: Some(("f".into(), 0)), spill_bytes: Some(0), ..Lake::default() };
    lake.put("f", file(0, &[1_200, 300]));
    lake.refresh(&adding(&[("id", Bloom)]));
    assert_eq!(lake.kept(&equal("id", -1)), only("f", 0..1_200));
    assert_eq!(lake.index().unwrap().columns()[0].files, 0);
    lake.bad_chunk = None;
    assert_eq!(lake.refresh(&Changes::default()).read, 1);
    assert!(lake.kept(&equal("id", -1)).is_empty());
}

#[test]
fn damage_is_found_by_a_check_and_by_a_merge_and_is_built_again() {
    let mut lake = lake(2, &adding(&[("id", Bloom)]));
    let (name, sound) = lake.segments.first_key_value().map(|(name, bytes)| (name.clone(), bytes.clone())).unwrap();
    for at in [0, sound.len() - 1, sound.len() - 50, 100] {
        lake.segments.insert(name.clone(), sound.clone());
        lake.segments.get_mut(&name).unwrap()[at] ^= 1;
        let check = lake.index().unwrap().damage_decoder(&lake.options);
        let damaged = check.run(|range| part_of(lake.segment(range.source), range)).unwrap();
        assert!(
            matches!(&damaged[..], [(segment, error)] if segment.name == name && error.kind() == ErrorKind::Corrupt)
        );
    }
    lake.put("new", file(60_000, &[10]));
    lake.refresh(&Changes::default());
    assert!(!lake.segments.contains_key(&name));
    assert_eq!(lake.kept(&one_of("id", (0..1_500).map(|n| -n))), only("f0", 0..500));
}

#[test]
fn a_segment_that_no_manifest_lists_is_an_orphan_once_no_run_can_still_list_it() {
    let mut lake = lake(1, &adding(&[("id", Bloom)]));
    let listed = lake.segments.keys().next().unwrap().clone();
    lake.put("new", file(60_000, &[10]));
    let mut killed = lake.start(&Changes::default()).unwrap();
    lake.round(&mut killed);
    let left = lake.segments.keys().find(|name| **name != listed).unwrap();

    let (next, hour) = (lake.start(&Changes::default()).unwrap(), Duration::from_secs(3_600));
    assert!(next.is_orphan(left, Duration::ZERO, true) && next.is_orphan(left, 25 * hour, false));
    assert!(!next.is_orphan(left, hour, false));
    assert!([&listed, "_manifest", "_notes.segment"].iter().all(|name| !next.is_orphan(name, 25 * hour, true)));
}

#[test]
fn what_a_later_release_wrote_is_read_as_far_as_it_is_known_and_never_replaced() {
    let mut lake = lake(2, &adding(&[("id", Bloom), ("message", Tokens)]));
    let mut manifest = lake.manifest.clone().unwrap();
    let (mut body, section) = (manifest[24..].to_vec(), b"\x06tokens\x01\x01\x07message");
    let version = body.windows(section.len()).position(|bytes| bytes == section).unwrap() + 7;
    body[version] = 2;
    lake.manifest = Some(with_body(&manifest, &body));
    assert_eq!(lake.kept(&equal("id", 1)), only("f0", 0..500));
    assert_eq!(lake.kept(&Predicate::has_token("message", "absent")).len(), 2);
    assert_eq!(lake.start(&Changes::default()).unwrap_err().kind(), ErrorKind::Unsupported);

    assert_eq!(recognize(&manifest[..24]), Ok(()));
    manifest[8] += 1;
    assert_eq!(TableIndex::open(&manifest).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(recognize(&manifest[..24]).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(recognize(b"some notes of the user's own").unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn a_sidecar_is_refreshed_by_the_same_policy() {
    let mut lake = Lake::default();
    lake.put("f", file(0, &[1_200, 300]));
    let task = |lake: &Lake, earlier: Option<&[u8]>, changes: &Changes| {
        Task::for_sidecar(lake.listing().remove(0), earlier.map(|bytes| open(bytes).unwrap()).as_ref(), changes)
            .unwrap()
    };
    assert!(task(&lake, None, &Changes::default()).is_none());
    let first = lake.run(&task(&lake, None, &adding(&[("id", Bloom)])).unwrap(), None).unwrap().0;
    assert!(task(&lake, Some(&first), &adding(&[("id", Bloom)])).is_none());

    lake.put("f", Rc::clone(&lake.files["f"].0));
    let second = task(&lake, Some(&first), &adding(&[("message", Tokens)])).unwrap();
    let second = lake.run(&second, Some(&first)).unwrap().0;
    assert_eq!(lake.decoded_chunks.get(), 4, "each column is decoded once");
    let at_once = task(&lake, None, &adding(&[("id", Bloom), ("message", Tokens)])).unwrap();
    let columns = |sidecar: &[u8]| open(sidecar).unwrap().columns();
    assert_eq!(columns(&second), columns(&lake.run(&at_once, None).unwrap().0));
}

#[test]
fn an_audit_finds_what_a_tables_index_lacks() {
    let lake = lake(3, &adding(&[("id", Bloom), ("message", Substrings)]));
    let (table, tags) = &lake.files["f1"];
    let file = lake.index().unwrap().file(b"f1", table.bytes.len() as u64, Some(tags)).unwrap();
    let contents = TableIndex::contents_decoder(&[file], &lake.options);
    let contents: Vec<Index> = contents.run(|range| part_of(lake.segment(range.source), range)).unwrap();
    let faults = |of: &str, leaf: usize| {
        let mut audit = ChunkAudit::new(&table.footer, 1, leaf, None, Some(&contents[0])).unwrap();
        let values: Vec<&[u8]> = lake.files[of].0.groups[1][leaf].iter().flatten().map(Vec::as_slice).collect();
        audit.add_view(&BinaryView::from_slices(&values, None).unwrap()).unwrap();
        audit.finish()
    };
    assert!(faults("f1", 0).is_empty() && faults("f1", 1).is_empty());
    assert_eq!(faults("f2", 0), ["300 values are missing from the bloom index"]);
    assert_eq!(faults("f2", 1), ["text is missing from the substrings index"]);
}
