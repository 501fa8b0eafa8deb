//! Sidecars of both formats, manifests and buckets. A fuzzer cannot guess a checksum, so its bytes get the right ones.

use std::sync::LazyLock;

use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::index::{
    Changes, Index, IndexBuilder, IndexKind, ListedFile, Refresh, Report, SegmentBuilder, Sidecar, TableIndex, Task,
    WantedColumn, Written,
};
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::{self, ChunkAudit, Request};
use pqskip::push::{Decoder, Range, ReadOptions};
use pqskip::rows::RowSet;
use pqskip::values::BinaryView;

use super::host::{self, CRASH, FOOTER, MESSAGE, SAMPLE, SIDECAR, TAGS};
use super::stored::{HEAD_BYTES, body_and_rest, damaged, with_body};

const FIRST_FORMAT: &[u8] = include_bytes!("../../compatibility/orders.parquet.pqskip");
const ORDERS: &[u8] = include_bytes!("../../compatibility/orders.parquet");
const TRAILER_BYTES: usize = 16;
const KINDS: [IndexKind; 4] = [IndexKind::Bloom, IndexKind::Tokens, IndexKind::Substrings, IndexKind::Bounds];

/// The manifest and the segment of a table of two copies of the sample.
static TABLE: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let add = KINDS.map(|kind| WantedColumn::new(["message"], kind, None).unwrap()).into();
    let mut refresh = Refresh::new(None, listing(["a", "b"]), &Changes { add, ..Changes::default() }).unwrap();
    let task = refresh.next_tasks().unwrap().remove(0);
    let (segment, report) = run_task(&task, &[]).unwrap();
    refresh.complete(&task, &report).unwrap();
    (refresh.manifest().unwrap().unwrap(), segment)
});

fn listing(names: [&str; 2]) -> Vec<ListedFile> {
    names.map(|name| ListedFile { name: name.into(), size: SAMPLE.len() as u64, tags: TAGS }).into()
}

/// Every source is `bytes`. A forged catalog may describe more than there is.
fn reader(bytes: &[u8]) -> impl Fn(Range) -> Result<Vec<u8>, &'static str> {
    |range| {
        bytes.get(range.offset as usize..(range.offset + range.length) as usize).map(Vec::from).ok_or("past the end")
    }
}

fn run<T>(decoder: Decoder<T>, bytes: &[u8]) -> pqskip::Result<T> {
    decoder.run(reader(bytes))
}

fn feed(builder: &IndexBuilder) {
    for group in FOOTER.row_groups().take(CRASH + 1).filter(|_| builder.leaves_to_read().contains(&MESSAGE)) {
        let text: &[u8] = if group.index() == CRASH { b"kernel reported segfault" } else { b"closed" };
        let mut chunk = builder.chunk(group.index(), MESSAGE).unwrap();
        chunk.add_view(&BinaryView::from_slices(&[text], None).unwrap()).unwrap();
        chunk.add_rows(group.row_count() - 1);
        chunk.close().unwrap();
    }
}

fn run_task(task: &Task, input: &[u8]) -> pqskip::Result<(Vec<u8>, Report)> {
    let (segment, options, mut bytes) = (SegmentBuilder::new(task)?, ReadOptions::default(), Vec::new());
    for file in 0..task.files().len() {
        feed(&run(segment.file_decoder(file, &FOOTER, &options)?, &SAMPLE)?);
        segment.close_file(file)?;
    }
    let mut written = segment.writer(&options)?.run_each(reader(input));
    loop {
        match written.next().unwrap()? {
            Written::Bytes(more) => bytes.extend_from_slice(&more),
            Written::Done(report) => return Ok((bytes, report)),
        }
    }
}

fn matching() -> [Predicate; 5] {
    [
        Predicate::contains("message", "segfault"),
        Predicate::has_token("message", "segfault"),
        Predicate::ilike("message", "%REPORTED%", None),
        Predicate::compare("message", Comparison::Equal, "kernel reported segfault"),
        Predicate::compare("message", Comparison::Greater, "k"),
    ]
}

/// A segment's blocks, and the frame around its catalog.
fn body_and_head(segment: &[u8]) -> (&[u8], &[u8]) {
    let (rest, trailer) = segment.split_at(segment.len() - TRAILER_BYTES);
    rest.split_at(rest.len() - u64::from_le_bytes(trailer[..8].try_into().unwrap()) as usize)
}

fn with_head(body: &[u8], catalog: &[u8]) -> Vec<u8> {
    let head = with_body(&body[..HEAD_BYTES], catalog);
    [body, &head, &(head.len() as u64).to_le_bytes(), &body[..8]].concat()
}

/// Prunes by a sidecar of the sample, audits it, and copies it.
fn use_sidecar(sidecar: Bytes) {
    for predicate in &matching() {
        assert_eq!(host::prune_sample(predicate, &sidecar).row_groups().len(), FOOTER.row_group_count());
    }
    let Ok(index) = run(Index::decoder(sidecar.len() as u64, &ReadOptions::default()), &sidecar) else { return };
    let builder = IndexBuilder::new(&FOOTER, TAGS);
    let copied =
        index.columns().iter().filter(|column| builder.copy_column(&index, column.leaf, column.kind).is_ok()).count();
    let copy = builder.finish().unwrap();
    assert_eq!(run(Index::decoder(copy.len() as u64, &ReadOptions::default()), &copy).unwrap().columns().len(), copied);
    if let Ok(mut audit) = ChunkAudit::new(&FOOTER, CRASH, MESSAGE, None, Some(&index)) {
        audit.add_view(&BinaryView::from_slices(&[b"segfault"], None).unwrap()).unwrap();
        assert!(audit.finish().iter().all(|fault| !fault.is_empty()));
    }
}

