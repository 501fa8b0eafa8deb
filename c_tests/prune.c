/* Each kind of predicate and value, pruning the sample by its statistics and filters. */
#include "arrow_abi.h"
#include "sample.h"

/* Row group N holds hour N. */
#define HOUR(n) (INT64_C(1735689600) + 3600 * (n))

static pqskip_slice file;
static pqskip_footer *footer;
static pqskip_column *ts, *trace_id, *user_id;

/* Where the calls below put what they make. */
static pqskip_scalar *value;
static pqskip_predicate *predicate;

static pqskip_verdicts *prune(const pqskip_slice *source) {
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_prune(footer, predicate, NULL, &decoder, &error));
    pqskip_predicate_free(predicate);
    return verdicts_of(decoder, source);
}

/* What the predicate that `status` came with keeps. */
static unsigned kept(pqskip_status status) {
    OK(status);
    return kept_by(prune(&file));
}

static pqskip_status compare(const pqskip_column *column, pqskip_comparison op, pqskip_status made_value) {
    OK(made_value);
    pqskip_status status = pqskip_predicate_compare(column, op, value, &predicate, &error);
    pqskip_scalar_free(value);
    return status;
}

static unsigned kept_if_equal(const pqskip_column *column, pqskip_status made_value) {
    return kept(compare(column, PQSKIP_COMPARE_EQUAL, made_value));
}

static pqskip_status at(int64_t second) { return pqskip_scalar_from_timestamp(second, PQSKIP_UNIT_SECONDS, &value, &error); }

static void values_bind_to_the_column(void) {
    const unsigned user = 1 << 2 | 1 << 6;
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_i64(424242, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_u64(424242, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_f64(424242, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_f32(424242, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_decimal64(4242420, 1, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_decimal(BYTES("\x06\x79\x32"), 0, &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_number(TEXT("4.24242e5"), &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_raw(BYTES("\x32\x79\x06\0\0\0\0\0"), &value, &error)) == user);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_u64(UINT64_MAX, &value, &error)) == 0);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_f16(0xbc00 /* -1 */, &value, &error)) == 0);
    CHECK(kept_if_equal(user_id, pqskip_scalar_null(&value, &error)) == 0);
    CHECK(kept_if_equal(trace_id, pqskip_scalar_from_string(TEXT("4bf92f3577b34da6"), &value, &error)) == 1 << 5);
    CHECK(kept_if_equal(trace_id, pqskip_scalar_from_binary(BYTES("4bf92f3577b34da6"), &value, &error)) == 1 << 5);
    /* 04:00 on Julian day 2460677, which is 2025-01-01. */
    const uint8_t int96[] = {0x00, 0x80, 0xe2, 0xc2, 0x18, 0x0d, 0, 0, 0x05, 0x8c, 0x25, 0};
    CHECK(kept_if_equal(ts, pqskip_scalar_from_int96(int96, &value, &error)) == 1 << 4);
    CHECK(kept_if_equal(user_id, pqskip_scalar_from_bool(1, &value, &error)) == ALL_KEPT);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_scalar_from_time(1, 4, &value, &error));
}

static void comparisons_use_the_bounds(void) {
    CHECK(kept(compare(ts, PQSKIP_COMPARE_LESS, at(HOUR(2) - 5))) == 0x03);
    CHECK(kept(compare(ts, PQSKIP_COMPARE_LESS_OR_EQUAL, at(HOUR(2)))) == 0x07);
    CHECK(kept(compare(ts, PQSKIP_COMPARE_GREATER, at(HOUR(6) - 5))) == 0xc0);
    CHECK(kept(compare(ts, PQSKIP_COMPARE_GREATER_OR_EQUAL, at(HOUR(6) - 18))) == 0xe0);
    CHECK(kept(compare(ts, PQSKIP_COMPARE_NOT_EQUAL, at(HOUR(6)))) == ALL_KEPT);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, compare(ts, 6, at(0)));

    OK(at(HOUR(3)));
    pqskip_scalar *low = value;
    OK(at(HOUR(4)));
    CHECK(kept(pqskip_predicate_between(ts, low, value, &predicate, &error)) == 0x18);
    pqskip_scalar_free(low);
    pqskip_scalar_free(value);

    CHECK(kept(pqskip_predicate_is_null(ts, &predicate, &error)) == 0);
    CHECK(kept(pqskip_predicate_is_not_null(ts, &predicate, &error)) == ALL_KEPT);
    CHECK(kept(pqskip_predicate_starts_with(trace_id, TEXT("zz"), &predicate, &error)) == 0);
}

