//! The AVX-512 back end, compiled over plain Rust in place of its intrinsics, for CPUs that lack them.

use crate::sbbf::kernels::{avx2, backend, lanes, string_lanes, xxh64};

#[allow(clippy::duplicate_mod)]
#[path = "../avx512.rs"]
mod avx512;

pub(super) fn backend(avx2: avx2::Avx2) -> impl backend::Backend {
    // SAFETY: the model needs no instructions.
    unsafe { avx512::Avx512::new(avx2) }
}

/// Each is `unsafe` only because the real one is, outside a function that enables it.
#[allow(non_camel_case_types, clippy::too_many_arguments)]
mod intrinsics {
    pub(super) use std::arch::x86_64::{__m128i, __m256i, _mm_loadu_si128, _mm256_loadu_si256, _mm256_setzero_si256};
    use std::array::from_fn;
    use std::mem::transmute;

    pub(super) type __m512i = [u64; 8];

    fn half(vector: __m256i) -> [u64; 4] {
        // SAFETY: both are 32 bytes, and any bits are valid.
        unsafe { transmute(vector) }
    }

    fn byte(vector: __m128i, i: usize) -> u8 {
        // SAFETY: both are 16 bytes, and any bits are valid.
        unsafe { transmute::<__m128i, [u8; 16]>(vector)[i] }
    }

    fn word(vector: __m512i, i: usize) -> u32 {
        (vector[i / 2] >> (32 * (i % 2))) as u32
    }

    fn from_words(word: impl Fn(usize) -> u32) -> __m512i {
        from_fn(|i| u64::from(word(2 * i)) | u64::from(word(2 * i + 1)) << 32)
    }

    fn mask(count: usize, holds: impl Fn(usize) -> bool) -> u16 {
        (0..count).map(|i| u16::from(holds(i)) << i).sum()
    }

    macro_rules! model {
        ($($name:ident $(<$immediate:ident>)? ($($argument:ident: $type:ty),*) -> $output:ty = $body:expr;)*) => {$(
            pub(super) unsafe fn $name $(<const $immediate: u32>)? ($($argument: $type),*) -> $output {
                $body
            }
        )*};
    }

    model! {
        // SAFETY: as for the real one, the caller vouches for the address.
        _mm512_loadu_si512(from: *const __m512i) -> __m512i = unsafe { from.read_unaligned() };
        // SAFETY: as above.
        _mm512_storeu_si512(to: *mut __m512i, a: __m512i) -> () = unsafe { to.write_unaligned(a) };
        _mm256_maskz_loadu_epi8(mask: u32, from: *const i8) -> __m256i =
            // SAFETY: as above, for just the bytes that the mask picks.
            unsafe { transmute::<[i8; 32], _>(from_fn(|i| if mask >> i & 1 != 0 { *from.add(i) } else { 0 })) };

        _mm512_set1_epi32(a: i32) -> __m512i = from_words(|_| a as u32);
        _mm512_set1_epi64(a: i64) -> __m512i = [a as u64; 8];
        _mm512_setr_epi32(
            a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32,
            i: i32, j: i32, k: i32, l: i32, m: i32, n: i32, o: i32, p: i32
        ) -> __m512i = from_words(|at| [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p][at] as u32);
        _mm512_broadcast_i64x4(a: __m256i) -> __m512i = from_fn(|i| half(a)[i % 4]);
        // The upper half is undefined.
        _mm512_castsi256_si512(a: __m256i) -> __m512i = from_fn(|i| if i < 4 { half(a)[i] } else { 0xbad });
        _mm512_inserti64x4<HALF>(a: __m512i, b: __m256i) -> __m512i =
            from_fn(|i| if i / 4 == HALF as usize { half(b)[i % 4] } else { a[i] });
        _mm512_permutexvar_epi32(indices: __m512i, a: __m512i) -> __m512i =
            from_words(|i| word(a, word(indices, i) as usize % 16));
        _mm512_unpacklo_epi64(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| [a, b][i % 2][i & !1]);
        _mm512_unpackhi_epi64(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| [a, b][i % 2][i | 1]);
        _mm512_shuffle_i64x2<PICKS>(a: __m512i, b: __m512i) -> __m512i =
            from_fn(|i| [a, b][i / 4][(PICKS as usize >> (i & !1) & 3) * 2 + i % 2]);

        _mm512_mullo_epi32(a: __m512i, b: __m512i) -> __m512i = from_words(|i| word(a, i).wrapping_mul(word(b, i)));
        _mm512_srli_epi32<BITS>(a: __m512i) -> __m512i = from_words(|i| word(a, i).unbounded_shr(BITS));
        _mm512_sllv_epi32(a: __m512i, bits: __m512i) -> __m512i =
            from_words(|i| word(a, i).unbounded_shl(word(bits, i)));
        _mm512_testn_epi32_mask(a: __m512i, b: __m512i) -> u16 = mask(16, |i| word(a, i) & word(b, i) == 0);
        _mm_testn_epi8_mask(a: __m128i, b: __m128i) -> u16 = mask(16, |i| byte(a, i) & byte(b, i) == 0);

        _mm512_and_si512(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| a[i] & b[i]);
        _mm512_xor_si512(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| a[i] ^ b[i]);
        _mm512_add_epi64(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| a[i].wrapping_add(b[i]));
        _mm512_mullo_epi64(a: __m512i, b: __m512i) -> __m512i = from_fn(|i| a[i].wrapping_mul(b[i]));
        _mm512_rolv_epi64(a: __m512i, bits: __m512i) -> __m512i = from_fn(|i| a[i].rotate_left(bits[i] as u32));
        _mm512_sllv_epi64(a: __m512i, bits: __m512i) -> __m512i =
            from_fn(|i| if bits[i] < 64 { a[i] << bits[i] } else { 0 });
        _mm512_srlv_epi64(a: __m512i, bits: __m512i) -> __m512i =
            from_fn(|i| if bits[i] < 64 { a[i] >> bits[i] } else { 0 });
        _mm512_cmpgt_epu64_mask(a: __m512i, b: __m512i) -> u8 = mask(8, |i| a[i] > b[i]) as u8;
        _mm512_mask_blend_epi64(mask: u8, a: __m512i, b: __m512i) -> __m512i =
            from_fn(|i| if mask >> i & 1 != 0 { b[i] } else { a[i] });
    }
}
