//! How a dataset's decoders ask for bytes.

use pqskip::ErrorKind;
use pqskip::dataset::Dataset;
use pqskip::push::{Range, Step};

use crate::prune::indexed;
use crate::store::{Rounds, Store, filtered, id_is, kept};

fn bytes_by_round(rounds: &Rounds) -> Vec<u64> {
    rounds.0.iter().map(|ranges| ranges.iter().map(|range| range.length).sum()).collect()
}

#[test]
fn many_files_take_as_many_rounds_as_one() {
    let stores: [fn(i64) -> Store; 2] = [|count| Store::of(vec![filtered(0); count as usize]), indexed];
    for store_of in stores {
        let [one, many] = [1, 100].map(|count| {
            let mut store = store_of(count);
            store.options.footer_guess = 8;
            let (dataset, opening) = store.open_with(None);
            let (answers, pruning) = store.prune(&dataset, &id_is(3));
            assert_eq!(kept(&answers), vec![Some(vec![]); count as usize]);
            (opening.0.len(), pruning.0.len())
        });
        assert_eq!((one, many), ((2, 1), (2, 1)));
    }
}

#[test]
fn a_round_stops_at_the_bound_on_bytes_in_flight() {
    let free = Store::of(vec![filtered(0); 60]);
    let file_size = free.files[0].bytes.len() as u64;
    for (bound, footer_guess) in [(0, 1 << 16), (1, 8), (300, 8), (3 * file_size, 1 << 16)] {
        let mut store = free.clone();
        (store.options.max_bytes_in_flight, store.options.footer_guess) = (bound, footer_guess);
        let (dataset, opening) = store.open_with(None);
        assert_eq!(store.everything_of(&dataset), free.everything_of(&free.open()));
        for rounds in [opening, store.prune(&dataset, &id_is(3)).1] {
            // The read that fills a round may pass the bound. Only the last tails and the last footers leave room.
            let bytes = bytes_by_round(&rounds);
            assert!(bytes.iter().all(|&bytes| bytes <= bound + file_size), "{bytes:?}");
            assert!(bytes.iter().filter(|&&bytes| bytes < bound).count() <= 2, "{bytes:?}");
        }
    }
}

#[test]
fn files_that_are_pushed_in_advance_are_not_asked_for() {
    let mut store = Store::of([0, 10, 20].map(filtered));
    store.options.max_bytes_in_flight = 1;
    let mut decoder = Dataset::decoder(store.listing(), None, &store.options).unwrap();
    let whole = store.files[2].bytes.clone();
    decoder.push(Range { source: 4, offset: 0, length: whole.len() as u64 }, whole).unwrap();
    let (dataset, rounds) = store.drive(decoder);
    assert_eq!((rounds.files_read(), dataset.row_count()), (vec![0, 1], 15));
}

#[test]
fn only_listed_files_and_sidecars_are_sources() {
    let store = Store::of([filtered(0)]);
    let mut decoder = Dataset::decoder(store.listing(), None, &store.options).unwrap();
    for source in [1, 2, u64::MAX] {
        let refusal = decoder.push(Range { source, offset: 0, length: 1 }, "x".into()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::OutOfRange);
    }
    assert!(matches!(decoder.decode(), Ok(Step::Need(_))));
}
