//! The split-block bloom filter, against the format's own figures and the parquet crate.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use parquet::bloom_filter::Sbbf as Peer;
use pqskip::sbbf::{Kernel, Sbbf};
use pqskip::{Bytes, ErrorKind, Result, limits};

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

/// A filter of `blocks` with these values.
fn filled(blocks: usize, values: std::ops::Range<i64>) -> Sbbf {
    let mut filter = Sbbf::new(32 * blocks).unwrap();
    filter.insert_i64s(&values.collect::<Vec<_>>()).unwrap();
    filter
}

fn bits(count: usize, check: impl FnOnce(&mut [u8]) -> Result<()>) -> Vec<bool> {
    let mut bitmap = vec![0x5a; count.div_ceil(8)];
    check(&mut bitmap).unwrap();
    (0..count).map(|i| bitmap[i / 8] >> (i % 8) & 1 != 0).collect()
}

fn apache_file(name: &str) -> Bytes {
    let corpus = env::var_os("PQSKIP_TEST_DATA").expect("PQSKIP_TEST_DATA names the corpus");
    fs::read(Path::new(&corpus).join("corpus/apache").join(name)).unwrap().into()
}

#[test]
#[ignore = "needs the corpus that PQSKIP_TEST_DATA names"]
fn reproduces_the_filter_that_parquet_java_wrote() {
    let mut filter = Sbbf::new(1024).unwrap();
    filter.insert_slices(&["hello", "parquet", "bloom", "filter"]).unwrap();
    assert_eq!(filter.encode().unwrap(), apache_file("bloom_filter.xxhash.bin"));
    assert_eq!(Sbbf::decode(apache_file("bloom_filter.xxhash.bin")).unwrap().bitset(), filter.bitset());
}

#[test]
#[ignore = "needs the corpus that PQSKIP_TEST_DATA names"]
fn names_the_early_layout_when_it_refuses_it() {
    let error = Sbbf::decode(apache_file("bloom_filter.bin")).unwrap_err();
    assert!(error.message().contains("Murmur3"), "{error}");
}

#[test]
fn the_parquet_crate_reads_writes_and_answers_the_same() {
    macro_rules! compare {
        ($value:expr, $insert:ident, $inserts:ident, $check:ident, $checks:ident $(, $convert:ident)?) => {
            for size in [32, 96, 1024, 8192 + 32] {
                let values: Vec<_> = (-600..600).map($value).collect();
                $(let values: Vec<_> = values.iter().map(|value| value.$convert()).collect();)?
                let (mut ours, mut theirs) = (Sbbf::new(size).unwrap(), Peer::new(&vec![0; size]));
                let inserted = &values[..(size / 2).min(700)];
                ours.$insert(inserted[0]).unwrap();
                ours.$inserts(&inserted[1..]).unwrap();
                inserted.iter().for_each(|value| theirs.insert(value));

                let mut written = Vec::new();
                theirs.write(&mut written).unwrap();
                assert_eq!(ours.encode().unwrap(), written);
                let theirs = Peer::from_bytes(&ours.encode().unwrap()).unwrap();
                let ours = Sbbf::decode(written.into()).unwrap();

                let expected: Vec<_> = values.iter().map(|value| theirs.check(value)).collect();
                assert_eq!(values.iter().map(|&value| ours.$check(value)).collect::<Vec<_>>(), expected);
                assert_eq!(bits(values.len(), |bitmap| ours.$checks(&values, bitmap)), expected);
                assert!(expected.contains(&false));
            }
        };
    }
    compare!(|i: i32| i * 77, insert_i32, insert_i32s, check_i32, check_i32s);
    compare!(|i: i64| i << 29, insert_i64, insert_i64s, check_i64, check_i64s);
    compare!(|i: i16| f32::from(i) + 0.5, insert_f32, insert_f32s, check_f32, check_f32s);
    compare!(|i: i16| f64::from(i) + 0.1, insert_f64, insert_f64s, check_f64, check_f64s);
    let text = |i: i32| format!("é{i}").repeat(i.unsigned_abs() as usize % 19);
    compare!(text, insert_bytes, insert_slices, check_bytes, check_slices, as_str);
}

#[test]
fn a_hash_stands_for_its_value() {
    let hashes: Vec<u64> = (0..100_i64).map(|value| Sbbf::hash(&value.to_le_bytes())).collect();
    let mut filter = Sbbf::new(32 * 50).unwrap();
    filter.insert_hash(hashes[0]).unwrap();
    filter.insert_hashes(&hashes[1..50]).unwrap();
    assert_eq!(filter.bitset(), filled(50, 0..50).bitset());
    assert_eq!(bits(100, |bitmap| filter.check_hashes(&hashes, bitmap)), (0..100).map(|i| i < 50).collect::<Vec<_>>());
    assert!(filter.check_hash(hashes[49]) && !filter.check_hash(hashes[50]));
}

