//! Any bytes as the footer of a file whose data is the sample's.

use pqskip::Bytes;

use super::host::{self, SAMPLE};

/// Whatever the footer says, the cache gives the same answers.
pub(super) fn run(input: &[u8]) {
    let file = Bytes::from([&SAMPLE[..], input, &(input.len() as u32).to_le_bytes(), b"PAR1"].concat());
    let fresh = host::open_dataset(&file, 1, None);
    let cached = host::open_dataset(&file, 1, Some(&fresh.encode_cache().unwrap()));
    assert_eq!(cached.cache_warning(), None);
    assert!(cached.files()[0].is_from_cache());
    assert_eq!(host::question(&fresh, &file), host::question(&cached, &file));
}

pub(super) fn seeds(files: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let thrift = |file: &Vec<u8>| {
        let (rest, length) = file.strip_suffix(b"PAR1")?.split_last_chunk()?;
        Some(rest[rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..].to_vec())
    };
    files.iter().filter_map(thrift).collect()
}
