/* The push loop, on the filter of trace_id in row group 5: what it asks for, what it refuses, and what it releases. */
#include "sample.h"

/* Where pyarrow says that the filter lies. Its bitset has 512 bytes. */
enum { OFFSET = 51531, LENGTH = 528, HEADER = 16 };

static pqskip_slice file;

static pqskip_decoder *filter_decoder(int length_is_known) {
    const int32_t length = LENGTH;
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_filter_at(file.length, OFFSET, length_is_known ? &length : NULL, &decoder, &error));
    return decoder;
}

static void expect_need(pqskip_decoder *decoder, uint64_t offset, uint64_t length) {
    pqskip_step step;
    const pqskip_range *ranges;
    size_t count;
    OK(pqskip_decoder_decode(decoder, &step, &ranges, &count, &error));
    CHECK(step == PQSKIP_STEP_NEED && count == 1);
    CHECK(ranges[0].source == 0 && ranges[0].offset == offset && ranges[0].length == length);
}

static pqskip_status decode(pqskip_decoder *decoder, pqskip_step expected) {
    pqskip_step step = -1;
    const pqskip_range *ranges;
    size_t count = 9;
    pqskip_status status = pqskip_decoder_decode(decoder, &step, &ranges, &count, &error);
    CHECK(step == expected && count == 0);
    return status;
}

static pqskip_status lend(pqskip_decoder *decoder, uint64_t offset, uint64_t length, int *releases) {
    pqskip_range range = {0, offset, length};
    return pqskip_decoder_push(decoder, range, file.data + offset, length, count_release, releases, &error);
}

/* Takes the filter of a decoder that has all its bytes, and frees the decoder. */
static pqskip_sbbf *finish(pqskip_decoder *decoder) {
    pqskip_sbbf *filter;
    uint8_t present = 0;
    OK(decode(decoder, PQSKIP_STEP_READY));
    OK(decode(decoder, PQSKIP_STEP_FINISHED));
    OK(pqskip_decoder_take_filter(decoder, &filter, &error));
    pqskip_decoder_free(decoder);
    OK(pqskip_sbbf_check_bytes(filter, BYTES("4bf92f3577b34da6"), &present, &error));
    CHECK(present);
    return filter;
}

static int is_in_place(const pqskip_sbbf *filter) {
    pqskip_slice bitset;
    OK(pqskip_sbbf_bitset(filter, &bitset, &error));
    CHECK(bitset.length == LENGTH - HEADER);
    return bitset.data == file.data + OFFSET + HEADER;
}

static void one_buffer_is_probed_in_place_until_the_first_insert(void) {
    int releases = 0;
    pqskip_decoder *decoder = filter_decoder(1);
    expect_need(decoder, OFFSET, LENGTH);
    expect_need(decoder, OFFSET, LENGTH);
    OK(lend(decoder, OFFSET, LENGTH, &releases));
    pqskip_sbbf *filter = finish(decoder);
    CHECK(is_in_place(filter) && releases == 0);
    OK(pqskip_sbbf_insert_i64(filter, 7, &error));
    CHECK(!is_in_place(filter) && releases == 1);
    pqskip_sbbf_free(filter);
    CHECK(releases == 1);
}

static void without_a_length_it_asks_for_the_header_first(void) {
    int releases = 0;
    pqskip_decoder *decoder = filter_decoder(0);
    expect_need(decoder, OFFSET, 20);
    OK(lend(decoder, OFFSET, 20, &releases));
    expect_need(decoder, OFFSET + HEADER, LENGTH - HEADER);
    OK(lend(decoder, OFFSET + HEADER, LENGTH - HEADER, &releases));
    pqskip_sbbf_free(finish(decoder));
    CHECK(releases == 2);
}

static void bytes_may_come_early_twice_or_in_pieces(void) {
    int first = 0, second = 0, pieces = 0;
    pqskip_decoder *decoder = filter_decoder(0);
    OK(lend(decoder, 0, file.length, &first));
    OK(lend(decoder, 0, file.length, &second));
    pqskip_sbbf *filter = finish(decoder);
    CHECK(is_in_place(filter) && first + second == 1);
    pqskip_sbbf_free(filter);
    CHECK(first == 1 && second == 1);

    pqskip_range ranges[] = {{0, OFFSET + 100, LENGTH - 100}, {0, OFFSET, 100}};
    pqskip_slice buffers[] = {{file.data + OFFSET + 100, LENGTH - 100}, {file.data + OFFSET, 100}};
    decoder = filter_decoder(1);
    OK(pqskip_decoder_push_many(decoder, ranges, buffers, 1, NULL, NULL, &error));
    expect_need(decoder, OFFSET, LENGTH);
    OK(pqskip_decoder_push_many(decoder, ranges, buffers, 2, count_release, &pieces, &error));
    CHECK(pieces == 0);
    filter = finish(decoder);
    CHECK(!is_in_place(filter) && pieces == 1);
    pqskip_sbbf_free(filter);
}