static void logic_combines_them(void) {
    pqskip_predicate *early, *user, *unknown;
    OK(compare(ts, PQSKIP_COMPARE_LESS, at(HOUR(4) - 5)));
    early = predicate;
    OK(compare(user_id, PQSKIP_COMPARE_EQUAL, pqskip_scalar_from_i64(424242, &value, &error)));
    user = predicate;
    OK(pqskip_predicate_unknown(&unknown, &error));
    const pqskip_predicate *children[] = {early, user, unknown, NULL};
    CHECK(kept(pqskip_predicate_and(children, 3, &predicate, &error)) == 0x04);
    CHECK(kept(pqskip_predicate_or(children, 2, &predicate, &error)) == 0x4f);
    CHECK(kept(pqskip_predicate_or(children, 3, &predicate, &error)) == ALL_KEPT);
    CHECK(kept(pqskip_predicate_not(early, &predicate, &error)) == 0xf0);
    CHECK(kept(pqskip_predicate_not(unknown, &predicate, &error)) == ALL_KEPT);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_predicate_or(children, 4, &predicate, &error));
    pqskip_predicate_free(early);
    pqskip_predicate_free(user);
    pqskip_predicate_free(unknown);
}

static void release_schema(struct ArrowSchema *schema) { schema->release = NULL; }
static void release_array(struct ArrowArray *array) { array->release = NULL; }

static void lists_take_whole_arrays(void) {
    const int64_t users[] = {-1, 424242}, hours[] = {HOUR(1), HOUR(7)};
    const pqskip_slice trace = {BYTES("4bf92f3577b34da6")};
    const void *buffers[] = {NULL, users};
    const struct ArrowSchema schema = {.format = "l", .release = release_schema};
    const struct ArrowArray array = {.length = 2, .n_buffers = 2, .buffers = buffers, .release = release_array};
    pqskip_scalar_list *lists[5];
    pqskip_view *view;
    for (int i = 0; i < 5; i++) OK(pqskip_scalar_list_new(&lists[i], &error));
    OK(pqskip_view_from_slices(&trace, 1, NULL, &view, &error));
    OK(pqskip_scalar_list_add_i64s(lists[0], users, 2, &error));
    OK(pqskip_scalar_list_add_arrow(lists[1], &schema, &array, &error));
    OK(pqskip_scalar_list_add_timestamps(lists[2], hours, 2, PQSKIP_UNIT_SECONDS, &error));
    OK(pqskip_scalar_list_add_view(lists[3], view, &error));
    OK(pqskip_scalar_list_add_raw_view(lists[4], view, &error));
    pqskip_view_free(view);
    CHECK(kept(pqskip_predicate_in(user_id, lists[0], &predicate, &error)) == 0x44);
    CHECK(kept(pqskip_predicate_in(user_id, lists[1], &predicate, &error)) == 0x44);
    CHECK(kept(pqskip_predicate_in(ts, lists[2], &predicate, &error)) == 0x82);
    CHECK(kept(pqskip_predicate_in(trace_id, lists[3], &predicate, &error)) == 0x20);
    CHECK(kept(pqskip_predicate_in(trace_id, lists[4], &predicate, &error)) == 0x20);

    CHECK(kept(pqskip_predicate_not_in(user_id, lists[0], &predicate, &error)) == ALL_KEPT);
    OK(pqskip_scalar_null(&value, &error));
    OK(pqskip_scalar_list_add(lists[0], value, &error));
    pqskip_scalar_free(value);
    CHECK(kept(pqskip_predicate_not_in(user_id, lists[0], &predicate, &error)) == 0);

    /* A host that misses this failure must not get a predicate that lacks the values. */
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_scalar_list_add_u64s(lists[1], NULL, 1, &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_predicate_in(user_id, lists[1], &predicate, &error));
    for (int i = 0; i < 5; i++) pqskip_scalar_list_free(lists[i]);
}

