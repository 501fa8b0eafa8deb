/* Making, storing and reshaping a split-block bloom filter. */
#include "check.h"

static int has(const pqskip_sbbf *filter, int64_t value) {
    uint8_t answer = 2;
    OK(pqskip_sbbf_check_i64(filter, value, &answer, &error));
    return answer;
}

static size_t block_count(const pqskip_sbbf *filter) {
    size_t count;
    OK(pqskip_sbbf_block_count(filter, &count, &error));
    return count;
}

static void sizes(void) {
    pqskip_sbbf *filter;
    size_t bytes;
    OK(pqskip_sbbf_bytes_for(1000, 0.01, &bytes, &error));
    CHECK(bytes == 1344); /* 10.5 bits a value, in whole blocks */
    OK(pqskip_sbbf_with_capacity(1000, 0.01, &filter, &error));
    CHECK(block_count(filter) == 64);
    pqskip_sbbf_free(filter);

    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_new(0, &filter, &error));
    CHECK(filter == NULL);
    FAILS(PQSKIP_ERROR_LIMIT_EXCEEDED, pqskip_sbbf_new(SIZE_MAX, &filter, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_with_capacity(1000, 1.0, &filter, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_new(32, NULL, &error));
    pqskip_sbbf_free(NULL);
}

static void lending(void) {
    pqskip_sbbf *original, *filter;
    pqskip_buffer *encoded;
    pqskip_slice bytes, bitset;
    int released = 0;
    OK(pqskip_sbbf_new(96, &original, &error));
    OK(pqskip_sbbf_insert_i64(original, 1, &error));
    OK(pqskip_sbbf_encode(original, &encoded, &error));
    OK(pqskip_buffer_bytes(encoded, &bytes, &error));
    CHECK(bytes.length == 16 + 96);

    OK(pqskip_sbbf_decode(bytes.data, bytes.length, count_release, &released, &filter, &error));
    OK(pqskip_sbbf_bitset(filter, &bitset, &error));
    CHECK(bitset.data == bytes.data + 16 && bitset.length == 96 && has(filter, 1) && released == 0);
    OK(pqskip_sbbf_insert_i64(filter, 2, &error));
    CHECK(released == 1 && has(filter, 1) && has(filter, 2));
    pqskip_sbbf_free(filter);

    OK(pqskip_sbbf_from_bitset(bytes.data + 16, 96, count_release, &released, &filter, &error));
    CHECK(has(filter, 1) && !has(filter, 2) && released == 1);
    pqskip_sbbf_free(filter);
    CHECK(released == 2);

    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_sbbf_decode(bytes.data, 100, count_release, &released, &filter, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_from_bitset(NULL, 32, count_release, &released, &filter, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT,
          pqskip_sbbf_from_bitset(bytes.data, 32, count_release, &released, NULL, &error));
    CHECK(released == 5);

    OK(pqskip_sbbf_decode(bytes.data, bytes.length, NULL, NULL, &filter, &error));
    pqskip_buffer_free(encoded);
    CHECK(has(filter, 1));
    pqskip_sbbf_free(filter);
    pqskip_sbbf_free(original);
}

static void reshaping(void) {
    pqskip_sbbf *large, *small;
    double fpp;
    OK(pqskip_sbbf_new(12 * 32, &large, &error));
    OK(pqskip_sbbf_insert_i64(large, 1, &error));
    OK(pqskip_sbbf_copy(large, &small, &error));
    OK(pqskip_sbbf_insert_i64(large, 2, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_fold(small, 5 * 32, &error));
    OK(pqskip_sbbf_fold(small, 4 * 32, &error));
    CHECK(block_count(small) == 4 && has(small, 1) && !has(small, 2));

    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_union(large, small, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_union(NULL, NULL, &error));
    OK(pqskip_sbbf_union(small, small, &error));
    OK(pqskip_sbbf_union(small, large, &error));
    OK(pqskip_sbbf_fold_to_fpp(small, 0.01, &error));
    CHECK(block_count(small) == 1 && has(small, 1) && has(small, 2));

    OK(pqskip_sbbf_estimated_fpp(small, &fpp, &error));
    CHECK(fpp > 0 && fpp < 1e-9);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_estimated_fpp(NULL, &fpp, &error));
    CHECK(fpp == 1.0);
    pqskip_sbbf_free(small);
    pqskip_sbbf_free(large);
}

int main(void) {
    pqskip_slice name;
    OK(pqskip_kernel_name(&name, &error));
    CHECK(slice_is(name, "portable") || slice_is(name, "avx2") || slice_is(name, "avx512") || slice_is(name, "neon"));
    sizes();
    lending();
    reshaping();
    return 0;
}
