//! Takes the stored files apart, as `docs/index-format.md` describes them.

pub(crate) const FRAME_HEAD: usize = 24;
pub(crate) const TRAILER: usize = 16;

/// A frame of the same format as the one that `frame` starts with, with another body.
pub(crate) fn with_body(frame: &[u8], body: &[u8]) -> Vec<u8> {
    [&frame[..12], &crc32c::crc32c(body).to_le_bytes(), &(body.len() as u64).to_le_bytes(), body].concat()
}

/// Where the frame of a segment's head starts.
pub(crate) fn head_start(segment: &[u8]) -> usize {
    let (rest, trailer) = segment.split_at(segment.len() - TRAILER);
    assert_eq!(&trailer[8..], b"PQSKIPIX");
    rest.len() - u64::from_le_bytes(trailer[..8].try_into().unwrap()) as usize
}
