//! One suite, run on every kernel that this CPU has.

use std::io::{self, Write};

use rand::prelude::*;

use super::*;

fn kernels() -> Vec<Kernel> {
    Isa::ALL.into_iter().filter_map(Isa::kernel).collect()
}

/// Folds `blocks` in place, and compares the result with the portable kernel's and with the definition.
fn assert_agrees(kernel: Kernel, blocks: &mut [[u8; BLOCK]], masks: &mut [u64]) {
    let text = blocks.as_flattened().to_vec();
    let (mut portable_blocks, mut portable_masks) = (blocks.to_vec(), masks.to_vec());
    portable::fold(&mut portable_blocks, &mut portable_masks);

    assert_eq!(fold(kernel, blocks, masks), text.is_ascii(), "{kernel}: {text:?}");
    assert_eq!((&*blocks, &*masks), (&portable_blocks[..], &portable_masks[..]), "{kernel}: {text:?}");
    for (at, byte) in text.into_iter().enumerate() {
        let in_token = byte.is_ascii_alphanumeric();
        assert_eq!(blocks[at / BLOCK][at % BLOCK], if in_token { byte.to_ascii_lowercase() } else { 0 }, "{kernel}");
        assert_eq!(masks[at / BLOCK] >> (at % BLOCK) & 1 != 0, in_token, "{kernel}: {byte} at {at}");
    }
}

#[test]
fn every_byte_folds_in_every_lane() {
    for kernel in kernels() {
        for (lane, byte) in (0..BLOCK).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
            let mut block = [[b' ', b'Q'][lane % 3 % 2]; BLOCK];
            block[lane] = byte;
            assert_agrees(kernel, &mut [block], &mut [u64::MAX]);
        }
    }
    let names: Vec<_> = kernels().into_iter().map(Kernel::name).collect();
    // Written directly, since the test harness hides what `eprintln!` prints.
    writeln!(io::stderr(), "text kernels tested: {}", names.join(", ")).unwrap();
}

#[test]
fn one_high_byte_in_any_block_is_reported() {
    for kernel in kernels() {
        for block in 0..5 {
            let mut blocks = [[b'a'; BLOCK]; 5];
            blocks[block][block * 13] = 0x80;
            assert_agrees(kernel, &mut blocks, &mut [0; 5]);
        }
    }
}

#[test]
#[cfg(unix)]
fn folding_stays_inside_its_buffers() {
    let rng = &mut StdRng::seed_from_u64(1);
    let [mut text_page, mut mask_page] = [(); 2].map(|()| crate::sbbf::Fenced::new());
    for kernel in kernels() {
        for (count, at_end) in [0, 1, 2, 3, 7, 64].into_iter().flat_map(|count| [(count, false), (count, true)]) {
            let blocks: Vec<[u8; BLOCK]> = (0..count).map(|_| rng.random()).collect();
            assert_agrees(kernel, text_page.place(&blocks, at_end), mask_page.place(&vec![0; count], at_end));
        }
    }
}
