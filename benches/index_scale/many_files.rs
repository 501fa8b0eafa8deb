//! One key in tables of 2,000 to 200,000 files, which were indexed at once and then appended to.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use arrow_array::{ArrayRef, Int64Array};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use pqskip::Bytes;
use pqskip::dataset::{FileEntry, FileSet};
use pqskip::footer::Footer;
use pqskip::index::{ListedFile, Refresh, SegmentBuilder, TableIndex, Task, segment_name};
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::Request;
use pqskip::push::{Range, ReadOptions};

use crate::allocator::peak_bytes;
use crate::host::{file_of, listed, slice, timed, values_of_id, write_segment};

const ROWS: i64 = 250;
/// The table's last quarter comes in this many refreshes.
const APPENDS: usize = 25;

/// Every file has the one footer, which has no statistics. File `n` is indexed as holding the ids from `n * ROWS` on.
struct Table {
    file: Bytes,
    footer: Footer,
    listing: Vec<ListedFile>,
    manifest: Option<Vec<u8>>,
    segments: HashMap<String, Bytes>,
}

pub(crate) fn run() {
    let ids: ArrayRef = Arc::new(Int64Array::from_iter_values(0..ROWS));
    let file = file_of([ids], WriterProperties::builder().set_statistics_enabled(EnabledStatistics::None));
    let footer = Footer::from_file(file.clone()).unwrap();
    println!("| Files | Building | Segments | Reads | Bytes read | Of them, the manifest | Lookup | Its memory |");
    for files in [2_000, 20_000, 200_000] {
        let (file, footer, (listing, manifest, segments)) = (file.clone(), footer.clone(), Default::default());
        let mut table = Table { file, footer, listing, manifest, segments };
        let ((), building) = timed(|| table.grow_to(files / 4 * 3));
        (1..=APPENDS).for_each(|append| table.grow_to(files / 4 * 3 + files / 4 * append / APPENDS));

        let (mut reads, mut fastest) = (Vec::new(), Duration::MAX);
        let memory = peak_bytes(|| reads = table.look_up(files / 3));
        (0..5).for_each(|_| fastest = fastest.min(timed(|| table.look_up(files / 3)).1));
        let (bytes, segments): (u64, _) = (reads.iter().sum(), table.segments.len());
        println!(
            "| {files} | {building:.2?} | {segments} | {} | {bytes} | {} | {fastest:.2?} | {memory} |",
            reads.len(),
            reads[0]
        );
    }
}

impl Table {
    fn grow_to(&mut self, files: usize) {
        self.listing.extend((self.listing.len()..files).map(|number| listed(number, &self.footer)));
        let index = self.manifest.as_ref().map(|manifest| TableIndex::open(manifest).unwrap());
        let mut refresh = Refresh::new(index.as_ref(), self.listing.clone(), &values_of_id()).unwrap();
        while let tasks @ [_, ..] = &refresh.next_tasks().unwrap()[..] {
            for task in tasks {
                let (segment, mut bytes) = (self.read_files(task), Vec::new());
                let report = write_segment(&segment, |range| self.read(range), |piece| bytes.extend_from_slice(piece));
                self.segments.insert(segment.name(), bytes.into());
                refresh.complete(task, &report).unwrap();
            }
        }
        self.manifest = refresh.manifest().unwrap();
        refresh.take_retired().iter().for_each(|name| _ = self.segments.remove(name));
    }

    fn read_files(&self, task: &Task) -> SegmentBuilder {
        let segment = SegmentBuilder::new(task).unwrap();
        for (place, file) in task.files().iter().enumerate() {
            let digits = &file.name[file.name.len() - "000000.parquet".len()..][..6];
            let first = str::from_utf8(digits).unwrap().parse::<i64>().unwrap() * ROWS;
            let builder = segment.file_decoder(place, &self.footer, &ReadOptions::default()).unwrap();
            let mut chunk = builder.run(|range| self.read(range)).unwrap().chunk(0, 0).unwrap();
            chunk.add_i64s(&Vec::from_iter(first..first + ROWS)).unwrap();
            chunk.close().unwrap();
            segment.close_file(place).unwrap();
        }
        segment
    }

    /// Finds an id of one file with nothing cached, and gives the size of each read.
    fn look_up(&self, holder: usize) -> Vec<u64> {
        let manifest = self.manifest.as_ref().unwrap();
        let (index, mut reads) = (TableIndex::open(manifest).unwrap(), vec![manifest.len() as u64]);
        let entry = |file: &ListedFile| {
            let mut entry = FileEntry::new(file.name.clone(), file.size, file.tags.clone());
            entry.indexed = Some(index.file(&file.name, file.size, Some(&file.tags)));
            entry
        };
        let files = FileSet::new(self.listing.iter().map(entry).collect(), None).unwrap();
        let request = Request::new(&Predicate::compare("id", Comparison::Equal, holder as i64 * ROWS + 7));
        let answers = files.prune_decoder(&request, &ReadOptions::default()).unwrap().run_each(|range| {
            reads.push(range.length);
            self.read(range)
        });
        let kept: Vec<_> =
            answers.map(Result::unwrap).filter(|file| file.answer.keeps()).map(|file| file.file).collect();
        assert!(kept.contains(&holder) && kept.len() < 5, "{kept:?}");
        reads
    }

    fn read(&self, range: Range) -> pqskip::Result<Bytes> {
        slice(segment_name(range.source).map_or(&self.file, |name| &self.segments[&name]), range)
    }
}
