//! The sidecar index and the footer cache. A fuzzer cannot guess a checksum, so its bytes go in a valid frame.

use std::sync::LazyLock;

use pqskip::Bytes;
use pqskip::index::Index;
use pqskip::predicate::{Comparison, Predicate};
use pqskip::push::ReadOptions;

use super::host::{self, CRASH, FOOTER, SAMPLE, SIDECAR, TAGS};

const HEAD_BYTES: usize = 24;
const COPIES: usize = 2;

static CACHE: LazyLock<Vec<u8>> = LazyLock::new(|| host::open_dataset(&SAMPLE, COPIES, None).encode_cache().unwrap());

/// The body of the frame that `stored` starts with, and what follows it.
fn body_and_rest(stored: &[u8]) -> (&[u8], &[u8]) {
    stored[HEAD_BYTES..].split_at(u64::from_le_bytes(stored[16..HEAD_BYTES].try_into().unwrap()) as usize)
}

fn with_body(stored: &[u8], body: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32c::crc32c(body).to_le_bytes(), (body.len() as u64).to_le_bytes());
    [&stored[..12], &checksum, &length, body, body_and_rest(stored).1].concat()
}

/// Takes the first bytes of `input` as the places and values of damage that no checksum was made for.
fn damaged(stored: &[u8], input: &[u8]) -> Vec<u8> {
    let mut damaged = stored.to_vec();
    for &[low, high, value] in input.as_chunks().0.iter().take(4) {
        damaged[usize::from(u16::from_le_bytes([low, high])) % stored.len()] = value;
    }
    damaged
}

pub(super) fn index(input: &[u8]) {
    let matching = [
        Predicate::contains("message", "segfault"),
        Predicate::has_token("message", "segfault"),
        Predicate::ilike("message", "%REPORTED%", None),
        Predicate::compare("message", Comparison::Equal, "kernel reported segfault"),
    ];
    let (forged, damaged) = (Bytes::from(with_body(&SIDECAR, input)), Bytes::from(damaged(&SIDECAR, input)));
    for predicate in &matching {
        assert_eq!(host::prune_sample(predicate, &forged).row_groups().len(), FOOTER.row_group_count());
        assert!(host::prune_sample(predicate, &damaged).row_groups()[CRASH].keeps());
    }
    if let Ok(index) = host::run(Index::decoder(forged.len() as u64, &ReadOptions::default()), &[forged])
        && index.check_current(&FOOTER, Some(&TAGS)).is_ok()
    {
        assert!(index.columns().iter().all(|column| column.unindexed_chunks <= FOOTER.row_group_count()));
    }
}

pub(super) fn index_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_rest(&SIDECAR).0.to_vec()]
}

pub(super) fn cache(input: &[u8]) {
    let forged = host::open_dataset(&SAMPLE, COPIES, Some(&with_body(&CACHE, input)));
    if forged.files().iter().any(|file| file.is_from_cache()) {
        let again = host::open_dataset(&SAMPLE, COPIES, Some(&forged.encode_cache().unwrap()));
        assert_eq!(host::question(&forged, &SAMPLE), host::question(&again, &SAMPLE));
    }
    let damaged = damaged(&CACHE, input);
    let opened = host::open_dataset(&SAMPLE, COPIES, Some(&damaged));
    assert_eq!(opened.cache_warning().is_some(), damaged != *CACHE);
    assert_eq!(opened.row_count(), COPIES as u64 * FOOTER.row_count());
}

pub(super) fn cache_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    vec![body_and_rest(&CACHE).0.to_vec()]
}
