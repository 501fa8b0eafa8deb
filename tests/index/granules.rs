//! Where granules end, and what is recorded beside their keys: bounds, wrong statistics and page locations.

use std::ops::Range;

use parquet::file::properties::{EnabledStatistics, WriterProperties};
use pqskip::footer::Footer;
use pqskip::index::{DataPage, IndexBuilder, IndexKind, SegmentBuilder, Sidecar, TableIndex, WantedColumn, Written};
use pqskip::predicate::{Comparison, Predicate, Scalar};
use pqskip::prune::{self, Request};
use pqskip::push::ReadOptions;
use pqskip::rows::RowSet;
use pqskip::values::TimeUnit;
use pqskip::{Bytes, ErrorKind};

use crate::lake::{Lake, adding, part_of};
use crate::support::{EXACT, Rows, TAGS, Table, add_rows, bare, equal, i64s, read, texts};

fn kept_rows(file: &Bytes, sidecar: &[u8], predicate: &Predicate) -> Vec<Range<u64>> {
    let request = Request::new(predicate).sidecar(Sidecar { size: sidecar.len() as u64, file_tags: Some(TAGS) });
    let decoder = request.decoder(&Footer::from_file(file.clone()).unwrap(), &ReadOptions::default());
    decoder.run(|range| read(if range.source == 0 { file } else { sidecar }, range)).unwrap().rows().ranges().into()
}

#[test]
fn granules_follow_pages_but_tiny_ones_share_and_long_ones_are_cut() {
    let pages = [3_000, 200, 200, 200, 45_100, 600];
    let table = Table::new("optional int64 x;", vec![vec![i64s(0..pages.iter().sum())]]);
    let builder = IndexBuilder::new(&table.footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT).unwrap();
    let (mut chunk, mut ids) = (builder.chunk(0, 0).unwrap(), 0..);
    for rows in pages {
        for batch in Vec::from_iter(ids.by_ref().take(rows as usize)).chunks(7_500) {
            chunk.add_i64s(batch).and_then(|()| chunk.end_batch()).unwrap();
        }
        chunk.end_page().unwrap();
    }
    chunk.close().unwrap();
    let sidecar = builder.finish().unwrap();
    for granule in [0..3_000, 3_000..3_600, 3_600..26_100, 26_100..48_600, 48_600..48_700, 48_700..49_300] {
        for id in [granule.start, granule.end - 1] {
            assert_eq!(kept_rows(&table.bytes, &sidecar, &equal("x", id as i64)), std::slice::from_ref(&granule));
        }
    }
}

#[test]
fn bounds_serve_ranges_and_nulls_of_each_type() {
    use Comparison::{Greater, Less, NotEqual};
    let plain = |values: &[&[u8]]| -> Rows { values.iter().map(|value| Some(value.to_vec())).collect() };
    let day = |day: u32| [&[0; 8][..], &(2_440_588 + day).to_le_bytes()].concat();
    let doubles = |values: [f64; 2]| plain(&[&values[0].to_le_bytes(), &values[1].to_le_bytes()]);
    let long = |last: &str| "m".repeat(70) + last;
    let compare = |comparison, value: Scalar| Predicate::compare("x", comparison, value);
    for (field, chunks, predicate, expected) in [
        ("int64 x", [i64s([-5, 3]), i64s([4, 9])], compare(Less, 0.into()), &[0][..]),
        ("int64 x", [i64s([7, 7]), i64s([7, 8])], compare(NotEqual, 7.into()), &[1]),
        ("int64 x (UINT_64)", [i64s([1, 2]), i64s([1, -1])], compare(Greater, 2.into()), &[1]),
        ("int64 x", [i64s([1]), vec![None, Some(vec![0; 8])]], Predicate::is_null("x"), &[1]),
        ("int64 x", [i64s([1]), vec![None]], Predicate::is_null("x").negate().unwrap(), &[0]),
        (
            "int96 x",
            [plain(&[&day(1)]), plain(&[&day(3)])],
            compare(Greater, Scalar::timestamp(172_800, TimeUnit::Seconds)),
            &[1],
        ),
        ("double x", [doubles([1.0, 2.0]), doubles([1.0, f64::NAN])], compare(Greater, 5.0.into()), &[1]),
        ("double x", [doubles([-1.0, -0.0]), doubles([1.0, 2.0])], equal("x", 0.0), &[0]),
        ("binary x (STRING)", [texts(["a", "b\0"]), texts(["", "b"])], compare(Greater, "b".into()), &[0]),
        ("binary x (STRING)", [texts([long("z")]), texts(["l"])], compare(Greater, long("y").as_str().into()), &[0]),
        ("binary x (STRING)", [texts([long("z")]), texts(["l"])], compare(NotEqual, long("").as_str().into()), &[0, 1]),
        ("binary x", [plain(&[&[0xff; 70]]), plain(&[b"a"])], compare(Greater, "b".into()), &[0]),
    ] {
        let table = Table::new(&format!("optional {field};"), chunks.map(|rows| vec![rows]).into());
        assert_eq!(table.kept(&table.index(&[(0, IndexKind::Bounds)], EXACT), &predicate), expected, "{predicate:?}");
    }
}

