//! A set reads only the footers that it needs, and each file goes at its own pace.

use pqskip::dataset::{FileAnswer, FileSet, FileVerdicts, Source};
use pqskip::predicate::{Comparison, Constants, Predicate, Scalar};
use pqskip::prune::{EvidenceKind, Reason, Request};
use pqskip::push::{Decoder, Range, Step};
use pqskip::{Bytes, ErrorKind};

use crate::store::{Store, filtered, id_is, plain};

/// File `i` lies in the folder `name=i`.
fn partitioned(store: &Store, name: &str, cache: Option<&[u8]>) -> FileSet {
    let mut listing = store.listing();
    for (file, entry) in listing.iter_mut().enumerate() {
        entry.constants = Constants::from_path(format!("table/{name}={file}/part"));
    }
    FileSet::new(listing, cache).unwrap()
}

fn read(store: &Store, range: Range) -> Bytes {
    store.files[range.source as usize / 2].bytes.slice(range.offset as usize..(range.offset + range.length) as usize)
}

/// The answers in the order of the files, and the files that were read.
fn prune(store: &Store, set: &FileSet, request: &Request) -> (Vec<FileAnswer>, Vec<usize>) {
    let mut files_read = Vec::new();
    let answers = set.prune_decoder(request, &store.options).unwrap().run_each(|range| {
        let Some(Source::File(file)) = set.source(range.source) else { return Err("no such file") };
        files_read.push(file);
        Ok(read(store, range))
    });
    let mut answers: Vec<_> = answers.map(Result::unwrap).collect();
    answers.sort_by_key(|answer| answer.file);
    assert!(answers.iter().map(|answer| answer.file).eq(0..store.files.len()));
    files_read.sort_unstable();
    files_read.dedup();
    (answers.into_iter().map(|answer| answer.answer).collect(), files_read)
}

fn keeps(answers: &[FileAnswer]) -> Vec<bool> {
    answers.iter().map(FileAnswer::keeps).collect()
}

fn day_is(day: i64) -> Request {
    Request::new(&Predicate::and([Predicate::compare("day", Comparison::Equal, day), id_is(2)]).unwrap())
}

#[test]
fn a_file_that_its_folder_rules_out_is_not_read() {
    let store = Store::of([filtered(0), b"not even Parquet".to_vec(), filtered(0), filtered(0)]);
    let set = partitioned(&store, "day", None);
    let (answers, files_read) = prune(&store, &set, &day_is(2));
    assert_eq!((keeps(&answers), files_read), (vec![false, false, true, false], vec![2]));
    assert_eq!(answers[1], FileAnswer::RuledOut(Reason::Constants));
    assert!(matches!(prune(&store, &set, &day_is(1)).0[1], FileAnswer::Unreadable(_)));

    // The cache gains each footer as it is needed, and loses none.
    let again = partitioned(&store, "day", Some(&set.encode_cache().unwrap()));
    assert!(prune(&store, &again, &day_is(7)).1.is_empty() && again.cache_is_current());
    assert_eq!((prune(&store, &again, &day_is(3)).1, again.cache_is_current()), (vec![3], false));
    let last = partitioned(&store, "day", Some(&again.encode_cache().unwrap()));
    assert_eq!([0, 2, 3].map(|file| last.footer(file).is_some()), [false, true, true]);
}

#[test]
fn files_that_store_their_folders_column_are_kept_for_either_value() {
    let store = Store::of([100, 200, 300].map(filtered));
    for (id, expected) in [(1, [false, true, false]), (302, [false, false, true]), (7, [false; 3])] {
        let (answers, _) = prune(&store, &partitioned(&store, "id", None), &Request::new(&id_is(id)));
        assert_eq!(keeps(&answers), expected, "id = {id}");
    }
}

#[test]
fn the_requests_constants_apply_to_every_file() {
    let store = Store::of([plain("required int64 old;"), filtered(0)]);
    let mut constants = Constants::default();
    constants.set_if_missing("id", Scalar::NULL);
    let (answers, _) = prune(&store, &partitioned(&store, "day", None), &Request::new(&id_is(2)).constants(constants));
    assert_eq!(keeps(&answers), [false, true]);
}

#[test]
fn without_a_files_own_evidence_no_footer_is_read() {
    let store = Store::of([filtered(0), filtered(10)]);
    let set = FileSet::new(store.listing(), None).unwrap();
    let request = Request::new(&id_is(2)).evidence([EvidenceKind::Constants, EvidenceKind::Index]);
    assert_eq!(prune(&store, &set, &request), (vec![FileAnswer::Unexamined; 2], vec![]));
    let scoped = set.prune_decoder(&request.row_groups([0]), &store.options);
    assert_eq!(scoped.unwrap_err().kind(), ErrorKind::InvalidArgument);
}

/// Answers every range but those of the file `slow`. Gives the files that were finished, and the ranges that are left.
fn all_but(slow: u64, store: &Store, decoder: &mut Decoder<FileVerdicts>) -> (Vec<usize>, Vec<Range>) {
    let mut finished = Vec::new();
    loop {
        match decoder.decode().unwrap() {
            Step::Ready(answer) => finished.push(answer.file),
            Step::Finished => return (finished, Vec::new()),
            Step::Need(ranges) => match ranges.iter().find(|range| range.source / 2 != slow) {
                Some(&range) => decoder.push(range, read(store, range)).unwrap(),
                None => return (finished, ranges),
            },
        }
    }
}

#[test]
fn one_slow_file_holds_up_no_other() {
    let mut store = Store::of(vec![filtered(0); 3]);
    store.options.footer_guess = 8;
    let set = FileSet::new(store.listing(), None).unwrap();
    let mut decoder = set.prune_decoder(&Request::new(&id_is(3)), &store.options).unwrap();
    let tail = Range { source: 0, offset: store.files[0].bytes.len() as u64 - 8, length: 8 };
    assert_eq!(all_but(0, &store, &mut decoder), (vec![1, 2], vec![tail]));
    assert_eq!(all_but(9, &store, &mut decoder), (vec![0], vec![]));
}

#[test]
fn many_answers_do_not_add_rounds() {
    let store = Store::of(vec![filtered(0); 5000]);
    let set = store.open().file_set().clone();
    let mut decoder = set.prune_decoder(&Request::new(&id_is(3)), &store.options).unwrap();
    let Step::Need(ranges) = decoder.decode().unwrap() else { panic!("each file has a filter to read") };
    assert_eq!(ranges.last().unwrap().source, 2 * 4999);
    assert_eq!(keeps(&prune(&store, &set, &Request::new(&id_is(77))).0), [false; 5000]);
}
