//! One suite, run on every kernel that this CPU has. The portable kernel is the oracle, and xxhash-rust is its.

#[cfg(target_arch = "x86_64")]
mod avx512_model;
#[cfg(unix)]
pub(super) mod guard_pages;

use std::fmt::Debug;
use std::io::{self, Write};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh64::xxh64;

use super::{Isa, Kernel, Key};
use crate::ErrorKind;
use crate::sbbf::block::{BLOCK_BYTES, Block};

/// Around the sizes of a byte of bitmap, a group, a run, and two runs.
const COUNTS: [usize; 16] = [0, 1, 7, 8, 9, 15, 16, 17, 32, 63, 64, 65, 80, 128, 143, 300];

/// Something that runs the loops.
#[derive(Clone, Copy, Debug)]
enum Subject {
    Native(Kernel),
    #[cfg(target_arch = "x86_64")]
    ModelledAvx512(super::avx2::Avx2),
}

macro_rules! run {
    ($subject:expr, $name:ident($($argument:expr),*)) => {
        match $subject {
            Subject::Native(kernel) => kernel.$name($($argument),*),
            #[cfg(target_arch = "x86_64")]
            Subject::ModelledAvx512(avx2) => super::loops::$name(avx512_model::backend(avx2), $($argument),*),
        }
    };
}

fn subjects() -> Vec<Subject> {
    let native = Isa::ALL.into_iter().filter_map(Isa::kernel).map(Subject::Native);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the CPU has AVX2.
    let native = native.chain(Isa::Avx2.kernel().map(|_| Subject::ModelledAvx512(unsafe { super::avx2::Avx2::new() })));
    native.collect()
}

/// Inserts half of the keys into `bitset`, then checks them all, and compares each step with the oracle.
fn assert_agrees<K: Key + Debug>(subject: Subject, keys: &[K], bitset: &mut [u8], bitmap: &mut [u8]) {
    let blocks: &mut [Block] = bitset.as_chunks_mut().0;
    let context = format!("{subject:?}, {} keys, {} blocks", keys.len(), blocks.len());

    let mut hashes = vec![0; keys.len()];
    run!(subject, hash(keys, &mut hashes));
    for (key, hash) in keys.iter().zip(hashes) {
        assert_eq!(hash, key.hash(), "{context}: {key:?}");
    }

    let mut expected = blocks.to_vec();
    let (batched, singly) = keys[keys.len() / 2..].split_at((keys.len() / 2).saturating_sub(2));
    keys[keys.len() / 2..].iter().for_each(|&key| Kernel::PORTABLE.insert_one(&mut expected, key));
    singly.iter().for_each(|&key| run!(subject, insert_one(blocks, key)));
    run!(subject, insert(blocks, batched));
    assert!(*blocks == expected, "{context}");

    bitmap.fill(0xa5);
    run!(subject, check(blocks, keys, bitmap));
    for i in 0..8 * bitmap.len() {
        let present = keys.get(i).is_some_and(|&key| Kernel::PORTABLE.check_one(blocks, key));
        assert_eq!(bitmap[i / 8] >> (i % 8) & 1 != 0, present, "{context}: bit {i}");
        assert!(keys.get(i).is_none_or(|&key| run!(subject, check_one(blocks, key)) == present), "{context}: key {i}");
    }
}

/// Seven bits in eight are set, so a third of all probes hit, and most misses hang on a single word.
fn crowded(rng: &mut StdRng, length: usize) -> Vec<u8> {
    (0..length).map(|_| rng.random::<u8>() | rng.random::<u8>() | rng.random::<u8>()).collect()
}

fn assert_agrees_across_lengths_and_alignments<K: Key + Debug>(mut key: impl FnMut(&mut StdRng) -> K) {
    let rng = &mut StdRng::seed_from_u64(1);
    let bitset = crowded(rng, 5000 * BLOCK_BYTES);
    for (round, count) in COUNTS.into_iter().enumerate() {
        // The last is large enough to be prefetched.
        for blocks in [1, 3, 64, 4999] {
            let (skipped_keys, skipped_bytes) = (round % 8, round * 7 % BLOCK_BYTES);
            let keys: Vec<K> = (0..skipped_keys + count).map(|_| key(rng)).collect();
            for subject in subjects() {
                let bitset = &mut bitset[..skipped_bytes + blocks * BLOCK_BYTES].to_vec()[skipped_bytes..];
                assert_agrees(subject, &keys[skipped_keys..], bitset, &mut vec![0; 1 + count.div_ceil(8)][1..]);
            }
        }
    }
}

