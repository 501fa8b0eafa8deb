// The natives of BloomFilter.

#include "shim.h"

NATIVE(jbyteArray, kernelName) {
    pqskip_slice name;
    return CALL(pqskip_kernel_name, &name) ? to_byte_array(env, name) : NULL;
}

NATIVE(jlong, bloomNew, jlong bytes) {
    pqskip_sbbf *filter = NULL;
    CALL(pqskip_sbbf_new, (size_t)bytes, &filter);
    return address_of(filter);
}

NATIVE(jlong, bloomWithCapacity, jlong distinct, jdouble fpp) {
    pqskip_sbbf *filter = NULL;
    CALL(pqskip_sbbf_with_capacity, (uint64_t)distinct, fpp, &filter);
    return address_of(filter);
}

NATIVE(jlong, bloomBytesFor, jlong distinct, jdouble fpp) {
    size_t bytes = 0;
    CALL(pqskip_sbbf_bytes_for, (uint64_t)distinct, fpp, &bytes);
    return (jlong)bytes;
}

NATIVE(jlong, bloomOpen, jboolean has_header, jobject source, jint mode, jint offset, jint length) {
    pqskip_sbbf *filter = NULL;
    loan bytes;
    if (open_loan(env, source, mode, offset, length, &bytes)) {
        CALL((has_header ? pqskip_sbbf_decode : pqskip_sbbf_from_bitset), bytes.data, bytes.length, bytes.release,
            bytes.context, &filter);
    }
    return address_of(filter);
}

NATIVE(jbyteArray, bloomEncode, jlong filter) {
    pqskip_buffer *buffer;
    return CALL(pqskip_sbbf_encode, pointer(filter), &buffer) ? drain_buffer(env, buffer) : NULL;
}

NATIVE(jbyteArray, bloomBitset, jlong filter) {
    pqskip_slice bitset;
    return CALL(pqskip_sbbf_bitset, pointer(filter), &bitset) ? to_byte_array(env, bitset) : NULL;
}

NATIVE(jint, bloomBlockCount, jlong filter) {
    size_t blocks = 0;
    CALL(pqskip_sbbf_block_count, pointer(filter), &blocks);
    return (jint)blocks;
}

NATIVE(jdouble, bloomEstimatedFpp, jlong filter) {
    double fpp = 1;
    CALL(pqskip_sbbf_estimated_fpp, pointer(filter), &fpp);
    return fpp;
}

NATIVE(jlong, bloomCopy, jlong filter) {
    pqskip_sbbf *copy = NULL;
    CALL(pqskip_sbbf_copy, pointer(filter), &copy);
    return address_of(copy);
}

NATIVE(void, bloomUnion, jlong filter, jlong other) { CALL(pqskip_sbbf_union, pointer(filter), pointer(other)); }

NATIVE(void, bloomFold, jlong filter, jlong bytes) { CALL(pqskip_sbbf_fold, pointer(filter), (size_t)bytes); }

NATIVE(void, bloomFoldToFpp, jlong filter, jdouble fpp) { CALL(pqskip_sbbf_fold_to_fpp, pointer(filter), fpp); }

NATIVE(void, bloomFree, jlong filter) { pqskip_sbbf_free(pointer(filter)); }

static pqskip_status hash_bytes(void *hash, const uint8_t *value, size_t length, pqskip_error **error) {
    return pqskip_sbbf_hash(value, length, hash, error);
}

NATIVE(jlong, bloomHash, jbyteArray value, jint offset, jint length) {
    uint64_t hash = 0;
    with_bytes(env, value, offset, length, hash_bytes, &hash);
    return (jlong)hash;
}

static pqskip_status insert_numbers(void *filter, jint type, const void *values, size_t count, uint8_t *bitmap,
                                    pqskip_error **error) {
    (void)bitmap;
    switch (type) {
    case JAVA(INT): return pqskip_sbbf_insert_i32s(filter, values, count, error);
    case JAVA(LONG): return pqskip_sbbf_insert_i64s(filter, values, count, error);
    case JAVA(FLOAT): return pqskip_sbbf_insert_f32s(filter, values, count, error);
    case JAVA(DOUBLE): return pqskip_sbbf_insert_f64s(filter, values, count, error);
    default: return pqskip_sbbf_insert_hashes(filter, values, count, error);
    }
}

static pqskip_status check_numbers(void *filter, jint type, const void *values, size_t count, uint8_t *bitmap,
                                   pqskip_error **error) {
    switch (type) {
    case JAVA(INT): return pqskip_sbbf_check_i32s(filter, values, count, bitmap, error);
    case JAVA(LONG): return pqskip_sbbf_check_i64s(filter, values, count, bitmap, error);
    case JAVA(FLOAT): return pqskip_sbbf_check_f32s(filter, values, count, bitmap, error);
    case JAVA(DOUBLE): return pqskip_sbbf_check_f64s(filter, values, count, bitmap, error);
    default: return pqskip_sbbf_check_hashes(filter, values, count, bitmap, error);
    }
}

