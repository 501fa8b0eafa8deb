//! The push decoder for one filter.

use std::sync::Arc;

use pqskip::push::{Decoder, Range, Step};
use pqskip::sbbf::Sbbf;
use pqskip::values::PhysicalType;
use pqskip::{Bytes, ErrorKind};

use crate::crafted::{Chunk, Element, File, Thrift, binary, bitset, filter, long, with_header, x};
use crate::host::{Arrival, bytes_of, drive, footer, range};

const OFFSET: u64 = 10;
const HEADER_BYTES: u64 = 16;
const BITSET_BYTES: u64 = 1024;
const WHOLE: Range = Range { source: 0, offset: OFFSET, length: HEADER_BYTES + BITSET_BYTES };

fn ones() -> Vec<u8> {
    bitset(BITSET_BYTES as usize, [long(1)])
}

/// A file that ends with `filter`.
fn file_of(filter: Vec<u8>) -> Bytes {
    [vec![0xee; OFFSET as usize], filter].concat().into()
}

fn decoder(file: &Bytes, has_length: bool) -> Decoder<Option<Sbbf>> {
    let length = has_length.then_some(file.len() as i32 - OFFSET as i32);
    Sbbf::decoder(file.len() as u64, Some(OFFSET as i64), length).unwrap()
}

fn needs(decoder: &mut Decoder<Option<Sbbf>>) -> Vec<Range> {
    match decoder.decode().unwrap() {
        Step::Need(ranges) => ranges,
        _ => panic!("it needs nothing"),
    }
}

fn ready(decoder: &mut Decoder<Option<Sbbf>>) -> Option<Sbbf> {
    match decoder.decode().unwrap() {
        Step::Ready(filter) => filter,
        _ => panic!("it is not ready"),
    }
}

/// Bytes whose release shows in the count of `owner`.
fn lent(owner: &Arc<[u8]>) -> Bytes {
    Bytes::from_owner(owner.clone())
}

#[test]
fn no_offset_is_no_filter_and_a_bad_place_is_an_error() {
    for offset in [None, Some(0)] {
        assert!(ready(&mut Sbbf::decoder(100, offset, Some(47)).unwrap()).is_none());
    }
    for (offset, length) in [(-1, None), (100, None), (4, Some(0)), (4, Some(-47)), (60, Some(47))] {
        assert_eq!(Sbbf::decoder(100, Some(offset), length).unwrap_err().kind(), ErrorKind::Corrupt);
    }
}

#[test]
fn it_needs_ranges_then_gives_the_filter_then_is_finished() {
    let file = file_of(with_header(&ones(), []));
    let mut decoder = decoder(&file, true);
    assert_eq!([needs(&mut decoder), needs(&mut decoder)], [[WHOLE]; 2]);
    decoder.push(WHOLE, bytes_of(&file, WHOLE)).unwrap();
    assert_eq!(ready(&mut decoder).unwrap().bitset(), ones());
    for _ in 0..2 {
        assert!(matches!(decoder.decode(), Ok(Step::Finished)));
    }
    assert_eq!(decoder.push(WHOLE, bytes_of(&file, WHOLE)).unwrap_err().kind(), ErrorKind::InvalidState);
}

#[test]
fn without_a_length_it_guesses_at_the_header() {
    let asked = |file: Bytes| drive(decoder(&file, false), &file, Arrival::AsAsked).1.concat();
    assert_eq!(
        asked(file_of(with_header(&ones(), []))),
        [range(OFFSET, 20), range(OFFSET + HEADER_BYTES, BITSET_BYTES)]
    );

    let long_header = asked(file_of(with_header(&ones(), [(9, binary([0; 98]))])));
    assert_eq!([long_header[0], long_header[2]], [range(OFFSET, 20), range(OFFSET + HEADER_BYTES + 100, BITSET_BYTES)]);
    assert_eq!(asked(file_of(vec![0x15, 0x40, 0x1c])), [range(OFFSET, 3)], "the guess is clamped to the file");
}

#[test]
fn bytes_may_arrive_in_any_way() {
    for file in [with_header(&ones(), []), with_header(&ones(), [(9, binary([0; 500]))])].map(file_of) {
        for (has_length, arrival) in
            [true, false].into_iter().flat_map(|has| Arrival::ALL.map(|arrival| (has, arrival)))
        {
            let filter = drive(decoder(&file, has_length), &file, arrival).0.unwrap().unwrap();
            assert_eq!(filter.bitset(), ones(), "{arrival:?}");
        }
    }
}