/// Random bits, with the extremes mixed in.
fn bits(rng: &mut StdRng) -> u64 {
    let extremes = [0, 1, u64::MAX, 1 << 63, 1 << 31, u32::MAX.into(), !0 << 32];
    extremes.get(rng.random_range(0..64)).copied().unwrap_or_else(|| rng.random())
}

#[test]
fn says_which_kernels_ran() {
    let names = |present| {
        let isas = Isa::ALL.into_iter().filter(|isa| isa.kernel().is_some() == present);
        isas.map(Isa::name).collect::<Vec<_>>().join(", ")
    };
    let modelled = subjects().iter().any(|subject| !matches!(subject, Subject::Native(_)));
    let modelled = if modelled { "; ran over a model of its intrinsics: avx512" } else { "" };
    // Written directly, since the test harness hides what `eprintln!` prints.
    writeln!(io::stderr(), "filter kernels that ran: {}; not on this CPU: {}{modelled}", names(true), names(false))
        .unwrap();
    assert!(subjects().iter().any(|subject| matches!(*subject, Subject::Native(k) if Ok(k) == Kernel::active())));
    assert_eq!(Isa::Neon.kernel().is_some(), cfg!(all(target_arch = "aarch64", target_endian = "little")));
}

#[test]
fn a_number_hashes_as_its_bytes_do() {
    let rng = &mut StdRng::seed_from_u64(0);
    for bits in (0..1000).map(|_| bits(rng)) {
        let (four, eight) = (xxh64(&bits.to_le_bytes()[..4], 0), xxh64(&bits.to_le_bytes(), 0));
        assert_eq!([(bits as i32).hash(), f32::from_bits(bits as u32).hash()], [four; 2]);
        assert_eq!([(bits as i64).hash(), f64::from_bits(bits).hash()], [eight; 2]);
    }
}

#[test]
fn hashes_agree() {
    assert_agrees_across_lengths_and_alignments(bits);
}

#[test]
fn integers_agree() {
    assert_agrees_across_lengths_and_alignments(|rng| bits(rng) as i32);
    assert_agrees_across_lengths_and_alignments(|rng| bits(rng) as i64);
}

#[test]
fn floats_agree() {
    assert_agrees_across_lengths_and_alignments(|rng| f32::from_bits(bits(rng) as u32));
    assert_agrees_across_lengths_and_alignments(|rng| f64::from_bits(bits(rng)));
}

#[test]
fn slices_of_mixed_lengths_agree() {
    let rng = &mut StdRng::seed_from_u64(2);
    let text: Vec<u8> = (0..1000).map(|_| rng.random()).collect();
    for lengths in [0..=9, 0..=34, 0..=70, 32..=130] {
        assert_agrees_across_lengths_and_alignments(|rng| {
            &text[rng.random_range(0..800)..][..rng.random_range(lengths.clone())]
        });
    }
}

/// A step of the hash is skipped if no lane needs it, so each length runs alone, and as the only one that needs any.
#[test]
fn slices_of_each_length_agree() {
    let rng = &mut StdRng::seed_from_u64(3);
    let text: Vec<u8> = (0..5000).map(|_| rng.random()).collect();
    // From 1,024 bytes on, no kernel hashes in lanes.
    for length in (0..=160).chain([255, 256, 1023, 1024, 4099]) {
        let alone: Vec<&[u8]> = (0..16).map(|start| &text[start..][..length]).collect();
        let among_empty: Vec<_> = (0..64).map(|row| &text[..if row == length % 64 { length } else { 0 }]).collect();
        for subject in subjects() {
            assert_agrees(subject, &alone, &mut [0; 4 * BLOCK_BYTES], &mut [0; 2]);
            assert_agrees(subject, &among_empty, &mut [0; 4 * BLOCK_BYTES], &mut [0; 8]);
        }
    }
}

#[test]
fn a_kernel_is_chosen_only_if_the_cpu_has_it() {
    let choose = |name: &str| Kernel::choose(name.as_ref());
    for isa in Isa::ALL {
        assert_eq!(choose(isa.name()).map_err(|error| error.kind()), isa.kernel().ok_or(ErrorKind::Unsupported));
    }
    assert_eq!(choose("").ok(), Isa::ALL.into_iter().filter_map(Isa::kernel).next_back());
    assert_eq!(
        choose("sse").unwrap_err().message(),
        r#"PQSKIP_KERNEL is "sse", not one of portable, neon, avx2, avx512"#
    );
}