pub(super) fn sidecar(input: &[u8]) {
    use_sidecar(with_head(body_and_head(&SIDECAR).0, input).into());
    let damaged = Bytes::from(damaged(&SIDECAR, input));
    assert!(
        matching()[..4].iter().all(|predicate| host::prune_sample(predicate, &damaged).row_groups()[CRASH].keeps())
    );
}

pub(super) fn sidecar_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_head(&SIDECAR).1[HEAD_BYTES..].to_vec()]
}

pub(super) fn first_format(input: &[u8]) {
    let (forged, footer) = (with_body(FIRST_FORMAT, input), Footer::from_file(Bytes::from_static(ORDERS)).unwrap());
    let tests = [Predicate::compare("id", Comparison::Equal, 3), Predicate::ilike("note", "% ord000001 %", None)];
    let sidecar = Sidecar { size: forged.len() as u64, file_tags: None };
    let decoder = prune::decoder(&footer, &Predicate::or(tests).unwrap(), Some(sidecar), &ReadOptions::default());
    assert_eq!(run(decoder, &forged).unwrap().row_groups().len(), footer.row_group_count());
    if let Ok(index) = run(Index::directory_decoder(forged.len() as u64, &ReadOptions::default()), &forged) {
        assert!(index.wanted_columns().len() <= index.columns().len());
    }
}

pub(super) fn first_format_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_rest(FIRST_FORMAT).0.to_vec()]
}

pub(super) fn manifest(input: &[u8]) {
    let (options, segment) = (ReadOptions::default(), &TABLE.1);
    let Ok(index) = TableIndex::open(&with_body(&TABLE.0, input)) else { return };
    assert!(index.columns().iter().all(|column| column.files <= index.file_count()));
    assert!(run(index.damage_decoder(&options), segment).unwrap().len() <= index.segments().len());
    if let Ok(file) = index.file(b"a", SAMPLE.len() as u64, Some(&TAGS)) {
        let request = Request::new(&Predicate::or(matching()).unwrap()).index(file.clone());
        assert_eq!(
            run(request.decoder(&FOOTER, &options), segment).unwrap().row_groups().len(),
            FOOTER.row_group_count()
        );
        let pages = prune::page_decoder(&FOOTER, &RowSet::from(0..1), &[MESSAGE], Some(&file), &options);
        assert!(pages.and_then(|decoder| run(decoder, segment)).into_iter().all(|chunks| chunks.len() == 1));
    }

    // Whatever is accepted, what a refresh makes of it is sound.
    let Ok(mut refresh) = Refresh::new(Some(&index), listing(["a", "c"]), &Changes::default()) else { return };
    refresh.forget_unlisted(b"");
    // The builds all fail, so that the merge that follows reads only the one segment.
    while let tasks @ [_, ..] = &refresh.next_tasks().unwrap()[..] {
        for task in tasks {
            match task
                .files()
                .is_empty()
                .then(|| run_task(&Task::from_bytes(&task.to_bytes().unwrap()).unwrap(), segment))
            {
                Some(Ok((_, report))) => refresh.complete(task, &report).unwrap(),
                _ => refresh.fail(task, pqskip::ErrorKind::ReadFailed).unwrap(),
            }
        }
    }
    refresh.manifest().unwrap().into_iter().for_each(|manifest| _ = TableIndex::open(&manifest).unwrap());
}

pub(super) fn manifest_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_rest(&TABLE.0).0.to_vec()]
}

/// Writes `input` over the blocks of a sidecar of every kind, and mends their checksums.
pub(super) fn blocks(input: &[u8]) {
    /// Where a block lies, and where the catalog has its checksum.
    type Block = (std::ops::Range<usize>, usize);
    static SOUND: LazyLock<(Vec<u8>, Vec<Block>)> = LazyLock::new(|| {
        let sidecar = sidecar_of_every_kind();
        let ((body, head), mut blocks, mut start) = (body_and_head(&sidecar), Vec::new(), HEAD_BYTES);
        // A block ends where the checksum of the bytes so far is one that the head has.
        for end in HEAD_BYTES + 1..=body.len() {
            let checksum = crc32c::crc32c(&body[start..end]).to_le_bytes();
            let place = head[HEAD_BYTES..].windows(4).position(|bytes| bytes == checksum);
            blocks.extend(place.map(|place| (std::mem::replace(&mut start, end)..end, place)));
        }
        (sidecar, blocks)
    });
    let (body, head) = body_and_head(&SOUND.0);
    let (mut body, mut catalog) = (body.to_vec(), head[HEAD_BYTES..].to_vec());
    body[HEAD_BYTES..].iter_mut().zip(input).for_each(|(byte, &forged)| *byte = forged);
    for (block, place) in &SOUND.1 {
        catalog[*place..place + 4].copy_from_slice(&crc32c::crc32c(&body[block.clone()]).to_le_bytes());
    }
    use_sidecar(with_head(&body, &catalog).into());
}

pub(super) fn blocks_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_head(&sidecar_of_every_kind()).0[HEAD_BYTES..].to_vec()]
}

fn sidecar_of_every_kind() -> Vec<u8> {
    let builder = IndexBuilder::new(&FOOTER, TAGS);
    KINDS.into_iter().for_each(|kind| builder.add_column(MESSAGE, kind, 0.001).unwrap());
    feed(&builder);
    let start = FOOTER.row_group(0).unwrap().chunk(MESSAGE).unwrap().offset();
    let page =
        |at: u64, rows| pqskip::index::DataPage { bytes: start + at..start + at + 9, rows, needs_dictionary: true };
    builder.set_pages(0, MESSAGE, &[page(0, 1), page(9, FOOTER.row_group(0).unwrap().row_count() - 1)]).unwrap();
    builder.finish().unwrap()
}
