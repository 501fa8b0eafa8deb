//! Release 1.1 wrote `footers_2.cache`, in format 2. Polars 2.2 wrote `paged.parquet`, with a page index and an Arrow
//! schema.

use pqskip::Bytes;
use pqskip::dataset::{Dataset, File, FileEntry};
use pqskip::footer::{ArrowSchema, FileTags, Footer};
use pqskip::push::{Range, ReadOptions};

const FILES: [(&str, &[u8]); 2] = [
    ("table/orders.parquet", include_bytes!("orders.parquet")),
    ("table/paged.parquet", include_bytes!("paged.parquet")),
];

fn open(cache: &[u8]) -> Dataset {
    let tags = FileTags { mtime_ms: Some(1_700_000_000_123), etag: None };
    let listing = FILES.map(|(name, bytes)| FileEntry::new(name, bytes.len() as u64, tags.clone()));
    let read = |range: Range| {
        Ok::<_, String>(&FILES[range.source as usize / 2].1[range.offset as usize..][..range.length as usize])
    };
    Dataset::decoder(listing.into(), Some(cache), &ReadOptions::default()).unwrap().run(read).unwrap()
}

#[test]
fn it_gives_the_footers_that_the_files_have() {
    let dataset = open(include_bytes!("footers_2.cache"));
    for (file, (_, bytes)) in dataset.files().iter().zip(FILES) {
        let (cached, fresh) = (file.footer().unwrap(), Footer::from_file(Bytes::from_static(bytes)).unwrap());
        assert!(file.is_from_cache());
        assert_eq!((cached.hash(), cached.created_by()), (fresh.hash(), fresh.created_by()));
        assert_eq!(format!("{:?}", cached.schema()), format!("{:?}", fresh.schema()));
        assert_eq!(cached.schema().arrow_schema(), fresh.schema().arrow_schema());
        assert!(cached.row_groups().flat_map(|it| it.chunks()).eq(fresh.row_groups().flat_map(|it| it.chunks())));
    }
}

#[test]
fn a_footer_of_format_1_serves_until_the_cache_is_written_again() {
    let knows_all = |file: &File| file.footer().unwrap().schema().arrow_schema() != ArrowSchema::Unknown;
    let states =
        |dataset: &Dataset| [0, 1].map(|at| (dataset.files()[at].is_from_cache(), knows_all(&dataset.files()[at])));
    let old = open(include_bytes!("footers.cache"));
    assert_eq!((states(&old), old.cache_is_current()), ([(true, false), (false, true)], false));
    assert_eq!(states(&open(&old.encode_cache().unwrap())), [(false, true), (true, true)]);
}
