/* What a footer tells. The expected numbers are pyarrow's, for the sample file. */
#include "sample.h"

enum { UNSET = -99 };

static pqskip_footer *footer;

static int64_t leaf(size_t index, pqskip_leaf_property property) {
    int64_t value;
    uint8_t is_set;
    OK(pqskip_footer_leaf_get(footer, index, property, &value, &is_set, &error));
    return is_set ? value : UNSET;
}

static int64_t row_group(pqskip_row_group_property property) {
    int64_t value;
    OK(pqskip_footer_row_group_get(footer, 5, property, &value, NULL, &error));
    return value;
}

static int64_t chunk(size_t index, pqskip_chunk_property property) {
    int64_t value;
    uint8_t is_set;
    OK(pqskip_footer_chunk_get(footer, 5, index, property, &value, &is_set, &error));
    return is_set ? value : UNSET;
}

/* A guess that falls short costs one more range, and the footer lets go of both. */
static void decode_with_a_short_guess(pqskip_slice file) {
    int releases = 0, rounds = 0;
    pqskip_read_options *options;
    pqskip_decoder *decoder;
    OK(pqskip_read_options_new(&options, &error));
    OK(pqskip_read_options_set_footer_guess(options, 100, &error));
    OK(pqskip_decoder_for_footer(file.length, options, &decoder, &error));
    pqskip_read_options_free(options);
    for (;; rounds++) {
        pqskip_step step;
        const pqskip_range *range;
        size_t count;
        OK(pqskip_decoder_decode(decoder, &step, &range, &count, &error));
        if (step == PQSKIP_STEP_READY) break;
        CHECK(count == 1 && range->length == (rounds == 0 ? 100 : 4319 + 8 - 100));
        OK(pqskip_decoder_push(decoder, *range, file.data + range->offset, range->length, count_release, &releases,
                               &error));
    }
    CHECK(rounds == 2 && releases == 2);
    OK(pqskip_decoder_take_footer(decoder, &footer, &error));
    pqskip_decoder_free(decoder);
}

static void check_the_file(size_t file_size) {
    uint64_t size, rows;
    size_t groups, leaves;
    pqskip_slice writer;
    OK(pqskip_footer_file_size(footer, &size, &error));
    OK(pqskip_footer_row_count(footer, &rows, &error));
    OK(pqskip_footer_row_group_count(footer, &groups, &error));
    OK(pqskip_footer_leaf_count(footer, &leaves, &error));
    OK(pqskip_footer_created_by(footer, &writer, &error));
    CHECK(size == file_size && rows == 1600 && groups == 8 && leaves == 4);
    CHECK(writer.length > 10 && memcmp(writer.data, "parquet-rs", 10) == 0);
}

static void check_the_leaves(void) {
    CHECK(leaf(TS, PQSKIP_LEAF_PHYSICAL_TYPE) == PQSKIP_PHYSICAL_INT64);
    CHECK(leaf(TS, PQSKIP_LEAF_LOGICAL_TYPE) == PQSKIP_LOGICAL_TIMESTAMP);
    CHECK(leaf(TS, PQSKIP_LEAF_TIME_UNIT) == PQSKIP_UNIT_MICROS && leaf(TS, PQSKIP_LEAF_IS_UTC) == 1);
    CHECK(leaf(TS, PQSKIP_LEAF_IS_NULLABLE) == 0 && leaf(TS, PQSKIP_LEAF_IS_REPEATED) == 0);
    CHECK(leaf(TS, PQSKIP_LEAF_SCALE) == UNSET && leaf(TS, PQSKIP_LEAF_LENGTH) == UNSET);
    CHECK(leaf(MESSAGE, PQSKIP_LEAF_PHYSICAL_TYPE) == PQSKIP_PHYSICAL_BYTE_ARRAY);
    CHECK(leaf(MESSAGE, PQSKIP_LEAF_LOGICAL_TYPE) == PQSKIP_LOGICAL_STRING);

    int64_t value;
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_footer_leaf_get(footer, 4, PQSKIP_LEAF_BITS, &value, NULL, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_footer_leaf_get(footer, 0, 1000, &value, NULL, &error));
}

static void check_the_paths(void) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count, found;
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_footer_leaf_path(footer, USER_ID, NULL, 0, &count, &error));
    CHECK(count == 1);
    OK(pqskip_footer_leaf_column_path(footer, USER_ID, parts, PQSKIP_MAX_PATH_PARTS, &count, &error));
    CHECK(count == 1 && slice_is(parts[0], "user_id"));

    pqskip_column *exact = column_named("USER_ID"), *folded;
    parts[0] = (pqskip_slice){BYTES("USER_ID")};
    OK(pqskip_column_from_path(parts, 1, 1, &folded, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_footer_find_leaf(footer, exact, &found, &error));
    CHECK(found == SIZE_MAX);
    OK(pqskip_footer_find_leaf(footer, folded, &found, &error));
    CHECK(found == USER_ID);
    pqskip_column_free(exact);
    pqskip_column_free(folded);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_column_from_name(TEXT("\xff"), &exact, &error));
}

static void check_a_row_group(void) {
    CHECK(row_group(PQSKIP_ROW_GROUP_ROW_COUNT) == 200 && row_group(PQSKIP_ROW_GROUP_FIRST_ROW) == 1000);
    CHECK(row_group(PQSKIP_ROW_GROUP_OFFSET) == 43840 && row_group(PQSKIP_ROW_GROUP_DECLARED_OFFSET) == 43840);
    CHECK(row_group(PQSKIP_ROW_GROUP_COMPRESSED_BYTES) == 1426 + 3551 + 1050 + 1664);
    CHECK(row_group(PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES) == 14618);

    CHECK(chunk(USER_ID, PQSKIP_CHUNK_VALUE_COUNT) == 200 && chunk(USER_ID, PQSKIP_CHUNK_NULL_COUNT) == 0);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_OFFSET) == 48817 && chunk(USER_ID, PQSKIP_CHUNK_DATA_PAGE_OFFSET) == 48817);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET) == UNSET);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_COMPRESSED_BYTES) == 1050);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_UNCOMPRESSED_BYTES) == 1620);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_FILTER_OFFSET) == 52059 && chunk(USER_ID, PQSKIP_CHUNK_FILTER_LENGTH) == 528);
    CHECK(chunk(USER_ID, PQSKIP_CHUNK_FILTER_STATUS) == PQSKIP_FILTER_USABLE);
    CHECK(chunk(MESSAGE, PQSKIP_CHUNK_FILTER_STATUS) == PQSKIP_FILTER_ABSENT);
    CHECK(chunk(MESSAGE, PQSKIP_CHUNK_FILTER_OFFSET) == UNSET);
}

int main(void) {
    pqskip_slice file = read_sample();
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_footer_from_file(file.data, file.length - 1, &footer, &error));
    decode_with_a_short_guess(file);
    free((void *)file.data);

    check_the_file(file.length);
    check_the_leaves();
    check_the_paths();
    check_a_row_group();
    pqskip_footer_free(footer);
    return 0;
}