NATIVE(void, bloomInsertNumber, jlong filter, jint type, jlong bits) {
    switch (type) {
    case JAVA(INT):
    case JAVA(FLOAT): CALL(pqskip_sbbf_insert_i32, pointer(filter), (int32_t)bits); break;
    case JAVA(LONG):
    case JAVA(DOUBLE): CALL(pqskip_sbbf_insert_i64, pointer(filter), bits); break;
    default: CALL(pqskip_sbbf_insert_hash, pointer(filter), (uint64_t)bits);
    }
}

NATIVE(jboolean, bloomCheckNumber, jlong filter, jint type, jlong bits) {
    number narrow = {.i32 = (int32_t)bits}, wide = {.i64 = bits};
    uint8_t present = 1;
    switch (type) {
    case JAVA(INT): CALL(pqskip_sbbf_check_i32, pointer(filter), narrow.i32, &present); break;
    case JAVA(LONG): CALL(pqskip_sbbf_check_i64, pointer(filter), wide.i64, &present); break;
    case JAVA(FLOAT): CALL(pqskip_sbbf_check_f32, pointer(filter), narrow.f32, &present); break;
    case JAVA(DOUBLE): CALL(pqskip_sbbf_check_f64, pointer(filter), wide.f64, &present); break;
    default: CALL(pqskip_sbbf_check_hash, pointer(filter), (uint64_t)bits, &present);
    }
    return present;
}

// A filter's first insert copies lent bytes and releases them. An empty one gets that done before anything is pinned.
static bool own_bitset(JNIEnv *env, jlong filter) { return CALL(pqskip_sbbf_insert_hashes, pointer(filter), NULL, 0); }

NATIVE(void, bloomInsertNumbers, jlong filter, jint type, jobject values, jint offset, jint count) {
    if (own_bitset(env, filter)) {
        with_numbers(env, values, type, offset, count, NULL, insert_numbers, pointer(filter));
    }
}

NATIVE(void, bloomCheckNumbers, jlong filter, jint type, jobject values, jint offset, jint count, jbyteArray bitmap) {
    with_numbers(env, values, type, offset, count, bitmap, check_numbers, pointer(filter));
}

static pqskip_status insert_view(void *filter, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                                 pqskip_error **error) {
    (void)bitmap, (void)bitmap_length;
    return pqskip_sbbf_insert_view(filter, view, error);
}

static pqskip_status check_view(void *filter, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                                pqskip_error **error) {
    return pqskip_sbbf_check_view(filter, view, bitmap, bitmap_length, error);
}

NATIVE(void, bloomInsertRanges, jlong filter, jbyteArray data, jintArray starts, jintArray ends, jint count) {
    if (own_bitset(env, filter)) {
        with_ranges(env, data, starts, ends, count, NULL, insert_view, pointer(filter));
    }
}

NATIVE(void, bloomCheckRanges, jlong filter, jbyteArray data, jintArray starts, jintArray ends, jint count,
       jbyteArray bitmap) {
    with_ranges(env, data, starts, ends, count, bitmap, check_view, pointer(filter));
}

NATIVE(jlong, bloomChunkDecoder, jlong footer, jint row_group, jint leaf) {
    pqskip_decoder *decoder = NULL;
    CALL(pqskip_decoder_for_chunk_filter, pointer(footer), (size_t)row_group, (size_t)leaf, &decoder);
    return address_of(decoder);
}

NATIVE(jlong, bloomDecoderAt, jlong file_size, jlong offset, jlong length) {
    const int32_t *known = length == JAVA(UNSET) ? NULL : &(int32_t){(int32_t)length};
    pqskip_decoder *decoder = NULL;
    CALL(pqskip_decoder_for_filter_at, (uint64_t)file_size, offset, known, &decoder);
    return address_of(decoder);
}

NATIVE(jlong, bloomTake, jlong decoder) {
    pqskip_sbbf *filter = NULL;
    CALL(pqskip_decoder_take_filter, pointer(decoder), &filter);
    return address_of(filter);
}

NATIVE(jboolean, bloomCheckScalar, jlong filter, jlong footer, jint leaf, jlongArray cells, jbyteArray data) {
    SCALAR(value, cells, data);
    uint8_t present = 1;
    TRY(pqskip_sbbf_check_scalar, pointer(filter), pointer(footer), (size_t)leaf, value, &present);
    return present;
}
