//! The footer cache. A fuzzer cannot guess a checksum, so its bytes go in a valid frame.

use std::sync::LazyLock;

use super::host::{self, FOOTER, SAMPLE};

pub(super) const HEAD_BYTES: usize = 24;
const COPIES: usize = 2;

static CACHE: LazyLock<Vec<u8>> = LazyLock::new(|| host::open_dataset(&SAMPLE, COPIES, None).encode_cache().unwrap());

/// The body of the frame that `stored` starts with, and what follows it.
pub(super) fn body_and_rest(stored: &[u8]) -> (&[u8], &[u8]) {
    stored[HEAD_BYTES..].split_at(u64::from_le_bytes(stored[16..HEAD_BYTES].try_into().unwrap()) as usize)
}

pub(super) fn with_body(stored: &[u8], body: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32c::crc32c(body).to_le_bytes(), (body.len() as u64).to_le_bytes());
    [&stored[..12], &checksum, &length, body, body_and_rest(stored).1].concat()
}

/// Takes the first bytes of `input` as the places and values of damage that no checksum was made for.
pub(super) fn damaged(stored: &[u8], input: &[u8]) -> Vec<u8> {
    let mut damaged = stored.to_vec();
    for &[low, high, value] in input.as_chunks().0.iter().take(4) {
        damaged[usize::from(u16::from_le_bytes([low, high])) % stored.len()] = value;
    }
    damaged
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
