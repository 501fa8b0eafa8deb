/* Views in every layout. Buffers are on the heap and exactly sized, so valgrind sees a read past one. */
#include "check.h"

/* After pqskip.h, which only declares these structs. */
#include "arrow_abi.h"

static void keep_schema(struct ArrowSchema *schema) { CHECK(!schema); }
static void keep_array(struct ArrowArray *array) { CHECK(!array); }

/* Every view below holds "GET", a null and "PUT". */
static const uint8_t validity[] = {5};

static void check_and_free(pqskip_view *view) {
    size_t number;
    pqskip_slice value, buffer;
    uint8_t is_null;
    OK(pqskip_view_size(view, &number, &error));
    CHECK(number == 3);
    OK(pqskip_view_get(view, 1, &value, &is_null, &error));
    CHECK(is_null && value.length == 0);
    OK(pqskip_view_length(view, 1, &number, &error));
    CHECK(number == 0);
    OK(pqskip_view_get(view, 2, &value, &is_null, &error));
    CHECK(!is_null && slice_is(value, "PUT"));

    OK(pqskip_view_buffer(view, 2, &buffer, &error));
    OK(pqskip_view_start(view, 2, &number, &error));
    CHECK(buffer.data + number == value.data);
    OK(pqskip_view_end(view, 2, &number, &error));
    CHECK(buffer.data + number == value.data + 3 && number <= buffer.length);

    int32_t order;
    OK(pqskip_view_compare(view, 0, BYTES("GET"), &order, &error));
    CHECK(order == 0);
    OK(pqskip_view_compare(view, 0, BYTES("\xff"), &order, &error));
    CHECK(order == -1);
    OK(pqskip_view_compare(view, 0, NULL, 0, &order, &error));
    CHECK(order == 1);

    uint8_t destination[] = "....";
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_view_copy_to(view, 2, destination, 4, 2, NULL, &error));
    OK(pqskip_view_copy_to(view, 0, destination, 4, 1, &number, &error));
    CHECK(number == 3 && memcmp(destination, ".GET", 5) == 0);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_view_get(view, 3, &value, NULL, &error));

    pqskip_token_filter *filter;
    uint8_t present;
    OK(pqskip_token_filter_new(10, 1e-9, &filter, &error));
    OK(pqskip_token_filter_add_view(filter, view, &error));
    OK(pqskip_token_filter_check_literal(filter, BYTES("get put"), 1, 1, &present, &error));
    CHECK(present);
    OK(pqskip_token_filter_check(filter, BYTES("nil"), &present, &error));
    CHECK(!present);
    pqskip_token_filter_free(filter);

    pqskip_buffer *copy;
    OK(pqskip_view_copy(view, 0, &copy, &error));
    pqskip_view_free(view);
    OK(pqskip_buffer_bytes(copy, &value, &error));
    CHECK(slice_is(value, "GET"));
    pqskip_buffer_free(copy);
}

static void layouts(const uint8_t *data) {
    const pqskip_slice slices[] = {{data, 3}, {NULL, 99}, {data + 6, 3}}, buffers[] = {{data + 3, 6}, {data, 3}};
    const uint32_t which[] = {1, 99, 0}, starts[] = {0, 99, 3}, ends[] = {3, 0, 6}, indices[] = {0, 99, 2};
    const uint32_t data_starts[] = {0, 99, 6}, data_ends[] = {3, 0, 9};
    const int32_t offsets32[] = {0, 3, 6, 9};
    const int64_t offsets64[] = {0, 3, 6, 9};
    pqskip_view *view, *dictionary;

    OK(pqskip_view_from_slices(slices, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_buffers(buffers, 2, which, starts, ends, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_ranges(data, 9, data_starts, data_ends, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_offsets32(data, 9, offsets32, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_offsets64(data, 9, offsets64, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_fixed(data, 9, 3, 3, validity, &view, &error));
    check_and_free(view);
    OK(pqskip_view_from_fixed(data, 9, 3, 3, NULL, &dictionary, &error));
    OK(pqskip_view_from_dictionary(dictionary, indices, 3, validity, &view, &error));
    pqskip_view_free(dictionary);
    check_and_free(view);

    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_view_from_offsets32(data, 8, offsets32, 3, NULL, &view, &error));
    CHECK(view == NULL);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_view_from_buffers(buffers, 2, which, starts, ends, 3, NULL, &view, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_view_from_fixed(data, 9, SIZE_MAX, 2, NULL, &view, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_slices(slices, 3, NULL, &view, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_offsets64(data, 9, NULL, 3, NULL, &view, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_offsets64(data, 9, offsets64, SIZE_MAX, NULL, &view, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_dictionary(NULL, indices, 3, NULL, &view, &error));
    OK(pqskip_view_from_offsets32(NULL, 0, NULL, 0, NULL, &view, &error));
    pqskip_view_free(view);
    pqskip_view_free(NULL);
}

static void arrow(const uint8_t *data) {
    const uint8_t shifted_validity[] = {5 << 1};
    const int32_t offsets[] = {0, 0, 3, 6, 9};
    const void *buffers[] = {shifted_validity, offsets, data};
    struct ArrowSchema schema = {.format = "u", .release = keep_schema};
    struct ArrowArray array = {
        .length = 3, .null_count = -1, .offset = 1, .n_buffers = 3, .buffers = buffers, .release = keep_array};
    pqskip_view *view;
    OK(pqskip_view_from_arrow(&schema, &array, &view, &error));
    check_and_free(view);

    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_arrow(NULL, &array, &view, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_view_from_arrow(&schema, NULL, &view, &error));
    schema.format = "+s";
    FAILS(PQSKIP_ERROR_UNSUPPORTED, pqskip_view_from_arrow(&schema, &array, &view, &error));
}

int main(void) {
    uint8_t *data = malloc(9);
    CHECK(data);
    memcpy(data, "GETnilPUT", 9);
    layouts(data);
    arrow(data);
    free(data);
    return 0;
}
