//! A cache that cannot be used costs speed, and nothing else.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::store::{Store, filtered, mixed};

const HEAD_BYTES: usize = 24;

/// A cache with this body and a right checksum, as `docs/formats.md` describes it.
fn sealed(body: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32c::crc32c(body).to_le_bytes(), (body.len() as u64).to_le_bytes());
    [b"PQSKIPFC", &2u32.to_le_bytes()[..], &checksum, &length, body].concat()
}

fn warning_for(store: &Store, cache: &[u8]) -> String {
    let (dataset, rounds) = store.open_with(Some(cache));
    assert_eq!(rounds.files_read().len(), store.files.len());
    assert!(!dataset.cache_is_current() && dataset.files().iter().all(|file| !file.is_from_cache()));
    dataset.cache_warning().unwrap().to_owned()
}

#[test]
fn every_changed_byte_and_every_cut_is_noticed() {
    let store = Store::of([filtered(0), filtered(100)]);
    let cache = store.cache();
    for place in 0..cache.len() {
        let mut changed = cache.clone();
        changed[place] ^= 0x10;
        warning_for(&store, &changed);
        warning_for(&store, &cache[..place]);
    }
}

#[test]
fn the_warning_names_the_cause() {
    let store = mixed();
    let cache = store.cache();
    let changed = |place: usize| [&cache[..place], &[cache[place] + 1], &cache[place + 1..]].concat();
    for (bytes, cause) in [
        (changed(8), "format version 3"),
        (changed(HEAD_BYTES), "checksum"),
        (changed(23), "limit"),
        (cache[..100].to_vec(), "cut short"),
        (filtered(0), "not a pqskip footer cache"),
        // Its first records are good, and are dropped with the last.
        (sealed(&cache[HEAD_BYTES..cache.len() - 1]), "does not decode"),
        // It claims 2^32 - 1 schemas.
        (sealed(&[0, 0xff, 0xff, 0xff, 0xff, 0x0f, 0]), "does not decode"),
    ] {
        let warning = warning_for(&store, &bytes);
        assert!(warning.contains(cause), "{warning}");
        store.reopen(&bytes);
    }
}

#[test]
fn what_another_release_could_not_read_is_tried_again() {
    let store = mixed();
    let mut body = store.cache().split_off(HEAD_BYTES);
    assert!(body[1..].starts_with(env!("CARGO_PKG_VERSION").as_bytes()));
    body[1] = b'0';
    let (dataset, read) = store.reopen(&sealed(&body));
    assert_eq!((read, dataset.cache_is_current(), dataset.cache_warning()), (vec![1, 5], false, None));
}

#[test]
fn a_wrong_body_under_a_right_checksum_does_not_panic() {
    let store = mixed();
    let body = store.cache().split_off(HEAD_BYTES);
    let (mut random, mut ignored) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..500 {
        let mut changed = body.clone();
        for _ in 0..random.random_range(1..4) {
            let place = random.random_range(0..changed.len());
            changed[place] = [0, 1, 0x7f, 0xff, random.random()][random.random_range(0..5)];
        }
        let (dataset, _) = store.open_with(Some(&sealed(&changed)));
        store.everything_of(&dataset);
        dataset.encode_cache().unwrap();
        ignored += usize::from(dataset.cache_warning().is_some());
    }
    assert!((50..450).contains(&ignored), "the changes should reach both outcomes, but {ignored} were ignored");
}
