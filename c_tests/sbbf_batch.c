/* Inserting into a split-block bloom filter, and checking it. */
#include <math.h>

#include "arrow_abi.h"
#include "check.h"

/* Enough for whole vectors and a remainder. Arrays are on the heap, where valgrind sees their ends. */
enum { COUNT = 203, BITMAP_BYTES = (COUNT + 7) / 8, INSERTED = 100 };

static pqskip_sbbf *new_filter(void) {
    pqskip_sbbf *filter;
    OK(pqskip_sbbf_new(8192, &filter, &error));
    return filter;
}

static void check_only_inserted_are_set(const uint8_t *bitmap) {
    for (int i = 0; i < 8 * BITMAP_BYTES; i++) CHECK((bitmap[i / 8] >> i % 8 & 1) == (i < INSERTED));
}

#define ROUND_TRIP(type, one, many, value_of_i)                                  \
    do {                                                                         \
        pqskip_sbbf *filter = new_filter();                                      \
        type *values = malloc(COUNT * sizeof *values);                           \
        uint8_t *bitmap = malloc(BITMAP_BYTES), answer;                          \
        for (int i = 0; i < COUNT; i++) values[i] = (value_of_i);                \
        OK(pqskip_sbbf_insert_##one(filter, values[0], &error));                 \
        OK(pqskip_sbbf_insert_##many(filter, values + 1, INSERTED - 1, &error)); \
        OK(pqskip_sbbf_check_##many(filter, values, COUNT, bitmap, &error));     \
        check_only_inserted_are_set(bitmap);                                     \
        for (int i = 0; i < COUNT; i++) {                                        \
            OK(pqskip_sbbf_check_##one(filter, values[i], &answer, &error));     \
            CHECK(answer == (i < INSERTED));                                     \
        }                                                                        \
        free(bitmap);                                                            \
        free(values);                                                            \
        pqskip_sbbf_free(filter);                                                \
    } while (0)

static void numbers(void) {
    ROUND_TRIP(uint64_t, hash, hashes, (uint64_t)(i + 1) * 0x9e3779b97f4a7c15u);
    ROUND_TRIP(int32_t, i32, i32s, -i);
    ROUND_TRIP(int64_t, i64, i64s, (int64_t)i << 40);
    ROUND_TRIP(float, f32, f32s, (float)i / 3);
    ROUND_TRIP(double, f64, f64s, (double)i / 3);

    pqskip_sbbf *filter = new_filter();
    const double probes[] = {-0.0, 1.0, NAN};
    uint8_t bitmap;
    OK(pqskip_sbbf_insert_f64(filter, 0.0, &error));
    OK(pqskip_sbbf_check_f64s(filter, probes, 3, &bitmap, &error));
    CHECK(bitmap == 5);
    pqskip_sbbf_free(filter);
}

static void strings(void) {
    pqskip_sbbf *filter = new_filter();
    pqskip_slice values[COUNT] = {{NULL, 0}};
    uint8_t *bitmap = malloc(BITMAP_BYTES), answer;
    for (size_t i = 1; i < COUNT; i++) values[i] = (pqskip_slice){memset(malloc(i), 'x', i), i};

    OK(pqskip_sbbf_insert_bytes(filter, NULL, 0, &error));
    OK(pqskip_sbbf_insert_slices(filter, values + 1, INSERTED - 1, &error));
    OK(pqskip_sbbf_check_slices(filter, values, COUNT, bitmap, &error));
    check_only_inserted_are_set(bitmap);
    OK(pqskip_sbbf_check_bytes(filter, BYTES("xxx"), &answer, &error));
    CHECK(answer == 1);
    OK(pqskip_sbbf_check_bytes(filter, BYTES("xyx"), &answer, &error));
    CHECK(answer == 0);

    uint64_t hash;
    OK(pqskip_sbbf_hash(NULL, 0, &hash, &error));
    CHECK(hash == 0xef46db3751d8e999u); /* XXH64's published value */

    for (size_t i = 1; i < COUNT; i++) free((void *)values[i].data);
    free(bitmap);
    pqskip_sbbf_free(filter);
}

static void views(void) {
    pqskip_sbbf *filter = new_filter();
    pqskip_view *view;
    const int32_t offsets[] = {0, 3, 6, 10, 14};
    const uint8_t second_is_null = 0xd;
    uint8_t bitmap;
    OK(pqskip_view_from_offsets32(BYTES("GETPUTPOSTHEAD"), offsets, 3, &second_is_null, &view, &error));
    OK(pqskip_sbbf_insert_view(filter, view, &error));
    OK(pqskip_sbbf_check_view(filter, view, &bitmap, 1, &error));
    CHECK(bitmap == 7);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_view(filter, view, &bitmap, 0, &error));
    pqskip_view_free(view);

    OK(pqskip_view_from_offsets32(BYTES("GETPUTPOSTHEAD"), offsets, 4, NULL, &view, &error));
    OK(pqskip_sbbf_check_view(filter, view, &bitmap, 1, &error));
    CHECK(bitmap == 5);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_view(filter, NULL, &bitmap, 1, &error));
    CHECK(bitmap == 0xff);
    pqskip_view_free(view);
    pqskip_sbbf_free(filter);
}

static void never_release_schema(struct ArrowSchema *schema) { CHECK(!schema); }
static void never_release_array(struct ArrowArray *array) { CHECK(!array); }

static void arrow(void) {
    pqskip_sbbf *filter = new_filter();
    const int16_t values[] = {-1, -2, -3};
    const void *buffers[] = {NULL, values};
    const struct ArrowSchema schema = {.format = "s", .release = never_release_schema};
    struct ArrowArray array = {.length = 1, .offset = 1, .n_buffers = 2, .buffers = buffers};
    array.release = never_release_array;
    uint8_t bitmap;
    OK(pqskip_sbbf_insert_arrow(filter, &schema, &array, PQSKIP_PHYSICAL_INT32, &error));
    OK(pqskip_sbbf_check_i32(filter, -2, &bitmap, &error));
    CHECK(bitmap == 1);

    array.offset = 0;
    array.length = 3;
    OK(pqskip_sbbf_check_arrow(filter, &schema, &array, PQSKIP_PHYSICAL_INT32, &bitmap, 1, &error));
    CHECK(bitmap == 2);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_arrow(filter, &schema, &array, 99, &bitmap, 1, &error));
    CHECK(bitmap == 0xff);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_insert_arrow(filter, NULL, &array, PQSKIP_PHYSICAL_INT32, &error));
    pqskip_sbbf_free(filter);
}

static void failure_never_reads_as_absent(void) {
    pqskip_sbbf *filter = new_filter();
    const int64_t values[9] = {0};
    const pqskip_slice dangling = {NULL, 1};
    uint8_t bitmap[3] = {0}, answer = 0;
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_i64s(NULL, values, 9, bitmap, &error));
    CHECK(bitmap[0] == 0xff && bitmap[1] == 0xff && bitmap[2] == 0);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_hashes(filter, NULL, 1, bitmap + 2, &error));
    CHECK(bitmap[2] == 0xff);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_slices(filter, &dangling, 1, &answer, &error));
    CHECK(answer == 0xff);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_i64(NULL, 0, &answer, &error));
    CHECK(answer == 1);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_i64(filter, 0, NULL, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_check_i64s(filter, values, 9, NULL, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_insert_i64s(filter, NULL, 9, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_sbbf_insert_i64(NULL, 0, &error));
    OK(pqskip_sbbf_insert_i64s(filter, NULL, 0, &error));
    OK(pqskip_sbbf_check_i64s(filter, NULL, 0, NULL, &error));
    pqskip_sbbf_free(filter);
}

int main(void) {
    numbers();
    strings();
    views();
    arrow();
    failure_never_reads_as_absent();
    return 0;
}
