//! A Rust program written against release 1.0, with the calls that its manual showed. `samples/README.md` says where the
//! sample's values are.

mod host;

use std::fs;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use pqskip::Bytes;
use pqskip::footer::{FileTags, Footer};
use pqskip::index::{DEFAULT_RATE, Index, IndexBuilder, IndexKind, Sidecar, sidecar_path};
use pqskip::predicate::{Column, Comparison, Predicate, ScalarList};
use pqskip::prune::{self, Reason};
use pqskip::push::{Range, ReadOptions, Step};
use pqskip::sbbf::Sbbf;
use pqskip::text::{Pins, TokenFilter, TokenFilterBuilder};
use pqskip::values::BinaryView;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/logs.parquet");
const MESSAGE: usize = 3;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn reader(sources: &[Bytes]) -> impl Fn(Range) -> Result<Bytes> {
    |Range { source, offset, length }| Ok(sources[source as usize].slice(offset as usize..(offset + length) as usize))
}

#[test]
fn it_prunes_a_file_in_its_own_loop() -> Result {
    let (file, options) = ([Bytes::from(fs::read(SAMPLE)?)], ReadOptions::default());
    let footer = Footer::decoder(file[0].len() as u64, &options).run(reader(&file))?;
    let users = Predicate::is_in("user_id", ScalarList::new([424_242, 7])?);
    let predicate = Predicate::and([users, Predicate::unknown(), Predicate::is_null("ts").negate()?])?;
    let mut decoder = prune::decoder(&footer, &predicate, None, &options);
    let verdicts = loop {
        match decoder.decode()? {
            Step::Need(ranges) => {
                ranges.into_iter().try_for_each(|range| Result::Ok(decoder.push(range, reader(&file)(range)?)?))?;
            }
            Step::Ready(verdicts) => break verdicts,
            Step::Finished => unreachable!(),
        }
    };
    assert_eq!(verdicts.kept().collect::<Vec<_>>(), [2, 6]);
    assert_eq!((verdicts.row_groups()[0].reason(), verdicts.warnings()), (Reason::Filter, &[][..]));
    Ok(())
}

#[test]
fn it_builds_a_sidecar_and_prunes_by_it() -> Result {
    let (file, options) = (Bytes::from(fs::read(SAMPLE)?), ReadOptions::default());
    let (footer, tags) = (Footer::from_file(file.clone())?, FileTags { mtime_ms: Some(1), etag: None });
    let builder = IndexBuilder::new(&footer, tags.clone());
    builder.add_column(
        Column::from("message").find_leaf(footer.schema())?.index(),
        IndexKind::Substrings,
        DEFAULT_RATE,
    )?;
    let rows = SerializedFileReader::new(file.clone())?;
    for row_group in 0..footer.row_group_count() {
        let mut chunk = builder.chunk(row_group, MESSAGE)?;
        for row in rows.get_row_group(row_group)?.get_row_iter(None)? {
            chunk.add_view(&BinaryView::from_slices(&[row?.get_string(MESSAGE)?.as_bytes()], None)?)?;
        }
        chunk.close()?;
    }
    let sidecar = [Bytes::from(builder.finish()?)];
    let size = sidecar[0].len() as u64;
    let index = Index::decoder(size, &options).run(reader(&sidecar))?;
    index.check_current(&footer, Some(&tags))?;
    assert_eq!((index.columns()[0].leaf, index.columns()[0].kind), (MESSAGE, IndexKind::Substrings));

    let copy = IndexBuilder::new(&footer, tags.clone());
    copy.copy_column(&index, MESSAGE, IndexKind::Substrings)?;
    let mut copied = Vec::new();
    let size = copy.write_to(&mut copied)?;
    let predicate = Predicate::like("message", "%segfault%", None);
    let decoder = prune::decoder(&footer, &predicate, Some(Sidecar { size, file_tags: Some(tags) }), &options);
    assert_eq!(decoder.run(reader(&[file, copied.into()]))?.kept().collect::<Vec<_>>(), [3]);
    assert_eq!(sidecar_path("/data/a/x.parquet", None)?, "/data/a/_pqskip/x.parquet.pqskip");
    Ok(())
}

#[test]
fn it_prunes_a_folder_through_a_cache() -> Result {
    let folder = tempfile::tempdir()?;
    fs::copy(SAMPLE, folder.path().join("a.parquet"))?;
    for is_cached in [false, true] {
        let table = host::Table::open(folder.path(), &folder.path().join("cache"))?;
        assert_eq!((table.dataset.files()[0].is_from_cache(), table.dataset.row_count()), (is_cached, 1600));
        let answers = table.prune(&Predicate::compare("trace_id", Comparison::Equal, "4bf92f3577b34da6"))?;
        assert_eq!(answers[0].clone()?.kept().collect::<Vec<_>>(), [5]);
    }
    Ok(())
}

#[test]
fn it_uses_the_filters_alone() -> Result {
    let mut filter = Sbbf::with_capacity(1_000, 0.01)?;
    filter.insert_i64s(&[2, 3, 5])?;
    filter.insert_bytes("checkout")?;
    let mut bitmap = [0];
    filter.check_i64s(&[1, 2, 3, 4, 5], &mut bitmap)?;
    assert_eq!(bitmap, [0b10110]);

    let mut builder = TokenFilterBuilder::new(0.001)?;
    builder.add_text(b"GET /api/users 200")?;
    assert!(!builder.build()?.check_literal(b"/api/orders/", Pins::NONE));

    let mut tokens = TokenFilter::new(2, 0.001)?;
    tokens.add_view(&BinaryView::from_offsets32(b"GETPOST", &[0, 3, 7], None)?)?;
    assert!(tokens.check(b"post"));
    Ok(())
}