#[test]
fn either_zero_matches_the_other_and_nan_is_never_ruled_out() {
    macro_rules! test {
        ($type:ty, $insert:ident, $check:ident, $checks:ident) => {
            let probes = [0.0, -0.0, <$type>::NAN, -<$type>::NAN, <$type>::from_bits(!0), 1.0, <$type>::INFINITY];
            for stored in [0.0, -0.0, 2.0] {
                let mut filter = Sbbf::new(1024).unwrap();
                filter.$insert(stored).unwrap();
                let expected = probes.map(|probe| probe.is_nan() || probe == stored);
                assert_eq!(probes.map(|probe| filter.$check(probe)), expected);
                assert_eq!(bits(140, |bitmap| filter.$checks(&probes.repeat(20), bitmap)), expected.repeat(20));
            }
        };
    }
    test!(f32, insert_f32, check_f32, check_f32s);
    test!(f64, insert_f64, check_f64, check_f64s);
}

#[test]
fn a_bitmap_is_written_as_far_as_the_values_go() {
    let (filter, mut bitmap) = (filled(8, 0..2), [0xa5; 3]);
    filter.check_i64s(&[0, 5, 1], &mut bitmap).unwrap();
    assert_eq!(bitmap, [0b101, 0xa5, 0xa5]);
    assert_eq!(kind(filter.check_i64s(&[5; 25], &mut bitmap)), Some(ErrorKind::InvalidArgument));
    assert_eq!(bitmap, [0xff; 3]);
}

#[test]
fn sizes_are_those_of_the_format_specification() {
    for (fpp, bits) in [(0.1, 6.0), (0.01, 10.5), (0.001, 16.9), (0.0001, 26.4), (0.00001, 41.0)] {
        let ours = Sbbf::bytes_for(8_000_000, fpp).unwrap() as f64 / 1e6;
        assert!((ours / bits - 1.0).abs() < 0.005, "{ours} bits for {fpp}");
    }
    assert_eq!([1, 32, 33, 96].map(|size| Sbbf::new(size).unwrap().block_count()), [1, 1, 2, 3]);
    assert_eq!(Sbbf::with_capacity(0, 0.01).unwrap().block_count(), 1);
    assert_eq!(Sbbf::with_capacity(1000, 0.01).unwrap().bitset().len(), 2048);
    assert_eq!(Sbbf::bytes_for(1, 1.0 - f64::EPSILON).unwrap(), 32);
}

#[test]
fn measured_rates_meet_those_asked_for() {
    const DISTINCT: i64 = 100_000;
    let absent: Vec<i64> = (DISTINCT..DISTINCT + 600_000).collect();
    let measure = |filter: &Sbbf| {
        let found = bits(absent.len(), |bitmap| filter.check_i64s(&absent, bitmap));
        found.into_iter().filter(|&found| found).count() as f64 / absent.len() as f64
    };
    for fpp in [0.1, 0.01, 0.001] {
        // The tightest size gives the rate but for sampling noise, which is 5% at the rarest.
        let tight = filled(Sbbf::bytes_for(DISTINCT as u64, fpp).unwrap() / 32, 0..DISTINCT);
        for rate in [measure(&tight), tight.estimated_fpp()] {
            assert!((rate / fpp - 1.0).abs() < 0.15, "{rate} for {fpp}");
        }
        let usual = filled(Sbbf::with_capacity(DISTINCT as u64, fpp).unwrap().block_count(), 0..DISTINCT);
        assert!(measure(&usual) <= fpp);
    }
}

#[test]
fn impossible_sizes_and_rates_are_refused() {
    assert_eq!(kind(Sbbf::new(0)), Some(ErrorKind::InvalidArgument));
    assert_eq!(kind(Sbbf::from_bitset(vec![0; 31].into())), Some(ErrorKind::InvalidArgument));
    for size in [limits::MAX_FILTER_BYTES as usize + 1, usize::MAX] {
        assert_eq!(kind(Sbbf::new(size)), Some(ErrorKind::LimitExceeded));
    }
    assert_eq!(kind(Sbbf::with_capacity(u64::MAX, 0.5)), Some(ErrorKind::LimitExceeded));
    assert_eq!(kind(Sbbf::with_capacity(1, f64::MIN_POSITIVE)), Some(ErrorKind::LimitExceeded));
    for fpp in [0.0, 1.0, -0.1, f64::NAN, f64::INFINITY] {
        assert_eq!(kind(Sbbf::with_capacity(10, fpp)), Some(ErrorKind::InvalidArgument));
        assert_eq!(kind(filled(2, 0..1).fold_to_fpp(fpp)), Some(ErrorKind::InvalidArgument));
    }
}

#[test]
fn every_truncation_is_an_error() {
    let encoded = Bytes::from(filled(3, 0..10).encode().unwrap());
    for length in 0..encoded.len() {
        assert_eq!(kind(Sbbf::decode(encoded.slice(..length))), Some(ErrorKind::Corrupt), "{length}");
    }
}