static int reason_is(const pqskip_verdicts *verdicts, size_t row_group, pqskip_reason expected, const char *name) {
    pqskip_reason reason;
    pqskip_slice text;
    OK(pqskip_verdicts_reason(verdicts, row_group, &reason, NULL, &error));
    OK(pqskip_reason_name(reason, &text, &error));
    return reason == expected && slice_is(text, name);
}

static void verdicts_say_why(void) {
    size_t warnings;
    pqskip_slice warning, unreadable = {NULL, 0};
    uint8_t keep = 0, bitmap[2] = {0, 0};
    OK(compare(user_id, PQSKIP_COMPARE_EQUAL, pqskip_scalar_from_i64(424242, &value, &error)));
    pqskip_verdicts *verdicts = prune(&file);
    CHECK(reason_is(verdicts, 1, PQSKIP_REASON_FILTER, "filter"));
    CHECK(reason_is(verdicts, 2, PQSKIP_REASON_MAY_MATCH, "may_match"));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_verdicts_keeps(verdicts, ROW_GROUPS, &keep, &error));
    OK(pqskip_verdicts_fill_bitmap(verdicts, bitmap, 2, &error));
    CHECK(keep == 1 && bitmap[0] == 0x44 && bitmap[1] == 0xff);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_verdicts_fill_bitmap(verdicts, bitmap, 0, &error));
    pqskip_verdicts_free(verdicts);

    OK(compare(user_id, PQSKIP_COMPARE_EQUAL, pqskip_scalar_from_i64(424242, &value, &error)));
    verdicts = prune(&unreadable);
    CHECK(reason_is(verdicts, 1, PQSKIP_REASON_READ_FAILED, "read_failed"));
    OK(pqskip_verdicts_warning_count(verdicts, &warnings, &error));
    OK(pqskip_verdicts_warning(verdicts, 0, &warning, &error));
    CHECK(warning.length > 0);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_verdicts_warning(verdicts, warnings, &warning, &error));
    CHECK(kept_by(verdicts) == ALL_KEPT);
}

static void one_filter_is_probed_with_a_typed_value(void) {
    for (size_t group = 0; group < ROW_GROUPS; group++) {
        pqskip_sbbf *filter;
        uint8_t present;
        OK(pqskip_footer_read_filter(footer, group, USER_ID, file.data, file.length, NULL, NULL, &filter, &error));
        OK(pqskip_scalar_from_number(TEXT("424242.0"), &value, &error));
        OK(pqskip_sbbf_check_scalar(filter, footer, USER_ID, value, &present, &error));
        CHECK(present == (group == 2 || group == 6));
        CHECK(pqskip_sbbf_check_scalar(filter, footer, TRACE_ID, value, &present, NULL) != PQSKIP_OK && present);
        pqskip_scalar_free(value);
        pqskip_sbbf_free(filter);
    }
}

int main(void) {
    file = read_sample();
    footer = footer_of(file);
    ts = column_named("ts"), trace_id = column_named("trace_id"), user_id = column_named("user_id");
    values_bind_to_the_column();
    comparisons_use_the_bounds();
    logic_combines_them();
    lists_take_whole_arrays();
    verdicts_say_why();
    one_filter_is_probed_with_a_typed_value();
    pqskip_column_free(ts), pqskip_column_free(trace_id), pqskip_column_free(user_id);
    pqskip_footer_free(footer);
    free((void *)file.data);
    return 0;
}
