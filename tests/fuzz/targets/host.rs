//! The sample file with a sidecar, and a host that holds its sources in memory.

use std::sync::LazyLock;

use pqskip::dataset::{Dataset, FileEntry, SidecarCheck};
use pqskip::footer::{FileTags, Footer};
use pqskip::index::{IndexBuilder, IndexKind, Sidecar};
use pqskip::predicate::{Column, Comparison, Predicate, Scalar, ScalarList};
use pqskip::prune::{self, Verdicts};
use pqskip::push::{Decoder, ReadOptions};
use pqskip::values::{BinaryView, TimeUnit};
use pqskip::{Bytes, Result};

pub(super) const SAMPLE: Bytes = Bytes::from_static(include_bytes!("../../../samples/logs.parquet"));
pub(super) const MESSAGE: usize = 3;
/// The sample's row group that holds the word segfault.
pub(super) const CRASH: usize = 3;
pub(super) const TAGS: FileTags = FileTags { mtime_ms: Some(1), etag: None };

pub(super) static FOOTER: LazyLock<Footer> = LazyLock::new(|| Footer::from_file(SAMPLE).unwrap());

pub(super) static SIDECAR: LazyLock<Bytes> = LazyLock::new(|| {
    let text = |group| if group == CRASH { "kernel reported segfault" } else { "connection closed" };
    sidecar_of((0..FOOTER.row_group_count()).map(|group| text(group).as_bytes()))
});

/// A sidecar of every kind, for which each of the sample's first row groups holds one message.
pub(super) fn sidecar_of<'a>(messages: impl IntoIterator<Item = &'a [u8]>) -> Bytes {
    let builder = IndexBuilder::new(&FOOTER, TAGS);
    for kind in [IndexKind::Bloom, IndexKind::Tokens, IndexKind::Substrings] {
        builder.add_column(MESSAGE, kind, 0.001).unwrap();
    }
    for (group, message) in FOOTER.row_groups().zip(messages) {
        let mut chunk = builder.chunk(group.index(), MESSAGE).unwrap();
        chunk.add_view(&BinaryView::from_slices(&[message], None).unwrap()).unwrap();
        chunk.add_rows(group.row_count() - 1);
        chunk.close().unwrap();
    }
    builder.finish().unwrap().into()
}

/// Panics if the decoder asks for bytes that its sources do not have.
pub(super) fn run<T>(decoder: Decoder<T>, sources: &[Bytes]) -> Result<T> {
    decoder.run(|range| {
        let source = &sources[range.source as usize % sources.len()];
        Ok::<_, String>(source.slice(range.offset as usize..(range.offset + range.length) as usize))
    })
}

pub(super) fn prune_decoder(predicate: &Predicate, sidecar: &Bytes, options: &ReadOptions) -> Decoder<Verdicts> {
    prune::decoder(&FOOTER, predicate, Some(Sidecar { size: sidecar.len() as u64, file_tags: Some(TAGS) }), options)
}

pub(super) fn prune_sample(predicate: &Predicate, sidecar: &Bytes) -> Verdicts {
    run(prune_decoder(predicate, sidecar, &ReadOptions::default()), &[SAMPLE, sidecar.clone()]).unwrap()
}

/// A dataset of `copies` of one file.
pub(super) fn open_dataset(file: &Bytes, copies: usize, cache: Option<&[u8]>) -> Dataset {
    let listing = (0..copies).map(|copy| FileEntry::new(format!("part-{copy}"), file.len() as u64, TAGS)).collect();
    run(Dataset::decoder(listing, cache, &ReadOptions::default()).unwrap(), std::slice::from_ref(file)).unwrap()
}

/// Asks a dataset everything, and gives the verdicts of a prune for each kind of predicate on its first columns.
pub(super) fn question(dataset: &Dataset, file: &Bytes) -> Vec<Vec<Result<Verdicts>>> {
    assert!(dataset.notes().iter().all(|note| !note.message().is_empty()));
    assert!(dataset.drift_groups().iter().all(|group| !group.files().is_empty()));
    assert_eq!(dataset.locate_row(0).is_ok(), dataset.row_count() > 0);
    for footer in dataset.files().iter().filter_map(|file| file.footer().ok()) {
        assert!(footer.row_groups().all(|group| group.chunks().count() == footer.schema().leaf_count()));
    }
    let columns = dataset.columns().iter().take(6).filter_map(|column| Column::new(column.path()).ok());
    let prune = |predicate| dataset.prune_decoder(&predicate, SidecarCheck::WithTags, &ReadOptions::default());
    columns
        .flat_map(predicates_on)
        .map(|predicate| run(prune(predicate), std::slice::from_ref(file)).unwrap())
        .collect()
}

fn predicates_on(column: Column) -> [Predicate; 6] {
    let value = Scalar::untyped([
        Scalar::from(true),
        Scalar::decimal(4242, 0).unwrap(),
        Scalar::date(20_000),
        Scalar::time(1, TimeUnit::Seconds),
        Scalar::timestamp(1_735_689_600, TimeUnit::Seconds),
        Scalar::uuid([7; 16]),
        Scalar::string("m"),
    ]);
    let list = ScalarList::new([value.clone(), Scalar::untyped([0.5.into(), value.clone()])]).unwrap();
    [
        Predicate::is_in(column.clone(), list),
        Predicate::compare(column.clone(), Comparison::NotEqual, value.clone()),
        Predicate::compare(column.clone(), Comparison::Less, value.clone()),
        Predicate::list_contains(column.clone(), value),
        Predicate::starts_with(column.clone(), "m"),
        Predicate::is_null(column),
    ]
}