#[test]
fn a_bitset_is_read_in_place_and_copied_on_the_first_write() {
    let original = filled(4, 0..10);
    let writes: [fn(&mut Sbbf) -> Result<()>; 4] = [
        |filter| filter.insert_i64(99),
        |filter| filter.insert_i64s(&[99; 40]),
        |filter| filter.union(&filled(4, 99..100)),
        |filter| filter.fold(64),
    ];
    for write in writes {
        // Unaligned, and with the part of a block that parquet-java may leave at the end.
        let lent = Bytes::from([&[1], original.bitset(), &[0xff; 4]].concat()).slice(1..);
        let mut filter = Sbbf::from_bitset(lent.clone()).unwrap();
        assert_eq!(filter.bitset().as_ptr_range(), lent[..128].as_ptr_range());
        assert_ne!(filter.copy().unwrap().bitset().as_ptr(), lent.as_ptr());

        write(&mut filter).unwrap();
        assert!(lent.is_unique() && lent.starts_with(original.bitset()));
        assert_ne!(filter.bitset(), original.bitset());
        assert!((0..10).all(|value| filter.check_i64(value)));
        assert_eq!(filter.clone().bitset(), filter.bitset());
    }
}

/// From 4 MiB on, a filter's bytes are kept in another way.
#[test]
fn a_large_filter_starts_empty_and_is_written_copied_and_folded() {
    let mut large = Sbbf::new((4 << 20) + 64).unwrap();
    assert!(large.bitset() == vec![0; (4 << 20) + 64]);
    large.insert_i64s(&(0..100).collect::<Vec<_>>()).unwrap();
    let mut copy = large.clone();
    large.insert_i64(100).unwrap();
    assert!(large.check_i64(100) && !copy.check_i64(100));

    copy.fold(64).unwrap();
    assert_eq!(copy.bitset(), filled(2, 0..100).bitset());
}

#[test]
fn the_example_in_the_docs_runs() -> Result<()> {
    let mut filter = Sbbf::with_capacity(1_000, 0.01)?;
    filter.insert_i64s(&[2, 3, 5])?;
    filter.insert_bytes("checkout")?;

    let mut bitmap = [0];
    filter.check_i64s(&[1, 2, 3, 4, 5], &mut bitmap)?;
    assert_eq!(bitmap, [0b10110]);
    assert!(filter.check_bytes("checkout") && !filter.check_bytes("mail"));
    Ok(())
}

#[test]
fn folds_and_unions_give_the_filter_of_the_same_values() {
    for (from, to) in [(64, 64), (64, 8), (60, 20), (60, 12), (7, 1)] {
        let mut folded = filled(from, 0..100);
        folded.fold(32 * to).unwrap();
        assert_eq!(folded.bitset(), filled(to, 0..100).bitset());

        let mut union = filled(to, 0..30);
        union.union(&filled(from, 20..100)).unwrap();
        assert_eq!(union.bitset(), folded.bitset());
    }

    let mut filter = filled(12, 0..100);
    for size in [0, 48, 5 * 32, 24 * 32] {
        assert_eq!(kind(filter.fold(size)), Some(ErrorKind::InvalidArgument));
    }
    for blocks in [6, 18] {
        assert_eq!(kind(filter.union(&filled(blocks, 200..300))), Some(ErrorKind::InvalidArgument));
    }
    assert_eq!(filter.bitset(), filled(12, 0..100).bitset());
}

#[test]
fn folding_to_a_rate_stops_at_the_last_size_that_meets_it() {
    // At 10.5 bits each, 1,000 values need 42 blocks for 1%.
    for (from, to) in [(1024, 64), (2 * 2 * 3 * 5 * 11, 55), (101, 101), (16, 16)] {
        let mut filter = filled(from, 0..1000);
        filter.fold_to_fpp(0.01).unwrap();
        assert_eq!(filter.bitset(), filled(to, 0..1000).bitset(), "{from} became {}", filter.block_count());
    }
    let mut empty = filled(101, 0..0);
    empty.fold_to_fpp(0.01).unwrap();
    assert_eq!((empty.block_count(), empty.estimated_fpp()), (1, 0.0));
    assert_eq!(Sbbf::from_bitset(vec![0xff; 64].into()).unwrap().estimated_fpp(), 1.0);
}

/// The variable is read once, so the test runs itself in a new process for each value.
#[test]
fn the_environment_chooses_the_kernel() {
    const NAME: &str = "the_environment_chooses_the_kernel";
    if env::var_os(NAME).is_some() {
        return println!("<{:?} {:?}>", Kernel::active().map(Kernel::name).ok(), kind(Sbbf::new(32)));
    }
    let foreign = if cfg!(target_arch = "x86_64") { "neon" } else { "avx2" };
    for (value, expected) in [
        ("portable", r#"<Some("portable") None>"#),
        ("fastest", "<None Some(InvalidArgument)>"),
        (foreign, "<None Some(Unsupported)>"),
    ] {
        let mut test = Command::new(env::current_exe().unwrap());
        let output = test.args([NAME, "--nocapture"]).env(NAME, "").env("PQSKIP_KERNEL", value).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(expected), "{output:?}");
    }
}
