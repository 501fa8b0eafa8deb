//! Release 1.1 indexed `orders.parquet` in format 2, as a table (`orders.manifest` and `orders.segment`) and with a
//! sidecar (`orders_2.pqskip`). Both have `--bloom id --bloom placed --bounds placed --tokens note --substrings note`.
//!
//! The table also has `returns.parquet`, whose `id` is 0 to 1,499 in pages of 500 rows, with no page index.

use pqskip::footer::Footer;
use pqskip::index::{IndexedFile, Sidecar, TableIndex};
use pqskip::predicate::{Comparison, Predicate, Scalar};
use pqskip::prune::{Request, page_decoder};
use pqskip::push::{Range, ReadOptions};
use pqskip::rows::RowSet;
use pqskip::values::TimeUnit;
use pqskip::{Bytes, Result};

use crate::sidecar::{FILE, ROW_GROUPS, equal, footer, note};

const RETURNS: &[u8] = include_bytes!("returns.parquet");
const MANIFEST: &[u8] = include_bytes!("orders.manifest");
const SEGMENT: &[u8] = include_bytes!("orders.segment");
const SIDECAR: &[u8] = include_bytes!("orders_2.pqskip");

/// The files have no statistics and no filters, so every read is of the index.
fn reader(index: &'static [u8]) -> impl Fn(Range) -> Result<&'static [u8]> {
    move |range| Ok(&index[range.offset as usize..][..range.length as usize])
}

fn in_table() -> IndexedFile {
    TableIndex::open(MANIFEST).unwrap().file(b"orders.parquet", FILE.len() as u64, None).unwrap()
}

/// The row groups that the table's index keeps, which the sidecar has to keep too.
fn kept(predicate: &Predicate) -> Vec<usize> {
    let run = |request: Request, index| {
        Vec::from_iter(request.decoder(&footer(), &ReadOptions::default()).run(reader(index)).unwrap().kept())
    };
    let kept = run(Request::new(predicate).index(in_table()), SEGMENT);
    let sidecar = Sidecar { size: SIDECAR.len() as u64, file_tags: None };
    assert_eq!(run(Request::new(predicate).sidecar(sidecar), SIDECAR), kept);
    kept
}

fn hour(hour: i64) -> Scalar {
    Scalar::timestamp(hour * 3_600_000_000_000, TimeUnit::Nanos)
}

#[test]
fn every_row_is_found_and_other_row_groups_are_skipped() {
    let mut extra = 0;
    for (row_group, rows) in ROW_GROUPS.into_iter().enumerate() {
        for row in rows {
            let note = note(row);
            let word = note.split(' ').nth(1).unwrap();
            let values = [equal("id", 3 * row), equal("placed", hour(row))];
            for predicate in
                values.into_iter().chain([Predicate::has_token("note", word), Predicate::contains("note", word)])
            {
                let kept = kept(&predicate);
                assert!(kept.contains(&row_group), "row {row}");
                extra += kept.len() - 1;
            }
        }
    }
    // Of about 12,000 chances.
    assert!(extra < 120, "{extra}");
}

#[test]
fn it_knows_bounds_and_folded_letters() {
    assert_eq!(kept(&Predicate::compare("placed", Comparison::Greater, hour(702))), [2, 3]);
    assert_eq!(kept(&Predicate::is_null("placed")), [0; 0]);
    assert_eq!(kept(&Predicate::ilike("note", "%GROSSE%", None)), [3]);
}

#[test]
fn it_knows_granules_and_pages() {
    let (footer, options) = (Footer::from_file(Bytes::from_static(RETURNS)).unwrap(), ReadOptions::default());
    let file = TableIndex::open(MANIFEST).unwrap().file(b"returns.parquet", RETURNS.len() as u64, None).unwrap();
    let request = Request::new(&equal("id", 700)).index(file.clone());
    let rows = request.decoder(&footer, &options).run(reader(SEGMENT)).unwrap().rows();
    assert_eq!(rows, RowSet::from(500..1000));

    let chunks = page_decoder(&footer, &rows, &[0], Some(&file), &options).unwrap().run(reader(SEGMENT)).unwrap();
    let (pages, chunk) = (&chunks[0].pages, footer.row_group(0).unwrap().chunk(0).unwrap());
    assert!(pages.iter().map(|page| page.rows.clone()).eq([0..500, 500..1000, 1000..1500]));
    assert_eq!((pages[0].bytes.start, pages[2].bytes.end), (chunk.offset(), chunk.offset() + chunk.compressed_bytes));
}