static void a_refused_push_is_released_and_changes_nothing(void) {
    int releases = 0;
    pqskip_range range = {0, OFFSET, LENGTH}, elsewhere = {1, 0, 1}, wrapping = {0, UINT64_MAX, 2};
    pqskip_decoder *decoder = filter_decoder(1);
    const uint8_t *data = file.data + OFFSET;
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT,
          pqskip_decoder_push(decoder, range, data, LENGTH - 1, count_release, &releases, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_decoder_push(decoder, elsewhere, data, 1, count_release, &releases, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_decoder_push(decoder, wrapping, data, 2, count_release, &releases, &error));
    CHECK(releases == 3);
    expect_need(decoder, OFFSET, LENGTH);

    OK(lend(decoder, OFFSET, LENGTH, &releases));
    OK(decode(decoder, PQSKIP_STEP_READY));
    FAILS(PQSKIP_ERROR_INVALID_STATE, lend(decoder, OFFSET, LENGTH, &releases));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_decoder_fail(decoder, range, NULL, 0, &error));
    CHECK(releases == 4);
    pqskip_decoder_free(decoder);
    CHECK(releases == 5);
}

static void the_result_is_taken_once_and_by_its_kind(void) {
    pqskip_sbbf *filter;
    pqskip_footer *footer;
    pqskip_decoder *decoder = filter_decoder(1);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_decoder_take_filter(decoder, &filter, &error));
    run(decoder, &file);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_decoder_take_footer(decoder, &footer, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_decoder_take_filter(decoder, NULL, &error));
    OK(pqskip_decoder_take_filter(decoder, &filter, &error));
    CHECK(filter != NULL && footer == NULL);
    pqskip_sbbf_free(filter);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_decoder_take_filter(decoder, &filter, &error));
    pqskip_decoder_free(decoder);
}

static void after_a_decode_error_there_are_only_errors(void) {
    int releases = 0;
    pqskip_range range = {0, OFFSET, LENGTH};
    pqskip_decoder *decoder = filter_decoder(1);
    OK(pqskip_decoder_push(decoder, range, file.data, LENGTH, count_release, &releases, &error));
    FAILS(PQSKIP_ERROR_CORRUPT, decode(decoder, PQSKIP_STEP_FINISHED));
    FAILS(PQSKIP_ERROR_CORRUPT, lend(decoder, OFFSET, LENGTH, &releases));
    FAILS(PQSKIP_ERROR_CORRUPT, decode(decoder, PQSKIP_STEP_FINISHED));
    CHECK(releases == 2);
    pqskip_decoder_free(decoder);

    decoder = filter_decoder(1);
    OK(pqskip_decoder_fail(decoder, range, TEXT("timed out"), &error));
    CHECK(decode(decoder, PQSKIP_STEP_FINISHED) == PQSKIP_ERROR_READ_FAILED);
    CHECK(strstr(pqskip_error_message(error), "timed out"));
    pqskip_error_free(error);
    pqskip_decoder_free(decoder);
}

static void no_offset_is_no_filter_and_a_wrong_place_is_an_error(void) {
    const int32_t zero = 0;
    pqskip_sbbf *filter;
    pqskip_decoder *decoder;
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_decoder_for_filter_at(file.length, -1, NULL, &decoder, &error));
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_decoder_for_filter_at(file.length, OFFSET, &zero, &decoder, &error));
    OK(pqskip_decoder_for_filter_at(file.length, 0, NULL, &decoder, &error));
    OK(decode(decoder, PQSKIP_STEP_READY));
    OK(pqskip_decoder_take_filter(decoder, &filter, &error));
    CHECK(filter == NULL);
    pqskip_decoder_free(decoder);
}

static void a_chunks_filter_comes_from_its_decoder_or_the_whole_file(void) {
    int releases = 0;
    pqskip_footer *footer = footer_of(file);
    pqskip_sbbf *lent, *copied, *none;
    pqskip_decoder *decoder;
    OK(pqskip_footer_read_filter(footer, 5, TRACE_ID, file.data, file.length, count_release, &releases, &lent, &error));
    OK(pqskip_footer_read_filter(footer, 5, TRACE_ID, file.data, file.length, NULL, NULL, &copied, &error));
    OK(pqskip_footer_read_filter(footer, 5, MESSAGE, file.data, file.length, count_release, &releases, &none, &error));
    CHECK(is_in_place(lent) && !is_in_place(copied) && none == NULL && releases == 1);
    pqskip_sbbf_free(lent);
    pqskip_sbbf_free(copied);

    OK(pqskip_decoder_for_chunk_filter(footer, 5, TRACE_ID, &decoder, &error));
    pqskip_footer_free(footer);
    expect_need(decoder, OFFSET, LENGTH);
    OK(lend(decoder, OFFSET, LENGTH, &releases));
    pqskip_sbbf_free(finish(decoder));
    CHECK(releases == 3);
}

int main(void) {
    file = read_sample();
    one_buffer_is_probed_in_place_until_the_first_insert();
    without_a_length_it_asks_for_the_header_first();
    bytes_may_come_early_twice_or_in_pieces();
    a_refused_push_is_released_and_changes_nothing();
    the_result_is_taken_once_and_by_its_kind();
    after_a_decode_error_there_are_only_errors();
    no_offset_is_no_filter_and_a_wrong_place_is_an_error();
    a_chunks_filter_comes_from_its_decoder_or_the_whole_file();

    pqskip_slice untouched = read_sample();
    CHECK(memcmp(file.data, untouched.data, file.length) == 0);
    free((void *)untouched.data);
    free((void *)file.data);
    return 0;
}