#[test]
fn a_chunk_whose_values_contradict_its_statistics_is_never_skipped_by_them() {
    let properties = || bare().set_statistics_enabled(EnabledStatistics::Page);
    let claimed = Table::with(properties(), "optional int64 x;", vec![vec![i64s([1, 2, 3])]; 3]);
    let held = [i64s([1, 2, 3]), i64s([1, 2, 99]), [i64s([1, 3]), vec![None]].concat()];
    let builder = IndexBuilder::new(&claimed.footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT).unwrap();
    for (row_group, rows) in held.iter().enumerate() {
        let mut chunk = builder.chunk(row_group, 0).unwrap();
        add_rows(&mut chunk, rows).and_then(|()| chunk.close()).unwrap();
    }
    assert_eq!(builder.wrong_statistics(), [(1, 0), (2, 0)]);
    let sidecar = builder.finish().unwrap();
    for predicate in [Predicate::compare("x", Comparison::Greater, 50), Predicate::is_null("x")] {
        assert_eq!(kept_rows(&claimed.bytes, &sidecar, &predicate), [const { 3..9 }], "{predicate:?}");
    }
    assert_eq!(claimed.kept(&sidecar, &equal("x", 99)), [1]);
}

#[test]
fn recorded_pages_stand_in_for_an_offset_index() {
    let mut lake = Lake::default();
    let properties = bare().set_offset_index_disabled(true);
    lake.put("f", Table::with(properties, "optional int64 x; optional int64 y;", vec![vec![i64s(0..100); 2]; 2]));
    let (table, tags) = lake.files["f"].clone();
    let mut refresh = lake.start(&adding(&[("x", IndexKind::Bloom)])).unwrap();
    let task = refresh.next_tasks().unwrap().remove(0);
    let segment = SegmentBuilder::new(&task).unwrap();
    let builder =
        segment.file_decoder(0, &table.footer, &lake.options).unwrap().run(|range| part_of(None, range)).unwrap();
    assert!(builder.needs_pages(1, 1));

    let start = table.footer.row_group(1).unwrap().chunk(1).unwrap().offset();
    let page = |bytes: Range<u64>, rows| DataPage {
        needs_dictionary: bytes.start < 50,
        bytes: start + bytes.start..start + bytes.end,
        rows,
    };
    for wrong in [
        [page(20..50, 30), page(50..90, 71)],
        [page(20..51, 30), page(50..90, 70)],
        [page(20..50, 30), page(50..9_000, 70)],
    ] {
        assert_eq!(builder.set_pages(1, 1, &wrong).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    builder.set_pages(1, 1, &[page(20..50, 30), page(50..90, 70)]).unwrap();
    segment.close_file(0).unwrap();
    let mut bytes = Vec::new();
    for written in segment.writer(&lake.options).unwrap().run_each(|range| part_of(None, range)) {
        match written.unwrap() {
            Written::Bytes(more) => bytes.extend_from_slice(&more),
            Written::Done(report) => refresh.complete(&task, &report).unwrap(),
        }
    }
    let index = TableIndex::open(&refresh.manifest().unwrap().unwrap()).unwrap();
    let file = index.file(b"f", table.bytes.len() as u64, Some(&tags)).unwrap();
    for (row, expected, dictionary) in [(129, 20..50, Some(start..start + 20)), (130, 50..90, None)] {
        let pages = prune::page_decoder(&table.footer, &RowSet::from(row..row + 1), &[1], Some(&file), &lake.options);
        let chunks = pages.unwrap().run(|range| read(&bytes, range)).unwrap();
        assert!(chunks[0].wanted_pages().map(|page| page.bytes.clone()).eq([page(expected, 0).bytes]));
        assert_eq!(chunks[0].wanted_dictionary(), dictionary);
    }
}

#[test]
fn a_map_means_its_key_and_value_and_what_no_predicate_can_test_is_refused() {
    let list_of =
        |name: &str, element: &str| format!("optional group {name} (LIST) {{ repeated group list {{ {element} }} }}");
    let fields = [
        "optional group m (MAP) { repeated group key_value { required binary key (STRING); optional int64 value; } }"
            .into(),
        list_of("items", "optional group element { optional binary sku (STRING); }"),
        list_of("grid", &list_of("element", "optional int64 element;")),
    ];
    let footer = Table::with(WriterProperties::builder(), &fields.concat(), Vec::new()).footer;
    let leaves = |path: &[&str], kind| WantedColumn::new(path.to_vec(), kind, None).unwrap().leaves(footer.schema());
    assert_eq!(leaves(&["m"], IndexKind::Bloom), Ok(vec![0, 1]));
    assert_eq!(leaves(&["m"], IndexKind::Substrings), Ok(vec![0]));
    assert_eq!(leaves(&["m", "value"], IndexKind::Bounds), Ok(vec![1]));
    assert_eq!(leaves(&["items", "sku"], IndexKind::Tokens), Ok(vec![2]));
    assert!(leaves(&["grid"], IndexKind::Bloom).unwrap_err().message().contains("no predicate can test column grid"));
    assert_eq!(leaves(&["items"], IndexKind::Bloom).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(leaves(&["absent"], IndexKind::Bloom).unwrap_err().kind(), ErrorKind::OutOfRange);
}
