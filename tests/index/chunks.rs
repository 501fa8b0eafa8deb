//! A chunk that the host did not feed whole is unindexed, and so is kept.

use arrow_array::Float64Array;
use pqskip::ErrorKind;
use pqskip::footer::FileTags;
use pqskip::index::{Index, IndexBuilder, IndexKind};
use pqskip::predicate::Predicate;
use pqskip::prune::Reason;
use pqskip::push::ReadOptions;

use crate::support::{ALL_KINDS, EXACT, TAGS, Table, add_arrow, add_rows, equal, i64s, open, read, texts};

fn ids(row_groups: i64) -> Table {
    Table::new("optional int64 x;", (0..row_groups).map(|group| vec![i64s([group * 2, group * 2 + 1])]).collect())
}

#[test]
fn unclosed_miscounted_and_failed_chunks_are_kept() {
    let table = ids(7);
    let builder = IndexBuilder::new(&table.footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT).unwrap();
    let fed = |row_group, values: &[i64]| {
        let mut chunk = builder.chunk(row_group, 0).unwrap();
        chunk.add_i64s(values).unwrap();
        chunk
    };
    fed(0, &[0, 1]).close().unwrap();
    // Row group 1 is never started.
    drop(fed(2, &[4, 5]));
    assert_eq!(fed(3, &[6]).close().unwrap_err().message(), "1 rows were added, but row group 3 has 2");
    assert_eq!(fed(4, &[8, 9, 9]).close().unwrap_err().kind(), ErrorKind::InvalidState);

    // The counts of these two come out right, but a call has failed.
    let mut inexact = fed(5, &[10, 11]);
    assert!(add_arrow(&mut inexact, &Float64Array::from(vec![0.5]), 0, 1).is_err());
    assert!(inexact.add_i64s(&[]).is_err());
    assert!(inexact.close().unwrap_err().message().contains("not indexed"));
    let mut mistyped = fed(6, &[12, 13]);
    assert!(mistyped.add_i32s(&[1]).is_err());
    assert!(mistyped.close().is_err());

    let sidecar = builder.finish().unwrap();
    assert_eq!(open(&sidecar).unwrap().columns()[0].unindexed_chunks, 6);
    let verdicts = table.prune(&sidecar, &equal("x", 99));
    assert_eq!(verdicts.row_groups()[0].reason(), Reason::Index);
    for verdict in &verdicts.row_groups()[1..] {
        assert_eq!(
            (verdict.reason(), verdict.detail()),
            (Reason::NoFilter, Some("column x: this chunk is not indexed"))
        );
    }
}

#[test]
fn a_kind_added_after_a_chunk_began_does_not_cover_it() {
    let table = Table::of_text([texts(["some words"])]);
    let builder = IndexBuilder::new(&table.footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT).unwrap();
    let mut chunk = builder.chunk(0, 0).unwrap();
    builder.add_column(0, IndexKind::Tokens, EXACT).unwrap();
    add_rows(&mut chunk, &table.groups[0][0]).unwrap();
    chunk.close().unwrap();
    let sidecar = builder.finish().unwrap();
    assert_eq!(table.kept(&sidecar, &Predicate::has_token("x", "words")), [0]);
    assert_eq!(table.kept(&sidecar, &equal("x", "other words")), [0; 0]);
}

#[test]
fn threads_build_what_one_would() {
    let table = ids(8);
    let builder = IndexBuilder::new(&table.footer, TAGS);
    builder.add_column(0, IndexKind::Bloom, EXACT).unwrap();
    std::thread::scope(|scope| {
        for (row_group, chunks) in table.groups.iter().enumerate().rev() {
            let mut chunk = builder.chunk(row_group, 0).unwrap();
            scope.spawn(move || add_rows(&mut chunk, &chunks[0]).and_then(|()| chunk.close()).unwrap());
        }
    });
    assert!(builder.finish().unwrap() == table.index(&[(0, IndexKind::Bloom)], EXACT));
}

#[test]
fn a_copied_column_is_the_same_as_a_rebuilt_one() {
    let chunk = |rows: u32| texts((0..rows).map(|row| format!("Straße {:x}", u64::from(row + rows).pow(3) << 20)));
    let table = Table::of_text([chunk(3000), chunk(1), vec![None], chunk(777)]);
    let sidecar = table.index(&ALL_KINDS.map(|kind| (0, kind)), 0.01);
    let earlier = open(&sidecar).unwrap();
    let builder = IndexBuilder::new(&table.footer, TAGS);
    ALL_KINDS.into_iter().for_each(|kind| builder.copy_column(&earlier, 0, kind).unwrap());
    let mut written = Vec::new();
    assert_eq!(builder.write_to(&mut written).unwrap(), sidecar.len() as u64);
    assert!(written == sidecar);

    let copy = |tags, earlier| IndexBuilder::new(&table.footer, tags).copy_column(earlier, 0, IndexKind::Bloom);
    assert!(copy(FileTags { mtime_ms: Some(1), etag: None }, &earlier).unwrap_err().message().contains("stale"));
    let directory = Index::directory_decoder(sidecar.len() as u64, &ReadOptions::default());
    let directory = directory.run(|range| read(&sidecar, range)).unwrap();
    assert!(copy(TAGS, &directory).unwrap_err().message().contains("only the sidecar's directory"));
}

#[test]
fn wrong_calls_are_refused_by_name() {
    let table =
        Table::new("optional int64 x; optional fixed_len_byte_array(12) y (INTERVAL);", vec![vec![vec![None]; 2]]);
    let builder = IndexBuilder::new(&table.footer, TAGS);
    assert!(builder.chunk(0, 0).unwrap_err().message().contains("has not been added"));
    builder.add_column(0, IndexKind::Bloom, 0.01).unwrap();
    for (leaf, kind, rate, cause) in [
        (0, IndexKind::Bloom, 0.01, "already has"),
        (0, IndexKind::Tokens, 0.01, "needs text"),
        (1, IndexKind::Bloom, 0.01, "cannot be indexed"),
        (2, IndexKind::Bloom, 0.01, "no leaf 2"),
        (0, IndexKind::Bloom, f64::NAN, "between 0 and 1"),
        (0, IndexKind::Bloom, 1e-10, "limit of 1e-9"),
    ] {
        let error = builder.add_column(leaf, kind, rate).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    assert_eq!(builder.chunk(1, 0).unwrap_err().kind(), ErrorKind::OutOfRange);
}
