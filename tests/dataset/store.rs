//! A host whose files are in memory, and that records what it is asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, ParquetMetaData, ParquetMetaDataWriter, RowGroupMetaData,
};
use parquet::file::properties::WriterProperties;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::SchemaDescriptor;
use pqskip::dataset::{Dataset, FileEntry, SidecarCheck};
use pqskip::footer::FileTags;
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::Verdicts;
use pqskip::push::{Decoder, Range, ReadOptions, Step};
use pqskip::{Bytes, Result};

use crate::writer::{with_filters, write};

pub(crate) const ID: &str = "required int64 id;";

#[derive(Clone)]
pub(crate) struct Stored {
    pub(crate) name: Vec<u8>,
    pub(crate) tags: FileTags,
    pub(crate) bytes: Bytes,
    pub(crate) sidecar: Option<Bytes>,
    pub(crate) is_offline: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Store {
    pub(crate) files: Vec<Stored>,
    pub(crate) options: ReadOptions,
}

/// The ranges of each round.
pub(crate) struct Rounds(pub(crate) Vec<Vec<Range>>);

impl Rounds {
    pub(crate) fn files_read(&self) -> Vec<usize> {
        let files: BTreeSet<_> = self.0.iter().flatten().map(|range| range.source as usize / 2).collect();
        files.into_iter().collect()
    }
}

impl Store {
    pub(crate) fn of(files: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut store = Self::default();
        files.into_iter().for_each(|bytes| store.add(bytes));
        store
    }

    pub(crate) fn add(&mut self, bytes: Vec<u8>) {
        let name = format!("table/part-{}", self.files.len()).into();
        self.files.push(Stored {
            name,
            tags: tags(Some(1), None),
            bytes: bytes.into(),
            sidecar: None,
            is_offline: false,
        });
    }

    pub(crate) fn listing(&self) -> Vec<FileEntry> {
        let entry = |file: &Stored| {
            let mut entry = FileEntry::new(file.name.clone(), file.bytes.len() as u64, file.tags.clone());
            entry.sidecar_size = file.sidecar.as_ref().map(|sidecar| sidecar.len() as u64);
            entry
        };
        self.files.iter().map(entry).collect()
    }

    pub(crate) fn open_with(&self, cache: Option<&[u8]>) -> (Dataset, Rounds) {
        self.drive(Dataset::decoder(self.listing(), cache, &self.options).unwrap())
    }

    pub(crate) fn open(&self) -> Dataset {
        self.open_with(None).0
    }

    pub(crate) fn cache(&self) -> Vec<u8> {
        self.open().encode_cache().unwrap()
    }

    /// Opens through `cache`, and checks that this makes no difference. Gives the files that had to be read.
    pub(crate) fn reopen(&self, cache: &[u8]) -> (Dataset, Vec<usize>) {
        let (dataset, rounds) = self.open_with(Some(cache));
        assert_eq!(self.everything_of(&dataset), self.everything_of(&self.open()));
        (dataset, rounds.files_read())
    }

    pub(crate) fn prune(&self, dataset: &Dataset, predicate: &Predicate) -> (Vec<Result<Verdicts>>, Rounds) {
        self.drive(dataset.prune_decoder(predicate, SidecarCheck::WithTags, &self.options))
    }

    pub(crate) fn drive<T>(&self, mut decoder: Decoder<T>) -> (T, Rounds) {
        let mut rounds = Vec::new();
        loop {
            let ranges = match decoder.decode().unwrap() {
                Step::Need(ranges) => ranges,
                Step::Ready(result) => return (result, Rounds(rounds)),
                Step::Finished => panic!("it finished without a result"),
            };
            for &range in ranges.iter().rev() {
                let file = &self.files[range.source as usize / 2];
                let source = [Some(&file.bytes), file.sidecar.as_ref()][range.source as usize % 2].unwrap();
                let bytes = source.slice(range.offset as usize..(range.offset + range.length) as usize);
                if file.is_offline { decoder.fail(range, "offline") } else { decoder.push(range, bytes) }.unwrap();
            }
            rounds.push(ranges);
        }
    }

    /// All that a dataset tells, as text.
    pub(crate) fn everything_of(&self, dataset: &Dataset) -> Vec<String> {
        let mut all = vec![format!("{:?}", (dataset, dataset.columns(), dataset.drift_groups(), dataset.notes()))];
        for file in dataset.files() {
            let footer = file.footer().map(|footer| (footer, footer.hash(), footer.schema()));
            all.push(format!("{:?}", (file.entry(), file.first_row(), footer)));
            for group in file.footer().iter().flat_map(|footer| footer.row_groups()) {
                let chunks: Vec<_> = group.chunks().collect();
                all.push(format!("{:?}", (group.row_count(), group.declared_offset(), group.first_row(), chunks)));
            }
        }
        for predicate in [id_is(2), id_is(3), id_is(104), Predicate::is_null("id")] {
            all.push(format!("{:?}", self.prune(dataset, &predicate).0));
        }
        all
    }
}

pub(crate) fn tags(mtime_ms: Option<i64>, etag: Option<&str>) -> FileTags {
    FileTags { mtime_ms, etag: etag.map(String::from) }
}

pub(crate) fn id_is(id: i64) -> Predicate {
    Predicate::compare("id", Comparison::Equal, id)
}

/// The kept row groups of each file, or `None` for an unreadable one.
pub(crate) fn kept(answers: &[Result<Verdicts>]) -> Vec<Option<Vec<usize>>> {
    answers.iter().map(|answer| Some(answer.as_ref().ok()?.kept().collect())).collect()
}

/// A file of `fields`, without filters, that holds 0, 2 and 4.
pub(crate) fn plain(fields: &str) -> Vec<u8> {
    write(fields, &[vec![0, 2, 4]], WriterProperties::builder())
}

/// A file with filters, of two row groups of even ids from `first`.
pub(crate) fn filtered(first: i64) -> Vec<u8> {
    write(ID, &[vec![first, first + 2, first + 4], vec![first + 6, first + 8]], with_filters())
}

/// A footer with no data behind it, of one row group of this size.
pub(crate) fn claiming(rows: i64, bytes: i64) -> Vec<u8> {
    let schema = Arc::new(SchemaDescriptor::new(parse_message_type(&format!("message m {{ {ID} }}")).unwrap().into()));
    let chunk = ColumnChunkMetaData::builder(schema.column(0)).set_total_compressed_size(bytes);
    let chunk = chunk.set_total_uncompressed_size(bytes).build().unwrap();
    let group =
        RowGroupMetaData::builder(schema.clone()).set_num_rows(rows).add_column_metadata(chunk).build().unwrap();
    let metadata = ParquetMetaData::new(FileMetaData::new(1, rows, None, None, schema, None), vec![group]);
    let mut file = b"PAR1".to_vec();
    ParquetMetaDataWriter::new(&mut file, &metadata).finish().unwrap();
    file
}

/// One of each kind of file.
pub(crate) fn mixed() -> Store {
    Store::of([
        filtered(0),
        b"id,name\n1,this is not Parquet\n".to_vec(),
        plain("optional int32 id; optional group tags (LIST) { repeated group list { optional int64 element; } }"),
        write(ID, &[], WriterProperties::builder()),
        write(ID, &[vec![0, 4]], with_filters().set_created_by("parquet-go version 18.3.0".into())),
        b"PARE an encrypted footer PARE".to_vec(),
        filtered(100),
    ])
}
