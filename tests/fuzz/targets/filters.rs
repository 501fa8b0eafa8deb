//! The two filters' encodings.

use pqskip::Bytes;
use pqskip::sbbf::Sbbf;
use pqskip::text::TokenFilter;

use super::host;

/// The push decoder agrees with the plain one, with and without a length.
pub(super) fn bloom_filter(input: &[u8]) {
    let file = Bytes::from([b"PAR1", input].concat());
    let bitset = |filter: Sbbf| filter.bitset().to_vec();
    let from_file = |length| {
        let filter = host::run(Sbbf::decoder(file.len() as u64, Some(4), length).ok()?, std::slice::from_ref(&file));
        filter.ok().flatten().map(bitset)
    };
    let plain = Sbbf::decode(file.slice(4..)).ok();
    if let Some(filter) = &plain {
        let mut copy = Sbbf::decode(filter.encode().unwrap().into()).unwrap();
        assert_eq!(copy.bitset(), filter.bitset());
        copy.insert_hashes(&[u64::MAX]).unwrap();
        assert!(copy.check_hash(u64::MAX));
    }
    let plain = plain.map(bitset);
    assert_eq!(from_file(None), plain);
    assert!(from_file(Some(input.len() as i32)).is_none_or(|exact| Some(exact) == plain));
}

pub(super) fn bloom_filter_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    [32, 96, 128].map(|size| Sbbf::new(size).unwrap().encode().unwrap()).into()
}

/// The input lacks its checksum, which a fuzzer could not guess.
pub(super) fn token_filter(input: &[u8]) {
    let sealed = [input, &crc32c::crc32c(input).to_le_bytes()].concat();
    let Ok((mut filter, consumed)) = TokenFilter::decode(&sealed) else { return };
    assert!(consumed <= sealed.len());
    filter.add(input);
    assert!(TokenFilter::decode(&filter.encode().unwrap()).unwrap().0.check(input));
}

pub(super) fn token_filter_seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let encoded = [1, 10, 50].map(|items| TokenFilter::new(items, 0.01).unwrap().encode().unwrap());
    encoded.iter().map(|sealed| sealed[..sealed.len() - 4].to_vec()).collect()
}