#[test]
fn a_refused_push_changes_nothing() {
    let file = file_of(with_header(&ones(), []));
    let (mut decoder, bytes) = (decoder(&file, true), bytes_of(&file, WHOLE));
    for (range, bytes, kind) in [
        (WHOLE, bytes.slice(1..), ErrorKind::InvalidArgument),
        (WHOLE, file.clone(), ErrorKind::InvalidArgument),
        (Range { offset: OFFSET + 1, ..WHOLE }, bytes.clone(), ErrorKind::OutOfRange),
        (Range { offset: u64::MAX, ..WHOLE }, bytes.clone(), ErrorKind::OutOfRange),
        (Range { source: 1, ..WHOLE }, bytes, ErrorKind::OutOfRange),
    ] {
        assert_eq!(decoder.push(range, bytes).unwrap_err().kind(), kind);
        assert_eq!(needs(&mut decoder), [WHOLE]);
    }
}

#[test]
fn after_an_error_there_are_only_errors() {
    let file = file_of(with_header(&ones(), [(1, Thrift::I32(512))]));
    let mut decoder = decoder(&file, true);
    decoder.push(WHOLE, bytes_of(&file, WHOLE)).unwrap();
    let error = decoder.decode().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Corrupt);
    assert_eq!(decoder.push(WHOLE, bytes_of(&file, WHOLE)).unwrap_err(), error);
    assert_eq!(decoder.decode().unwrap_err(), error);
}

#[test]
fn a_bitset_in_one_buffer_is_probed_in_place_until_it_is_changed() {
    let stored = with_header(&ones(), []);
    let (owner, mut decoder) = (Arc::from(&stored[..]), decoder(&file_of(stored.clone()), true));
    decoder.push(WHOLE, lent(&owner)).unwrap();
    let mut filter = ready(&mut decoder).unwrap();
    assert_eq!(filter.bitset().as_ptr(), owner[HEADER_BYTES as usize..].as_ptr());
    assert_eq!(Arc::strong_count(&owner), 2);

    filter.insert_i64(2).unwrap();
    assert_eq!(filter.bitset(), bitset(BITSET_BYTES as usize, [long(1), long(2)]));
    assert_eq!((Arc::strong_count(&owner), &*owner), (1, &stored[..]));
}

#[test]
fn pieces_are_joined_and_every_buffer_is_released() {
    let stored = with_header(&ones(), []);
    let (head, tail) = (Arc::from(&stored[..100]), Arc::from(&stored[100..]));
    for finishes in [true, false] {
        let mut decoder = decoder(&file_of(stored.clone()), true);
        decoder.push(range(OFFSET, 100), lent(&head)).unwrap();
        decoder.push(range(OFFSET, 100), lent(&head)).unwrap();
        decoder.push(WHOLE, lent(&tail)).unwrap_err();
        decoder.push(range(OFFSET + 100, WHOLE.length - 100), lent(&tail)).unwrap();
        let filter = finishes.then(|| ready(&mut decoder).unwrap());
        drop(decoder);
        assert_eq!([Arc::strong_count(&head), Arc::strong_count(&tail)], [1, 1]);
        assert!(filter.is_none_or(|filter| filter.bitset() == ones()));
    }
}

#[test]
fn from_a_chunk_it_applies_the_rules_for_filters() {
    let read = |file: File| {
        let file = file.bytes();
        footer(&file).row_group(0).unwrap().read_filter(0, file).map(|filter| filter.is_some())
    };
    let (sound, empty) = (|| Chunk::holding([long(1)]), || Chunk::default().filter(filter(32, [[]; 0])));
    assert_eq!(read(File::of(x(), [sound()])), Ok(true));
    assert_eq!(read(File::of(x(), [empty().nulls(10)])), Ok(true));
    for proves_nothing in [
        File::of(x(), [Chunk::default()]),
        File::of(x(), [empty()]),
        File::of(x(), [sound()]).created_by("parquet-go version 18.3.0"),
        File::of(Element::leaf("x", PhysicalType::Boolean), [sound()]),
    ] {
        assert_eq!(read(proves_nothing), Ok(false));
    }
    assert!(read(File::of(x(), [sound().metadata(15, Thrift::I32(0))])).is_err());
}
