//! `orders.parquet` has no statistics and no filters. Release 1.0 wrote its sidecar, with
//! `pqskip index --bloom id --bloom placed --bloom note --tokens note --substrings note --fpp 1e-5`.
//!
//! Row `n` has the `id` 3n, was `placed` n hours after 1970 (an INT96), and has the `note` that [`note`] gives.

use std::ops::Range;

use pqskip::footer::{FileTags, Footer};
use pqskip::index::{Index, IndexKind, Sidecar};
use pqskip::predicate::{Comparison, Predicate, Scalar};
use pqskip::push::{self, ReadOptions};
use pqskip::values::TimeUnit;
use pqskip::{Bytes, Result, prune};

pub(crate) const FILE: &[u8] = include_bytes!("orders.parquet");
const SIDECAR: &[u8] = include_bytes!("orders.parquet.pqskip");
const MTIME_MS: i64 = 1_700_000_000_123;
/// Far apart in size, so that the stripes hold slots of several widths.
pub(crate) const ROW_GROUPS: [Range<i64>; 4] = [0..700, 700..703, 703..1000, 1000..1001];

pub(crate) fn note(row: i64) -> String {
    if row == 1000 { "Große Lieferung".into() } else { format!("Order ORD{row:06} shipped") }
}

pub(crate) fn footer() -> Footer {
    Footer::from_file(Bytes::from_static(FILE)).unwrap()
}

fn read_sidecar(range: push::Range) -> Result<&'static [u8]> {
    Ok(&SIDECAR[range.offset as usize..][..range.length as usize])
}

fn kept_at(mtime_ms: i64, predicate: &Predicate) -> Vec<usize> {
    let file_tags = Some(FileTags { mtime_ms: Some(mtime_ms), etag: None });
    let sidecar = Sidecar { size: SIDECAR.len() as u64, file_tags };
    let decoder = prune::decoder(&footer(), predicate, Some(sidecar), &ReadOptions::default());
    decoder.run(read_sidecar).unwrap().kept().collect()
}

pub(crate) fn equal(column: &str, value: impl Into<Scalar>) -> Predicate {
    Predicate::compare(column, Comparison::Equal, value)
}

#[test]
fn it_says_what_it_holds() {
    use IndexKind::{Bloom, Substrings, Tokens};
    let index = Index::decoder(SIDECAR.len() as u64, &ReadOptions::default()).run(read_sidecar).unwrap();
    let columns = index.columns();
    let named: Vec<_> = columns.iter().map(|column| (column.path[0].as_str(), column.kind)).collect();
    assert_eq!(named, [("id", Bloom), ("placed", Bloom), ("note", Bloom), ("note", Tokens), ("note", Substrings)]);
    assert!(columns.iter().all(|column| column.rate == 1e-5 && column.unindexed_chunks == 0));
}

#[test]
fn every_row_is_found_and_other_row_groups_are_skipped() {
    let mut extra = 0;
    for (row_group, rows) in ROW_GROUPS.into_iter().enumerate() {
        for row in rows {
            let (note, placed) = (note(row), Scalar::timestamp(row * 3_600_000_000_000, TimeUnit::Nanos));
            let word = note.split(' ').nth(1).unwrap();
            let values = [equal("id", 3 * row), equal("placed", placed), equal("note", &*note)];
            for predicate in
                values.into_iter().chain([Predicate::has_token("note", word), Predicate::contains("note", word)])
            {
                let kept = kept_at(MTIME_MS, &predicate);
                assert!(kept.contains(&row_group), "row {row}");
                extra += kept.len() - 1;
            }
        }
    }
    // Of about 15,000 chances.
    assert!(extra < 150, "{extra}");
}

#[test]
fn it_knows_its_folding_letter_and_its_mtime() {
    assert_eq!(kept_at(MTIME_MS, &Predicate::ilike("note", "%GROSSE%", None)), [3]);
    assert_eq!(kept_at(MTIME_MS, &equal("id", 1)), [0; 0]);
    assert_eq!(kept_at(MTIME_MS + 1, &equal("id", 1)), [0, 1, 2, 3]);
}
