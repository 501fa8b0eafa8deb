//! Memory follows the predicate plus the work in flight, never their product.

use pqskip::Bytes;
use pqskip::dataset::{FileAnswer, FileEntry, FileSet};
use pqskip::footer::FileTags;
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::Request;
use pqskip::push::ReadOptions;

use crate::{allocator, writer};

const PAIRS: i64 = 1000;
/// Were 40 bytes held for each pair and row group, it would pass this.
const CAP: usize = 12 << 20;

#[test]
fn pairs_of_keys_prune_within_a_cap() {
    let is = |column, value: i64| Predicate::compare(column, Comparison::Equal, value);
    // Both columns of a row hold one even number, and every row group's bounds take in every pair.
    let pairs = (1..PAIRS).map(|pair| (2 * pair + 1, 2 * pair)).chain([(10, 10)]);
    let predicate = Predicate::or(pairs.map(|(id, k)| Predicate::and([is("id", id), is("k", k)]).unwrap())).unwrap();

    for (files, row_groups) in [(1, 400), (400, 1)] {
        let file = |file: i64| {
            let groups: Vec<_> = (0..row_groups).map(|group| vec![0, 2 * (file + group), 10 * PAIRS]).collect();
            Bytes::from(writer::write("required int64 id; required int64 k;", &groups, writer::with_filters()))
        };
        let files: Vec<_> = (0..files).map(file).collect();
        let listing = files.iter().map(|file| FileEntry::new("", file.len() as u64, FileTags::default()));
        let set = FileSet::new(listing.collect(), None).unwrap();

        let mut kept = Vec::new();
        let peak = allocator::peak_bytes(|| {
            let decoder = set.prune_decoder(&Request::new(&predicate), &ReadOptions::default()).unwrap();
            let answers = decoder.run_each(|range| {
                let bytes = range.offset as usize..(range.offset + range.length) as usize;
                Ok::<_, &str>(files[range.source as usize / 2].slice(bytes))
            });
            kept.extend(answers.map(Result::unwrap).filter(|file| file.answer.keeps()));
        });
        let [kept] = &kept[..] else { panic!("{kept:?}") };
        let FileAnswer::Verdicts(verdicts) = &kept.answer else { panic!("{kept:?}") };
        assert!(verdicts.kept().map(|group| kept.file + group).eq([5]));
        assert!(peak < CAP, "{peak} bytes");
    }
}
